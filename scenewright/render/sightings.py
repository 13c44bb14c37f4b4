"""Which objects a picture shows, and for each a pixel well inside it."""

from collections.abc import Sequence

import numpy as np

from scenewright.render.vectors import Array, groups, neighbours


class Sightings:
    """`layers` hold an object's number at each sample, or -1: the solid surfaces last, and any glass before them."""

    def __init__(self, layers: Sequence[Array], count: int) -> None:
        *glass, solid = layers
        self._layers = [*(np.where(layer >= 0, layer, solid) for layer in glass), solid]
        self._count = count
        self.areas: Array = np.max([self._samples(layer) for layer in self._layers], axis=0)
        """How many samples show each object, be it through glass."""

    def _samples(self, layer: Array) -> Array:
        return np.bincount(layer[layer >= 0], minlength=self._count)

    def worth(self) -> Array:
        """For each pixel, the share of its object that would be hidden with it."""
        solid = self._layers[0]
        shares: Array = np.append(solid.shape[1] / np.maximum(self.areas, 1), 0)[solid[:, 0]]
        return shares

    def pixels(self, objects: Array, covered: Array) -> dict[int, tuple[int, int]]:
        """A pixel for each of `objects`: one that it fills, in plain view and not `covered`, where there is one."""
        found: dict[int, tuple[int, int]] = {}
        wanted = np.zeros(self._count + 1, bool)
        wanted[objects] = True
        for layer in self._layers:
            filled = np.where((layer == layer[:, :1]).all(axis=1) & ~covered, layer[:, 0], -1)
            places = np.flatnonzero(wanted[filled])
            found |= _innermost(places, filled.take(places), _inwardness(filled))
            wanted[list(found)] = False
        for layer in self._layers:
            if wanted.any():  # Thinner than a pixel: take one that it covers most of.
                rows, _, columns = np.nonzero(shown := wanted[layer])
                numbers = layer[shown]
                share = (layer[rows, :, columns] == numbers[:, None]).sum(axis=1) - 8 * covered[rows, columns]
                for number, own in groups(numbers):
                    best = own[share[own] == share[own].max()]
                    found[number] = (int(columns[best[len(best) // 2]]), int(rows[best[len(best) // 2]]))
                wanted[list(found)] = False
        return found


def _inwardness(numbers: Array) -> Array:
    """Roughly the logarithm of each pixel's distance from the edge of its region."""
    inwardness = np.zeros(numbers.shape, np.int8)
    inside: Array = np.ones(numbers.shape, bool)
    for reach in (1, 1, 2, 4, 8, 16):
        like = np.zeros(numbers.shape, np.int8)
        for a, b in (neighbours(reach, upright=True), neighbours(reach, upright=False)):
            joined = (numbers[a] == numbers[b]) & inside[a] & inside[b]
            like[a] += joined
            like[b] += joined
        inside = like == 4
        inwardness += inside
    return inwardness


def _innermost(places: Array, numbers: Array, inwardness: Array) -> dict[int, tuple[int, int]]:
    """For each number, of its places furthest from an edge, the one nearest their middle."""
    depths = inwardness.take(places)
    deepest = np.zeros(numbers.max(initial=0) + 1, np.int8)
    np.maximum.at(deepest, numbers, depths)
    kept = depths == deepest[numbers]
    rows, columns = np.divmod(places[kept], inwardness.shape[1])
    found = {}
    for number, own in groups(numbers[kept]):
        x, y = columns[own], rows[own]
        best = np.argmin(np.hypot(x - x.mean(), y - y.mean()))
        found[number] = (int(x[best]), int(y[best]))
    return found
