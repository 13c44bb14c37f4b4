"""The tools that place, check, measure and combine objects."""

from scenewright.tools.registry import Tool

TOOLS: tuple[Tool, ...] = ()
