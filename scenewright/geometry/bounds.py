"""Axis-aligned boxes."""

from collections.abc import Iterable

from scenewright.geometry.transform import Vec3

Bounds = tuple[float, float, float, float, float, float]
"""The lowest x, y and z, then the highest."""


def union(boxes: Iterable[Bounds | None]) -> Bounds | None:
    """The box around all of `boxes`, or None where there is nothing to enclose."""
    present = filter(None, boxes)
    first = next(present, None)
    if first is None:
        return None
    left, bottom, back, right, top, front = first
    # Plain comparisons run several times faster than calls to min and max.
    for x0, y0, z0, x1, y1, z1 in present:
        if x0 < left:
            left = x0
        if y0 < bottom:
            bottom = y0
        if z0 < back:
            back = z0
        if x1 > right:
            right = x1
        if y1 > top:
            top = y1
        if z1 > front:
            front = z1
    return (left, bottom, back, right, top, front)


def extent(box: Bounds) -> Vec3:
    return (box[3] - box[0], box[4] - box[1], box[5] - box[2])


def centre(box: Bounds) -> Vec3:
    return ((box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2)
