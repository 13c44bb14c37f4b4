"""What is known of a room. A `Point` is a world [x, z], and every height is a world y unless it says otherwise."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scenewright.geometry.bounds import Bounds

Point = tuple[float, float]

SIDES = ("back", "left", "right", "front")


@dataclass(frozen=True, slots=True)
class Face:
    """A straight stretch of a wall, on the side that a room sees."""

    wall: int
    start: Point
    """Its left end, seen from inside the room."""
    end: Point
    thickness: float

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def middle(self) -> Point:
        return ((self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2)

    @property
    def along(self) -> Point:
        return ((self.end[0] - self.start[0]) / self.length, (self.end[1] - self.start[1]) / self.length)

    @property
    def inward(self) -> Point:
        x, z = self.along
        return (-z, x)

    def locate(self, point: Point) -> Point:
        """How far a point is along the face from its start, and how far out into the room."""
        (u, v), x, z = self.along, point[0] - self.start[0], point[1] - self.start[1]
        return (x * u + z * v, z * u - x * v)

    def distance(self, point: Point) -> float:
        return _distance_to_edge(point, self.start, self.end)


@dataclass(frozen=True, slots=True)
class Opening:
    id: int
    kind: str
    """`door`, `sliding_door`, `doorway` or `window`."""
    centre: Point
    along: Point
    """A unit direction along its wall."""
    width: float
    height: float
    sill: float
    """Its underside's height above the floor."""
    rooms: tuple[int, ...]
    """One room, or the two that it joins."""
    wall: int | None = None
    hinge: Point | None = None
    """The jamb on which a door hangs."""
    swing: Point | None = None
    """The unit direction in which a door opens."""


@dataclass(frozen=True)
class Room:
    id: int
    name: str
    outline: tuple[Point, ...]
    """The inner faces of its walls. It runs from +X toward +Z, as each `Face` does, and is not closed."""
    floor_height: float
    ceiling_height: float
    """The world y of the ceiling, or of the top of the walls."""
    floor: int | None = None
    faces: tuple[Face, ...] = ()
    openings: tuple[Opening, ...] = ()
    use: str | None = None
    storey: int = 0
    front: Point = (0.0, 1.0)
    """The room's own +Z, by which its sides are named."""
    stated: bool = False
    """Whether the scene states all this. If not, it was read from tags, and so are its storey and openings."""
    building: int | None = None
    stairwells: tuple[tuple[Point, ...], ...] = ()
    """The holes in its floor."""

    @cached_property
    def bounds(self) -> Bounds:
        xs, zs = zip(*self.outline, strict=True)
        return (min(xs), self.floor_height, min(zs), max(xs), self.ceiling_height, max(zs))

    @cached_property
    def area(self) -> float:
        x, z = self.outline[0]
        return sum((a[0] - x) * (b[1] - z) - (b[0] - x) * (a[1] - z) for a, b in self.edges()) / 2

    @cached_property
    def walls(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(face.wall for face in self.faces))

    def edges(self) -> Iterator[tuple[Point, Point]]:
        return edges_of(self.outline)

    def holds(self, point: Point, slack: float = 1e-6) -> bool:
        """Whether a point is within the outline, or at most `slack` outside it."""
        x, z = point
        crossings = sum(
            (a[1] > z) != (b[1] > z) and x < a[0] + (z - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in self.edges()
        )
        return crossings % 2 == 1 or any(_distance_to_edge(point, a, b) <= slack for a, b in self.edges())

    def outward(self, side: str) -> Point:
        """The direction from the middle of the room toward one of `SIDES`."""
        x, z = self.front
        return {"front": (x, z), "back": (-x, -z), "right": (z, -x), "left": (-z, x)}[side]

    def side_of(self, face: Face) -> str:
        x, z = face.inward
        return min(SIDES, key=lambda side: round(x * self.outward(side)[0] + z * self.outward(side)[1], 6))

    def face_on(self, side: str) -> Face | None:
        """The face on one of `SIDES`: the longest, if there are several."""
        return _longest([face for face in self.faces if self.side_of(face) == side])

    def face_of(self, wall: int, near: Point | None = None) -> Face | None:
        """This room's face of a wall. Of several, the one nearest a point, or else the longest."""
        faces = [face for face in self.faces if face.wall == wall]
        if near is None:
            return _longest(faces)
        return min(faces, key=lambda face: (round(face.distance(near), 6), -face.length), default=None)


def edges_of(outline: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(outline, [*outline[1:], *outline[:1]], strict=True)


def _longest(faces: list[Face]) -> Face | None:
    return max(faces, key=lambda face: round(face.length, 6), default=None)


def _distance_to_edge(point: Point, a: Point, b: Point) -> float:
    u, v, x, z = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    share = min(max((x * u + z * v) / (u * u + v * v or 1.0), 0.0), 1.0)
    return math.hypot(x - share * u, z - share * v)
