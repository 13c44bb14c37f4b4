"""What can be stood on. Each surface has one height over each point of its outline."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.usage.projection import covered_by, lines_of, merged, normals_of


class Surface:
    def __init__(self, shapes: Sequence[Any], owners: Sequence[int | None], low: float, high: float) -> None:
        self.shapes, self.owners = shapes, owners
        """Its outline body by body. The plane y = 0 belongs to none."""
        self.low, self.high = low, high

    @cached_property
    def outline(self) -> Any:
        return merged(self.shapes)

    @property
    def is_level(self) -> bool:
        return self.low == self.high

    @property
    def is_plane(self) -> bool:
        return True

    def heights(self, points: Floats) -> Floats:
        """Off its outline, as it would go on."""
        return np.full(len(points), self.low)


class Slope(Surface):
    """A ramp, or the part of a terrain that is not too steep."""

    def __init__(self, triangles: Floats, outline: Any, owner: int) -> None:
        super().__init__([outline], [owner], float(triangles[:, :, 1].min()), float(triangles[:, :, 1].max()))
        self._triangles = triangles
        normals = normals_of(triangles)
        self._gradients = -normals[:, ::2] / normals[:, 1:2]

    @cached_property
    def is_plane(self) -> bool:
        return bool(np.ptp(self._gradients, axis=0).max() < 1e-4)

    @cached_property
    def _tree(self) -> shapely.STRtree:
        plan = self._triangles[:, :, ::2]
        return shapely.STRtree(lines_of(np.stack([plan.min(axis=1), plan.max(axis=1)], axis=1)))

    def heights(self, points: Floats) -> Floats:
        chosen = self._triangles_at(points)
        corner = self._triangles[chosen, 0]
        heights = corner[:, 1] + ((points - corner[:, ::2]) * self._gradients[chosen]).sum(axis=1)
        return np.asarray(heights if self.is_plane else heights.clip(self.low, self.high))

    def degrees(self, points: Floats) -> Floats:
        """How steep it is at each."""
        return np.asarray(np.degrees(np.arctan(np.hypot(*self._gradients[self._triangles_at(points)].T))))

    def _triangles_at(self, points: Floats) -> Any:
        if self.is_plane or not len(points):
            return np.zeros(len(points), np.intp)
        # A mesh gives each corner about six times, and the search for one that lies off the surface is slow.
        distinct, place = np.unique(points[:, 0] + 1j * points[:, 1], return_inverse=True)
        points = np.column_stack([distinct.real, distinct.imag])
        spots = np.asarray(shapely.points(points))
        point, triangle = self._tree.query(spots)
        plan = self._triangles[triangle][:, :, ::2] - points[point, None]
        following = np.roll(plan, -1, axis=1)
        areas = plan[:, :, 1] * following[:, :, 0] - plan[:, :, 0] * following[:, :, 1]
        order = np.argsort(areas.min(axis=1) / areas.sum(axis=1))
        chosen = np.full(len(points), -1)
        chosen[point[order]] = triangle[order]  # The one that a point is deepest in comes last.
        if (off := chosen < 0).any():
            chosen[off] = self._tree.nearest(spots[off])
        return chosen[place]


def slopes_of(triangles: Floats, owner: int, depth: int = 0) -> Iterator[Slope]:
    """One, unless the triangles wind over themselves as a spiral ramp does."""
    outline = covered_by(triangles)
    heights = triangles[:, :, 1].mean(axis=1)
    lower = heights < (heights.min() + heights.max()) / 2
    if depth < 5 and lower.any() and outline.area < 0.98 * normals_of(triangles)[:, 1].sum() / 2:
        yield from slopes_of(triangles[lower], owner, depth + 1)
        yield from slopes_of(triangles[~lower], owner, depth + 1)
    else:
        yield Slope(triangles, outline, owner)
