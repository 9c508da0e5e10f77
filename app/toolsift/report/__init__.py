"""A review that can be read without Toolsift."""
