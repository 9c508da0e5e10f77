"""A file for each language: how its strings are quoted, and which shape each node of its grammar has."""
