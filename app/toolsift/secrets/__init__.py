"""Finds secrets, stores them, and keeps them out of files and messages."""
