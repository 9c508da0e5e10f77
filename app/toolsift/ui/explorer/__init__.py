"""The main view: a prompt, the ranking that it gives, and the reasons."""
