"""Design reviews: on a projector, and as a file."""
