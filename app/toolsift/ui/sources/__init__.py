"""Opens files, pasted text and servers as sources, and reloads them when they change."""
