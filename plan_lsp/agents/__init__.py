"""The interface for coding agents: an MCP server."""
