"""Centre lines: a path of corners, with a circular bend at each. Bad input raises ValueError."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from scenewright.geometry.boxes import Floats

MAX_POINTS = 5_000
_SAME = 1e-7
_STRAIGHT = 1e-6  # radians
_ARC_STEP = math.radians(11.25)
_COARSE_ARC_STEP = math.radians(30)
_MOST_FINE_STEPS = 2_000
_SLACK = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class CentreLine:
    """Stations along a path, each array shaped (N, 3). A loop ends where it starts."""

    points: Floats
    tangents: Floats
    flares: Floats
    """At a sharp corner, a section's offset `o` grows by `(o · flare) flare` to make the mitre. Elsewhere zero."""
    length: float
    """Along the true arcs."""

    @classmethod
    def through(cls, points: Floats) -> "CentreLine":
        """With a sharp corner at every point. Neighbouring points must differ."""
        steps = np.diff(points, axis=0)
        before, after = _around(unit(steps), is_loop(points))
        tangents = unit(before + after)
        cosines = np.maximum((tangents * after).sum(axis=1, keepdims=True), 0.05)
        flares = unit(after - before) * np.sqrt(np.maximum(1 / cosines - 1, 0))
        return cls(points, tangents, flares, float(np.linalg.norm(steps, axis=1).sum()))

    @property
    def is_loop(self) -> bool:
        return is_loop(self.points)

    @cached_property
    def distances(self) -> Floats:
        return np.append(0.0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum())

    def at(self, distances: Floats) -> tuple[Floats, Floats]:
        """The points this far along it, and its direction there."""
        known = self.distances
        piece = np.clip(np.searchsorted(known, distances, "right") - 1, 0, len(known) - 2)
        directions = unit(self.points[piece + 1] - self.points[piece])
        return self.points[piece] + directions * (distances - known[piece])[:, None], directions

    def with_stops(self, distances: Floats) -> Floats:
        """The distances of its stations, with these among them."""
        known = self.distances
        after = np.clip(np.searchsorted(known, distances), 1, len(known) - 1)
        is_new = np.minimum(distances - known[after - 1], known[after] - distances) > 1e-4
        return np.insert(known, after[is_new], distances[is_new])

    def stops(self, spacing: float, inset: float = 0.0, at_corners: bool = False) -> Floats:
        """Distances at most `spacing` apart, from one end to the other but for `inset`."""
        total = float(self.distances[-1])
        inset = 0.0 if self.is_loop else min(inset, total / 4)
        is_corner = (np.abs(self.flares[1:-1]).max(axis=1, initial=0) > 0.05) & at_corners
        fixed = [inset, *self.distances[1:-1][is_corner].tolist(), total - inset]
        runs = [
            np.linspace(start, end, max(1, math.ceil((end - start) / spacing / _SLACK)), endpoint=False)
            for start, end in pairwise(fixed)
        ]
        return np.concatenate(runs if self.is_loop else [*runs, fixed[-1:]])


def unit(vectors: Floats) -> Floats:
    """Rows of length 1. Those of no length stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 1e-12))


def is_loop(points: Floats) -> bool:
    return len(points) > 3 and math.dist(points[0], points[-1]) <= _SAME


def corners_of(path: Sequence[Sequence[float]] | Sequence[float], level: float = 0.0, flat: bool = False) -> Floats:
    """A path as typed, without repeats. [x, z] points lie at `level`, and with `flat` all do."""
    rows = [row for row in path if isinstance(row, Sequence)] or [path][: len(path)]
    if len(rows) > MAX_POINTS:
        raise ValueError(f"path has {len(rows):,} points, and the most is {MAX_POINTS:,}. Split it into several")
    given = [(row[0], level if flat or len(row) == 2 else row[1], row[-1]) for row in rows]
    points = np.array(given or [(0, 0, 0)], np.float64)
    points = points[np.append(True, np.linalg.norm(np.diff(points, axis=0), axis=1) > _SAME)]
    if len(points) < 2:
        example = f"[{point_text(points[0])}, {point_text(np.add(points[0], (5, 0, 0)))}]"
        raise ValueError(f"path needs at least 2 different points, such as {example}")
    return np.asarray(points)


def point_text(point: Floats) -> str:
    return "[" + ", ".join(f"{value + 0.0:g}" for value in point.round(6)) + "]"


def bent(corners: Floats, radius: float | None, width: float, usual: float, called: str = "width") -> CentreLine:
    """The line for something `width` wide. Without a `radius`, each bend has the `usual` one, or as much as fits.

    A radius of 0 makes sharp corners. `called` is the name that messages give the width.
    """
    line = CentreLine.through(_without_straight_corners(corners))
    points, loop = line.points, line.is_loop
    lengths = np.diff(line.distances)
    before, after = _around(unit(np.diff(points, axis=0)), loop)
    angles = _angles(before, after)
    if angles.max() > math.pi - 1e-3:
        raise ValueError(
            f"path turns straight back at {point_text(points[angles.argmax()])}. "
            f"Turn by two corners, at least {width:g} m apart"
        )
    # A bend takes radius × reach from the run on each side, and the two ends of a run share its length.
    reach = np.tan(angles / 2)
    room = np.minimum(*_around(lengths / np.maximum(reach[:-1] + reach[1:], 1e-12), loop))
    room[angles <= _STRAIGHT] = np.inf
    least, most, tightest = width / 2, float(room.min()), point_text(points[room.argmin()])
    if most == math.inf:
        return line
    if most * _SLACK < least:
        raise ValueError(
            f"the bend at {tightest} is too tight for a {called} of {width:g} m, which needs a bend_radius of at least "
            f"{least:g} m. Set the points there farther apart, or use a {called} of at most {_down(2 * most)} m"
        )
    if radius and radius * _SLACK < least:
        raise ValueError(
            f"a bend_radius of {radius:g} m is too tight for a {called} of {width:g} m. Use at least {least:g} m"
        )
    if radius and radius > most * _SLACK:
        raise ValueError(
            f"a bend_radius of {radius:g} m does not fit between the points at {tightest}. "
            f"Use at most {max(_down(most), least):g} m, or leave it out"
        )
    if (usual if radius is None else radius) == 0:
        return line
    radii = np.minimum(room, max(radius or usual, least))
    kept = slice(None, -1 if loop else None)
    return _with_arcs(points[kept], before[kept], after[kept], radii[kept], loop, line.length)


def _with_arcs(points: Floats, before: Floats, after: Floats, radii: Floats, loop: bool, length: float) -> CentreLine:
    angles = _angles(before, after)
    step = _ARC_STEP if angles.sum() / _ARC_STEP <= _MOST_FINE_STEPS else _COARSE_ARC_STEP
    steps = np.ceil(angles / step / _SLACK).astype(np.intp)
    corner = np.repeat(np.arange(len(points)), steps + 1)
    number = np.arange(len(corner)) - ((steps + 1).cumsum() - steps - 1)[corner]
    turned = (angles[corner] * number / np.maximum(steps, 1)[corner])[:, None]
    cut = radii * np.tan(angles / 2)
    inward = unit(after - before * np.cos(angles)[:, None])[corner]
    start, ahead, radius = (points - before * cut[:, None])[corner], before[corner], radii[corner, None]
    stations = start + radius * (ahead * np.sin(turned) + inward * (1 - np.cos(turned)))
    tangents = ahead * np.cos(turned) + inward * np.sin(turned)
    # Where one bend ends the next may start.
    distinct = np.linalg.norm(stations - np.roll(stations, 1, axis=0), axis=1) > 10 * _SAME
    distinct[0] |= not loop
    order = np.append(kept := np.flatnonzero(distinct), kept[: int(loop)])
    saved = float((2 * cut - radii * angles).sum())
    return CentreLine(stations[order], tangents[order], np.zeros((len(order), 3)), length - saved)


def _without_straight_corners(points: Floats) -> Floats:
    """A point in the middle of a straight run would only leave less room for the bends at its ends."""
    loop = is_loop(points)
    turns = _angles(*_around(unit(np.diff(points, axis=0)), loop)) > _STRAIGHT
    if not loop:
        turns[[0, -1]] = True
        return points.compress(turns, axis=0)
    kept = np.flatnonzero(turns[:-1])
    return points.take(np.append(kept, kept[0]), axis=0)


def _around(runs: Floats, loop: bool) -> tuple[Floats, Floats]:
    """From a value for each run, those of the run before each point and of the run after it."""
    first, last = (runs[-1:], runs[:1]) if loop else (runs[:1], runs[-1:])
    return np.concatenate([first, runs]), np.concatenate([runs, last])


def _angles(before: Floats, after: Floats) -> Floats:
    return np.asarray(np.arctan2(np.linalg.norm(np.cross(before, after), axis=1), (before * after).sum(axis=1)))


def _down(value: float) -> float:
    """To three digits, and still within the limit that it states."""
    scale = 10.0 ** (2 - math.floor(math.log10(value)))
    return float(f"{math.floor(value * scale * (1 + 1e-12)) / scale:.3g}")
