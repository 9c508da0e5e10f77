"""Findings about descriptions and inputs."""
