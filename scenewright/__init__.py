"""Scenewright builds and edits a 3D scene, from Python or through MCP tools."""
