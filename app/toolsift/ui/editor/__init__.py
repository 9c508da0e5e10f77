"""The original beside the draft, and the ranking before beside the ranking after."""
