"""Places for copies that are strewn over a surface, clear of what is there and of one another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry.boxes import Floats
from scenewright.geometry.transform import Matrix
from scenewright.spatial.lengths import length_text
from scenewright.spatial.obstacles import Obstacles
from scenewright.spatial.standing import Original, StandingArea

_BATCH = 1_024
_FULL_AFTER = 3  # batches in a row that found next to no place
_NEXT_TO_NONE = 2
_LOOSENESS = (1.3, 1.2, 1.12, 1.06, 1.0)
_MOST_LATTICE_POINTS = 1_000_000


def scatter(
    store: Store, tops: Sequence[int], count: int, on: int, avoid: Sequence[int], gap: float, seed: int
) -> list[Matrix]:
    """The moves from the originals, in turn, to `count` copies of each."""
    originals = [Original(store, top) for top in tops]
    surface = StandingArea.of(store, on, originals)
    site = _Site(surface, Obstacles(store, surface, avoid), gap)
    places = _at_random(site, originals, count, seed)
    # Chance fills a surface to little over half of what a lattice does, so that is tried before giving up.
    for looseness in _LOOSENESS:
        if len(places) < count:
            places = max(places, _on_a_lattice(site, originals, looseness, seed), key=len)
    if len(places) < count:
        raise _no_room(store.nodes[on].name, len(places), count, gap, len(tops))
    moves = [_moves(original, surface, places[:count, number]) for number, original in enumerate(originals)]
    return [move for in_turn in zip(*moves, strict=True) for move in in_turn]


@dataclass(frozen=True)
class _Site:
    surface: StandingArea
    obstacles: Obstacles
    gap: float

    def usable(self, original: Original, places: Floats) -> Floats:
        """Those rows of x, z and a turn in degrees at which it could stand, were it the only copy."""
        progress.stop_if_cancelled()
        levels = self.surface.levels(original, places[:, 0], places[:, 1])
        places, levels = places[np.isfinite(levels)], levels[np.isfinite(levels)]
        return places[self.obstacles.are_clear(places[:, 0], places[:, 1], levels, original, self.gap)]


def _at_random(site: _Site, originals: Sequence[Original], count: int, seed: int) -> Floats:
    """Up to `count` places for each, shaped (copies, originals, 3). A smaller count gives the first of the same."""
    taken = _Discs(2 * max(one.radius for one in originals) + site.gap)
    offers = [_offers(site, one, taken, np.random.default_rng([seed, number])) for number, one in enumerate(originals)]
    rounds = zip(progress.each(range(count), "Scattering", 0, 0.5), *offers, strict=False)
    return np.array([places for _, *places in rounds]).reshape(-1, len(originals), 3)


def _offers(site: _Site, original: Original, taken: "_Discs", chance: np.random.Generator) -> Iterator[list[float]]:
    x0, _, z0, x1, _, z1 = site.surface.bounds
    reach, lean_batches = original.radius + site.gap, 0
    while lean_batches < _FULL_AFTER:
        places = chance.uniform((x0, z0, 0), (x1, z1, 360), (_BATCH, 3)).round(4)
        places = places[[taken.has_room(x, z, reach) for x, z, _ in places.tolist()]]
        found = 0
        for x, z, yaw in site.usable(original, places).tolist():
            if taken.has_room(x, z, reach):
                taken.add(x, z, original.radius)
                found += 1
                yield [x, z, yaw]
        lean_batches = lean_batches + 1 if found < _NEXT_TO_NONE else 0


def _on_a_lattice(site: _Site, originals: Sequence[Original], looseness: float, seed: int) -> Floats:
    """All the places of a honeycomb, each shifted by chance as far as the looseness allows, in no order."""
    chance, widest = np.random.default_rng(seed), max(originals, key=lambda one: one.radius)
    least, (x0, _, z0, x1, _, z1) = 2 * widest.radius + site.gap, site.surface.bounds
    pitch, inset = least * looseness, 1.001 * widest.radius
    if (x1 - x0) * (z1 - z0) > _MOST_LATTICE_POINTS * pitch**2:
        return np.empty((0, len(originals), 3))
    x, z = np.meshgrid(np.arange(x0 + inset, x1, pitch), np.arange(z0 + inset, z1, pitch * math.sqrt(0.75)))
    x[1::2] += pitch / 2
    shift = (pitch - least) / 2 * np.sqrt(chance.random(x.size)) * np.exp(1j * chance.uniform(0, math.tau, x.size))
    places = np.column_stack([x.ravel() + shift.real, z.ravel() + shift.imag, chance.uniform(0, 360, x.size).round(4)])
    batches = np.array_split(chance.permutation(places), 1 + len(places) // (16 * _BATCH))
    for original in originals:
        batches = [site.usable(original, batch) for batch in batches]
    places = np.vstack(batches)
    return places[: len(places) - len(places) % len(originals)].reshape(-1, len(originals), 3)


def _moves(original: Original, surface: StandingArea, places: Floats) -> Iterator[Matrix]:
    rises = surface.resting(original, *places.T).tolist()
    for (x, z, yaw), rise in zip(places.tolist(), rises, strict=True):
        progress.stop_if_cancelled()
        yield surface.settled(original, original.move_to(x, z, yaw, rise))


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
