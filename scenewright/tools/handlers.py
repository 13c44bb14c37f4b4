"""Calling tools by name with JSON text, and giving a program's own tools the functions that they run."""

from typing import Any

from scenewright.core.errors import shown
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.registry import Handler, ToolRegistry
from scenewright.tools.results import as_error
from scenewright.tools.validator import ToolValidator, parse_json


class ToolDispatcher:
    """A server passes its own dispatcher as `scene_calls`, and then built-in tools and skills can be called too."""

    def __init__(self, registry: ToolRegistry, scene_calls: Dispatcher | None = None) -> None:
        self.registry = registry
        self._scene_calls = scene_calls

    def register_handler(self, name: str, fn: Handler) -> None:
        """`fn` takes the validated arguments as one dict. It may be given before or after the tool is declared."""
        if not callable(fn):
            raise TypeError(f"The handler of {name} must be a function, not {shown(fn)}.")
        self.registry.check_free(name)
        self.registry.handlers[name] = fn

    def dispatch(self, name: str, json_text: str = "{}") -> dict[str, Any]:
        """Returns `action`, the name, and `output`: what the handler returned, or the envelope of any other tool.

        Bad input raises ValueError, and a handler's own exception passes through.
        """
        params = parse_json(json_text)
        params = {} if params is None else params
        tool = self.registry.tool(name)
        if tool is None or tool.handled or self._scene_calls is None:
            handler = self.registry.handler(name)
            validator = (tool and tool.declared) or ToolValidator()
            return {"action": name, "output": handler(validator.checked(params))}
        reply = self._scene_calls.call(name, params)
        if not reply.ok:
            raise as_error(reply)
        return {"action": name, "output": reply.envelope}
