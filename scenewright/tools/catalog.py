"""Finding a tool by its name, among tools that come and go."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.tools.tool import Effect, Tool


class UnknownTool(SceneError, KeyError):
    """Bad input to one caller and a failed look-up to another."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "unknown_tool")

    def __str__(self) -> str:
        return str(self.args[0])


class ToolCatalog:
    """Tools by name and application (`dcc`), in the order of listing. Safe to change while calls run.

    Where several applications have a tool of one name, that name alone means the one added last.
    """

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []
        """Called after each change, on the thread that made it."""
        self._entries: dict[tuple[str, str], Tool] = {}
        self._tools: dict[str, Tool] = {}
        self._aliased: dict[str, list[Tool]] = {}
        self._lock = threading.Lock()

    def change(self, add: Iterable[Tool] = (), remove: Iterable[str | Tool] = ()) -> None:
        """Remove tools, each given as itself or by its name, then add or replace others, as one step."""
        with self._lock:
            gone = {item if isinstance(item, str) else id(item) for item in remove}
            entries = {key: tool for key, tool in self._entries.items() if gone.isdisjoint((tool.name, id(tool)))}
            entries |= {(tool.name, tool.dcc): tool for tool in add}
            aliased: dict[str, list[Tool]] = {}
            for tool in entries.values():
                for alias in tool.aliases:
                    aliased.setdefault(alias, []).append(tool)
            self._entries, self._aliased = entries, aliased
            self._tools = {tool.name: tool for tool in entries.values()}
        for listener in list(self.listeners):
            listener()

    def tool(self, name: str, dcc_name: str | None = None) -> Tool | None:
        if dcc_name is not None:
            return self._entries.get((name, dcc_name))
        if (tool := self._tools.get(name)) is not None:
            return tool
        sharing = self._aliased.get(name, [])
        return _refusing(name, sharing) if len(sharing) > 1 else next(iter(sharing), None)

    def require(self, name: str, dcc_name: str | None = None) -> Tool:
        if (tool := self.tool(name, dcc_name)) is None:
            where = "" if dcc_name is None else f" for {shown(dcc_name)}"
            raise UnknownTool(
                f"No tool is named {shown(name)}{where}.{did_you_mean(name, self._tools.keys() - {name})}"
            )
        return tool

    def tools(self) -> list[Tool]:
        return list(self._tools.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._tools


def ambiguous(name: str, meanings: Iterable[str]) -> SceneError:
    return SceneError(f"Several tools are named {name}. Call {' or '.join(meanings)}.", "ambiguous_tool")


def _refusing(name: str, sharing: list[Tool]) -> Tool:
    """Stands for a name that several tools share, so that a call of it runs none of them and says why."""
    error = ambiguous(name, [tool.name for tool in sharing])

    def refuse(*_: object) -> Any:
        raise error

    return Tool(name, str(error), {"type": "object"}, refuse, refuse, Effect.READ, listed=False)
