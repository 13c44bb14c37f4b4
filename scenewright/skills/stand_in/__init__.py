"""Goes last on the import path, so that scripts for dcc-mcp-core run where that is not installed."""
