"""Keeping a circle of floor free in which a wheelchair can turn."""

import math
from typing import Any

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats, Mask
from scenewright.layout import rects
from scenewright.layout.rects import HALF_DEPTH, HALF_WIDTH
from scenewright.usage.request import TURNING_CIRCLE

WHEELCHAIR = 0.9
"""The narrowest walkway that asks for the circle."""
NO_CENTRES: Floats = np.empty((0, 8))

_RADIUS = TURNING_CIRCLE / 2 + 0.003
_MOST_CENTRES = 1500
_ANGLES = np.arange(16) * math.tau / 16


def centres_in(floor: Any, area: Any) -> Floats:
    """Points of the area round which the circle lies on this free floor, as rects of no size.

    As in a route's measure, it may reach into an open neighbour by half a wheelchair's width.
    """
    region = floor.buffer(-_RADIUS).intersection(area.buffer(WHEELCHAIR / 2 - _RADIUS))
    if region.is_empty:
        return NO_CENTRES
    x0, z0, x1, z1 = region.bounds
    step = max(0.04, math.sqrt((x1 - x0) * (z1 - z0) / _MOST_CENTRES))
    grid = np.stack(np.meshgrid(np.arange(x0, x1, step), np.arange(z0, z1, step)), axis=-1).reshape(-1, 2)
    rim = shapely.get_coordinates(shapely.segmentize(region, step))
    points = np.vstack([grid[shapely.contains_xy(region, *grid.T)], rim])
    return np.hstack([points, np.tile([0, 0, 0, 1, 0, 0], (len(points), 1))])


def is_spoiled(centres: Floats, poses: Floats) -> Mask:
    """Whether a piece reaches into the circle round a centre. The two are broadcast."""
    x, z, _, _ = rects.seen_from(poses, centres)
    across, ahead = np.abs(x) - poses[..., HALF_WIDTH], np.abs(z) - poses[..., HALF_DEPTH]
    return np.asarray(np.hypot(np.maximum(across, 0), np.maximum(ahead, 0)) < _RADIUS)


def leaves_none(centres: Floats, poses: Floats) -> Mask:
    """For each pose. What a piece spoils is convex, so the outermost centres tell."""
    outermost = np.unique((centres[:, :2] @ [np.cos(_ANGLES), np.sin(_ANGLES)]).argmax(axis=0))
    return np.asarray(is_spoiled(centres[outermost], poses[:, None]).all(axis=1))
