"""The open project as one model with no Qt in it: its editing, undo, reloading, storage and recovery."""
