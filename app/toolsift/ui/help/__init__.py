"""The manual, the first-run guide and preferences."""
