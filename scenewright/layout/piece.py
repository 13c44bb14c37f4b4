"""An object as the search sees it: a box, the strips of floor that it needs, and where it is used from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.core.errors import SceneError
from scenewright.geometry.boxes import Floats, Indices
from scenewright.geometry.transform import Vec3
from scenewright.layout import rects
from scenewright.layout.habit import Habit
from scenewright.layout.habits import BECOMES_WHEN_CARRYING, HABITS
from scenewright.layout.recognition import Recogniser, type_names, variant_of
from scenewright.layout.rects import HALF_DEPTH, HALF_WIDTH, HIGH, LOW
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.usage import access
from scenewright.usage.forms import Form, Solid
from scenewright.usage.needs import DRAPES, NO_NEEDS, Needs, kind_needs
from scenewright.usage.projection import areas_of
from scenewright.usage.site import Item, Site
from scenewright.usage.walkways import where_used

CELLS = 16
"""A strip is cut into so many along its length, each a bit that says whether something stands there."""

_ELBOW_HEIGHT = 0.25
_CURTAIN_HEAD = 0.2


class Strips(NamedTuple):
    """Free floor that pieces need or like, a row for each side."""

    rects: Floats
    needed: Indices
    """How many cells in a row must stay free. None must for a strip that is only liked."""
    either: Indices
    """How many rows further on the strip is that will do instead."""


@dataclass(eq=False)
class Piece:
    item: Item
    name: str
    sort: str
    moves: bool
    rect: Floats
    """Where it is now, with all that it carries."""
    low: float
    """The height at which its underside is to be."""
    index: int = 0
    load: list["Piece"] = field(default_factory=list)
    """What rests on it, or is tucked under it."""
    carrier: "Piece | None" = None
    is_foreign: bool = False
    """Whether no kind with a habit made it, so that its sort is a guess."""
    type_names: tuple[str, ...] = ()
    """What may tell its type, best first: a property, and its label, kind and name without their numbers."""

    @property
    def id(self) -> int:
        return self.item.id

    @property
    def habit(self) -> Habit:
        return HABITS[self.sort]

    @property
    def half(self) -> tuple[float, float]:
        return float(self.rect[HALF_WIDTH]), float(self.rect[HALF_DEPTH])

    @property
    def high(self) -> float:
        return self.low + float(self.rect[HIGH] - self.rect[LOW])

    @property
    def base(self) -> "Piece":
        """What stands on the floor beneath it, or else itself."""
        return self.carrier.base if self.carrier else self

    @property
    def signature(self) -> Hashable:
        """Equal for pieces that can take each other's place."""
        size = tuple(round(value, 4) for value in (*self.half, self.low, self.high))
        needs = self.item.needs
        return (self.sort, self.item.kind, size, tuple(needs.sides.items()), needs.stated, needs.knee_space)

    @cached_property
    def is_round(self) -> bool:
        return bool(self.item.hull.area < 0.85 * 4 * self.half[0] * self.half[1])

    @cached_property
    def parts(self) -> Floats:
        """The boxes that it fills, in the axes of its rect. Open curtains leave room between them."""
        if self.item.sorts.isdisjoint(DRAPES):
            return rects.table([self.at(0, 0)])
        pole = self.high - _CURTAIN_HEAD
        rows = [rects.rect(0, 0, self.half, 0, pole, self.high)]
        for panel in areas_of(self.item.outline(self.rect[LOW], self.rect[HIGH] - _CURTAIN_HEAD).buffer(0.02)):
            x = self.to_own(shapely.get_coordinates(panel))[:, 0].clip(-self.half[0], self.half[0])
            rows.append(rects.rect((x.min() + x.max()) / 2, 0, (np.ptp(x) / 2, self.half[1]), 0, self.low, pole))
        return rects.table(rows)

    def at(self, x: float, z: float, turn: float = 0.0) -> list[float]:
        return rects.rect(x, z, self.half, turn, self.low, self.high)

    def to_own(self, points: Any) -> Floats:
        """From the world as it is now into the axes of its rect."""
        sin, cos = self.item.heading
        return np.asarray((np.asarray(points) - self.rect[:2]) @ [[cos, sin], [-sin, cos]])

    def take(self, other: "Piece") -> None:
        """Make another, which has been put in place, part of its load."""
        other.carrier = self
        self.load.append(other)
        self.sort = BECOMES_WHEN_CARRYING.get((self.sort, other.sort), self.sort)
        base = self.base
        corners = base.to_own(shapely.get_coordinates([rects.polygon_of(base.rect), rects.polygon_of(other.rect)]))
        least, most = corners.min(axis=0), corners.max(axis=0)
        middle = rects.to_world(base.rect, (least + most) / 2)
        top = max(base.rect[HIGH], other.rect[HIGH])
        base.rect = np.array([*middle, *(most - least) / 2, *base.item.heading, base.rect[LOW], top])

    def strips(self, site: Site, floor: float, slack: bool) -> Strips:
        """In the axes of its rect. With `slack`, they are as short as advice lets them be."""
        needs, rise = self.item.needs, self.low - float(self.rect[LOW])
        short = access.slack_for(needs) - 0.002 if slack else 0.0
        rows, needed, either = [], [], []
        found = access.strips_of(site, self.item)
        flanks = [number for number, strip in enumerate(found) if strip.side in ("left", "right")]
        for number, strip in enumerate(found):
            corners = self.to_own(strip.corners(min(0.01, strip.length / 4), short))
            middle, half = corners.mean(axis=0), np.ptp(corners, axis=0) / 2
            low, high = (
                (floor + 0.06, floor + access.HEAD_HEIGHT) if needs.stated else (strip.low + rise, strip.high + rise)
            )
            is_flank = number in flanks
            rows.append(rects.rect(middle[0], middle[1], half[::-1] if is_flank else half, 90 * is_flank, low, high))
            needed.append(int(np.ceil(needs.share * CELLS)))
            either.append(sum(flanks) - 2 * number if needs.either_side and is_flank and len(flanks) == 2 else 0)
        liked = {**({} if needs.either_side else needs.sides), **self.habit.elbow_room}
        rows += [self._beside(side, depth, floor) for side, depth in liked.items()]
        none = [0] * len(liked)
        return Strips(rects.table(rows), np.array(needed + none, np.int64), np.array(either + none, np.int64))

    def _beside(self, side: str, depth: float, floor: float) -> list[float]:
        width, length = self.half
        low = max(self.low, floor + _ELBOW_HEIGHT)
        high, sign = max(self.high, low + _ELBOW_HEIGHT), 1 if side in ("front", "right") else -1
        if side in ("front", "back"):
            return rects.rect(0, sign * (length + depth / 2), (width * 0.96, depth / 2 - 0.002), 0, low, high)
        return rects.rect(sign * (width + depth / 2), 0, (length * 0.96, depth / 2 - 0.002), 90, low, high)

    def used_from(self, site: Site) -> tuple[Any, float]:
        """In the axes of its rect, the shape that one must come within arm's length of, and that length."""
        shape, arm = where_used(site, self.item)
        return shapely.transform(shape, self.to_own), arm


class PieceReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._recogniser = Recogniser(site.catalog.kinds.all(site.store))

    def read(self, node_id: int, floor: float, moves: bool) -> Piece:
        site, store = self.site, self.site.store
        node = store.nodes[node_id]
        kind, item = site.catalog.kind_of(node), site.item(node_id) or self._grouped(node_id)
        if item.role != "loose" and not moves:
            return Piece(item, node.name, "thing", False, self.rect_of(item, False), item.bounds[1])
        sort, is_foreign = self._recogniser.sort_of(node, kind, _size_of(item)), kind is None or kind.name not in HABITS
        item = _facing_front(item, HABITS[sort]) if is_foreign else item
        sort = variant_of(sort, _size_of(item))
        habit = HABITS[sort]
        usual = site.catalog.kinds.get(store, habit.like or sort)
        if is_foreign:
            if not item.needs.sides and moves and (sides := self._kept_clear_round(item)):
                item = replace(item, needs=Needs(sides, stated=True))
            elif usual and not item.needs.sides and moves:
                needs = kind_needs(usual.name, usual.access, item.box[2] - item.box[0]) if usual.access else NO_NEEDS
                item = replace(item, kind=usual.name, needs=needs)
            item = replace(item, sorts=item.sorts | {habit.like or sort})
        rect = self.rect_of(item, moves)
        low = float(rect[LOW])
        if moves:
            hangs_at = next((one.elevation for one in (kind, usual) if one and one.elevation), 0.0)
            was_hung = bodies.HUNG in node.tags and hangs_at / 2 < low - floor < 2.4
            low = floor if habit.stance != "hung" else low if was_hung else floor + hangs_at
        return Piece(item, node.name, sort, moves, rect, low, is_foreign=is_foreign, type_names=type_names(node, kind))

    def _kept_clear_round(self, item: Item) -> dict[str, float]:
        """How far the volumes that it keeps clear reach beyond each of its sides."""
        store, volumes = self.site.store, self.site.index.volumes
        shapes = [shape for one in store.subtree(item.id) if one in volumes for shape in bodies.body_shapes(store, one)]
        if not shapes:
            return {}
        x0, _, z0, x1, _, z1 = item.heading.box(bodies.assemble(store, shapes))
        left, _, back, right, _, front = item.heading.box(
            bodies.assemble(store, bodies.solid_shapes_below(store, item.id))
        )
        sides = {"front": z1 - front, "back": back - z0, "left": left - x0, "right": x1 - right}
        return {side: round(depth, 4) + 0.02 for side, depth in sides.items() if depth > 0.01}

    def rect_of(self, item: Item, with_children: bool = True) -> Floats:
        """Around the object as it is in the store now."""
        store, heading = self.site.store, item.heading
        shapes = (bodies.solid_shapes_below if with_children else bodies.shapes_meant)(store, item.id)
        x0, y0, z0, x1, y1, z1 = heading.box(bodies.assemble(store, shapes))
        x, _, z = heading.to_world(((x0 + x1) / 2, 0.0, (z0 + z1) / 2))
        return np.array([x, z, (x1 - x0) / 2, (z1 - z0) / 2, *heading, y0, y1])

    def _grouped(self, node_id: int) -> Item:
        store, catalog = self.site.store, self.site.catalog
        node, shapes = store.nodes[node_id], bodies.solid_shapes_below(store, node_id)
        if not shapes:
            raise SceneError(f"{node.name!r} has nothing solid to arrange. Move it with transform_object.")
        whole = bodies.assemble(store, shapes)
        solid = Solid(node_id, Form(whole.pieces), (1, 0, 0, 0, 1, 0), 0.0, 1.0, whole.bounds)
        item = Item(solid, Heading.of(store, node_id), store.world.position(node_id)[::2], sorts=catalog.sorts_of(node))
        return replace(item, needs=catalog.needs_of(node, item.box[2] - item.box[0]))


def _size_of(item: Item) -> Vec3:
    left, back, right, front = item.box
    return right - left, item.bounds[4] - item.bounds[1], front - back


def _facing_front(item: Item, habit: Habit) -> Item:
    """Models are not all made facing +Z. A backrest tells the back, and what hangs is thinnest from back to front."""
    if item.needs.sides:
        return item
    left, back, right, front = item.box
    way: Sequence[float] = (0.0, 1.0)
    if habit.has_backrest:
        low, high = item.bounds[1], item.bounds[4]
        top = item.outline(high - 0.15 * (high - low), high + 1)
        if not top.is_empty:
            x, z = item.to_own(top.convex_hull.centroid.coords[0])
            x, z = (2 * x - left - right) / (right - left or 1), (2 * z - back - front) / (front - back or 1)
            if max(abs(x), abs(z)) > 0.4:
                way = (-np.sign(x), 0.0) if abs(x) > abs(z) else (0.0, -np.sign(z))
    elif habit.stance in ("hung", "wall") and front - back > 2 * (right - left):
        way = (1.0, 0.0)
    return replace(item, heading=Heading.facing(item.heading.to_world((float(way[0]), 0.0, float(way[1])))))
