"""One prompt under every host."""
