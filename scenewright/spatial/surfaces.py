"""The upward surfaces of a shape on which something could stand."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scenewright.geometry import boxtree, triangles
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.boxes import Floats, Indices, Mask, separations
from scenewright.spatial.heading import UP

_LEVEL = math.cos(math.radians(15))
_SAME_HEIGHT = 0.01  # of the shape's height
_MOST_SURFACES = 200
_SAMPLES = 48
_LEAST_SHELF = 0.25  # of the largest exposed surface
_WORTH_OF_COVERED = 0.3
# Points along each side of a footprint: several, so that the gaps between slats do not count.
_SIDES = 0.98 * np.array(
    [[(end, along)[::order] for along in np.linspace(-1, 1, 9)] for order in (1, -1) for end in (-1, 1)]
)


class UpwardSurface(NamedTuple):
    """Nearly level triangles at one height, or joined by gentle slopes."""

    bounds: Bounds
    corners: Floats
    samples: Floats
    """Exposed [x, z] points spread over it."""
    area: float
    exposed: float
    """The area that does not lie inside the shape, as a board does under a cushion."""
    open_to_sky: float

    @property
    def appeal(self) -> float:
        return self.open_to_sky + _WORTH_OF_COVERED * (self.exposed - self.open_to_sky)

    @property
    def is_rectangle(self) -> bool:
        width, _, depth = extent(self.bounds)
        return self.area >= 0.999 * width * depth

    def carries(self, centres: Floats, half: tuple[float, float]) -> Mask:
        """For [x, z] centres, shaped (N, 2): whether it reaches under all four sides of a footprint there."""
        width, _, depth = extent(self.bounds)
        if self.is_rectangle:
            return np.ones(len(centres), bool)
        probes = (centres[:, None, None] + _SIDES * np.minimum(half, (width / 2, depth / 2))).reshape(-1, 2).T
        points = np.insert(probes, 1, self.bounds[1] - 1, axis=0)
        found = np.zeros(points.shape[1], bool)
        for i, _, _ in _crossings_above(points, self.corners, triangles.boxes_around(self.corners)):
            found[i] = True
        return np.asarray(np.all(found.reshape(len(centres), 4, -1).any(axis=2), axis=1))


def upward_surfaces(shape: Assembly) -> list[UpwardSurface]:
    """The exposed ones, from the bottom up."""
    facets = np.concatenate([piece.facets() for piece in shape.pieces], axis=2)
    boxes = [piece.facet_boxes() for piece in shape.pieces]
    table = np.concatenate(boxes, axis=1)
    sheet = np.repeat([piece.thickness == 0 for piece in shape.pieces], [own.shape[1] for own in boxes])
    normals = triangles.area_normals(facets)
    rise = np.where(sheet, np.abs(normals[1]), normals[1])  # A sheet can be stood on from either side.
    level = np.flatnonzero(rise > _LEVEL * np.sqrt(triangles.dots(normals, normals)))
    if not len(level):
        return []
    groups = _by_height(level, table, extent(shape.bounds)[1] * _SAME_HEIGHT)
    groups = sorted(groups, key=lambda group: -rise[group].sum())[:_MOST_SURFACES]
    points = np.concatenate([_spread(facets, group, rise[group]) for group in groups], axis=1)
    buried, covered = _look_up(points, facets, table, sheet, shape.bounds)
    surfaces = []
    for number, group in enumerate(groups):
        own = slice(number * _SAMPLES, (number + 1) * _SAMPLES)
        hidden, roofed = buried[own], covered[own]
        if not hidden.all():
            own_boxes = table.take(group, axis=1)
            area = float(rise[group].sum() / 2)
            (x0, y0, z0), (x1, y1, z1) = own_boxes[:3].min(axis=1).tolist(), own_boxes[3:].max(axis=1).tolist()
            exposed, open_to_sky = area * float((~hidden).mean()), area * float((~roofed).mean())
            samples = points[::2, own].T[~hidden]
            surfaces.append(
                UpwardSurface((x0, y0, z0, x1, y1, z1), facets.take(group, axis=2), samples, area, exposed, open_to_sky)
            )
    return sorted(surfaces, key=lambda surface: surface.bounds[1])


def _by_height(chosen: Indices, table: Floats, tolerance: float) -> list[Indices]:
    ordered = chosen[np.argsort(table[1, chosen], kind="stable")]
    reached = np.maximum.accumulate(table[4, ordered])
    return np.split(ordered, np.flatnonzero(table[1, ordered[1:]] - reached[:-1] > tolerance + 1e-9) + 1)


def _spread(facets: Floats, group: Indices, areas: Floats) -> Floats:
    """Points spread evenly by area, the same ones every time."""
    steps = np.arange(_SAMPLES) + 0.5
    totals = np.cumsum(areas)
    a, b, c = facets[:, :, group[np.searchsorted(totals, steps / _SAMPLES * totals[-1])]].transpose(1, 0, 2)
    u, v = steps * 0.7548776662 % 1, steps * 0.5698402910 % 1
    folded = u + v > 1
    points: Floats = a + (b - a) * np.where(folded, 1 - u, u) + (c - a) * np.where(folded, 1 - v, v)
    return points


def _look_up(points: Floats, facets: Floats, table: Floats, sheet: Mask, bounds: Bounds) -> tuple[Mask, Mask]:
    """For each point, whether the space just above it is inside the shape, and whether anything is above it at all."""
    starts = points + np.array(UP)[:, None] * (1e-4 * math.dist(bounds[:3], bounds[3:]))
    exits, roofs = np.zeros((2, points.shape[1]))
    for i, j, side in _crossings_above(starts, facets, table):
        np.add.at(exits, i, side * ~sheet[j])
        roofs[i] = 1
    return exits > 0, roofs > 0


def _crossings_above(points: Floats, facets: Floats, table: Floats) -> Iterator[tuple[Indices, Indices, Floats]]:
    """Batches of a point, a triangle straight above it, and +1 if that faces up, else -1."""
    columns = np.concatenate([points, points])
    columns[4] = np.maximum(columns[4], table[4].max())
    for i, j in boxtree.pairs(columns, table, separations, lambda: 1e-9):
        along, side = triangles.line_hits(points[:, i], np.array(UP), facets[:, :, j])
        above = np.isfinite(along) & (along > 0)
        yield i[above], j[above], side[above]


def main_surface(surfaces: list[UpwardSurface]) -> UpwardSurface:
    """The largest, counting what is under a roof for less. Of near equals, the highest."""
    best = max(surface.appeal for surface in surfaces)
    return [surface for surface in surfaces if surface.appeal >= 0.9 * best][-1]


def shelves(surfaces: list[UpwardSurface]) -> list[UpwardSurface]:
    """Those large enough to count as levels, without rims and ledges."""
    largest = max((surface.exposed for surface in surfaces), default=0.0)
    return [surface for surface in surfaces if surface.exposed >= _LEAST_SHELF * largest]
