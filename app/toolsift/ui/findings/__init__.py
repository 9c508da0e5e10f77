"""Findings, cost and the argument playground."""
