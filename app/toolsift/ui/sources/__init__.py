"""Getting sources in, and keeping them fresh."""
