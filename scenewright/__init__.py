"""Scenewright builds and edits a 3D scene, from Python or through MCP tools."""

from scenewright.core.errors import SceneError
from scenewright.core.history import Commit
from scenewright.graph import SceneGraph
from scenewright.graph.results import SceneObject, Selection

__version__ = "1.0.0"

__all__ = ["Commit", "SceneError", "SceneGraph", "SceneObject", "Selection"]
