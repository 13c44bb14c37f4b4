"""Scenewright builds and edits a 3D scene, from Python or through MCP tools."""

import importlib
from typing import TYPE_CHECKING, Any

from scenewright.core.errors import SceneError
from scenewright.core.history import Commit
from scenewright.core.store import Store
from scenewright.graph import SceneGraph
from scenewright.graph.results import SceneObject, Selection
from scenewright.kinds.kind import Part
from scenewright.kinds.registry import KindRegistry
from scenewright.render.request import PictureRequest
from scenewright.spatial.sides import walls_called

if TYPE_CHECKING:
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

# Imported at first use, so that a program that only wants SceneGraph does not wait for them.
_MODULE_OF = {
    "ToolDispatcher": "tools.handlers",
    "ToolRegistry": "tools.registry",
    "ToolValidator": "tools.validator",
    "VersionedRegistry": "tools.versions",
    "create_skill_server": "serve.skill_server",
    "error_result": "tools.results",
    "success_result": "tools.results",
}


def _late(module: str, name: str) -> Any:
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)


Store.also_called = walls_called

# Kinds lie below the skills that offer them and the tools that run their steps, so the three are joined here.
KindRegistry.bundled = lambda fresh: _late("skills.library", "bundled_kinds")()
KindRegistry.run_steps = lambda *arguments: _late("tools.steps", "run_steps")(*arguments)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _late(_MODULE_OF[name], name)
