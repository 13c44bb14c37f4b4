"""The drawing model. Places are in plan metres; pens and sizes that end in `mm` are on the paper."""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from reportlab.pdfbase.pdfmetrics import stringWidth
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from scenewright.core.errors import counted, listed

Array = NDArray[Any]
Point = tuple[float, float]
Box = tuple[float, float, float, float]

CAPITALS = 0.72
"""The height of capital letters, as a share of a text's size."""
DIMENSION_TEXT_MM, TICK_MM = 2.5, 0.75


class Layer(NamedTuple):
    name: str
    color: str
    pen_mm: float
    dashes_mm: tuple[float, ...] = ()


ROOMS = Layer("ROOMS", "#b9b4aa", 0.13, (0.6, 1.2))
GROUND = Layer("GROUND", "#a3a79b", 0.13)
ZONES = Layer("ZONES", "#a07d1c", 0.25, (3.0, 1.0))
CLEARANCES = Layer("CLEARANCES", "#3b7bbf", 0.13, (1.0, 1.0))
FURNITURE = Layer("FURNITURE", "#4a5059", 0.18)
STAIRS = Layer("STAIRS", "#33373e", 0.18)
OVERHEAD = Layer("OVERHEAD", "#6d747e", 0.15, (1.4, 0.9))
WALLS = Layer("WALLS", "#23262b", 0.3)
WINDOWS = Layer("WINDOWS", "#33373e", 0.15)
DOORS = Layer("DOORS", "#33373e", 0.15)
ROUTES = Layer("ROUTES", "#d23c2a", 0.5)
SWEEPS = Layer("ROUTE_WIDTHS", "#d23c2a", 0.13)
TURNING = Layer("TURNING_CIRCLES", "#d23c2a", 0.18, (1.6, 1.0))
DIMENSIONS = Layer("DIMENSIONS", "#4a5059", 0.13)
LABELS = Layer("LABELS", "#33373e", 0.13)
ROOM_NAMES = Layer("ROOM_NAMES", "#16181c", 0.13)
SHEET = Layer("SHEET", "#23262b", 0.25)

PAPER, ROUTE_TINT = "#ffffff", "#f9dcd5"


class Area(NamedTuple):
    """A fill without an outline. Lines never rely on one to hide them, so a format may leave pale fills out."""

    layer: Layer
    shape: BaseGeometry
    color: str


class Lines(NamedTuple):
    """Of polygons, the outlines."""

    layer: Layer
    shape: BaseGeometry


class Arc(NamedTuple):
    layer: Layer
    centre: Point
    radius: float
    start: float
    end: float
    """Degrees, counter-clockwise from `start`."""

    def flattened(self) -> Lines:
        angles = np.radians(np.linspace(self.start, self.end, 25))
        return Lines(self.layer, shapely.linestrings(np.c_[np.cos(angles), np.sin(angles)] * self.radius + self.centre))


class Text(NamedTuple):
    """One line. Where a font runs wider than `width`, it is made smaller, so that no format has collisions."""

    layer: Layer
    text: str
    middle: Point
    size: float
    angle: float = 0.0

    @property
    def width(self) -> float:
        return ems(self.text) * self.size

    def outline(self) -> Polygon:
        along, up = direction(self.angle), direction(self.angle + 90)
        u, v = along * self.width / 2, up * self.size / 2
        return Polygon(np.array([-u - v, u - v, u + v, v - u]) + self.middle)


class Dimension(NamedTuple):
    """The distance from `start` to `end` along `figure.angle`, written on a line through `through`."""

    start: Point
    end: Point
    through: Point
    figure: Text

    @property
    def layer(self) -> Layer:
        return self.figure.layer

    def flattened(self, mm: float) -> tuple[Lines, Text]:
        along, across = direction(self.figure.angle), direction(self.figure.angle + 90)
        tick, ends, marks = (along + across) * TICK_MM * mm, [], []
        for point in np.array([self.start, self.end]):
            reach = (self.through - point) @ across
            ends.append(end := point + across * reach)
            outward = across * math.copysign(mm, reach)
            marks += [[end - outward * 2, end + outward], [end - tick, end + tick]]
        return Lines(self.layer, strokes(np.array([ends, *marks]))), self.figure


Mark = Area | Lines | Arc | Text | Dimension


@dataclass
class Drawing:
    title: str
    mm: float
    """The metres that a millimetre of paper stands for."""
    bounds: Box
    marks: list[Mark]
    """The lowest first."""
    labelled: dict[int, str] = field(default_factory=dict)
    """What was written for each object."""
    unlabelled: list[str] = field(default_factory=list)
    """The texts that found no place."""
    is_abridged: bool = False
    """Whether labels were cut to their first row."""

    @property
    def left_out(self) -> str:
        return f"No room for {counted(len(self.unlabelled), 'label')}: {listed(self.unlabelled)}."

    def flattened(self) -> Iterator[Area | Lines | Text]:
        """For formats that know no arcs and dimensions."""
        for mark in self.marks:
            if isinstance(mark, Dimension):
                yield from mark.flattened(self.mm)
            else:
                yield mark.flattened() if isinstance(mark, Arc) else mark


def flush_left(text: str, left: float, y: float, size: float) -> Text:
    return Text(SHEET, text, (left + ems(text) * size / 2, y), size)


def direction(degrees: float) -> Array:
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def angle_of(vector: Array) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))


def left_of(vector: Array) -> Array:
    return np.array([-vector[1], vector[0]])


def as_point(vector: Iterable[float]) -> Point:
    x, y = vector
    return float(x), float(y)


def on_plan(world: Point) -> Array:
    """From a world [x, z]."""
    return np.array([world[0], -world[1]])


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def strokes(paths: Array) -> BaseGeometry:
    """One geometry from an array of lines, or of their points shaped (N, points, 2)."""
    return cast(BaseGeometry, shapely.multilinestrings(paths)) if len(paths) else shapely.MultiLineString()


def hull_of(points: Array) -> BaseGeometry:
    """A line or a point where they have no area."""
    return cast(BaseGeometry, shapely.linestrings(points.round(9))).convex_hull


def polygons_of(shape: BaseGeometry) -> list[Polygon]:
    if isinstance(shape, Polygon):
        return [] if shape.is_empty else [shape]
    return [polygon for part in getattr(shape, "geoms", ()) for polygon in polygons_of(part)]


def paths_of(shape: BaseGeometry) -> list[Array]:
    """The points of each line and ring. A closed one ends with its first point."""
    if isinstance(shape, shapely.LineString):
        return [] if shape.is_empty else [shapely.get_coordinates(shape)]
    if isinstance(shape, Polygon | shapely.MultiPolygon):
        return paths_of(shape.boundary)
    if shape.geom_type == "GeometryCollection":
        return [path for part in shapely.get_parts(shape) for path in paths_of(part)]
    points, owners = shapely.get_coordinates(shapely.get_parts(shape), return_index=True)
    breaks = [0, *(np.flatnonzero(owners[1:] != owners[:-1]) + 1).tolist(), len(points)]
    return [points[start:end] for start, end in pairwise(breaks) if end - start > 1]


def printable(text: str, longest: int = 60) -> str:
    """One line that every format can hold. It is cut in the middle, since names often differ only at their end."""
    unfit = ("Cc", "Cs", "Cn")
    text = " ".join("".join(" " if unicodedata.category(c) in unfit else c for c in text).split())
    return text if len(text) <= longest else f"{text[: longest - 9]}...{text[-6:]}"


def is_western(text: str) -> bool:
    """Whether Helvetica, which every PDF reader has, can draw it."""
    return len(text.encode("cp1252", "ignore")) == len(text)


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """Its width at size 1 in Helvetica or Arial, with an estimate for the letters of other scripts."""
    others = [c for c in text if not is_western(c)]
    western: float = stringWidth("".join(filter(is_western, text)), "Helvetica", 1)
    return western + sum(1.0 if unicodedata.east_asian_width(c) in "WF" else 0.68 for c in others)
