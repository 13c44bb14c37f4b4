"""Reading the plan of one building, or of the rooms that stand in no building, out of a scene."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from scenewright import SceneError
from scenewright.components import Recipe
from scenewright.components.building import RoomPlan, WallOpening
from scenewright.core.change import NodeChange
from scenewright.core.component import Component
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform

from .follow import kind_of
from .lines import Line, Point, rounded
from .openings import Hole, stretch_under
from .plan import Plan
from .spaces import SLAB, Corner, Space

_C = TypeVar("_C", bound=Component)

USUAL = {"height": 2.6, "wall_thickness": 0.12, "roof": "none", "roof_pitch": 30}
SETTINGS = ("hinge", "open")


class ByHand(SceneError):
    """An edit that no plan can hold, such as a tilted wall."""

    def __init__(self, room: int, message: str) -> None:
        super().__init__(message)
        self.room = room


class Site:
    """The rooms below one parent, just after an edit and before anything has followed it."""

    def __init__(self, store: Store, change: NodeChange, parent: int | None, members: Iterable[int]) -> None:
        self.store, self.change, self.parent = store, change, parent
        self.building = store.nodes[parent] if parent and kind_of(store.nodes[parent]) == "building" else None
        self.settings = _settings(self.building)
        self.rooms = {one: store.nodes[one] for one in sorted(members)}
        was_here = (old for old, _ in change.values() if old and old.parent == parent and kind_of(old) == "room")
        self._earlier = {one: node for one, node in self.rooms.items() if one not in change}
        self._earlier |= {node.id: node for node in was_here}

    def before(self, node_id: int) -> Node | None:
        return self.change[node_id][0] if node_id in self.change else self.store.nodes.get(node_id)

    def free_key(self, room: int) -> int:
        """Keys are ids, except where a file brought rooms whose keys were ids in another scene."""
        return room if room not in self._keys else max(self._keys) + room

    @cached_property
    def _keys(self) -> set[int]:
        return {space.key for space in self.present.spaces.values()}

    def floor_height(self, level: int) -> float:
        return round(level * (float(self.settings["height"]) + SLAB), 6)

    @cached_property
    def earlier(self) -> Plan:
        """As it was before the edit."""
        thickness = _settings(self.building and self.before(self.building.id))["wall_thickness"]
        return Plan({one: space for one, node in self._earlier.items() if (space := space_of(node))}, thickness)

    @cached_property
    def present(self) -> Plan:
        """The rooms that have been laid out, where their nodes are now."""
        known = self.earlier.spaces
        spaces = (known.get(one) if one not in self.change else space_of(node) for one, node in self.rooms.items())
        return Plan({space.id: space for space in spaces if space}, self.settings["wall_thickness"])

    def members(self, room: int, component_type: type[_C]) -> Iterator[tuple[Node, _C]]:
        for child in sorted(self.store.children.get(room, ())):
            node = self.store.nodes[child]
            if component := node.get(component_type):
                yield node, component

    def hole_of(self, node: Node, plan: Plan) -> Hole:
        """An opening that a plan made, as it sits in that plan."""
        opening, recipe, space = node.get(WallOpening), node.get(Recipe), plan.spaces[node.parent or 0]
        assert opening is not None
        axes = axes_within(space, node)
        stretch = stretch_under(plan, space.id, axes.start, axes.inward)
        settings = {key: recipe.parameters[key] for key in SETTINGS if key in recipe.own} if recipe else {}
        if opening.hinge:
            settings["hinge"] = "left" if opening.hinge < 0 else "right"
        place = (space, stretch, stretch.line.locate(axes.start)[0])
        sizes = (opening.width, opening.height, round(node.position[1] - opening.height / 2, 6))
        hole = Hole(repr(node.name), opening.kind, *place, *sizes, opening.opens_out, opening.joins)
        return replace(hole, id=node.id, name=node.name, settings=settings)


def _settings(building: Node | None) -> dict[str, Any]:
    recipe = building and building.get(Recipe)
    return {key: recipe.parameters.get(key, usual) if recipe else usual for key, usual in USUAL.items()}


def space_of(node: Node) -> Space | None:
    if (room := node.get(RoomPlan)) is None:
        return None
    axes, linings = axes_of(node), room.linings or (0.0,) * len(room.corners)
    corners = tuple(
        Corner(rounded(axes.at(*point), 9), lining, index in room.open_edges)
        for index, (point, lining) in enumerate(zip(room.corners, linings, strict=True))
    )
    facts = (room.height, room.level, room.use, room.open_to, room.has_floor, room.apart)
    return Space(node.id, node.name, room.key_number, axes, corners, node.position[1], *facts)


def axes_of(node: Node) -> Line:
    """A node's own axes, within its parent."""
    x, _, z = transform.axes(transform.rotation_matrix(node.rotation))[0]
    return Line((node.position[0], node.position[2]), (x, z))


def axes_within(space: Space, child: Node) -> Line:
    """The axes of a room's child, in the plan."""
    own = axes_of(child)
    along: Point = Line((0.0, 0.0), space.axes.along).at(*own.along)
    return Line(space.axes.at(*own.start), along)


def is_upright(node: Node) -> bool:
    return node.scale == transform.ONE and transform.axes(transform.rotation_matrix(node.rotation))[1][1] > 1 - 1e-9


def asked_of(before: Node | None, after: Node) -> Mapping[str, Any]:
    """The parameters that an edit gave an object."""
    old, new = before and before.get(Recipe), after.get(Recipe)
    given, known = new.own_parameters if new else {}, old.own_parameters if old else {}
    return {key: value for key, value in given.items() if key not in known or known[key] != value}
