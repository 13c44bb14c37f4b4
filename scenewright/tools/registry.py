"""Every tool, built in or added, with its schema and its effect."""

import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from scenewright.core.history import LOCAL_CLIENT
from scenewright.graph import SceneGraph
from scenewright.tools.reply import Reply

if TYPE_CHECKING:
    from scenewright.tools.dispatcher import Dispatcher

Arguments = dict[str, Any]


class Effect(StrEnum):
    """What a call does. It decides the annotations, read-only mode, `dry_run` and what a batch may hold."""

    READ = "read"
    EDIT = "edit"
    """Runs in a transaction, as one commit."""
    HISTORY = "history"
    """Changes the scene by going through its history."""
    OUTSIDE = "outside"
    """Does something that no undo takes back, such as writing a file."""


def _ignore_progress(done: float, total: float | None = None, message: str | None = None) -> None:
    pass


@dataclass(frozen=True)
class Caller:
    """Who is calling, and how to reach them during the call."""

    client: str = LOCAL_CLIENT
    read_only: bool = False
    progress: Callable[[float, float | None, str | None], None] = _ignore_progress


@dataclass(frozen=True)
class Call:
    """What a tool's function gets besides its arguments."""

    scene: SceneGraph
    caller: Caller
    dispatcher: "Dispatcher"


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: Mapping[str, Any]
    """As published to clients."""
    validate: Callable[[Arguments], Arguments]
    """Returns the arguments as `run` takes them, or raises SceneError."""
    run: Callable[[Call, Arguments], Reply]
    effect: Effect
    """The strongest that a call can have."""
    effect_of: Callable[[Arguments], Effect] | None = None
    """Judges each call's validated arguments, where the effect depends on them. Such a tool can also just read."""
    destructive: bool = False
    idempotent: bool = False
    open_world: bool = False
    batchable: bool = True
    listed: bool = True
    meta: Mapping[str, Any] | None = None
    category: str = "scene"
    tags: tuple[str, ...] = ()
    dcc: str = "scene"
    version: str = "1.0.0"

    @property
    def can_read_only(self) -> bool:
        return self.effect is Effect.READ or self.effect_of is not None


@dataclass
class Registry:
    """Tools by name, in the order of listing. Safe to change while calls run."""

    listeners: list[Callable[[], None]] = field(default_factory=list)
    """Called after each change, on the thread that made it."""
    _tools: dict[str, Tool] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def change(self, add: Iterable[Tool] = (), remove: Iterable[str] = ()) -> None:
        """Remove tools, then add or replace others, as one step."""
        with self._lock:
            gone = set(remove)
            kept = {name: tool for name, tool in self._tools.items() if name not in gone}
            self._tools = kept | {tool.name: tool for tool in add}
        for listener in list(self.listeners):
            listener()

    def tool(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def tools(self) -> list[Tool]:
        return list(self._tools.values())
