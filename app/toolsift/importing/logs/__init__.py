"""Agents' logs and traces. Only prompts, searches and the names of tools are taken from them."""
