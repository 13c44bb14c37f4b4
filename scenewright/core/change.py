"""A change maps each id to (before, after), with None for absent. Every way of going back or catching up is one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar, cast

from scenewright.core.node import Node


@dataclass(frozen=True, slots=True)
class Definition:
    """A kind that the scene itself holds. Its id is negative, so that one change can hold these and nodes."""

    id: int
    name: str
    body: bytes
    """JSON, which the core does not read."""
    nodes: tuple[Node, ...] = field(default=(), hash=False)


Stored = Node | Definition
Change = dict[int, tuple[Stored | None, Stored | None]]
NodeChange = dict[int, tuple[Node | None, Node | None]]

_S = TypeVar("_S")


def of_nodes(change: Change) -> NodeChange:
    """A change without its definitions."""
    return cast(NodeChange, change if min(change, default=1) > 0 else {i: change[i] for i in change if i > 0})


def invert(change: Mapping[int, tuple[_S, _S]]) -> dict[int, tuple[_S, _S]]:
    return {stored_id: (after, before) for stored_id, (before, after) in change.items()}


def merge(earlier: Change, later: Change) -> None:
    """Extend `earlier` in place by `later`. Whatever ends as it began drops out."""
    if not earlier:
        earlier.update(later)
        return
    for stored_id, step in later.items():
        if stored_id not in earlier:
            earlier[stored_id] = step
        elif (before := earlier[stored_id][0]) == step[1]:
            del earlier[stored_id]
        else:
            earlier[stored_id] = (before, step[1])


def difference(before: Mapping[int, Stored], after: Mapping[int, Stored]) -> Change:
    """The change that turns one whole scene into another."""
    change: Change = {stored_id: (old, None) for stored_id, old in before.items() if stored_id not in after}
    for stored_id, new in after.items():
        old = before.get(stored_id)
        if old is not new and old != new:
            change[stored_id] = (old, new)
    return change
