"""Choosing hosts: the picker, the question on first opening, and the dialog for my hosts and my tools."""
