"""Tools, the sources that they come from, and drafts laid over them."""
