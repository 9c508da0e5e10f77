"""What Toolsift asks of the author's own assistant, or of a configured endpoint."""
