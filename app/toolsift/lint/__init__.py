"""Lint rules about names, descriptions and inputs, the linter that runs them, and what a definition costs in tokens."""
