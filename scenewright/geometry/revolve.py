"""Surfaces of revolution about the Y axis."""

import math

import numpy as np
from numpy.typing import ArrayLike

from scenewright.geometry.mesh import Mesh

_SMOOTH_BELOW_DEGREES = 35.0


def revolve(profile: ArrayLike, segments: int, smooth_below: float = _SMOOTH_BELOW_DEGREES) -> Mesh:
    """Spin a line of distinct [radius, y] points. Climbing on the outside, it gives a surface that faces outward.

    The result is closed if the line ends on the axis at both ends, or where it began.
    Bends gentler than `smooth_below` degrees are shaded smooth.
    """
    points = np.asarray(profile, dtype=np.float64)
    steps = np.diff(points, axis=0)
    facing = np.stack([steps[:, 1], -steps[:, 0]], axis=1) / np.linalg.norm(steps, axis=1, keepdims=True)
    before, after = np.roll(facing, 1, axis=0), np.roll(facing, -1, axis=0)
    if (points[0] != points[-1]).any():  # At a pole the neighbour is the edge's own image across the axis.
        before[0], after[-1] = facing[0] * (-1, 1), facing[-1] * (-1, 1)

    def rows(ends: np.ndarray, neighbour: np.ndarray) -> np.ndarray:
        gentle = (facing * neighbour).sum(axis=1, keepdims=True) > math.cos(math.radians(smooth_below))
        normal = np.where(gentle, facing + neighbour, facing)
        return np.hstack([ends, normal / np.linalg.norm(normal, axis=1, keepdims=True)])

    # Edges that meet smoothly share a ring of vertices.
    ends = np.vstack([rows(points[:-1], before), rows(points[1:], after)])
    rings, ring_of = np.unique(ends, axis=0, return_inverse=True)
    lower, upper = ring_of.reshape(2, -1, 1) * segments

    angles = np.arange(segments) * (2 * np.pi / segments)
    sines, cosines = np.sin(angles).round(15), np.cos(angles).round(15)

    def spin(radial: np.ndarray, height: np.ndarray) -> np.ndarray:
        return np.stack([np.outer(radial, sines), np.outer(height, np.ones(segments)), np.outer(radial, cosines)], -1)

    here = np.arange(segments)
    onward = (here + 1) % segments
    faces = np.concatenate(
        [
            np.stack([lower + here, lower + onward, upper + onward], axis=-1)[points[:-1, 0] > 0],
            np.stack([lower + here, upper + onward, upper + here], axis=-1)[points[1:, 0] > 0],
        ]
    )
    return Mesh(spin(rings[:, 0], rings[:, 1]) + 0.0, faces, spin(rings[:, 2], rings[:, 3]))
