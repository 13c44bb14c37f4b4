"""Arithmetic on many vectors at once. They are shaped (3, N), which is several times faster than (N, 3)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenewright.geometry import triangles

Array = NDArray[Any]

dots: Callable[[Array, Array], Array] = triangles.dots
"""It serves single precision as well."""


def unit(a: Array) -> Array:
    """A vector of no length stays as it is."""
    scaled: Array = a / np.sqrt(np.maximum(dots(a, a), np.finfo(a.dtype).tiny))
    return scaled


def smoothstep(low: float | Array, high: float | Array, value: Array) -> Array:
    share = np.clip((value - low) / (high - low), 0, 1)
    eased: Array = share * share * (3 - 2 * share)
    return eased


def spiral(count: int) -> Array:
    """Points spread evenly over the unit disc, from the middle outward, shaped (count, 2)."""
    steps = np.arange(count)
    radius, angle = np.sqrt((steps + 0.5) / count), steps * np.pi * (3 - np.sqrt(5))
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1).astype(np.float32)


def neighbours(shift: int, upright: bool) -> tuple[Any, Any]:
    """Two indexes into an image that pair each pixel with the one `shift` above it, or to its left."""
    if upright:
        return np.s_[..., shift:, :], np.s_[..., :-shift, :]
    return np.s_[..., shift:], np.s_[..., :-shift]


def groups(labels: Array) -> list[tuple[int, Array]]:
    """Each distinct label with the places where it stands."""
    if not len(labels):
        return []
    order = np.argsort(labels, kind="stable")
    return [(int(labels[run[0]]), run) for run in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]
