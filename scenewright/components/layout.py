"""The lines and areas that objects lay out, in the space of the node's own mesh."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scenewright.core.component import Component
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.boxes import Floats
from scenewright.geometry.paths import CentreLine
from scenewright.geometry.polygon import signed_area


def _in_the_world(store: Store, node_id: int, points: Floats) -> Floats:
    matrix = transform.to_array(store.world.shape_matrix(node_id))
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


@dataclass(frozen=True)
class Course(Component, key="course"):
    """On something that follows a path."""

    record_fields = ("length",)
    built = True

    coordinates: tuple[float, ...]
    """x, y and z of each point of its centre line, bends included."""
    length: float
    width: float
    draped: bool = False
    """Whether it was laid over the terrain under it."""

    def __post_init__(self) -> None:
        if len(self.coordinates) < 6 or len(self.coordinates) % 3:
            raise ValueError("a course needs two or more points of three coordinates")

    @classmethod
    def of(cls, line: CentreLine, width: float, draped: bool = False) -> Self:
        return cls(tuple((line.points.round(7) + 0.0).ravel().tolist()), float(line.length), width, draped)

    def points(self, store: Store, node_id: int) -> Floats:
        """In the world, shaped (N, 3)."""
        return _in_the_world(store, node_id, np.reshape(self.coordinates, (-1, 3)))

    def width_in(self, store: Store, node_id: int) -> float:
        """In the world. If it is stretched unevenly, at its widest."""
        return self.width * max(transform.axis_lengths(store.world.shape_matrix(node_id))[::2])

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        length = self.length
        if not all(math.isclose(side, 1) for side in transform.axis_lengths(store.world.shape_matrix(node_id))):
            lines = (self.points(store, node_id), np.reshape(self.coordinates, (-1, 3)))
            now, built = (float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum()) for line in lines)
            length *= now / (built or 1.0)
        return {"length": round(length, 6)}

    def scaled(self, factor: float) -> Self:
        coordinates = tuple(value * factor for value in self.coordinates)
        return replace(self, coordinates=coordinates, length=self.length * factor, width=self.width * factor)


@dataclass(frozen=True)
class Zone(Component, key="zone"):
    """On a marked area of floor."""

    record_fields = ("area", "outline")
    built = always_drawn = True

    corners: tuple[tuple[float, float], ...]
    headroom: float
    keep_clear: bool = False

    def __post_init__(self) -> None:
        if len(self.corners) < 3:
            raise ValueError("a zone needs three or more corners")

    def outline(self, store: Store, node_id: int) -> Floats:
        """World [x, z] corners, running from +X toward +Z."""
        points = _in_the_world(store, node_id, np.insert(np.array(self.corners, np.float64), 1, 0.0, axis=1))[:, ::2]
        return points if signed_area(points) > 0 else points[::-1]

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        outline = self.outline(store, node_id)
        return {"area": round(signed_area(outline), 6), "outline": (outline.round(6) + 0.0).tolist()}

    def scaled(self, factor: float) -> Self:
        corners = tuple((x * factor, z * factor) for x, z in self.corners)
        return replace(self, corners=corners, headroom=self.headroom * factor)
