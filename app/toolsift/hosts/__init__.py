"""Hosts: the products that load tools, each with its limits and, where it is known, its ranker."""
