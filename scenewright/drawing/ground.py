"""What is walked on: land, zones, stairs and routes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.core.store import Store
from scenewright.drawing.level import CUT, Member
from scenewright.drawing.marks import Area, Array, Layer, Lines, Mark, direction, left_of, strokes
from scenewright.drawing.projection import PlanMesh
from scenewright.drawing.symbols import Symbol


def round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is at most `most`."""
    power: float = 10.0 ** math.floor(math.log10(most))
    return power * max(factor for factor in (1, 2, 5) if factor * power <= most * (1 + 1e-9))


def contours_of(store: Store, member: Member, step: float) -> tuple[BaseGeometry, list[BaseGeometry]]:
    """The land's area, and its contour lines at round heights."""
    surface = PlanMesh.joined([PlanMesh.of(store, shape) for shape in member.shapes])
    area, low, high = surface.footprint(), member.bounds[1], member.bounds[4]
    land = PlanMesh(surface.points, surface.faces[np.abs(surface.normals[:, 2]) > 1e-12])  # Not a skirt around it.
    heights = np.arange(math.floor(low / step) + 1, high / step) * step
    contours = (shapely.line_merge(strokes(land.contour(height))) for height in heights)
    return area, [one.simplify(surface.size / 4000, preserve_topology=False) for one in contours if one]


def arrow(layer: Layer, points: Sequence[Array] | Array, head: float) -> Iterator[Mark]:
    """From a dot to a head of this length."""
    tip, run = points[-1], points[-1] - points[-2]
    back = run / np.linalg.norm(run) * head
    yield Lines(layer, shapely.LineString([*points[:-1], tip - back / 2]))
    yield Area(layer, shapely.Point(points[0]).buffer(head / 4), layer.color)
    yield Area(
        layer, shapely.Polygon([tip, tip - back + left_of(back) / 3, tip - back - left_of(back) / 3]), layer.color
    )


def climb(symbol: Symbol, member: Member) -> tuple[Array, BaseGeometry | None]:
    """The two ends of a flight's middle line, the lower first, and the area of its treads above the cut, if any."""
    axes = np.array([along := direction(symbol.angle), left_of(along)])
    corners = shapely.get_coordinates(symbol.footprint) @ axes.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    middle, reaches = (low + high) / 2 @ axes, axes * (high - low)[:, None] / 2

    def height(place: Array) -> float:
        return max(symbol.height_at(place), member.bounds[1])

    reach = max((*reaches, *-reaches), key=lambda way: height(middle + 0.9 * way) - height(middle - 0.9 * way))
    ends = np.array([middle - 0.94 * reach, middle + 0.94 * reach])
    bottom, top = map(height, ends)
    if not bottom < member.floor + CUT < top - 0.3:
        return ends, None
    start = ends[0] + (ends[1] - ends[0]) * (member.floor + CUT - bottom) / (top - bottom)
    slant = (left_of(reach) + 0.4 * reach) * np.linalg.norm(high - low) / np.linalg.norm(reach)
    onward = reach * 4 + reach / np.linalg.norm(reach) * np.linalg.norm(slant)
    return ends, shapely.Polygon([start - slant, start + slant, start + slant + onward, start - slant + onward])
