"""The floor: a bare MCPServer with one empty tool."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("floor", log_level="WARNING")


@server.tool()
def empty() -> str:
    return ""


if __name__ == "__main__":
    server.run()
