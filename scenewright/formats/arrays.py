"""Operations on the arrays of vertices, colours and indices that several formats share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenewright import progress

Array = NDArray[Any]

_ROWS_A_BLOCK = 50_000


def blocks(count: int) -> Iterator[slice]:
    """`count` rows in pieces, between which the call can be cancelled."""
    for start in range(0, count, _ROWS_A_BLOCK):
        progress.stop_if_cancelled()
        yield slice(start, start + _ROWS_A_BLOCK)


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """For a table of unsigned integers: where each distinct row first stands, and which of those each row is."""
    # Sorting by one hash is several times faster than by every column. A collision only leaves a duplicate.
    key = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        key = (key ^ column) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    order = key.argsort()
    progress.stop_if_cancelled()
    fresh = np.zeros(len(rows), bool)
    fresh[:1] = True
    for column in rows.take(order, axis=0).T:
        fresh[1:] |= column[1:] != column[:-1]
    first = np.minimum.reduceat(order, np.flatnonzero(fresh))
    rank = np.empty(len(first), np.int64)
    rank[first.argsort()] = np.arange(len(first))
    which = np.empty(len(rows), np.int64)
    which[order] = rank[fresh.cumsum() - 1]
    return np.sort(first), which


def runs(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts`, one after the other."""
    result: Array = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return result


def rows_text(template: str, rows: Array) -> str:
    """Each row put into a %-template. Formatting a block at once is many times faster than row by row."""
    parts = (rows[block] for block in blocks(len(rows)))
    return "".join((template * len(part)) % tuple((part + 0).ravel().tolist()) for part in parts)


def face_normals(triangles: Array) -> Array:
    """Unit normals of triangles shaped (N, 3, 3); zero where one has no area."""
    result = np.empty((len(triangles), 3))
    for rows in blocks(len(triangles)):
        a, b, c = triangles[rows].swapaxes(0, 1)
        normals = np.cross(b - a, c - a)
        result[rows] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    return result


def flip_v(uv: Array) -> Array:
    """Between UVs that start at an image's top, as ours do, and those that start at its bottom."""
    return np.column_stack([uv[:, 0], 1 - uv[:, 1]])


def decode_srgb(colors: Array) -> Array:
    """Linear light from sRGB. A fourth column is alpha, which is linear already."""
    linear = np.nan_to_num(colors.astype(np.float64)).clip(0, 1)
    rgb = linear[:, :3]
    linear[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear


def encode_srgb(colors: Array) -> Array:
    encoded = colors.astype(np.float64).clip(0, 1)
    rgb = encoded[:, :3]
    encoded[:, :3] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return encoded
