"""The width and place of each door between two rooms, on a short chain beside it."""

from collections.abc import Iterator

import numpy as np

from scenewright import progress
from scenewright.drawing.dimensions import reading_angle
from scenewright.drawing.lettering import Lettering
from scenewright.drawing.marks import (
    DIMENSION_TEXT_MM,
    DIMENSIONS,
    Array,
    Dimension,
    Text,
    as_point,
    on_plan,
)
from scenewright.drawing.plan import Plan
from scenewright.drawing.walls import Gap
from scenewright.spatial.room import Room

_OFF_THE_WALL_MM = 1.8
_FLUSH = 0.02


def door_dimensions(plan: Plan, mm: float, lettering: Lettering) -> Iterator[Dimension]:
    """Each is measured from a corner or from the next opening, on the side and toward the end with the least drawn."""
    rooms = {room.id: room for room, _ in plan.rooms}
    inner = [gap for gap in plan.gaps if len(gap.opening.rooms) == 2]
    measured: set[tuple[float, ...]] = set()
    for gap in progress.each(inner, "Measuring doors"):
        chains = [one for each in gap.opening.rooms if each in rooms for one in _chains(rooms[each], gap, mm)]
        chains = [chain for chain in chains if not any(_span(one) in measured for one in chain)]
        for index in np.argsort(_costs(chains, mm, lettering), kind="stable") if chains else ():
            chain = chains[index]
            if all(lettering.has_room_for(one.figure.outline()) for one in chain):
                for one in chain:
                    lettering.reserve(one.figure.outline())
                    lettering.reserve(one.flattened(mm)[0].shape)
                    measured.add(_span(one))
                yield from chain
                break


def _span(dimension: Dimension) -> tuple[float, ...]:
    return tuple(round(a + b, 3) for a, b in zip(dimension.start, dimension.end, strict=True))


def _costs(chains: list[list[Dimension]], mm: float, lettering: Lettering) -> Array:
    """For what lies under each one's figures and line, for its length, and above all for lacking the door's place."""
    owners, parts = zip(*((number, one) for number, chain in enumerate(chains) for one in chain), strict=True)
    spans = np.abs([np.subtract(one.end, one.start) for one in parts])
    lengths, sizes = np.hypot(*spans.T), np.array([(one.figure.width, one.figure.size) for one in parts])
    along = spans / lengths[:, None]
    halves = (along * sizes[:, :1] + along[:, ::-1] * sizes[:, 1:]) / 2
    costs = lettering.clutter(np.array([one.figure.middle for one in parts]), halves) + 0.2 * lengths
    costs += 0.3 * lettering.clutter(np.array([one.through for one in parts]), spans / 2 + 0.5 * mm)
    return np.bincount(owners, costs) + 6 * (np.bincount(owners) < 2)


def _chains(room: Room, gap: Gap, mm: float) -> Iterator[list[Dimension]]:
    """The door's width comes first in each."""
    opening = gap.opening
    face = room.face_of(opening.wall, opening.centre) if opening.wall is not None else None
    if face is None:
        return
    start, along, inward = on_plan(face.start), on_plan(face.along), on_plan(face.inward)
    middle, half = face.locate(opening.centre)[0], opening.width / 2
    corners = [
        end for other in room.faces if abs(np.dot(other.along, face.along)) < 0.99 for end in (other.start, other.end)
    ]
    stops = [along_it for along_it, off in map(face.locate, corners) if abs(off) < _FLUSH]
    for other in room.openings:
        along_it, off = face.locate(other.centre)
        if other.id != opening.id and abs(np.dot(other.along, face.along)) > 0.99 and abs(off) <= face.thickness:
            stops += [along_it - other.width / 2, along_it + other.width / 2]
    width = _dimension(start + along * (middle - half), start + along * (middle + half), inward, mm)
    if width.figure.width + mm > opening.width:
        return
    offsets: list[list[Dimension]] = [[]]
    for sign in (-1, 1):
        jamb = middle + sign * half
        if (reach := min((sign * (stop - jamb) for stop in stops if sign * (stop - middle) > 0), default=0)) > _FLUSH:
            offsets.append([_dimension(start + along * (jamb + sign * reach), start + along * jamb, inward, mm)])
    aside = along * min(width.figure.width, half - width.figure.width / 2 - 0.5 * mm)  # A route may pass the middle.
    for shift in (0, 1, -1):
        figure = width.figure._replace(middle=as_point(width.figure.middle + shift * aside))
        for offset in offsets:
            if all(_are_apart(one.figure, figure, along, mm) for one in offset):
                yield [width._replace(figure=figure), *offset]


def _are_apart(a: Text, b: Text, along: Array, mm: float) -> bool:
    return bool(abs(np.subtract(a.middle, b.middle) @ along) > (a.width + b.width) / 2 + mm)


def _dimension(start: Array, end: Array, inward: Array, mm: float) -> Dimension:
    """The figure is on the room's side of the line. If it is too long, it overhangs at `end`, clear of the ticks."""
    length, size = float(np.linalg.norm(end - start)), DIMENSION_TEXT_MM * mm
    through = (start + end) / 2 + inward * _OFF_THE_WALL_MM * mm
    figure = Text(DIMENSIONS, f"{length * 1000:.0f}", (0, 0), size, reading_angle(end - start))
    overhang = max(figure.width + 0.8 * mm - length, 0)
    middle = through + inward * (size * 0.62 + bool(overhang) * 0.8 * mm) + (end - start) / length * overhang / 2
    return Dimension(as_point(start), as_point(end), as_point(through), figure._replace(middle=as_point(middle)))
