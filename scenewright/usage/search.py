"""The shortest way along lanes, over a net of points on each patch."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry.boxes import Floats
from scenewright.usage.footing import Patch
from scenewright.usage.lanes import Lanes, Spots, Stop
from scenewright.usage.projection import (
    areas_of,
    even_shares,
    inward_of,
    split,
)

_NUDGE = 2e-4
_MOST_OPEN_NODES = 2_500
_LARGE_NET = 8_000
_ZIGZAG = 1.1
"""How much longer than a straight line a way over a net is. Allowing for it spares most of a large search."""
_CLOSEST_NODES = 0.35


class _Net:
    """Points all over one patch's area, each joined to its neighbours."""

    def __init__(self, area: Any, extra: Floats) -> None:
        spacing = max(_CLOSEST_NODES, math.sqrt(area.area / _MOST_OPEN_NODES))
        rings = shapely.get_rings(shapely.orient_polygons(areas_of(shapely.segmentize(area.simplify(1e-5), spacing))))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        real = ring[:-1] == ring[1:]
        edges, ring = np.stack([corners[:-1], corners[1:]], axis=1)[real], ring[:-1][real]
        following = np.arange(len(ring)) + 1
        following[np.searchsorted(ring, np.unique(ring), "right") - 1] = np.searchsorted(ring, np.unique(ring))
        inward = inward_of(edges)
        rim = (edges[:, 1] + _NUDGE * (inward + inward[following])).reshape(-1, 2)
        self.points, number = np.unique(
            np.concatenate([extra, rim, _lattice(area, spacing)]).round(7), axis=0, return_inverse=True
        )
        self.extra: list[int] = number[: len(extra)].tolist()
        on_rim = number[len(extra) :][: len(rim)]
        numbered = shapely.linestrings(np.column_stack([self.points, np.arange(len(self.points))]))
        joins = shapely.get_coordinates(shapely.delaunay_triangles(numbered, only_edges=True), include_z=True)
        pairs = joins[:, 2].astype(np.intp).reshape(-1, 2)
        pairs = pairs[shapely.contains_xy(area, self.points[pairs].mean(axis=1))]
        # Following the rim is always possible, which keeps the narrowest passage open.
        sure = np.column_stack([on_rim, on_rim[following]])
        is_sure = np.tile(np.arange(len(pairs) + len(sure)) >= len(pairs), 2)
        pairs = np.concatenate([pairs, sure, pairs[:, ::-1], sure[:, ::-1]])
        order = np.argsort(pairs[:, 0], kind="stable")
        self.first: list[int] = np.searchsorted(pairs[order, 0], np.arange(len(self.points) + 1)).tolist()
        lengths = np.hypot(*(self.points[pairs[order, 0]] - self.points[pairs[order, 1]]).T)
        self._joins = (pairs[order, 1].tolist(), lengths.tolist(), is_sure[order].tolist())

    def joins(self, node: int) -> Iterator[tuple[int, float, bool]]:
        """Each neighbour, how far it is, and whether the way there is known to be free."""
        (others, lengths, sure), own = self._joins, slice(self.first[node], self.first[node + 1])
        return zip(others[own], lengths[own], sure[own], strict=True)


def _lattice(area: Any, spacing: float) -> Floats:
    found = [np.empty((0, 2))]
    for part in areas_of(area):
        if part.area > 2 * spacing**2:
            x0, z0, x1, z1 = part.bounds
            apart = max(spacing, math.sqrt((x1 - x0) * (z1 - z0) / 200_000))
            xs, zs = np.meshgrid(np.arange(x0 + apart / 3, x1, apart), np.arange(z0 + apart / 3, z1, 0.866 * apart))
            xs[::2] += apart / 2
            points = np.column_stack([xs.ravel(), zs.ravel()])
            found.append(points[shapely.contains_xy(area, points)])
    return np.concatenate(found)


class Search:
    """A* from some spots to others. A patch gets its net when the search first sets foot on it."""

    def __init__(self, lanes: Lanes, starts: Sequence[Spots], goals: Sequence[Spots], aim: Floats) -> None:
        self._lanes, self._aim = lanes, aim
        self._extra: dict[Patch, list[Any]] = {}
        self._links: dict[Patch, list[tuple[int, Patch, int, float]]] = {}
        self._starts = [(spots.patch, self._note(spots.patch, spots.points), spots.costs) for spots in starts]
        self._goals = [(spots.patch, self._note(spots.patch, spots.points), spots.costs) for spots in goals]
        every = np.concatenate([aim[None], *(spots.points for spots in goals)])
        self._slack = float(np.hypot(*(every - aim).T).max())
        pending = list(dict.fromkeys(spots.patch for spots in starts))
        for patch in pending:
            self._links[patch] = self._crossings(patch)
            pending += [onto for onto in dict.fromkeys(link[1] for link in self._links[patch]) if onto not in pending]
        self.patches = pending
        self._nets: dict[Patch, tuple[_Net, list[float], dict[int, list[Any]], dict[int, float]]] = {}

    def _note(self, patch: Patch, points: Floats) -> range:
        known = self._extra.setdefault(patch, [])
        known += points.tolist()
        return range(len(known) - len(points), len(known))

    def _crossings(self, patch: Patch) -> list[tuple[int, Patch, int, float]]:
        edges, strides, onto = self._lanes.thresholds(patch)
        edges, which = split(edges, *even_shares(edges, 2 * _CLOSEST_NODES))
        points, links = edges.mean(axis=1), []
        for other in dict.fromkeys(onto):
            chosen = np.flatnonzero(np.array([one is other for one in onto])[which])
            chosen = chosen[self._lanes.holds(other, points[chosen] + strides[which[chosen]])]
            here, there = points[chosen], points[chosen] + strides[which[chosen]]
            costs = 0.05 + 0.4 * np.abs(patch.heights(here) - other.heights(there))
            links += [
                (a, other, b, cost)
                for a, b, cost in zip(self._note(patch, here), self._note(other, there), costs.tolist(), strict=True)
            ]
        return links

    def _net(self, patch: Patch) -> tuple[_Net, list[float], dict[int, list[Any]], dict[int, float]]:
        if patch not in self._nets:
            net = _Net(self._lanes.area(patch), np.array(self._extra[patch]))
            haste = _ZIGZAG if len(net.points) > _LARGE_NET else 1.0
            left = (haste * np.maximum(np.hypot(*(net.points - self._aim).T) - self._slack, 0)).tolist()
            links: dict[int, list[Any]] = {}
            for source, *link in self._links[patch]:
                links.setdefault(net.extra[source], []).append(link)
            ends = {
                net.extra[one]: cost
                for own, noted, costs in self._goals
                if own is patch
                for one, cost in zip(noted, costs.tolist(), strict=True)
            }
            self._nets[patch] = (net, left, links, ends)
        return self._nets[patch]

    def shortest(self) -> tuple[list[Stop], bool]:
        """The way, and whether it gets there. If it does not, it ends as near as it can."""
        number = {patch: place for place, patch in enumerate(self.patches)}
        frontier: list[tuple[float, float, int, int, Any, bool]] = []
        for patch, noted, costs in self._starts:
            net, left, _, _ = self._net(patch)
            frontier += [
                (cost + left[net.extra[one]], cost, number[patch], net.extra[one], (), True)
                for one, cost in zip(noted, costs.tolist(), strict=True)
            ]
        heapq.heapify(frontier)
        came: list[dict[int, Any]] = [{} for _ in self.patches]
        nearest, closest = (), math.inf
        while frontier:
            estimate, gone, place, node, before, is_sure = heapq.heappop(frontier)
            if node < 0:
                return self._traced(came, before), True
            settled = came[place]
            if node in settled:
                continue
            net, left, links, ends = self._net(self.patches[place])
            if not is_sure and not self._lanes.area(self.patches[place]).covers(
                shapely.linestrings(net.points[[before[1], node]])
            ):
                continue
            settled[node], here = before, (place, node)
            if not len(settled) % 2_000:
                progress.stop_if_cancelled()
            if estimate - gone < closest - 1e-9:
                nearest, closest = here, estimate - gone  # type: ignore[assignment]
            if node in ends:
                heapq.heappush(frontier, (gone + ends[node], gone, place, -1, here, True))
            for other, length, sure in net.joins(node):
                if other not in settled:
                    heapq.heappush(frontier, (gone + length + left[other], gone + length, place, other, here, sure))
            for onto, landing, cost in links.get(node, ()):
                beyond, further, _, _ = self._net(onto)
                other = beyond.extra[landing]
                heapq.heappush(frontier, (gone + cost + further[other], gone + cost, number[onto], other, here, True))
        return self._traced(came, nearest), False

    def _traced(self, came: list[dict[int, Any]], last: Any) -> list[Stop]:
        stops = []
        while last:
            patch = self.patches[last[0]]
            stops.append(Stop(patch, *self._nets[patch][0].points[last[1]].tolist()))
            last = came[last[0]][last[1]]
        return stops[::-1]
