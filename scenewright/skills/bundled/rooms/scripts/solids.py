"""From shapes in plan view to the shapes of nodes. Equal ones share a mesh, and a plain box needs none."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold
from shapely.geometry.base import BaseGeometry

from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import Vec3

from .lines import EXACT, Line, Point, box_of, middle_of, rounded
from .plan import polygons_of, ring_of

Rings = tuple[tuple[Point, ...], ...]
Cut = tuple[float, float, float, float]
"""A hole right through, along Z: its left, right, bottom and top."""


class Solid(NamedTuple):
    position: Vec3
    dimensions: Vec3
    mesh: Mesh | None


def rings_in(axes: Line, shape: BaseGeometry) -> Rings:
    """A shape's outlines in other axes, with holes running the other way. Equal shapes give equal rings."""
    found = []
    for polygon in polygons_of(shape):
        for number, ring in enumerate(shapely.get_rings(polygon).tolist()):
            points = [rounded(axes.locate(point)) for point in ring_of(ring)[:: -1 if number else 1]]
            first = points.index(min(points))
            found.append((*points[first:], *points[:first]))
    return tuple(sorted(ring for ring in found if len(ring) > 2))


def raised(rings: Rings, bottom: float, top: float, cuts: Sequence[Cut] = ()) -> Solid | None:
    if not rings:
        return None
    box = box_of(point for ring in rings for point in ring)
    (x, z), y = middle_of(box), (bottom + top) / 2
    is_box = len(rings) == 1 and set(rings[0]) == {(u, v) for u in box[::2] for v in box[1::2]}
    if is_box and not cuts:
        return Solid(_tidy((x, y, z)), _tidy((box[2] - box[0], top - bottom, box[3] - box[1])), None)
    centred = tuple(tuple(rounded((u - x, v - z), 7) for u, v in ring) for ring in rings)
    holes = tuple((*rounded((a - x, b - x), 7), *rounded((c - bottom, d - bottom), 7)) for a, b, c, d in sorted(cuts))
    found = _raised(centred, round(top - bottom, 7), holes)
    return found and found._replace(position=_tidy(np.add(found.position, (x, bottom, z))))


@lru_cache(maxsize=2048)
def _raised(rings: Rings, height: float, cuts: tuple[Cut, ...]) -> Solid | None:
    body, depth = extruded(rings, 0.0, height), 1 + max(abs(z) for ring in rings for _, z in ring)
    for left, right, bottom, top in cuts:
        low, high = bottom - (bottom < EXACT), top + (top > height - EXACT)  # No skin is left at the floor.
        body -= Manifold.cube((right - left, 2 * depth, high - low)).translate((left, -depth, low))
    return solid_of(body)


def extruded(rings: Rings, bottom: float, top: float) -> Any:
    """In manifold3d's axes, where Z is up and Y is our -Z."""
    section = CrossSection([[(x, -z) for x, z in reversed(ring)] for ring in rings])
    return section.extrude(top - bottom).translate((0, 0, bottom))


def solid_of(body: Any) -> Solid | None:
    mesh = body.to_mesh64()
    if not len(mesh.tri_verts):
        return None
    vertices = (np.asarray(mesh.vert_properties)[:, (0, 2, 1)] * (1, 1, -1)).round(7)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    if min(high - low) < EXACT:
        return None
    shape = Mesh((vertices - (low + high) / 2).round(8) + 0.0, mesh.tri_verts)
    return Solid(_tidy((low + high) / 2), shape.extent, shape)


def _tidy(values: Any) -> Vec3:
    x, y, z = (round(float(value), 8) + 0.0 for value in values)
    return (x, y, z)
