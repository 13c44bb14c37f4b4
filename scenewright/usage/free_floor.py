"""The free floor of rooms that are joined on one level: their area less what stands in the way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import shapely

from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import grown, separation
from scenewright.spatial.rooms import Opening, Room, Rooms
from scenewright.usage.access import Strip, strip_at
from scenewright.usage.needs import DRAPES, SEATS, STAIRS, TABLES
from scenewright.usage.projection import Geometries, areas_of, merged
from scenewright.usage.site import Item, Site

STEP = 0.2
PLAY = 0.002
"""Taken off half a body's width, so that it passes a gap of exactly that width."""

_HEIGHT = 1.8
_PORCH = 2.0
_THICKEST_WALLS = 0.6
_PULLED_UP = 0.35


def doors_of(room: Room) -> list[Opening]:
    return [opening for opening in room.openings if opening.kind != "window"]


class Suite:
    """Rooms that doors or open sides join, and what follows from their fabric alone."""

    def __init__(self, site: Site, first: Room) -> None:
        self.rooms = [first]
        self.outlines: dict[int, Any] = {}
        self.strips: dict[int, list[Strip]] = {}
        """By opening, filled by whoever first needs them."""
        self.doors: dict[int, Opening] = {}
        passages, porches, approaches = [], [], []
        for room in self.rooms:
            outline = self.outlines[room.id] = shapely.make_valid(shapely.Polygon(room.outline))
            nearby = {other: shapely.Polygon(other.outline) for other in _level_with(site.rooms, room)}
            joined = [other for other, shape in nearby.items() if shape.dwithin(outline, 0.01)]
            for door in doors_of(room):
                self.doors[door.id] = door
                beyond = strip_at(site, door, room, _THICKEST_WALLS, 0, 0, outside=True)
                within = strip_at(site, door, room, 0.1, 0, 0)
                passages.append(shapely.MultiPoint([*beyond.corners(), *within.corners()]).convex_hull)
                behind = [
                    other
                    for other, shape in nearby.items()
                    if shape.intersects(shapely.polygons(beyond.corners(door.width / 3)))
                ]
                joined += behind
                if len(door.rooms) == 1 and not behind:
                    porch = replace(beyond, depth=_PORCH).corners(-_PORCH / 2)
                    porches.append(shapely.polygons(porch))
                    approaches.append(porches[-1].difference(shapely.polygons(beyond.corners(-_PORCH))))
            joined += [other for other in nearby if any(room.id in door.rooms for door in doors_of(other))]
            self.rooms += [
                other for other in dict.fromkeys(joined) if all(other.id != known.id for known in self.rooms)
            ]
        self.rooms.sort(key=lambda room: room.id)
        self.indoors = merged(list(self.outlines.values())).buffer(0.006, join_style="mitre")
        self.area = merged([self.indoors, *passages, *porches])
        self.outdoors = merged(approaches).difference(self.indoors.buffer(_THICKEST_WALLS / 2))
        """Where those who come in by an outer door start."""
        self.level = max(room.floor_height for room in self.rooms)
        lowest = min((0.85 * door.height for door in self.doors.values()), default=_HEIGHT)
        headroom = min(_HEIGHT, lowest, *(0.85 * (room.ceiling_height - room.floor_height) for room in self.rooms))
        self.low, self.high = self.level + min(STEP + 0.002, headroom / 2), self.level + headroom
        x0, z0, x1, z1 = self.area.bounds
        self.bounds: Bounds = (x0, self.level - STEP, z0, x1, self.high, z1)
        shapely.prepare([self.indoors, *self.outlines.values()])


def _level_with(rooms: Rooms, room: Room) -> list[Room]:
    reach = grown(room.bounds, _THICKEST_WALLS)
    return [
        other
        for other in rooms.by_id.values()
        if other.id != room.id
        and abs(other.floor_height - room.floor_height) <= STEP
        and separation(reach, other.bounds) <= 0
    ]


class _Suites(dict[int, Suite]):
    """By room. The room model makes a new map whenever a room changes, which tells when these are stale."""

    read_from: object = None

    def __init__(self, store: object) -> None:
        super().__init__()


def suites_of(site: Site, rooms: Iterable[Room]) -> list[Suite]:
    known = site.store.derived(_Suites)
    if known.read_from is not site.rooms.by_id:
        known.clear()
        known.read_from = site.rooms.by_id
    found = []
    for room in rooms:
        if room.id not in known:
            suite = Suite(site, room)
            known.update(dict.fromkeys((member.id for member in suite.rooms), suite))
        found.append(known[room.id])
    return list(dict.fromkeys(found))


class FreeFloor:
    def __init__(self, site: Site, suite: Suite) -> None:
        self.site, self.suite = site, suite
        self.items = site.near(suite.bounds)
        tables = [item for item in self.items if not item.sorts.isdisjoint(TABLES)]
        self.barriers = [item for item in self.items if is_barrier(item, suite, tables)]
        self._walkable: dict[float, Geometries] = {}

    def footprint(self, item: Item) -> Any:
        return item.outline(self.suite.low, self.suite.high)

    @cached_property
    def stairs(self) -> list[Item]:
        """Those that come up to this level, or start from it."""
        return [item for item in self.items if not item.sorts.isdisjoint(STAIRS)]

    @cached_property
    def free(self) -> Any:
        return self.suite.area.difference(merged([*map(self.footprint, self.barriers), *self._wells()]))

    def _wells(self) -> list[Any]:
        """The holes through which stairs come up."""
        level = self.suite.level
        if not any(item.bounds[1] < level - STEP for item in self.stairs):
            return []
        boards = merged([item.outline(level - STEP, level + STEP) for item in self.items if item.role != "loose"])
        return [] if boards.is_empty else [self.suite.indoors.difference(boards.buffer(0.02, join_style="mitre"))]

    def walkable(self, width: float) -> Geometries:
        """Where the middle of someone so wide can be. There is no way from one of these polygons to another."""
        if width not in self._walkable:
            self._walkable[width] = areas_of(self.free.buffer(PLAY - width / 2, quad_segs=4))
        return self._walkable[width]

    def entrances(self, width: float) -> list[Any]:
        level = self.suite.level
        arriving = [item for item in self.stairs if item.bounds[1] < level - STEP]
        landings = [item.outline(level - STEP - 0.05, level + STEP).buffer(width / 2 + 0.15) for item in arriving]
        return [shape for shape in (self.suite.outdoors, *landings) if not shape.is_empty]

    def reached(self, width: float) -> Geometries:
        """The walkable polygons that an entrance leads to. Where there is no entrance, the largest."""
        walkable, entrances = self.walkable(width), self.entrances(width)
        if not entrances and len(walkable):
            return walkable[[int(shapely.area(walkable).argmax())]]
        return walkable[shapely.intersects(walkable[:, None], [entrances]).any(axis=1)] if len(walkable) else walkable


def is_barrier(item: Item, suite: Suite, tables: Sequence[Item]) -> bool:
    is_solid = item.bounds[4] > suite.low and item.role != "ground" and item.sorts.isdisjoint(DRAPES)
    return is_solid and not is_pulled_up(item, tables)


def is_pulled_up(item: Item, tables: Sequence[Item]) -> bool:
    """Whether it is a seat at a table, which whoever wants to pass pushes in."""
    return not item.sorts.isdisjoint(SEATS) and any(
        table is not item
        and separation(table.bounds, item.bounds) <= _PULLED_UP
        and table.hull.dwithin(item.hull, _PULLED_UP)
        for table in tables
    )
