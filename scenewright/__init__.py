"""Scenewright builds and edits a 3D scene, from Python or through MCP tools."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenewright.core.errors import SceneError
    from scenewright.core.history import Commit
    from scenewright.graph import SceneGraph
    from scenewright.graph.results import SceneObject, Selection
    from scenewright.kinds.kind import Part
    from scenewright.render.request import PictureRequest
    from scenewright.serve.skill_server import create_skill_server
    from scenewright.tools.handlers import ToolDispatcher
    from scenewright.tools.registry import ToolRegistry
    from scenewright.tools.results import error_result, success_result
    from scenewright.tools.validator import ToolValidator
    from scenewright.tools.versions import VersionedRegistry

__version__ = "1.1.0"

__all__ = [
    "Commit",
    "Part",
    "PictureRequest",
    "SceneError",
    "SceneGraph",
    "SceneObject",
    "Selection",
    "ToolDispatcher",
    "ToolRegistry",
    "ToolValidator",
    "VersionedRegistry",
    "create_skill_server",
    "error_result",
    "success_result",
]

# Imported at first use, so that a command or a child process waits only for what it needs.
_MODULE_OF = {
    "Commit": "core.history",
    "Part": "kinds.kind",
    "PictureRequest": "render.request",
    "SceneError": "core.errors",
    "SceneGraph": "graph",
    "SceneObject": "graph.results",
    "Selection": "graph.results",
    "ToolDispatcher": "tools.handlers",
    "ToolRegistry": "tools.registry",
    "ToolValidator": "tools.validator",
    "VersionedRegistry": "tools.versions",
    "create_skill_server": "serve.skill_server",
    "error_result": "tools.results",
    "success_result": "tools.results",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULE_OF]
