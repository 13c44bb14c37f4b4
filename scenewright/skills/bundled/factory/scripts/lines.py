"""What follows a path through a plant."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from scenewright import Part
from scenewright.components import Course
from scenewright.core.material import Material
from scenewright.geometry import paths, profiles
from scenewright.geometry.boxes import Floats
from scenewright.geometry.sweeps import circle, joined, rectangle, swept
from scenewright.kinds.kind import refusing
from scenewright.kinds.limits import check_spacing

Points = Sequence[Sequence[float]]

_METAL = Material("#aeb4ba", 0.4, 0.5)
_FRAME = Material("#2f5fa3", 0.5)
_BELT = Material("#2a2c2e", 0.85)
_STEEPEST_BELT = 60  # degrees
_MANY_STATIONS = 1_000


def pipe(path: Points, diameter: float, bend_radius: float | None, spacing: float) -> Iterator[Part]:
    with refusing():
        line = paths.bent(paths.corners_of(path, diameter / 2), bend_radius, diameter, 1.5 * diameter, "diameter")
        tube = swept(line, circle(diameter, 24 if len(line.points) < _MANY_STATIONS else 12))
    yield Part("", mesh=tube, material=_METAL, components=[Course.of(line, diameter)])
    if spacing:
        check_spacing(spacing, line.length, 1)
        side = 0.6 * diameter
        for (x, y, z), (_, climb, _) in zip(*line.at(line.stops(spacing, 3 * diameter)), strict=True):
            if y > diameter and abs(climb) < 0.7:
                yield Part("support", "cube", (x, y / 2, z), (side, y, side), material=_FRAME, role="supports")


def sweep(
    path: Points, profile: Points | None, width: float, height: float, bend_radius: float | None
) -> Iterator[Part]:
    with refusing():
        section = rectangle(-width / 2, width / 2, -height / 2, height / 2)
        if profile is not None:
            section = profiles.closed_outline(profile, "profile", "[right, up]")
        corners = paths.corners_of(path, -section[:, 1].min())
        # A level path bends only sideways, so a tall profile needs no wider a bend.
        reach = np.abs(section[:, 0]) if np.ptp(corners[:, 1]) == 0 else np.abs(section)
        across = 2 * float(reach.max())
        line = paths.bent(corners, bend_radius, across, across)
        course = Course.of(line, 2 * float(np.abs(section[:, 0]).max()))
        solid = swept(line, section)
    yield Part("", mesh=solid, material=_METAL, components=[course])


def conveyor(path: Points, width: float, height: float, bend_radius: float | None, spacing: float) -> Iterator[Part]:
    rail, drop = min(0.04, width / 10), min(0.12, height / 2)
    edge = width / 2 - rail
    with refusing():
        corners = paths.corners_of(path)
        _check_incline(corners)
        floor = min(0.0, float(corners[:, 1].min()))
        line = paths.bent(np.add(corners, (0, height, 0)), bend_radius, width, 1.5 * width)
        belt = swept(line, rectangle(-edge, edge, -0.7 * drop, 0), plumb=True)
        # The frame ends just under the belt, so that a wide load still rests on the belt.
        sides = (rectangle(side * edge, side * width / 2, -drop, -drop / 20) for side in (-1, 1))
        frame = joined(swept(line, section, plumb=True) for section in sides)
    yield Part("", mesh=belt, material=_BELT, components=[Course.of(line, width)])
    yield Part("frame", mesh=frame, material=_FRAME, role="main")
    check_spacing(spacing, line.length, 3)
    for (x, y, z), (dx, _, dz) in zip(*line.at(line.stops(spacing, 0.15)), strict=True):
        yaw, tall = math.atan2(dx, dz), y - drop / 2 - floor
        turn, thick = (0, math.degrees(yaw), 0), 0.9 * rail
        for out in (-edge - rail / 2, edge + rail / 2):
            at = (x + out * math.cos(yaw), floor + tall / 2, z - out * math.sin(yaw))
            yield Part("leg", "cube", at, (thick, tall, 1.5 * rail), turn, material=_METAL, role="legs")
        tie = (x, floor + tall / 4, z)
        yield Part("tie", "cube", tie, (width - rail, min(rail, tall / 4), thick), turn, material=_METAL, role="ties")


def _check_incline(corners: Floats) -> None:
    climbs = np.abs(paths.unit(np.diff(corners, axis=0))[:, 1])
    if climbs.max() > math.sin(math.radians(_STEEPEST_BELT)):
        place = paths.point_text(corners[climbs.argmax()])
        raise ValueError(f"path is too steep after {place}. A belt climbs at most {_STEEPEST_BELT}°")
