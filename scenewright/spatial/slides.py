"""The sideways move that brings a badly landed object to a place where it can stay."""

import math
from collections.abc import Iterator

from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import TOUCHING, is_grounded
from scenewright.geometry.transform import ZERO, Vec3
from scenewright.spatial import balance
from scenewright.spatial.heading import UP, Heading
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Survey

_SMALL_SLIDE = 1.0
"""Or the object's own width, if that is more."""


def is_supported(survey: Survey, rest: Surroundings, shape: Assembly) -> bool:
    """On the ground, or steady on something that does not float."""
    return is_grounded(shape.bounds) or (any(map(survey.is_held, rest.touched(shape))) and rest.is_steady(shape))


def slide_to_rest(survey: Survey, rest: Surroundings, own: Assembly, whole: Assembly) -> Vec3 | None:
    """A small move that leaves it steady, overlapping nothing and out of `keep_clear` volumes. Zero if it is so."""
    entered = rest.obstacle(whole)
    if entered in rest.index.volumes:
        slides = _out_of(rest, whole, entered)
    elif rest.is_steady(own) or survey.hollow_under(rest, own):
        return ZERO
    else:
        slides = on_or_off(rest, own)
    width, height, depth = extent(own.bounds)
    for x, _, z in (slide for slide in slides if math.hypot(*slide) <= max(_SMALL_SLIDE, width, depth)):
        rise = rest.way_clear(whole.moved((x, 0.0, z)), UP, 1)
        if rise < height + TOUCHING:
            offset = (x, rise - rest.fall(whole.moved((x, rise, z)))[0], z)
            if rest.obstacle(whole.moved(offset)) is None and is_supported(survey, rest, own.moved(offset)):
                return offset
    return None


def _out_of(rest: Surroundings, whole: Assembly, volume: int) -> Iterator[Vec3]:
    shape, ways = rest.index.shape(volume), Heading.of(rest.index.store, volume).ways
    for length, way in sorted((whole.clearance(shape, way), way) for way in ways):
        yield scaled(way, length)


def on_or_off(rest: Surroundings, own: Assembly) -> Iterator[Vec3]:
    """Further onto what it rests on, or else off it."""
    supports = [rest.index.shape(other) for other in rest.touched(own)]
    points = balance.footing(own, supports, TOUCHING)
    middle = centre(own.bounds)
    x, z = ((points.min(axis=0) + points.max(axis=0)) / 2 - middle[::2]).tolist() if len(points) else (0.0, 0.0)
    if length := math.hypot(x, z):
        yield x, 0.0, z
        for support in supports:
            yield centre(support.bounds)[0] - middle[0], 0.0, centre(support.bounds)[2] - middle[2]
        away = (-x / length, 0.0, -z / length)
        yield scaled(away, max(own.clearance(support, away) for support in supports))
