"""The scene in plan, as it is or as it would be with some things moved, added or taken away."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.bounds import Bounds, centre
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial import bodies, roles
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import BodyIndex, body_index
from scenewright.spatial.rooms import Point, Room, rooms_of
from scenewright.usage.forms import Solid, solid_of
from scenewright.usage.needs import NO_NEEDS, STAIRS, Catalog, Needs, is_zone

Role = Literal["loose", "structure", "ground"]

_MOST_KEPT = 5_000
_BUILT_IN = STAIRS | {"column", "pillar", "roof", "beam", "railing"}


@dataclass(frozen=True, eq=False)
class Item:
    """One solid body."""

    solid: Solid
    heading: Heading
    position: Point
    """What it turns about."""
    role: Role = "loose"
    sorts: frozenset[str] = frozenset()
    kind: str | None = None
    needs: Needs = NO_NEEDS
    strips: list[Any] = field(default_factory=list, init=False, repr=False)
    """Kept here by `access.strips_of`."""
    _outlines: dict[tuple[float, float], Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def id(self) -> int:
        return self.solid.id

    @property
    def bounds(self) -> Bounds:
        return self.solid.bounds

    @cached_property
    def hull(self) -> Any:
        return self.solid.place(self.solid.form.hull)

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """Its left, back, right and front, along its own axes from its position."""
        return self.solid.box_along(self.heading, self.position)

    def outline(self, low: float, high: float) -> Any:
        """The plan of what lies between two world heights."""
        if (low, high) not in self._outlines:
            self._outlines[low, high] = self.solid.outline(low, high)
        return self._outlines[low, high]

    def to_own(self, points: Any) -> Any:
        sin, cos = self.heading
        return (np.asarray(points) - self.position) @ [[cos, sin], [-sin, cos]]

    def to_world(self, x: float, z: float) -> Point:
        sin, cos = self.heading
        return (self.position[0] + x * cos + z * sin, self.position[1] + z * cos - x * sin)

    def moved(self, dx: float, dz: float, turn: float = 0.0, about: Point | None = None) -> "Item":
        """Turned by degrees about its position, as by more `rotation` about Y, and then shifted."""
        sin, cos = round(math.sin(math.radians(turn)), 12), round(math.cos(math.radians(turn)), 12)
        px, pz = about or self.position

        def carried(x: float, z: float) -> Point:
            return (px + dx + (x - px) * cos + (z - pz) * sin, pz + dz + (z - pz) * cos - (x - px) * sin)

        a, b, c, d, e, f = self.solid.plan
        x, z = carried(c, f)
        plan = (a * cos + d * sin, b * cos + e * sin, x, d * cos - a * sin, e * cos - b * sin, z)
        left, back, right, front = self.box
        xs, zs = zip(*(carried(*self.to_world(u, v)) for u in (left, right) for v in (back, front)), strict=True)
        bounds = (min(xs), self.bounds[1], min(zs), max(xs), self.bounds[4], max(zs))
        heading = Heading(
            self.heading.sin * cos + self.heading.cos * sin, self.heading.cos * cos - self.heading.sin * sin
        )
        item = replace(
            self, solid=self.solid._replace(plan=plan, bounds=bounds), heading=heading, position=carried(*self.position)
        )
        vars(item)["box"] = self.box
        return item


class _Kept(dict[int, tuple[Node, Bounds, object, Item]]):
    """Items from one edit to the next. The index makes new bounds whenever a body changes, which tells the stale."""

    def __init__(self, store: Store) -> None:
        super().__init__()


class Site:
    """Holds until the next edit. `changed` gives other states of it, at no cost to the store."""

    def __init__(self, store: Store, kinds: KindRegistry) -> None:
        self.store, self.catalog = store, Catalog(store, kinds)
        self.index, self.rooms = body_index(store), rooms_of(store)
        self._kept = store.derived(_Kept)
        self._instead: Mapping[int, Item | None] = {}

    def changed(self, items: Iterable[Item] = (), without: Iterable[int] = ()) -> "Site":
        """With these items in place of those with their ids, which need not be in the store."""
        other = object.__new__(Site)
        vars(other).update(vars(self))
        other._instead = {**self._instead, **dict.fromkeys(without), **{item.id: item for item in items}}
        return other

    def item(self, body: int) -> Item | None:
        """None for what is not solid, or is the leaf of a door."""
        if body in self._instead:
            return self._instead[body]
        box = self.index.boxes.get(body)
        if box is None or body in self.index.volumes:
            return None
        node = self.store.nodes[body]
        kind, kept = self.catalog.kind_of(node), self._kept.get(body)
        if kept and kept[0] is node and kept[1] is box and kept[2] is kind:
            return kept[3]
        if is_passable(self.store, node) or not len((solid := solid_of(self.store, body, box)).form.triangles):
            return None
        x, _, z = self.store.world.position(body)
        sorts = self.catalog.sorts_of(node)
        role: Role = (
            "loose" if kind and kind.access and sorts.isdisjoint(_BUILT_IN) else role_of(self.index, body, sorts)
        )
        heading = Heading.of(self.store, body)
        left, _, right, _ = own = solid.box_along(heading, (x, z))
        needs = self.catalog.needs_of(node, right - left)
        item = Item(solid, heading, (x, z), role, sorts, kind.name if kind else None, needs)
        vars(item)["box"] = own
        if len(self._kept) >= _MOST_KEPT:
            self._kept.clear()
        self._kept[body] = (node, box, kind, item)
        return item

    def ids_near(self, box: Bounds) -> Iterator[int]:
        instead = self._instead
        yield from (body for body, _ in self.index.meeting(box) if body not in instead)
        for item in filter(None, instead.values()):
            own = item.bounds
            if all(own[axis] <= box[axis + 3] and own[axis + 3] >= box[axis] for axis in range(3)):
                yield item.id

    def near(self, box: Bounds) -> list[Item]:
        """The items that may meet a box, in order of id."""
        items = filter(None, map(self.item, sorted(self.ids_near(box))))
        return [item for item in items if not item.solid.passes_by(box)]

    def room_of(self, item: Item) -> Room | None:
        x, y, z = centre(item.bounds)
        return self.rooms.at((x, y, z)) or self.rooms.at((x, item.bounds[1], z))


def is_passable(store: Store, node: Node) -> bool:
    """A zone, or something that belongs to a door without being a part of it, such as a leaf on its own hinge."""
    return is_zone(node) or (node.parent is not None and bodies.DOOR in store.nodes[node.parent].tags)


def role_of(index: BodyIndex, body: int, sorts: frozenset[str]) -> Role:
    node = index.store.nodes[body]
    if bodies.CEILING in node.tags or not sorts.isdisjoint(_BUILT_IN):
        return "structure"
    if not bodies.STRUCTURE.isdisjoint(node.tags):
        return "ground" if bodies.FLOOR in node.tags else "structure"
    return "ground" if roles.is_ground(index, body) else "structure" if roles.is_wall(index, body) else "loose"


def around(points: Iterable[Point], low: float, high: float) -> Bounds:
    xs, zs = zip(*points, strict=True)
    return (min(xs), low, min(zs), max(xs), high, max(zs))
