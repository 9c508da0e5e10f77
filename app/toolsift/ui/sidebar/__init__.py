"""The column on the left: sources, drafts and prompts to try."""
