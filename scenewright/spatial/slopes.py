"""How a level underside meets ground that is not level."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scenewright.geometry import boxtree, triangles
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import extent
from scenewright.geometry.boxes import Floats, separations
from scenewright.geometry.tolerances import CONTACT
from scenewright.spatial.heading import UP, Heading

_STEPS = np.linspace(0.01, 0.99, 9)
_MOSTLY = 0.75
_GENTLE = math.tan(math.radians(30))


class Hollow(NamedTuple):
    """The space between an underside and the slope below it."""

    share: float
    """Of the underside, how much is off the ground."""
    height: float
    is_gentle: bool


def heights(supports: Sequence[Assembly], points: Floats, below: float = math.inf) -> Floats:
    """The highest surface under `below` at each [x, z] point, shaped (2, N). Minus infinity where there is none."""
    found = np.full(points.shape[1], -np.inf)
    starts = np.insert(points, 1, 0.0, axis=0)
    low, high = points.min(axis=1)[:, None], points.max(axis=1)[:, None]
    for piece in (piece for support in supports for piece in support.pieces):
        boxes = piece.facet_boxes()
        near = np.flatnonzero(((boxes[0:3:2] <= high) & (boxes[3::2] >= low)).all(axis=0))
        columns = np.concatenate([starts, starts])
        columns[1], columns[4] = piece.bounds[1], piece.bounds[4]
        for i, j in boxtree.pairs(columns, boxes[:, near], separations, lambda: 1e-9):
            y, _ = triangles.line_hits(starts[:, i], np.array(UP), piece.facets(near[j]))
            np.maximum.at(found, i, np.where(np.isfinite(y) & (y <= below), y, -np.inf))
    return found


def hollow_under(shape: Assembly, axes: Heading, supports: Sequence[Assembly]) -> Hollow | None:
    """None unless the supports reach under most of it, and slope: an edge or a step is no slope."""
    box = axes.box(shape)
    (width, height, depth), (u, v) = extent(box), np.meshgrid(_STEPS, _STEPS)
    x, z = (box[0] + u * width).ravel(), (box[2] + v * depth).ravel()
    points = np.array([x * axes.cos + z * axes.sin, z * axes.cos - x * axes.sin])
    gaps = box[1] - heights(supports, points, box[1] + height)
    found = gaps[np.isfinite(gaps)]
    if len(found) < _MOSTLY * len(gaps) or len(np.unique(found.round(6))) <= len(_STEPS) // 2:
        return None
    highest = float(found.max())
    return Hollow(float((gaps > CONTACT).mean()), highest, highest <= _GENTLE * math.hypot(width, depth))
