"""What a tool is, and what its function is given."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from scenewright.core.history import LOCAL_CLIENT
from scenewright.graph import SceneGraph
from scenewright.storage.ledger import Transaction
from scenewright.tools.reply import Reply
from scenewright.tools.validator import ToolValidator

Arguments = dict[str, Any]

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


@dataclass(frozen=True)
class Caller:
    """Who is calling."""

    client: str = LOCAL_CLIENT
    read_only: bool = False


class Dispatching(Protocol):
    """What a running tool may ask of the dispatcher."""

    query_extras: list[Callable[[Caller], Mapping[str, Any]]]

    def step(self, name: str, arguments: object, caller: Caller) -> Reply: ...

    def only_reads(self, name: str) -> bool: ...

    def report_problems(self, reply: Reply, transaction: Transaction) -> None: ...


@dataclass(frozen=True)
class Call:
    """What a tool's function gets besides its arguments."""

    scene: SceneGraph
    caller: Caller
    dispatcher: Dispatching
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
    heavy: bool = False
    """It works on a copy of the scene and takes much memory, so only a few such calls run at once."""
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
