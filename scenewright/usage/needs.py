"""What an object is, as far as using it goes, and what free floor it needs. Nothing here imports shapely."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from scenewright.components import Access, Recipe
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.bounds import Bounds
from scenewright.kinds.kind import Kind
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial.rooms import Room, Rooms

SEATS = frozenset({"chair", "stool", "office_chair", "bench"})
TABLES = frozenset({"table", "desk", "workbench", "counter", "island"})
KITCHEN = frozenset({"counter", "stove", "sink", "dishwasher", "fridge", "washing_machine"})
DRAPES = frozenset({"curtain", "curtains", "blind", "blinds"})
STAIRS = frozenset({"stairs", "stair", "staircase", "steps", "ramp", "ladder"})
ZONE = "zone"

COMPANIONS: Mapping[str, frozenset[str]] = {
    "bed": frozenset({"nightstand", "bedside", "lamp"}),
    "sofa": frozenset({"coffee_table", "ottoman", "footstool", "stool"}),
    "armchair": frozenset({"coffee_table", "ottoman", "footstool", "stool"}),
    "counter": SEATS | KITCHEN,  # The unit in the corner of a kitchen is blind.
    "wall_cabinet": frozenset({"wall_cabinet", "hood"}),
    "dresser": frozenset({"stool"}),
    **dict.fromkeys(("table", "desk", "workbench", "island"), SEATS),
}
"""For a kind, what belongs in the floor that it needs."""

_FREE_SHARE = {
    "bed": 0.5,
    "sofa": 0.5,
    "armchair": 0.5,
    "desk": 0.45,
    "table": 0.5,
    "workbench": 0.5,
    "counter": 0.5,
    "bathtub": 0.4,
    "shower": 0.6,
}
_USUAL_SHARE = 0.8
_WIDEST_SINGLE_BED = 1.25
_WORD = re.compile(r"[a-z]+")


class Needs(NamedTuple):
    sides: Mapping[str, float]
    """Metres of free floor at its own `front`, `back`, `left` and `right`."""
    share: float = 1.0
    """How much of a side must be free, in one stretch."""
    either_side: bool = False
    """Whether one of `left` and `right` is enough."""
    stated: bool = False
    """Whether a user set them, who then means them to the centimetre and to a person's height."""
    knee_space: bool = False
    """Whether a wheelchair is to go under it, so that it cannot be the blind unit of a corner."""


NO_NEEDS = Needs({})


class Catalog:
    """Tells the kinds of objects in one state of a scene."""

    def __init__(self, store: Store, kinds: KindRegistry) -> None:
        self._store, self.kinds = store, kinds
        self._known: dict[str, Kind | None] = {}

    def kind_of(self, node: Node) -> Kind | None:
        """The kind that made it. Furniture from before there were recipes is a model with its kind as a tag."""
        if recipe := node.get(Recipe):
            return self._named(recipe.kind)
        if node.primitive != "model":
            return None
        return next((kind for tag in node.tags if (kind := self._named(tag)) and "depth" in kind.parameters), None)

    def _named(self, name: str) -> Kind | None:
        if name not in self._known:
            try:
                self._known[name] = self.kinds.get(self._store, name)
            except SceneError:  # A definition that a hand edit has broken.
                self._known[name] = None
        return self._known[name]

    def sides_of(self, node: Node) -> Mapping[str, float]:
        kind, stated = self.kind_of(node), node.get(Access)
        sides = kind.access if kind else {}
        if sides and (recipe := node.get(Recipe)) and recipe.flipped:
            sides = {{"left": "right", "right": "left"}.get(side, side): depth for side, depth in sides.items()}
        return {side: depth for side, depth in {**sides, **stated.sides}.items() if depth} if stated else sides

    def needs_of(self, node: Node, width: float) -> Needs:
        if not (sides := self.sides_of(node)):
            return NO_NEEDS
        kind, stated = self.kind_of(node), node.get(Access)
        name = kind.name if kind else ""
        if stated and any(stated.sides.values()):
            return Needs(sides, _FREE_SHARE.get(name, 1.0), stated=True)
        if name == "counter" and (recipe := node.get(Recipe)) and recipe.parameters.get("accessible"):
            return Needs(sides, _USUAL_SHARE, knee_space=True)
        return kind_needs(name, sides, width)

    def sorts_of(self, node: Node) -> frozenset[str]:
        """Its kind. For what no kind made, its tags and the words of its name, which only ever excuse it."""
        if kind := self.kind_of(node):
            return frozenset({kind.name})
        return words_of(node)


def kind_needs(kind: str, sides: Mapping[str, float], width: float) -> Needs:
    return Needs(sides, _FREE_SHARE.get(kind, _USUAL_SHARE), kind == "bed" and width < _WIDEST_SINGLE_BED)


def words_of(node: Node) -> frozenset[str]:
    words = _WORD.findall(node.name.lower())
    pairs = (f"{first}_{second}" for first, second in pairwise(words))
    return frozenset({*node.tags, *words, *pairs})


def is_zone(node: Node) -> bool:
    return ZONE in node.tags or ((recipe := node.get(Recipe)) is not None and recipe.kind == ZONE)


def rooms_near(rooms: Rooms, boxes: Sequence[Bounds]) -> list[Room]:
    """Those whose use something in one of the boxes can bear on, also from before their doors."""
    return [
        room
        for room in rooms.by_id.values()
        for x0, y0, z0, x1, y1, z1 in [room.bounds]
        if any(
            box[1] < y1
            and box[4] > y0
            and box[0] - 1 <= x1
            and box[3] + 1 >= x0
            and box[2] - 1 <= z1
            and box[5] + 1 >= z0
            for box in boxes
        )
    ]
