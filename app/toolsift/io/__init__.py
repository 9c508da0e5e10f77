"""Files, and the JSON and CSV in them."""
