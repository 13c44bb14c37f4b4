"""Points and lines in plan view. A point is [x, z]."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]

EXACT = 1e-4
"""Metres within which two computed places are the same."""

SIDES: dict[str, Point] = {"back": (0.0, -1.0), "front": (0.0, 1.0), "left": (-1.0, 0.0), "right": (1.0, 0.0)}


def plus(a: Point, b: Point, times: float = 1.0) -> Point:
    return (a[0] + b[0] * times, a[1] + b[1] * times)


def minus(a: Point, b: Point) -> Point:
    return (a[0] - b[0], a[1] - b[1])


def scaled(a: Point, factor: float) -> Point:
    return (a[0] * factor, a[1] * factor)


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> float:
    return a[0] * b[1] - a[1] * b[0]


def rounded(point: Sequence[float], digits: int = 6) -> Point:
    return (round(point[0], digits) + 0.0, round(point[1], digits) + 0.0)


def spelled(point: Point) -> str:
    return "[{:g}, {:g}]".format(*rounded(point, 3))


def metres(length: float) -> str:
    return f"{round(length, 3) + 0.0:g}"


def box_of(points: Iterable[Point], margin: float = 0.0) -> Box:
    xs, zs = zip(*points, strict=True)
    return (min(xs) - margin, min(zs) - margin, max(xs) + margin, max(zs) + margin)


def middle_of(box: Sequence[float]) -> Point:
    return ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)


def meet(a: Box, b: Box, margin: float = 0.0) -> bool:
    return a[0] < b[2] + margin and b[0] < a[2] + margin and a[1] < b[3] + margin and b[1] < a[3] + margin


class Line(NamedTuple):
    """A directed line. It also serves as axes: X runs along it, and Z inward."""

    start: Point
    along: Point
    length: float = 0.0

    @classmethod
    def between(cls, start: Point, end: Point) -> "Line":
        length = math.dist(start, end)
        return cls(start, scaled(minus(end, start), 1 / length) if length else (1.0, 0.0), length)

    @property
    def inward(self) -> Point:
        return (-self.along[1], self.along[0])

    @property
    def end(self) -> Point:
        return self.at(self.length)

    @property
    def middle(self) -> Point:
        return self.at(self.length / 2)

    @property
    def yaw(self) -> float:
        """The turn about Y, in degrees, that gives a node these axes."""
        degrees = round(math.degrees(math.atan2(-self.along[1], self.along[0])), 7) + 0.0
        return 180.0 if degrees == -180 else degrees

    def at(self, along: float, inward: float = 0.0) -> Point:
        (x, z), (u, v) = self.start, self.along
        return (x + u * along - v * inward, z + v * along + u * inward)

    def locate(self, point: Sequence[float]) -> Point:
        (u, v), x, z = self.along, point[0] - self.start[0], point[1] - self.start[1]
        return (x * u + z * v, z * u - x * v)

    def turn_in(self, direction: Point) -> Point:
        """A direction in these axes."""
        return (dot(direction, self.along), cross(self.along, direction))

    def distance(self, point: Point) -> float:
        along, across = self.locate(point)
        return math.hypot(across, max(0.0, -along, along - self.length))

    def moved(self, offset: Point) -> "Line":
        return Line(plus(self.start, offset), self.along, self.length)

    def part(self, low: float, high: float) -> "Line":
        return Line(self.at(low), self.along, high - low)

    def crossing(self, other: "Line") -> Point | None:
        turn = cross(self.along, other.along)
        return self.at(cross(minus(other.start, self.start), other.along) / turn) if abs(turn) > 1e-9 else None

    def alongside(self, other: "Line", slack: float = EXACT) -> tuple[float, float, float] | None:
        """From where to where a parallel line runs beside this one, and how far inward of it that lies."""
        if abs(cross(self.along, other.along)) > 0.05:
            return None
        (a, off_a), (b, off_b) = sorted((self.locate(other.start), self.locate(other.end)))
        low, high = max(a, 0.0), min(b, self.length)
        if high - low <= max(slack, EXACT):
            return None
        first, last = (off_a + (off_b - off_a) * (end - a) / (b - a) for end in (low, high))
        return (low, high, (first + last) / 2) if abs(first - last) <= slack else None

    def shares(self, other: "Line") -> tuple[float, float] | None:
        """The stretch of this line that another covers."""
        found = self.alongside(other)
        return found[:2] if found and abs(found[2]) <= EXACT else None


def edges_of(ring: Sequence[Point]) -> list[Line]:
    return [Line.between(a, b) for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)]


def clipped(ring: list[Point], point: Point, normal: Point) -> list[Point]:
    """The part of a convex ring that lies on the side of `point` to which `normal` points."""
    depths = [dot(minus(corner, point), normal) for corner in ring]
    kept = []
    for index, (corner, depth) in enumerate(zip(ring, depths, strict=True)):
        if depth * depths[index - 1] < 0 and min(abs(depth), abs(depths[index - 1])) > 1e-9:
            kept.append(plus(corner, minus(ring[index - 1], corner), depth / (depth - depths[index - 1])))
        if depth >= -1e-9:
            kept.append(corner)
    return kept
