"""Triangles to fragments, by scanline.

A fragment's key is one integer, its closeness above its triangle's number, so `np.maximum.at` is the depth test and a
buffer of keys says what is where. Edges are found in homogeneous coordinates, which needs no clipping for a triangle
that reaches behind the eye.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scenewright.geometry.triangles import crosses, dots
from scenewright.render.vectors import Array

_TRIANGLE_BITS = 26
_DEPTH_STEPS = 2.0**36
_MIDDLE = 0.5000317  # Of a line. A hair off, so that no level edge runs exactly along one and belongs to neither side.

MAX_TRIANGLES = 2**_TRIANGLE_BITS - 1
AT_ONCE = 32_768
"""How many items a step works on: enough to hide numpy's overhead, and few enough to stay in the cache."""


@dataclass(frozen=True)
class Grid:
    """Where samples lie. Each row of pixels is crossed by one line for each offset, with one sample a pixel."""

    width: int
    height: int
    offsets: Sequence[float]

    def empty(self) -> Array:
        """A buffer of keys, shaped (height, samples, width). Zero means nothing."""
        return np.zeros((self.height, len(self.offsets), self.width), np.int64)

    def pixels(self, samples: Array) -> tuple[Array, Array]:
        """The x and y of places in a flattened buffer."""
        lines = samples // self.width
        count = len(self.offsets)
        x = samples - lines * self.width + np.take(self.offsets, lines - lines // count * count)
        return x.astype(np.float32), (lines.astype(np.float32) + 0.5) / count


@dataclass(frozen=True)
class Triangles:
    corners: Array
    """Shaped (4, 3, N): X, Y, Z and W, as `Camera.projection` gives them, of each corner."""
    tags: Array
    """What `tag` gave for each."""


def tag(triangles: Array, precedence: Array) -> Array:
    """The part of a key that does not vary over a triangle. Of faces in one plane, the higher precedence shows."""
    tags: Array = triangles + 1 + (precedence << _TRIANGLE_BITS)
    return tags


def triangle_of(keys: Array) -> Array:
    """-1 where there is nothing."""
    triangles: Array = (keys & MAX_TRIANGLES) - 1
    return triangles


def closeness_of(keys: Array) -> Array:
    return ((keys >> _TRIANGLE_BITS) + 0.5) / _DEPTH_STEPS


def winding(corners: Array) -> Array:
    """Negative for the triangles that run counter-clockwise as they are seen."""
    x, y, _, w = corners
    return dots(w, crosses(x, y))


def fragments(triangles: Triangles, grid: Grid) -> Iterator[tuple[Array, Array]]:
    """Batches of places in the flattened buffer, with the key that each is offered."""
    top, bottom = _lines(triangles.corners, grid)
    crossing = np.flatnonzero(bottom > top)
    top, counts, tags = top[crossing], (bottom - top)[crossing], triangles.tags[crossing]
    slopes, intercepts, is_left, depth = _equations(triangles.corners.take(crossing, axis=2))
    shifts = np.tile(grid.offsets, grid.height)
    for run in _runs(counts):
        triangle, step = _expand(counts[run])
        triangle += run.start
        line = top.take(triangle) + step
        y, shift = (line + _MIDDLE) / len(grid.offsets), shifts.take(line)
        # Two triangles work out the edge that they share from the same numbers, so no sample falls between them.
        edges = slopes.take(triangle, axis=1) * y + intercepts.take(triangle, axis=1)
        sides = is_left.take(triangle, axis=1)
        left = np.ceil(np.maximum(edges * sides, 0).max(axis=0) - shift)
        right = np.ceil(np.where(sides, grid.width, edges).min(axis=0, initial=grid.width) - shift)
        spans = np.flatnonzero(right > left)
        triangle, left = triangle[spans], left[spans]
        along, down, level = depth.take(triangle, axis=1)
        start = along * (left + shift[spans]) + down * y[spans] + level
        first = line[spans] * grid.width + left.astype(np.int64)
        yield from _fill(first, (right[spans] - left).astype(np.int64), start, along, tags[triangle])


def _lines(corners: Array, grid: Grid) -> tuple[Array, Array]:
    """The first line that each triangle may touch, and the one after its last."""
    x, y, z, w = corners
    outside = (x.max(axis=0) < 0) | (x > grid.width * w).all(axis=0) | (z > w).all(axis=0)
    whole = w.min(axis=0) > 0
    rows = y / np.where(whole, w, 1)
    top, bottom = np.where(whole, rows.min(axis=0), 0), np.where(whole, rows.max(axis=0), grid.height)
    top, bottom = (np.ceil(np.clip(end, 0, grid.height) * len(grid.offsets) - _MIDDLE) for end in (top, bottom))
    return top.astype(np.int64), np.where(outside, 0, bottom).astype(np.int64)


def _equations(corners: Array) -> tuple[Array, Array, Array, Array]:
    """For each edge x = slope·y + intercept, and whether it bounds on the left; and closeness as a plane."""
    x, y, z, w = corners
    a, b, c = crosses(y, w), crosses(w, x), crosses(x, y)
    volume = dots(w, c)
    depth = np.stack([dots(z, a), dots(z, b), dots(z, c)]) * (_DEPTH_STEPS / volume)
    a = np.where(a == 0, 1e-100, a)  # A level edge then lies far off to one side or the other.
    return -b / a, -c / a, (a > 0) == (volume > 0), depth


def _fill(first: Array, counts: Array, start: Array, along: Array, tags: Array) -> Iterator[tuple[Array, Array]]:
    for run in _runs(counts):
        span, step = _expand(counts[run])
        samples = first[run].take(span) + step
        closeness = start[run].take(span) + along[run].take(span) * step
        if closeness.max() > _DEPTH_STEPS or closeness.min() < 0:
            in_range = (closeness <= _DEPTH_STEPS) & (closeness >= 0)
            samples, closeness, span = samples[in_range], closeness[in_range], span[in_range]
        yield samples, (closeness.astype(np.int64) << _TRIANGLE_BITS) + tags[run].take(span)


def _runs(counts: Array) -> list[slice]:
    """Slices of `counts` that each add up to about AT_ONCE."""
    if not len(counts):
        return []
    totals = np.cumsum(counts)
    cuts = np.searchsorted(totals, np.arange(AT_ONCE, totals[-1], AT_ONCE)).tolist()
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(counts)]) if end > start]


def _expand(counts: Array) -> tuple[Array, Array]:
    """Counts [2, 3] give the owners [0, 0, 1, 1, 1] and the steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts).take(owners)
