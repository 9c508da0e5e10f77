"""A module for each family of rules. The linter takes every `Rule` that it finds in them."""
