"""Where the middle of a walker of some width can be on each patch."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry.boxes import Floats, Indices
from scenewright.usage.borders import Border, Thresholds
from scenewright.usage.footing import Patch
from scenewright.usage.free_floor import PLAY
from scenewright.usage.margins import margin_of
from scenewright.usage.projection import crossing_shares, edges_of, lines_of, split


class Stop(NamedTuple):
    patch: Patch
    x: float
    z: float


class Spots(NamedTuple):
    """Where a way may begin or end on one patch, and how much worse each place is than the best."""

    patch: Patch
    points: Floats
    costs: Floats


class Barriers(NamedTuple):
    edges: Floats
    heights: Floats
    patches: list[Patch]
    patch_of: Indices

    @classmethod
    def of(cls, borders: Mapping[Patch, Border]) -> "Barriers":
        edges = np.concatenate([np.empty((0, 2, 2)), *(border.barriers for border in borders.values())])
        heights = np.concatenate([np.empty(0), *(border.heights for border in borders.values())])
        counts = [len(border.heights) for border in borders.values()]
        return cls(edges, heights, list(borders), np.repeat(np.arange(len(borders)), counts))


class Lanes:
    def __init__(self, borders: Mapping[Patch, Border], step: float, width: float) -> None:
        self.borders, self.step, self.radius = borders, step, max(width / 2 - PLAY, width / 4)
        self.barriers = Barriers.of(borders)
        self._areas: dict[Patch, Any] = {}
        self._thresholds: dict[Patch, Thresholds] = {}

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.barriers.edges))

    def area(self, patch: Patch) -> Any:
        """Barriers of other patches count too, where they are at about its height."""
        if patch not in self._areas:
            progress.stop_if_cancelled()
            barriers = self.barriers
            chosen = barriers.patch_of == barriers.patches.index(patch)
            if not chosen.all():
                near = self.tree.query(patch.outline, "dwithin", self.radius)
                near = near[~chosen[near]]
                own = patch.heights(barriers.edges[near].mean(axis=1)).clip(patch.surface.low, patch.surface.high)
                chosen[near] = np.abs(barriers.heights[near] - own) <= self.step + 0.3 * self.radius
            self._areas[patch] = area = patch.free.difference(margin_of(barriers.edges[chosen], self.radius))
            shapely.prepare(area)
        return self._areas[patch]

    def holds(self, patch: Patch, points: Floats) -> Any:
        return shapely.contains_xy(self.area(patch), points)

    def thresholds(self, patch: Patch) -> Thresholds:
        """The stretches of its thresholds that are wide enough."""
        if patch not in self._thresholds:
            edges, strides, onto = self.borders[patch].thresholds
            if len(edges):
                rim = edges_of(self.area(patch))
                own, theirs = shapely.STRtree(lines_of(rim)).query(lines_of(edges), "intersects")
                edges, which = split(edges, own, crossing_shares(edges[own], rim[theirs]))
                inside = self.holds(patch, edges.mean(axis=1))
                edges, strides, onto = (
                    edges[inside],
                    strides[which[inside]],
                    [onto[one] for one in which[inside].tolist()],
                )
            self._thresholds[patch] = Thresholds(edges, strides, onto)
        return self._thresholds[patch]

    def walk(self, start: Stop, end: Stop) -> list[Stop] | None:
        """The stops after `start` on a straight way to `end`, if there is one."""
        stops, goal = [start], np.array(end[1:])
        for _ in range(200):
            patch, here = stops[-1].patch, np.array(stops[-1][1:])
            area = self.area(patch)
            if area.covers(shapely.linestrings([here, goal])):
                rise = 0.0 if patch is end.patch else patch.heights(goal[None])[0] - end.patch.heights(goal[None])[0]
                return [*stops[1:], end._replace(patch=patch), end] if abs(rise) <= self.step else None
            edges, strides, onto = self.thresholds(patch)
            line = np.array([[here, goal]])
            along, across = crossing_shares(line, edges), crossing_shares(edges, line)
            ahead = np.flatnonzero(
                (along > -1e-3) & (along <= 1) & (across >= 0) & (across <= 1) & (strides @ (goal - here) > 0)
            )
            if not len(ahead):
                return None
            first = ahead[along[ahead].argmin()]
            edge = here + (goal - here) * max(along[first], 0)
            if not area.covers(shapely.linestrings([here, edge])):
                return None
            landing = edge + (goal - here) * min(
                (strides[first] @ strides[first]) / (strides[first] @ (goal - here)), 1 - along[first]
            )
            if math.dist(edge, landing) > 0.2:
                return None
            stops += [Stop(patch, *edge.tolist()), Stop(onto[first], *landing.tolist())]
        return None
