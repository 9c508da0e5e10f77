"""English: splitting it, comparing it and writing it."""
