"""Commits, and the undo and redo stacks that they carry."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from scenewright.core.change import Change, of_nodes
from scenewright.core.material import Material
from scenewright.core.node import Node

LOCAL_CLIENT = "local"
"""All stdio, command-line and Python use counts as this one client."""

_NAMES_SHOWN = 50


class Stacks(NamedTuple):
    """The revisions that an undo and a redo would take back next, or 0.

    What lies below revision r on either stack is what was on top at revision r - 1. So the log only ever grows at its
    end, and still holds both stacks for every process that reads it.
    """

    undo: int = 0
    redo: int = 0


@dataclass(frozen=True, slots=True)
class Commit:
    """One step of a scene's history. Listeners receive these."""

    revision: int
    time: str
    client: str
    action: str
    summary: str
    change: Change = field(repr=False, default_factory=dict)

    @property
    def added(self) -> list[Node]:
        return [after for before, after in of_nodes(self.change).values() if before is None and after is not None]

    @property
    def changed(self) -> list[Node]:
        """The nodes as they are now. One that only moved along with its parent is not among them."""
        return [after for before, after in of_nodes(self.change).values() if before is not None and after is not None]

    @property
    def removed(self) -> list[Node]:
        return [before for before, after in of_nodes(self.change).values() if before is not None and after is None]

    def to_dict(self) -> dict[str, Any]:
        return {
            "revision": self.revision,
            "time": self.time,
            "client": self.client,
            "tool": self.action,
            "summary": self.summary,
        }


def describe(whole: Change) -> dict[str, Any]:
    """The names that a change adds, removes and alters, without the parts whose object is named anyway."""
    change = of_nodes(whole)
    kinds = [one.name for stored_id, (old, new) in whole.items() if stored_id < 0 and (one := old or new)]
    added: list[str] = []
    removed: list[str] = []
    changed = []
    for _, (before, after) in sorted(change.items()):
        if before is not None and after is not None:
            if not (after.part and after.parent in change):
                changed.append((before, after))
        elif (node := before or after) and not (node.part and node.parent in change and None in change[node.parent]):
            (added if after else removed).append(node.name)
    return {
        "added": added[:_NAMES_SHOWN],
        "removed": removed[:_NAMES_SHOWN],
        "changed": [after.name for _, after in changed[:_NAMES_SHOWN]],
        "fields": {after.name: _differences(before, after) for before, after in changed[:_NAMES_SHOWN]},
        "counts": {"added": len(added), "removed": len(removed), "changed": len(changed)},
        **({"kinds": kinds[:_NAMES_SHOWN]} if kinds else {}),
    }


def _differences(before: Node | Material, after: Node | Material) -> list[str]:
    differing: list[str] = []
    for name in (spec.name for spec in fields(before)):
        old, new = getattr(before, name), getattr(after, name)
        if name == "components":
            differing += dict.fromkeys(one.key for one in (*old, *new) if one not in old or one not in new)
        elif old != new:
            differing += _differences(old, new) if name == "material" else [name]
    return differing
