"""Questions about axis-aligned boxes, one at a time as tuples or many at once as an array shaped (6, N)."""

import math
from collections.abc import Collection
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from scenewright.geometry.bounds import Bounds
from scenewright.geometry.transform import Vec3

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def separation(a: Bounds, b: Bounds) -> float:
    """The widest gap along an axis. Negative, it is the least move that parts the boxes."""
    return max(a[0] - b[3], a[1] - b[4], a[2] - b[5], b[0] - a[3], b[1] - a[4], b[2] - a[5])


def box_distance(a: Bounds, b: Bounds) -> float:
    return math.hypot(
        max(a[0] - b[3], b[0] - a[3], 0.0), max(a[1] - b[4], b[1] - a[4], 0.0), max(a[2] - b[5], b[2] - a[5], 0.0)
    )


def encloses(outer: Bounds, inner: Bounds, slack: float = 0.0) -> bool:
    return covers(outer, inner, slack) and outer[1] - slack <= inner[1] and inner[4] <= outer[4] + slack


def covers(outer: Bounds, inner: Bounds, slack: float = 0.0) -> bool:
    """Whether `inner` lies within `outer`, seen from above."""
    return (
        outer[0] - slack <= inner[0]
        and inner[3] <= outer[3] + slack
        and outer[2] - slack <= inner[2]
        and inner[5] <= outer[5] + slack
    )


def grown(box: Bounds, margin: float) -> Bounds:
    return (box[0] - margin, box[1] - margin, box[2] - margin, box[3] + margin, box[4] + margin, box[5] + margin)


def shifted(box: Bounds, offset: Vec3) -> Bounds:
    x, y, z = offset
    return (box[0] + x, box[1] + y, box[2] + z, box[3] + x, box[4] + y, box[5] + z)


def between_heights(box: Bounds, low: float, high: float) -> Bounds:
    return (box[0], low, box[2], box[3], high, box[5])


def as_table(boxes: Collection[Bounds]) -> Floats:
    return np.fromiter(chain.from_iterable(boxes), np.float64, 6 * len(boxes)).reshape(-1, 6).T.copy()


def axis_gaps(a: Floats, b: Floats) -> Floats:
    return np.maximum(a[:3] - b[3:6], b[:3] - a[3:6])


def separations(a: Floats, b: Floats) -> Floats:
    widest: Floats = axis_gaps(a, b).max(axis=0)
    return widest


def box_distances(a: Floats, b: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.square(np.maximum(axis_gaps(a, b), 0)).sum(axis=0))
    return lengths


def ray_entries(table: Floats, origin: Vec3, direction: Vec3) -> Floats:
    """How far a ray runs before it enters each box: infinity for a miss."""
    start = np.array(origin)[:, None]
    step = np.array([value or 1e-100 for value in direction])[:, None]
    low, high = (table[:3] - 1e-9 - start) / step, (table[3:] + 1e-9 - start) / step
    entry = np.maximum(np.minimum(low, high).max(axis=0), 0)
    return np.where(entry <= np.maximum(low, high).min(axis=0), entry, np.inf)
