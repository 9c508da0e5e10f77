"""What a definition costs, and how each provider is given it."""
