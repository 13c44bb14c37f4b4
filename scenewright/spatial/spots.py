"""Places to try for a footprint among others, nearest to a wanted one first. All is in one frame, seen from above."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats, Mask, as_table

Spot = tuple[float, float]

_LATTICE = 13
_MOST_TRIES = 120
_MOST_CELLS = 4_000_000
_BATCH = 48
_SNUG = 1e-7


class Search(NamedTuple):
    wanted: Spot
    region: Bounds
    """What the footprint must stay in. Along an axis on which it is the larger, it is centred."""
    half: Spot
    """Half the footprint's width and depth."""
    taken: Callable[[Bounds], Sequence[Bounds]]
    """The boxes of what stands in a part of the region."""
    allowed: Callable[[Floats], Mask] | None = None
    """A further test of centres, shaped (N, 2)."""


def candidates(search: Search) -> Iterator[Spot]:
    """Centres that are free by the boxes, then some that are not, since round or hollow things may still fit there."""
    yield from free(search)
    low, high, wanted = _range(search)
    lattice = np.stack(np.meshgrid(*(np.unique(np.linspace(a, b, _LATTICE)) for a, b in zip(low, high, strict=True))))
    yield from _nearest_first(search, lattice.reshape(2, -1).T, wanted)


def _range(search: Search) -> tuple[Floats, Floats, Floats]:
    """The lowest and highest centres in the region, and the one nearest to what is wanted."""
    region, half = search.region, np.array(search.half)
    middle = np.add(region[0:3:2], region[3::2]) / 2
    low, high = np.minimum(np.add(region[0:3:2], half), middle), np.maximum(np.subtract(region[3::2], half), middle)
    return low, high, np.clip(search.wanted, low, high)


def free(search: Search) -> Iterator[Spot]:
    """The search starts in a small window and widens, so a large floor costs no more than its crowded part."""
    low, high, wanted = _range(search)
    radius, tried, tries = max(6 * max(search.half), 1e-4), -1.0, 0
    while tries < _MOST_TRIES:
        near, far = np.maximum(low, wanted - radius), np.minimum(high, wanted + radius)
        whole = bool((near == low).all() and (far == high).all())
        centres = _free_centres(search, wanted, near, far)
        if centres is None:
            break
        distances = np.hypot(*(centres - wanted).T)
        fresh = centres[(distances > tried) & (whole | (distances <= radius))]
        for spot in islice(_nearest_first(search, fresh, wanted), _MOST_TRIES // 2):
            tries += 1
            yield spot
        if whole:
            break
        tried, radius = radius, 2 * radius


def _free_centres(search: Search, wanted: Floats, near: Floats, far: Floats) -> Floats | None:
    """The nearest free centre has each coordinate either as wanted or against an edge, so only those are looked at."""
    half = np.array(search.half)
    (x0, z0), (x1, z1) = (near - half).tolist(), (far + half).tolist()
    table = as_table(search.taken((x0, search.region[1], z0, x1, search.region[4], z1)))
    starts, ends = table[0:3:2] - half[:, None], table[3::2] + half[:, None]
    lines = []
    for axis in range(2):
        values = np.concatenate(
            [starts[axis], ends[axis], [wanted[axis]], np.linspace(near[axis], far[axis], _LATTICE)]
        )
        lines.append(np.unique(values.clip(near[axis], far[axis]).round(9)))
    xs, zs = lines
    if len(xs) * len(zs) > _MOST_CELLS:
        return None
    left, back = (np.searchsorted(line, start + _SNUG) for line, start in zip(lines, starts, strict=True))
    right, front = (np.searchsorted(line, end - _SNUG) for line, end in zip(lines, ends, strict=True))
    cover = np.zeros((len(xs) + 1, len(zs) + 1), np.int32)
    for rows, columns, sign in ((left, back, 1), (right, back, -1), (left, front, -1), (right, front, 1)):
        np.add.at(cover, (rows, columns), sign)
    i, j = np.nonzero(cover.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)[:-1, :-1] <= 0)
    return np.stack([xs[i], zs[j]], axis=1)


def _nearest_first(search: Search, centres: Floats, wanted: Floats) -> Iterator[Spot]:
    """Of equals, those beside the wanted spot come before those in front of it, and the right before the left."""
    distances = np.hypot(*(centres - wanted).T).round(7)
    closest = np.argsort(distances, kind="stable")[: 40 * _MOST_TRIES]
    centres, distances = centres[closest], distances[closest]
    order = np.lexsort((-centres[:, 1], -centres[:, 0], np.abs(centres[:, 1] - wanted[1]).round(7), distances))
    for start in range(0, len(order), _BATCH):
        batch = centres[order[start : start + _BATCH]]
        yield from ((x, z) for x, z in (batch if search.allowed is None else batch[search.allowed(batch)]).tolist())
