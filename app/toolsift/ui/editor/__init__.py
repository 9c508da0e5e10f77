"""The editor of a tool: its original beside its draft."""
