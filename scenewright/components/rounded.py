"""Softened edges that cost nothing in contact tests."""

import math
from dataclasses import dataclass, replace
from typing import Self

from scenewright.core.component import Component
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.rounded import unit_rounded_box
from scenewright.geometry.transform import Vec3

# By the least radius in metres: the facets to a quarter turn. With smooth normals, one is enough for a board.
_STEPS = ((0.05, 5), (0.02, 3), (0.008, 2), (0.0, 1))


@dataclass(frozen=True)
class Rounded(Component, key="rounded"):
    """A cube with this is drawn and exported with rounded edges, and is placed, checked and cut as a plain cube."""

    built = True

    radius: float

    def __post_init__(self) -> None:
        if not 0 < self.radius < math.inf:
            raise ValueError("the radius of rounded edges must be above zero")

    def outer_shape(self, primitive: str, dimensions: Vec3, segments: int) -> Mesh | None:
        steps = min(next(steps for least, steps in _STEPS if self.radius >= least), segments // 8)
        # Where a coarse shape is asked for, a rounding that is small beside the whole would not show.
        if primitive != "cube" or not steps or (steps == 1 and segments <= 16 and 20 * self.radius < max(dimensions)):
            return None
        return unit_rounded_box(dimensions, self.radius, steps)

    def scaled(self, factor: float) -> Self:
        return replace(self, radius=self.radius * factor)
