"""Every tool, built in or added, with its schema and its effect."""

import copy
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.history import LOCAL_CLIENT
from scenewright.graph import SceneGraph
from scenewright.tools.reply import Reply
from scenewright.tools.results import to_reply
from scenewright.tools.validator import ToolValidator

if TYPE_CHECKING:
    from scenewright.tools.dispatcher import Dispatcher

Arguments = dict[str, Any]
Handler = Callable[[Arguments], Any]
Tags = Iterable[str] | None

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
"""Some clients refuse the whole list of tools over one name that is anything else."""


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
    tentative: bool = False
    """In a dry run or a batch, where the call may be taken back even though it succeeds."""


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
    aliases: tuple[str, ...] = ()
    """Further names that reach it, unless another tool has or shares them."""
    declared: ToolValidator | None = None
    """The whole schema of a tool that a skill or a program added. A built-in tool has none."""
    handled: bool = False
    """Whether it came from `register`, and so runs a handler."""

    @property
    def can_read_only(self) -> bool:
        return self.effect is Effect.READ or self.effect_of is not None


class UnknownTool(SceneError, KeyError):
    """Bad input to one caller and a failed look-up to another."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "unknown_tool")

    def __str__(self) -> str:
        return str(self.args[0])


class ToolRegistry:
    """Tools by name and application (`dcc`), in the order of listing. Safe to change while calls run.

    Where several applications have a tool of one name, that name alone means the one added last.
    """

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []
        """Called after each change, on the thread that made it."""
        self.handlers: dict[str, Handler] = {}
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

    def register(
        self,
        name: str,
        description: str = "",
        category: str = "",
        tags: Tags = (),
        dcc: str = "scene",
        version: str = "1.0.0",
        input_schema: str | Mapping[str, Any] | None = None,
    ) -> None:
        """Declare a tool, or declare it anew. It runs the handler that ToolDispatcher.register_handler gives it."""
        if not TOOL_NAME.fullmatch(name):
            raise SceneError(f"name must be 1 to 64 ASCII letters, digits, _ and -, not {shown(name)}.")
        self.check_free(name)
        validator = ToolValidator(input_schema)
        validator.check_schema()

        def run(call: Call, arguments: Arguments) -> Reply:
            return to_reply(name, self.handler(name)(arguments["params"]))

        tool = Tool(
            name=name,
            description=description,
            input_schema=validator.published,
            validate=validator.for_call,
            run=run,
            effect=Effect.OUTSIDE,
            destructive=True,
            open_world=True,
            category=category,
            tags=as_tags(tags),
            dcc=dcc,
            version=version,
            declared=validator,
            handled=True,
        )
        self.change(add=[tool])

    def check_free(self, name: str) -> None:
        """Refuse a name that would put a program's handler in the place of a built-in tool or a skill's."""
        if name in self._tools and not self._tools[name].handled:
            raise SceneError(f"{name} is the name of a built-in tool or a skill's. Choose another.", "name_taken")

    def handler(self, name: str) -> Handler:
        if (handler := self.handlers.get(name)) is None:
            self.require(name)
            raise UnknownTool(f"{name} has no handler yet. The program gives it one with register_handler.")
        return handler

    def unregister(self, name: str, dcc_name: str | None = None) -> bool:
        """Remove what `register` declared, and say whether there was any."""
        found = [tool for tool in self._search(dcc_name=dcc_name) if tool.name == name and tool.handled]
        self.change(remove=found)
        if name not in self._tools:
            self.handlers.pop(name, None)
        return bool(found)

    def get_action(self, name: str, dcc_name: str | None = None) -> dict[str, Any] | None:
        tool = self.tool(name, dcc_name)
        return None if tool is None else _described(tool)

    def list_actions(self, dcc_name: str | None = None) -> list[dict[str, Any]]:
        return self.search_actions(dcc_name=dcc_name)

    def search_actions(
        self, category: str | None = None, tags: Tags = (), dcc_name: str | None = None
    ) -> list[dict[str, Any]]:
        """The tools that meet every condition given, and have all of `tags`."""
        return [_described(tool) for tool in self._search(category, tags, dcc_name)]

    def _search(self, category: str | None = None, tags: Tags = (), dcc_name: str | None = None) -> list[Tool]:
        wanted = set(as_tags(tags))
        return [
            tool
            for tool in self._entries.values()
            if category in (None, tool.category) and dcc_name in (None, tool.dcc) and wanted.issubset(tool.tags)
        ]

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._tools


def as_tags(tags: Tags) -> tuple[str, ...]:
    """One text is one tag, not its letters."""
    return (tags,) if isinstance(tags, str) else tuple(tags or ())


def ambiguous(name: str, meanings: Iterable[str]) -> SceneError:
    return SceneError(f"Several tools are named {name}. Call {' or '.join(meanings)}.", "ambiguous_tool")


def _refusing(name: str, sharing: list[Tool]) -> Tool:
    """Stands for a name that several tools share, so that a call of it runs none of them and says why."""
    error = ambiguous(name, [tool.name for tool in sharing])

    def refuse(*_: object) -> Any:
        raise error

    return Tool(name, str(error), {"type": "object"}, refuse, refuse, Effect.READ, listed=False)


def _described(tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "category": tool.category,
        "tags": list(tool.tags),
        "dcc": tool.dcc,
        "version": tool.version,
        "input_schema": copy.deepcopy(dict(tool.declared.schema if tool.declared else tool.input_schema)),
    }
