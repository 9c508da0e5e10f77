"""The Python process itself: logging, garbage collection, and running under PyInstaller."""
