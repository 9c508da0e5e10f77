"""How the words that a prompt and a tool share become a score."""
