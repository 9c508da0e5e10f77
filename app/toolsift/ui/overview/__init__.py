"""Overview: the audit's problems, whether each tool loads on each host, and whether it can be found."""
