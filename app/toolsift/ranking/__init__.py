"""From a prompt to a selection: profiles, text analysis, the index, scorers and explanations."""
