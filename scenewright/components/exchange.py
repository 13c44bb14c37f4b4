"""What a building that was drawn elsewhere says of its members. Points are [x, z] in their node's own axes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from scenewright.components.building import Point, Ring, placed_ring, ring_area
from scenewright.core.component import Component
from scenewright.core.store import Store

STOREY = "IfcBuildingStorey"


@dataclass(frozen=True)
class Element(Component, key="element"):
    """What it was in its IFC file."""

    record_fields = ("ifc_class", "global_id", "ifc_name")

    ifc_class: str
    global_id: str
    name: str = ""

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        return {"ifc_class": self.ifc_class, "global_id": self.global_id, "ifc_name": self.name or None}


@dataclass(frozen=True)
class Space(Component, key="space"):
    """A room of which only the outline is known. Its walls and floor are whatever lies along that."""

    record_fields = ("use", "area", "outline", "level")

    corners: Ring
    height: float
    level: int = 0

    def __post_init__(self) -> None:
        if len(self.corners) < 3:
            raise ValueError("a space needs three or more corners")

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        outline = placed_ring(store.world.matrix(node_id), self.corners)
        fields = {"area": round(ring_area(outline), 4), "level": self.level, "outline": list(map(list, outline))}
        return {"use": store.nodes[node_id].properties.get("use"), **fields}

    def scaled(self, factor: float) -> Self:
        corners = tuple((x * factor, z * factor) for x, z in self.corners)
        return replace(self, corners=corners, height=self.height * factor)

    def mirrored(self) -> Self:
        return replace(self, corners=tuple((-x + 0.0, z) for x, z in self.corners))


@dataclass(frozen=True)
class Hole(Component, key="hole"):
    """The hole that a door or window fills, along its X axis. A door opens toward -Z."""

    kind: str
    centre: Point
    bottom: float
    width: float
    height: float
    hinge: int = 0
    """-1 or 1 for the end of its X axis where the hinges are, and 0 where that is unknown."""

    def scaled(self, factor: float) -> Self:
        lengths: dict[str, Any] = {key: getattr(self, key) * factor for key in ("bottom", "width", "height")}
        return replace(self, centre=(self.centre[0] * factor, self.centre[1] * factor), **lengths)

    def mirrored(self) -> Self:
        return replace(self, centre=(-self.centre[0] + 0.0, self.centre[1]), hinge=-self.hinge)
