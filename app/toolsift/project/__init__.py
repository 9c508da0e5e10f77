"""All that an author has open, as values that know nothing of the window."""
