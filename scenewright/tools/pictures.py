"""The tools that make pictures."""

from scenewright.tools.registry import Tool

TOOLS: tuple[Tool, ...] = ()
