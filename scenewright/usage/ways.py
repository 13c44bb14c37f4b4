"""From a search's stops to a line that someone would walk, and the narrowest gap on it."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry.boxes import Floats, Indices
from scenewright.geometry.transform import Vec3
from scenewright.usage.footing import Window
from scenewright.usage.lanes import Lanes, Stop
from scenewright.usage.projection import even_shares, lengths_of, lines_of, split

_SPACING = 0.1
_MOST_STOPS = 3_000
_CELLS_IN_A_GAP = 12
_FEW_BARRIERS = 400
_WIDEST_GAP = 32.0


class Gap(NamedTuple):
    width: float
    sides: tuple[Vec3, Vec3]
    between: tuple[int, ...]


def pulled_taut(lanes: Lanes, stops: list[Stop]) -> list[Stop]:
    """Cuts corners from one end and then from the other, which leaves the turns at what they go round."""
    for forward in (True, False, True, False):
        stops = _cut_short(lanes, _filled(stops), forward)
    return stops


def _filled(stops: list[Stop]) -> list[Stop]:
    spacing = max(_SPACING, sum(math.dist(a[1:], b[1:]) for a, b in pairwise(stops)) / _MOST_STOPS)
    filled = stops[:1]
    for a, b in pairwise(stops):
        count = math.ceil(math.dist(a[1:], b[1:]) / spacing)
        filled += [Stop(a.patch, a.x + (b.x - a.x) * n / count, a.z + (b.z - a.z) * n / count) for n in range(1, count)]
        filled.append(b)
    return filled


def _cut_short(lanes: Lanes, stops: list[Stop], forward: bool) -> list[Stop]:
    legs, done, last = [], 0, len(stops) - 1
    while done < last:
        progress.stop_if_cancelled()
        here = done if forward else last - done
        clear, blocked, leg = 1, last - done + 1, [stops[here + 1 if forward else here]]
        while blocked - clear > 1:
            span = min(4 * clear, (clear + blocked) // 2) if blocked <= last - done else min(4 * clear, last - done)
            found = lanes.walk(*((stops[here], stops[here + span]) if forward else (stops[here - span], stops[here])))
            clear, blocked, leg = (span, blocked, found) if found else (clear, span, leg)
        legs.append(leg)
        done += clear
    return [*stops[:1], *(stop for leg in (legs if forward else legs[::-1]) for stop in leg)]


def draped(lanes: Lanes, stops: list[Stop]) -> Floats:
    """Close points on top of whatever is underfoot, shaped (N, 3)."""
    stops = _filled(stops)
    plan, heights = np.array([stop[1:] for stop in stops]), np.zeros(len(stops))
    for patch in dict.fromkeys(stop.patch for stop in stops):
        own = np.flatnonzero([stop.patch is patch for stop in stops])
        heights[own] = floor = patch.heights(plan[own])
        for cover in lanes.borders[patch].covers:
            on = shapely.contains_xy(cover.outline, plan[own])
            there = cover.heights(plan[own[on]])
            heights[own[on]] = np.where(
                there <= floor[on] + lanes.step, np.maximum(there, heights[own[on]]), heights[own[on]]
            )
    return np.column_stack([plan[:, 0], heights, plan[:, 1]])


def simplified(points: Floats, step: float) -> Floats:
    """Its turns, and where it begins or stops to climb. A flight of stairs becomes one line."""
    kept, pending = {0, len(points) - 1}, [(0, len(points) - 1)]
    gone = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points[:, ::2], axis=0).T))])
    while pending:
        first, last = pending.pop()
        if last - first > 1 and gone[last] > gone[first]:
            share = (gone[first : last + 1] - gone[first]) / (gone[last] - gone[first])
            off = points[first : last + 1] - points[first] - share[:, None] * (points[last] - points[first])
            aside, above = np.hypot(off[:, 0], off[:, 2]) / 0.002, np.abs(off[:, 1]) / min(max(step, 0.03), 0.25)
            errors = aside if aside.max() > 1 else above
            if errors.max() > 1:
                kept.add(middle := first + int(errors.argmax()))
                pending += [(first, middle), (middle, last)]
    return points[sorted(kept)]


def gaps_on(lanes: Lanes, points: Floats, window: Window, widest: float, most: int) -> list[Gap]:
    """The gaps that a way passes through, narrowest first. A gap is a shortest line between two barriers."""
    barriers = lanes.barriers
    if len(points) < 2 or not len(barriers.edges):
        return []
    legs = np.stack([points[:-1, ::2], points[1:, ::2]], axis=1)
    way = shapely.simplify(shapely.linestrings(points[:, ::2]), 1e-4)
    middles = barriers.edges.mean(axis=1)
    is_real = (np.abs(np.tile(middles, 2) - window) > 1e-6).all(axis=1)
    near = lanes.tree.query(way, "dwithin", widest)
    near = _thinned(lanes, near[is_real[near]], way, widest / _CELLS_IN_A_GAP)
    edges, which = split(barriers.edges[near], *even_shares(barriers.edges[near], widest))
    lines, which = lines_of(edges), near[which]
    tree, heights = shapely.STRtree(lines), barriers.heights[which]
    tolerance = lanes.step + 0.1 + 0.1 * widest
    one, other = tree.query(lines, "dwithin", widest)
    wanted = (one < other) & (np.abs(heights[one] - heights[other]) <= 2 * tolerance)
    one, other = one[wanted], other[wanted]
    spans = shapely.shortest_line(lines[one], lines[other])
    shapely.prepare(way)
    crossed = np.flatnonzero(shapely.intersects(way, spans))
    span, leg = shapely.STRtree(lines_of(legs)).query(spans[crossed], "intersects")
    span, floor = crossed[span], points[leg, 1]
    level = (np.abs(heights[one[span]] - floor) <= tolerance) & (np.abs(heights[other[span]] - floor) <= tolerance)
    span, floor = span[level], floor[level]
    widths, found = shapely.length(spans[span]), []
    # Across the corner of a room there is no gap: something is nearer to the line's middle than its ends are.
    which_span, nearer = tree.query(shapely.centroid(spans[span]), "dwithin", widths / 2 * 0.995 - 0.002)
    widths[which_span[np.abs(heights[nearer] - floor[which_span]) <= lanes.step + 0.1]] = np.inf
    # Along a passage of one width, its middle says best what it is.
    tied = widths <= widths.min(initial=np.inf) + 1e-3
    off_middle = np.abs(leg[level] - np.median(leg[level][tied])) if tied.any() else widths
    for place in np.lexsort((off_middle, np.where(tied, 0, widths)))[: min(most, np.isfinite(widths).sum())].tolist():
        (ax, az), (bx, bz) = ends = shapely.get_coordinates(spans[span[place]]).tolist()
        patches = [barriers.patches[barriers.patch_of[which[side[span[place]]]]] for side in (one, other)]
        owners = dict.fromkeys(patch.owner_at(end) for patch, end in zip(patches, ends, strict=True))
        y = float(floor[place])
        found.append(Gap(float(widths[place]), ((ax, y, az), (bx, y, bz)), tuple(filter(None, owners))))
    return found


def _thinned(lanes: Lanes, near: Indices, way: Any, cell: float) -> Indices:
    """Of the short barriers in a cell, the one nearest the way. Pairing all those of curved shapes takes too long."""
    edges, heights = lanes.barriers.edges[near], lanes.barriers.heights[near]
    short = np.flatnonzero(lengths_of(edges) < cell)
    if len(short) < _FEW_BARRIERS:
        return near
    short = short[np.argsort(shapely.distance(lanes.tree.geometries[near[short]], way), kind="stable")]
    cells = np.floor(np.column_stack([edges[short].mean(axis=1) / cell, heights[short] / max(cell, 0.3)]))
    return np.asarray(np.delete(near, np.delete(short, np.unique(cells, axis=0, return_index=True)[1])))


def narrowest_on(lanes: Lanes, points: Floats, window: Window) -> Gap | None:
    widest = 2 * lanes.radius + 0.4
    while not (found := gaps_on(lanes, points, window, widest, 1)) and widest < _WIDEST_GAP / 2:
        widest *= 2
    return found[0] if found else None
