"""Finds where tools are defined in source code, by parsing it. Nothing is ever run."""
