"""Gets drafts out: into a source file, or as a patch for code."""
