"""Lists the tools of running MCP servers."""
