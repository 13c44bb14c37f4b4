"""MCP over stdio and HTTP, and the viewer. Nothing outside this package imports the MCP SDK."""
