"""The strips of floor that things need before them, and what stands in those."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry.bounds import Bounds
from scenewright.spatial.rooms import Opening, Point, Room
from scenewright.spatial.surroundings import Surroundings
from scenewright.usage.needs import COMPANIONS, DRAPES, SEATS, Needs
from scenewright.usage.projection import areas_of
from scenewright.usage.site import Item, Site, around

HEAD_HEIGHT = 1.9
_ANKLE = 0.06
_SLACK, _STATED_SLACK = 0.055, 0.012
"""How far into a strip something may reach without counting."""
_BED_HEAD = 0.55
_HIGHEST_LOW_TABLE = 0.56
_DOORSTEP = 0.45


@dataclass(frozen=True)
class Strip:
    """A rectangle in plan, `length` along something's side and `depth` out from it, between two heights."""

    side: str
    start: Point
    along: Point
    outward: Point
    length: float
    depth: float
    low: float
    high: float

    def corners(self, inset: float = 0.0, short: float = 0.0) -> list[Point]:
        (x, z), (ax, az), (ox, oz) = self.start, self.along, self.outward
        near, far, end = min(0.002, self.depth / 4), max(self.depth - short, self.depth / 2), self.length - inset
        return [
            (x + ax * s + ox * t, z + az * s + oz * t)
            for s, t in ((inset, near), (end, near), (end, far), (inset, far))
        ]

    @cached_property
    def bounds(self) -> Bounds:
        return around(self.corners(min(0.01, self.length / 4)), self.low, self.high)

    @property
    def polygon(self) -> Any:
        return shapely.polygons(self.corners())


class Intrusion(NamedTuple):
    item: Item
    first: float
    last: float
    """Where it begins and ends along the strip."""
    clear: float
    """The depth that it leaves."""


def strips_of(site: Site, item: Item) -> list[Strip]:
    """One for each side at which it needs free floor."""
    if not item.needs.sides:
        return []
    if item.needs.stated:  # These reach down to a floor, which may change without it.
        return _lay_out(site, item)
    if not item.strips:
        item.strips.extend(_lay_out(site, item))
    return item.strips


def _lay_out(site: Site, item: Item) -> list[Strip]:
    left, back, right, front = item.box
    low, high = item.bounds[1], min(item.bounds[4], item.bounds[1] + HEAD_HEIGHT)
    if item.needs.stated:
        if low > _ANKLE:
            room = site.room_of(item)
            floor = room.floor_height if room else Surroundings(site.index, item.id, {item.id}).floor_below(item.bounds)
            low = floor if low - floor < HEAD_HEIGHT else low
        high = low + HEAD_HEIGHT
    head = back + min(_BED_HEAD, (front - back) / 3) if item.kind == "bed" else back
    sin, cos = item.heading
    across, ahead = (cos, -sin), (sin, cos)
    laid = {
        "front": ((left, front), across, ahead, right - left),
        "back": ((left, back), across, (-sin, -cos), right - left),
        "left": ((left, head), ahead, (-cos, sin), front - head),
        "right": ((right, head), ahead, across, front - head),
    }
    return [
        Strip(
            side,
            item.to_world(*start),
            along,
            outward,
            length,
            item.needs.sides[side],
            low + min(_ANKLE, (high - low) / 2),
            high,
        )
        for side, (start, along, outward, length) in laid.items()
        if side in item.needs.sides
    ]


def strip_at(
    site: Site, opening: Opening, room: Room, depth: float, low: float, high: float, outside: bool = False
) -> Strip:
    """Before an opening, in a room or on the wall's other side. The heights are above the floor."""
    face = room.face_of(opening.wall or 0, opening.centre) or min(
        room.faces, key=lambda face: face.distance(opening.centre)
    )
    (ax, az), (ix, iz) = face.along, face.inward
    along, out = face.locate(opening.centre)[0] - opening.width / 2, -face.thickness if outside else 0.0
    start = (face.start[0] + ax * along + ix * out, face.start[1] + az * along + iz * out)
    outward = (-ix, -iz) if outside else (ix, iz)
    return Strip(
        opening.kind,
        start,
        face.along,
        outward,
        opening.width,
        depth,
        room.floor_height + low,
        room.floor_height + high,
    )


def doorsteps_of(site: Site, door: Opening) -> list[Strip]:
    room = site.rooms.by_id[door.rooms[0]]
    high = door.sill + min(HEAD_HEIGHT, 0.8 * door.height)
    return [
        strip_at(site, door, room, _DOORSTEP, min(door.sill + 0.2, high / 2), high, outside)
        for outside in (False, True)
    ]


def intrusions(strip: Strip, items: Iterable[Item], slack: float = _SLACK) -> list[Intrusion]:
    found, area = [], None
    for item in items:
        area = area or shapely.polygons(strip.corners(min(0.01, strip.length / 4), slack))
        if area.intersects(outline := item.outline(strip.low, strip.high)):
            points = shapely.get_coordinates(areas_of(area.intersection(outline))) - strip.start
            if len(points):
                along, out = (points @ np.array([strip.along, strip.outward]).T).T
                found.append(
                    Intrusion(item, float(along.min()), float(along.max()), max(float(out.min()) - 0.002, 0.0))
                )
    return found


def items_in(site: Site, strip: Strip) -> list[Item]:
    """Those that may be in it, by their bounds. Curtains and the ground are in nobody's way."""
    nearby = site.near(strip.bounds)
    return [item for item in nearby if item.role != "ground" and item.sorts.isdisjoint(DRAPES)]


def longest_free(strip: Strip, found: Iterable[Intrusion]) -> float:
    longest = reached = 0.0
    for first, last in sorted((one.first, one.last) for one in found):
        longest, reached = max(longest, first - reached), max(reached, last)
    return max(longest, strip.length - reached)


def slack_for(needs: Needs) -> float:
    return _STATED_SLACK if needs.stated else _SLACK


def obstructed(site: Site, item: Item) -> list[tuple[Strip, list[Intrusion]]]:
    """The sides at which it lacks the floor that it needs, with what is in the way."""
    needs, found = item.needs, []
    for strip in strips_of(site, item):
        others = [other for other in items_in(site, strip) if not belongs_with(site, item, other)]
        within = intrusions(strip, others, slack_for(needs))
        if within and longest_free(strip, within) < needs.share * strip.length - 1e-9:
            found.append((strip, within))
    flanks = [one for one in found if one[0].side in ("left", "right")]
    return [one for one in found if one not in flanks] if needs.either_side and len(flanks) < 2 else found


def is_companion(item: Item, other: Item, height: float) -> bool:
    """Whether `other`, whose top is so high above the underside of `item`, belongs there by its sort alone."""
    if item.needs.knee_space:
        return not other.sorts.isdisjoint(SEATS)
    is_low_table = other.role == "loose" and not other.needs.sides and height <= _HIGHEST_LOW_TABLE
    return not other.sorts.isdisjoint(COMPANIONS.get(item.kind or "", ())) or (
        item.kind in ("sofa", "armchair") and is_low_table
    )


def belongs_with(site: Site, item: Item, other: Item) -> bool:
    """Whether `other` may stand in the floor that `item` needs, as a chair does at its desk."""
    if other.id == item.id or is_companion(item, other, other.bounds[4] - item.bounds[1]):
        return True
    if abs(other.bounds[4] - item.bounds[1]) < 0.01 or abs(other.bounds[1] - item.bounds[4]) < 0.01:
        return other.role == "loose" and other.hull.intersects(item.hull)  # One carries the other.
    if other.role == "loose" and other.position == item.position:
        return True  # Added at one point and not yet placed, which is an overlap and needs no advice besides.
    node = site.store.nodes.get(other.id)
    return node is not None and node.parent == item.id and not item.needs.stated
