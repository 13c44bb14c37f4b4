"""Sorts the edges of patches into barriers, and thresholds over which one steps onto another patch."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry.boxes import Floats, Indices, Mask
from scenewright.usage.footing import CRACK, Footing, Patch
from scenewright.usage.projection import SLIVER, crossing_shares, even_shares, inward_of, lines_of, split

HAIR = 1.4 * SLIVER
"""Reaches past the face of a mesh, but not through a sheet."""
_ON_SLOPES = 0.1
_LONGEST_SLOPING_BARRIER = 0.5


class Thresholds(NamedTuple):
    edges: Floats
    """A hair inside the patch."""
    strides: Floats
    """From a point of each edge to a point on the patch beyond."""
    onto: list[Patch]


class Border(NamedTuple):
    barriers: Floats
    heights: Floats
    """Of the floor at each barrier."""
    thresholds: Thresholds
    covers: list[Patch]
    """Patches that may lie on this one, as a rug does."""


def flood(footing: Footing, seeds: Iterable[Patch]) -> dict[Patch, Border]:
    """The patches that someone of no width gets to."""
    found: dict[Patch, Border] = {}
    pending = list(seeds)
    for patch in pending:
        if patch not in found:
            progress.stop_if_cancelled()
            found[patch] = border_of(footing, patch)
            pending += dict.fromkeys(found[patch].thresholds.onto)
    return found


def border_of(footing: Footing, patch: Patch) -> Border:
    step = footing.band[0]
    others = patch.neighbours(step + CRACK, 2 * step + CRACK)
    others = [other for other in dict.fromkeys([*others, patch]) if not other.outline.is_empty]
    edges = _pieces(patch, others)
    # Rounding leaves slits of no width between shapes that abut, and their sides bound nothing.
    edges = edges[shapely.contains_xy(patch.free, edges.mean(axis=1) + HAIR * inward_of(edges))]
    middles, outward = edges.mean(axis=1), -inward_of(edges)
    heights = patch.heights(middles)
    # A patch runs on under a rug or a first step, so the foot that leaves it may be on one of those.
    feet = heights.copy()
    for other in others:
        if other is not patch:
            on, there = _probe(other, middles - HAIR * outward)
            rise = there - heights[on]
            feet[on] = np.where((rise > 0) & (rise <= step + HAIR), np.maximum(feet[on], there), feet[on])
    onto, strides = np.full(len(edges), -1), np.zeros(len(edges))
    for stride in (HAIR, CRACK):
        open_ = np.flatnonzero(onto < 0)
        if stride == CRACK:
            open_ = open_[~shapely.intersects_xy(patch.cut, middles[open_] + HAIR * outward[open_])]
            across = np.stack([middles[open_], middles[open_] + CRACK * outward[open_]], axis=1)
            open_ = open_[~shapely.intersects(patch.cut, lines_of(across))]
        best = np.full(len(edges), np.inf)
        for number, other in enumerate(others):
            on, there = _probe(other, middles[open_] + stride * outward[open_])
            which = open_[on]
            rise = np.minimum(np.abs(there - feet[which]), np.abs(there - heights[which]))
            fits = (rise <= step + (0 if other.surface.is_level else stride / 2)) & (rise < best[which])
            best[which[fits]], onto[which[fits]], strides[which[fits]] = rise[fits], number, stride + HAIR
    passes = onto >= 0
    thresholds = Thresholds(
        edges[passes] - HAIR * outward[passes, None],
        outward[passes] * strides[passes, None],
        [others[number] for number in onto[passes].tolist()],
    )
    return Border(
        edges[~passes],
        heights[~passes],
        thresholds,
        [other for other in others if other.surface.high > patch.surface.low],
    )


def _probe(patch: Patch, points: Floats) -> tuple[Mask, Floats]:
    """Which points are free on a patch, and its heights at those."""
    x0, z0, x1, z1 = patch.outline.bounds
    x, z = points.T
    on: Any = (x >= x0) & (x <= x1) & (z >= z0) & (z <= z1)
    if not on.any():
        return on, np.empty(0)
    on[on] = shapely.intersects_xy(patch.outline, points[on])
    if on.any():
        on[on] = shapely.intersects_xy(patch.free, points[on])
    return on, patch.heights(points[on])


def _pieces(patch: Patch, others: list[Patch]) -> Floats:
    """Its edges, cut so that the same lies beyond all of each piece."""
    edges = patch.edges
    if not len(edges):
        return edges
    outward = -inward_of(edges)[:, None]
    longest = np.full(len(edges), np.inf if patch.surface.is_level else _LONGEST_SLOPING_BARRIER)
    cuts: list[tuple[Indices, Floats]] = []
    for other in others:
        near = (
            patch.edge_tree.query(other.outline, "dwithin", CRACK + HAIR)
            if other is not patch
            else np.empty(0, np.intp)
        )
        for stride in (HAIR, CRACK) if len(near) else ():
            beyond = edges[near] + stride * outward[near]
            lines = lines_of(beyond)
            own, theirs = other.edge_tree.query(lines, "intersects")
            cuts.append((near[own], crossing_shares(beyond[own], other.edges[theirs])))
            if not (patch.surface.is_level and other.surface.is_level):
                longest[near[shapely.intersects(other.free, lines)]] = _ON_SLOPES
    cuts.append(even_shares(edges, longest))
    return split(edges, *(np.concatenate(column) for column in zip(*cuts, strict=True)))[0]
