"""Where every body is. An edit only marks what it moved; the next question catches up."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from scenewright.core.change import NodeChange
from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, union
from scenewright.geometry.boxes import shifted
from scenewright.geometry.boxgrid import BoxGrid
from scenewright.geometry.transform import Vec3
from scenewright.spatial import bodies, zones

_MOST_SHAPES_KEPT = 2048


def body_index(store: Store) -> "BodyIndex":
    """The scene's index, current until the next edit."""
    index = store.derived(BodyIndex)
    index.catch_up()
    return index


class Bodies(Protocol):
    """Where the bodies are, or where they would be."""

    store: Store
    volumes: set[int]
    held_by: dict[int, int]

    @property
    def stored(self) -> "BodyIndex": ...

    @property
    def boxes(self) -> Mapping[int, Bounds]: ...

    def meeting(self, box: Bounds) -> Iterator[tuple[int, Bounds]]: ...

    def shape(self, body: int) -> Assembly: ...

    def record_hold(self, body: int, holder: int) -> None: ...


class BodyIndex:
    """Solid bodies and `keep_clear` volumes. Markers are left out."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.grid = BoxGrid()
        self.volumes: set[int] = set()
        self.held_by: dict[int, int] = {}
        """For bodies known to be supported, the next link of a chain of contacts to an anchor."""
        self._holding: dict[int, set[int]] = {}
        self._shapes: dict[int, Assembly] = {}
        self._stale = set(store.nodes)
        store.watchers.append(self._notice)

    @property
    def boxes(self) -> Mapping[int, Bounds]:
        return self.grid.boxes

    @property
    def stored(self) -> "BodyIndex":
        return self

    def meeting(self, box: Bounds) -> Iterator[tuple[int, Bounds]]:
        return self.grid.meeting(box)

    @contextmanager
    def without(self, ids: set[int]) -> Iterator[None]:
        """Leave these out until they move or are marked, so that no look-up wades through a heap of them."""
        self._forget(ids & self.grid.boxes.keys())
        try:
            yield
        finally:
            self.mark(ids - self.grid.boxes.keys())

    def mark(self, ids: Iterable[int]) -> None:
        self._stale.update(ids)

    def _notice(self, change: NodeChange, moved: set[int]) -> None:
        self._stale |= moved
        for node_id, (before, after) in change.items():
            if before is None:
                continue
            new_role = after is not None and bodies.changes_role(before, after)
            if new_role:
                self._stale.update(self.store.subtree(node_id))
            if before.part and before.parent is not None and (new_role or node_id in moved):
                self._stale.add(before.parent)

    def catch_up(self) -> None:
        if not self._stale:
            return
        store, stale, self._stale = self.store, self._stale, set()
        nodes = store.nodes
        stale |= {bodies.body_of(store, node_id) for node_id in stale if node_id in nodes and nodes[node_id].part}
        self._forget(stale & self.grid.boxes.keys())
        for node_id in sorted(stale & nodes.keys()):
            node = nodes[node_id]
            is_volume = bodies.is_kept_clear(node)
            if not is_volume and (node.part or bodies.MARKER in node.tags):
                continue
            if is_volume and (headroom := zones.headroom_of(store, node_id)):
                box: Bounds | None = headroom.bounds
            elif node_id in store.parts:
                box = union(map(store.world.shape_bounds, bodies.body_shapes(store, node_id)))
            else:
                box = store.world.shape_bounds(node_id) if node.has_shape else None
            if box is not None:
                self.grid.add(node_id, box)
                if is_volume:
                    self.volumes.add(node_id)

    def _forget(self, ids: Iterable[int]) -> None:
        loose = list(ids)
        for body in loose:
            self.grid.discard(body)
            self.volumes.discard(body)
            self._shapes.pop(body, None)
        while loose and self.held_by:
            body = loose.pop()
            self._holding.get(self.held_by.pop(body, 0), set()).discard(body)
            loose += self._holding.pop(body, ())

    def record_hold(self, body: int, holder: int) -> None:
        """Remember a link to an anchor, so that the next brick on a wall need not walk down to the ground."""
        self.held_by[body] = holder
        self._holding.setdefault(holder, set()).add(body)

    def shape(self, body: int) -> Assembly:
        if body not in self._shapes:
            if len(self._shapes) >= _MOST_SHAPES_KEPT:
                self._shapes.clear()
            headroom = zones.headroom_of(self.store, body) if body in self.volumes else None
            self._shapes[body] = headroom or bodies.assemble(self.store, bodies.body_shapes(self.store, body))
        return self._shapes[body]


class ShiftedIndex:
    """The scene as it would be if some bodies were moved. The store hears nothing of it."""

    def __init__(self, stored: BodyIndex, offsets: Mapping[int, Vec3]) -> None:
        self.stored, self.store, self.volumes = stored, stored.store, stored.volumes
        self.held_by: dict[int, int] = {}
        self._offsets = offsets
        self._shapes: dict[int, Assembly] = {}
        self._moved = BoxGrid()
        for body, offset in offsets.items():
            self._moved.add(body, shifted(stored.boxes[body], offset))
        self.boxes: Mapping[int, Bounds] = ChainMap(self._moved.boxes, stored.grid.boxes)

    def moved_into(self, box: Bounds) -> list[int]:
        """Only the moved bodies that meet it, so that a pile there is not gone through."""
        return [body for body, _ in self._moved.meeting(box)]

    def meeting(self, box: Bounds) -> Iterator[tuple[int, Bounds]]:
        yield from self._moved.meeting(box)
        yield from (entry for entry in self.stored.meeting(box) if entry[0] not in self._offsets)

    def shape(self, body: int) -> Assembly:
        if body not in self._offsets:
            return self.stored.shape(body)
        if body not in self._shapes:
            self._shapes[body] = self.stored.shape(body).moved(self._offsets[body])
        return self._shapes[body]

    def record_hold(self, body: int, holder: int) -> None:
        self.held_by[body] = holder
