"""The way from a tool in the window to its line in the author's code."""
