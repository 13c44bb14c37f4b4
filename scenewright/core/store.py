"""The dict-backed scene. `apply` is the only way in which it changes."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar, cast

from scenewright.core import limits, names
from scenewright.core.change import Change, Definition, NodeChange, Stored, invert, merge, of_nodes
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.node import Live, Node
from scenewright.core.tree import Tree
from scenewright.core.world import World

Watcher = Callable[[NodeChange, set[int]], None]
"""Hears of every applied change, rollbacks included, with the ids whose place or shape in the world may differ."""

_T = TypeVar("_T")
_MOST_NAMES_COMPARED = 5_000


class Outlook:
    """What the later steps of a batch mean for the present one. This one, outside any batch, foresees nothing."""

    def meant_by(self, name: str) -> str:
        return name

    def note_claim(self, wanted: str, given: str) -> None:
        pass

    def __contains__(self, node_id: object) -> bool:
        """Whether a later step will place this node, so that where it waits is no obstacle."""
        return False


class Store(Tree):
    """Not thread-safe: SceneGraph holds the lock, and hands out copies for long work."""

    also_called: ClassVar[Callable[["Store", str], list[int]]]
    """The nodes that a name or pattern means besides those that bear it. `graph/__init__.py` supplies it."""

    def __init__(self, nodes: Iterable[Node] = (), definitions: Iterable[Definition] = ()) -> None:
        super().__init__()
        self.definitions = {definition.name: definition for definition in definitions}
        self.capacity = limits.MAX_NODES
        self.live: dict[int, Live] = {}
        self.world = World(weakref.proxy(self), self.live)  # No cycle, so a large copy is freed at once.
        self.watchers: list[Watcher] = []
        self.annotators: list[Callable[[Node], Mapping[str, Any]]] = []
        """Each gives further fields for a node's record, such as a device's commands."""
        self.outlook = Outlook()
        self._recordings: list[Change] = []
        self._derived: dict[Callable[[Store], Any], Any] = {}
        self._index({node.id: (None, node) for node in nodes})
        self.next_id = max(self.nodes, default=0) + 1

    def copy(self) -> "Store":
        """An independent scene that shares the frozen nodes."""
        twin = Store(definitions=self.definitions.values())
        twin.nodes.update(self.nodes)
        twin.ids_by_name.update(self.ids_by_name)
        twin.children.update({parent: set(below) for parent, below in self.children.items()})
        twin.parts.update({parent: set(below) for parent, below in self.parts.items()})
        twin.live.update(self.live)
        twin.world.inherit(self.world)
        twin.next_id = self.next_id
        return twin

    def everything(self) -> dict[int, Stored]:
        return {**{definition.id: definition for definition in self.definitions.values()}, **self.nodes}

    def derived(self, build: Callable[["Store"], _T]) -> _T:
        """This scene's one `build(self)`, such as an index that keeps itself current as a watcher."""
        if build not in self._derived:
            self._derived[build] = build(self)
        result: _T = self._derived[build]
        return result

    def apply(self, whole: Change | NodeChange) -> None:
        """Take a change as it is, unrecorded. Derived data is dropped here, so that a rollback drops it too."""
        change = of_nodes(cast(Change, whole))
        if len(change) < len(whole):
            pairs = [pair for stored_id, pair in whole.items() if stored_id < 0]
            for old in (before for before, _ in pairs if before):
                del self.definitions[old.name]
            self.definitions.update({after.name: after for _, after in pairs if isinstance(after, Definition)})
        self._index(change)
        moved: set[int] = set()
        parents: set[int | None] = set()
        for node_id, (before, after) in change.items():
            if differ_in_space(before, after):
                moved.add(node_id)
                parents.add(None if before is None else before.parent)
                parents.add(None if after is None else after.parent)
        self._announce(change, moved, parents)

    def set_live(self, updates: Mapping[int, Live | None]) -> None:
        """Lay devices' reports over their nodes, or with None take them off."""
        moved = set()
        for node_id, live in updates.items():
            old = self.live.pop(node_id, None)
            if live is not None:
                self.live[node_id] = live
            if node_id in self.nodes and _live_pose(old) != _live_pose(live):
                moved.add(node_id)
        self._announce({}, moved, {self.nodes[node_id].parent for node_id in moved})

    def held_by_devices(self, change: Change) -> list[str]:
        """The names of the nodes that `change` moved or turned to no effect, since a live pose lies over theirs."""
        return [
            after.name
            for node_id, (before, after) in (of_nodes(change).items() if self.live else ())
            if before and after and (live := self.live.get(node_id))
            if (live.position and before.position != after.position)
            or (live.rotation and before.rotation != after.rotation)
        ]

    def _announce(self, change: NodeChange, moved: set[int], parents: set[int | None]) -> None:
        pending = [node_id for node_id in moved if node_id in self.children]
        while pending:
            fresh = self.children.get(pending.pop(), set()) - moved
            moved |= fresh
            pending += fresh
        enclosing: set[int] = set()
        for parent in parents:
            while parent is not None and parent in self.nodes and parent not in enclosing:
                enclosing.add(parent)
                parent = self.nodes[parent].parent
        self.world.forget(moved, enclosing)
        for watcher in self.watchers:
            watcher(change, moved)

    @contextmanager
    def recording(self, keep: bool = True) -> Iterator[Change]:
        """Collect the edits made inside. They are taken back on an exception, or at the end unless `keep`."""
        change: Change = {}
        first_id = self.next_id
        self._recordings.append(change)
        kept = False
        try:
            yield change
            kept = keep
        finally:
            self._recordings.pop()
            if not kept:
                self.apply(invert(change))
                self.next_id = first_id
            elif self._recordings:
                merge(self._recordings[-1], change)

    def edit(self, change: Change) -> None:
        """Apply a change as part of the recording under way."""
        if self._recordings:
            merge(self._recordings[-1], change)
        self.apply(change)

    def put(self, nodes: Iterable[Node]) -> None:
        """Add nodes, or replace those with the same ids. The caller has seen to free names and valid parents."""
        current = self.nodes.get
        self.edit({node.id: (old, node) for node in nodes if (old := current(node.id)) is None or old != node})

    def remove(self, ids: Iterable[int]) -> None:
        """Remove exactly these nodes, which must include all below them."""
        self.edit({node_id: (self.nodes[node_id], None) for node_id in ids})

    def define(self, name: str, body: bytes, nodes: tuple[Node, ...] = ()) -> None:
        """Add a definition, or replace the one of that name."""
        old = self.definitions.get(name)
        if (new := Definition(old.id if old else -self.new_ids(1)[0], name, body, nodes)) != old:
            self.edit({new.id: (old, new)})

    def check_room_for(self, count: int) -> None:
        if (total := len(self.nodes) + count) > self.capacity:
            message = f"That would make {total:,} objects and parts; the most is {self.capacity:,}."
            raise SceneError(message, "limit_exceeded")

    def new_ids(self, count: int) -> range:
        self.check_room_for(count)
        self.next_id += count
        return range(self.next_id - count, self.next_id)

    def claim_name(self, wanted: str) -> str:
        """The free name that a new object gets when a caller asks for `wanted`."""
        name = self.free_name(wanted)
        self.outlook.note_claim(wanted, name)
        return name

    def find(self, name: object, label: str = "name") -> Node | None:
        """The node with this name, in any spelling, or this id."""
        key = names.lookup_key(name, label)
        node_id = self.ids_by_name.get(self.outlook.meant_by(key)) or names.parse_id(key)
        node_id = node_id or next(iter(Store.also_called(self, key)), None)
        return None if node_id is None else self.nodes.get(node_id)

    def require(self, name: object, label: str = "name") -> Node:
        node = self.find(name, label)
        if node is None:
            hint = self.nearest(names.lookup_key(name))
            where = "" if label == "name" else f" ({label})"
            raise SceneError(f"No object is named {shown(name)}{where}.{hint}", "not_found")
        return node

    def nearest(self, key: str) -> str:
        """A sentence that helps whoever mistyped `key`."""
        if not self.nodes:
            return " The scene is empty."
        candidates = list(self.ids_by_name)
        if len(candidates) > _MOST_NAMES_COMPARED:  # Comparing is slow, so one name stands for each numbered family.
            stems = {name.rstrip("0123456789"): name for name in reversed(candidates)}
            candidates = sorted(stems.values(), key=lambda name: name[:1] != key[:1])[:_MOST_NAMES_COMPARED]
        containing = [name for name in candidates if key and key in name]
        return (
            did_you_mean(key, candidates)
            or (f" Names that contain it: {listed(containing)}." if containing else "")
            or f" The scene has {listed(list(self.ids_by_name))}; query_scene lists them."
        )

    def check_unlocked(self, ids: Iterable[int]) -> None:
        """Refuse to go on if any of these nodes, or the object that it is part of, is locked."""
        for node_id in ids:
            node = self.nodes[node_id]
            while not node.locked and node.part and node.parent is not None:
                node = self.nodes[node.parent]
            if node.locked:
                raise SceneError(
                    f"{node.name!r} is locked. Leave it out, or unlock it first: "
                    f"update_object(name={node.name!r}, locked=false).",
                    "locked",
                )


def differ_in_space(a: Node | None, b: Node | None) -> bool:
    return (
        a is None
        or b is None
        or (a.position, a.rotation, a.scale, a.dimensions, a.parent, a.part, a.primitive, a.mesh)
        != (b.position, b.rotation, b.scale, b.dimensions, b.parent, b.part, b.primitive, b.mesh)
    )


def _live_pose(live: Live | None) -> tuple[object, object]:
    return (live.position, live.rotation) if live else (None, None)
