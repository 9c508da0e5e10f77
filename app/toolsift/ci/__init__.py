"""Guards a project in CI: the GitHub Actions workflow, and what it needs to start a server."""
