"""The results of dcc-mcp-core, for scripts that import them."""

from scenewright.tools.results import ToolResult, error_result, success_result

__all__ = ["ToolResult", "error_result", "success_result"]
