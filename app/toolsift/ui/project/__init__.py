"""Saving, recovering and shipping the work."""
