"""Places for copies that are strewn over a surface, clear of what is there and of one another."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry.transform import Matrix
from scenewright.spatial.lengths import length_text
from scenewright.spatial.obstacles import Obstacles
from scenewright.spatial.standing import Original, Surface

_BATCH = 1_024
_FULL_AFTER = 3  # batches in a row that found next to no place
_NEXT_TO_NONE = 2


_Place = tuple[float, float, float]
"""x, z, and the turn in degrees."""


def scatter(
    store: Store, tops: Sequence[int], count: int, on: int, avoid: Sequence[int], gap: float, seed: int
) -> list[Matrix]:
    """The moves from the originals, in turn, to `count` copies of each.

    The places do not depend on `count`, so a smaller count gives the first of the same ones.
    """
    originals = [Original(store, top) for top in tops]
    surface = Surface.of(store, on, originals)
    obstacles = Obstacles(store, surface, avoid)
    taken = _Discs(2 * max(one.radius for one in originals) + gap)
    offers = [
        _offers(one, surface, obstacles, taken, gap, np.random.default_rng([seed, number]))
        for number, one in enumerate(originals)
    ]
    places: list[list[_Place]] = [[] for _ in originals]
    for done in progress.each(range(count), "Scattering", 0, 0.5):
        for found, offer in zip(places, offers, strict=True):
            if (place := next(offer, None)) is None:
                raise _no_room(store.nodes[on].name, done, count, gap, len(tops))
            found.append(place)
    moves = [_moves(original, surface, found) for original, found in zip(originals, places, strict=True)]
    return [move for in_turn in zip(*moves, strict=True) for move in in_turn]


def _moves(original: Original, surface: Surface, places: list[_Place]) -> Iterator[Matrix]:
    rises = surface.resting(original, *np.array(places).T).tolist()
    for place, rise in zip(places, rises, strict=True):
        progress.stop_if_cancelled()
        yield surface.settled(original, original.move_to(*place, rise))


def _offers(
    original: Original, surface: Surface, obstacles: Obstacles, taken: "_Discs", gap: float, chance: np.random.Generator
) -> Iterator[_Place]:
    x0, _, z0, x1, _, z1 = surface.bounds
    lean_batches = 0
    while lean_batches < _FULL_AFTER:
        progress.stop_if_cancelled()
        spots = chance.uniform((x0, z0, 0), (x1, z1, 360), (_BATCH, 3)).round(3)
        spots = spots[[taken.has_room(x, z, original.radius + gap) for x, z, _ in spots.tolist()]]
        levels = surface.levels(original, spots[:, 0], spots[:, 1])
        spots, levels = spots[np.isfinite(levels)], levels[np.isfinite(levels)]
        found = 0
        for x, z, yaw in spots[obstacles.are_clear(spots[:, 0], spots[:, 1], levels, original, gap)].tolist():
            if taken.has_room(x, z, original.radius + gap):
                taken.add(x, z, original.radius)
                found += 1
                yield x, z, yaw
        lean_batches = lean_batches + 1 if found < _NEXT_TO_NONE else 0


class _Discs:
    """The places that are taken, filed in cells as wide as the farthest that two can interfere."""

    def __init__(self, cell: float) -> None:
        self._size = cell
        self._near: dict[tuple[int, int], list[tuple[float, float, float]]] = {}

    def add(self, x: float, z: float, radius: float) -> None:
        for i, j in product((-1, 0, 1), repeat=2):
            self._near.setdefault((int(x // self._size) + i, int(z // self._size) + j), []).append((x, z, radius))

    def has_room(self, x: float, z: float, reach: float) -> bool:
        near = self._near.get((int(x // self._size), int(z // self._size)), ())
        return all(math.hypot(x - u, z - v) >= reach + radius for u, v, radius in near)


def _no_room(target: str, fitted: int, count: int, gap: float, originals: int) -> SceneError:
    copies = ("a copy" if count == 1 else f"{count:,} copies") + (" of each" if originals > 1 else "")
    spaced = f" with a gap of {length_text(gap)}" if gap else ""
    otherwise = "a smaller gap" if gap else "make the original smaller"
    advice = (
        f"Use a count of at most {fitted}, or {otherwise}." if fitted else f"Choose a larger surface, or {otherwise}."
    )
    reason = f"only {fitted} fit" if fitted else "no spot is free, wide and level enough"
    return SceneError(f"There is no room for {copies} on {target!r}{spaced}: {reason}. {advice}", "no_room", fit=fitted)
