"""From a prompt to a selection: text analysis, verbs, the index, scorers, profiles and explanations."""
