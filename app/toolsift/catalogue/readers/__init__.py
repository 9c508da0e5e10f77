"""From the text of a file to its sources. Formats are told apart by content, never by extension."""
