"""Which rooms and pieces nobody can walk to, or only by squeezing through."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright import progress
from scenewright.spatial.rooms import Point, Room
from scenewright.usage.access import obstructed, strips_of
from scenewright.usage.free_floor import STEP, FreeFloor, Suite, doors_of
from scenewright.usage.needs import SEATS
from scenewright.usage.projection import Geometries, areas_of, merged
from scenewright.usage.request import Advice
from scenewright.usage.site import Item, Site

SQUEEZE = 0.3
"""Through a narrower gap nobody gets at all."""

_LEAST_SHARE_OF_A_ROOM = 0.25
_USED_WITHOUT_NEEDS = SEATS | {"table", "armchair", "sofa", "bed", "machine", "stairs"}
_MOST_SUSPECTS = 8
_MOST_EXPLAINED = 20
_HALVINGS = 6


class Goal(NamedTuple):
    id: int
    shape: Any
    room: Room
    arm: float | None = None
    """How far from a piece's shape one may stay. A room has none, and is reached if a fair share of it is."""


def goals_of(floor: FreeFloor) -> Iterator[Goal]:
    barring = set(floor.barriers)
    return filter(None, (goal_of(floor.site, floor.suite, item, item in barring) for item in floor.items))


def goal_of(site: Site, suite: Suite, item: Item, is_barrier: bool) -> Goal | None:
    """For a piece that people walk up to. A chair at a table is reached if the table is."""
    if not is_used(item) or abs(item.bounds[1] - suite.level) > STEP or (item.kind in SEATS and not is_barrier):
        return None
    room = site.room_of(item)
    if room is None or room.id not in suite.outlines:
        return None
    if item.kind == "stairs" and not item.needs.sides:
        return Goal(item.id, item.hull.difference(item.outline(suite.low, math.inf).convex_hull), room, 0.15)
    shape, arm = where_used(site, item)
    return Goal(item.id, shape, room, arm)


def is_used(item: Item) -> bool:
    """Whether someone must be able to walk up to it."""
    return bool(item.needs.sides) or item.kind in _USED_WITHOUT_NEEDS


def where_used(site: Site, item: Item) -> tuple[Any, float]:
    """The shape that its user must get to, and how far from that they may stay. The layout search asks this too."""
    strips, loosely = strips_of(site, item), item.needs.share <= 0.5
    if not strips:
        return item.hull, 0.6
    shapes: Any = shapely.polygons(np.array([one.corners(0 if loosely else one.length / 4) for one in strips]))
    return shapes[0] if len(strips) == 1 else shapely.multipolygons(shapes), 0.35 if loosely else 0.1


class Walkways:
    def __init__(self, floor: FreeFloor) -> None:
        self.floor = floor
        self._within: dict[tuple[float, int], Any] = {}

    def meets(self, goal: Goal, width: float) -> bool:
        key = (width, goal.room.id)
        if key not in self._within:
            self._within[key] = self._clipped(self.floor.reached(width), goal.room)
        return self._suffices(goal, self._within[key], width)

    def _clipped(self, shapes: Geometries, room: Room) -> Any:
        return (
            shapely.intersection(shapely.multipolygons(shapes), self.floor.suite.outlines[room.id])
            if len(shapes)
            else merged([])
        )

    def _suffices(self, goal: Goal, reached: Any, width: float) -> bool:
        if reached.is_empty:
            return False
        if goal.arm is not None:
            return bool(goal.shape.is_empty or reached.dwithin(goal.shape, width / 2 + goal.arm))
        if len(self.floor.reached(width)) == len(self.floor.walkable(width)):
            return True
        whole = self._clipped(self.floor.walkable(width), goal.room)
        return bool(_floor_area(reached, width) >= _LEAST_SHARE_OF_A_ROOM * _floor_area(whole, width))

    def pinch(self, goal: Goal, passes: float, fails: float) -> tuple[float, Point | None, list[Item]]:
        """The widest that gets to a goal, where a wider one sticks, and between what."""
        for _ in range(_HALVINGS):
            middle = (passes + fails) / 2
            passes, fails = (middle, fails) if self.meets(goal, middle) else (passes, middle)
        floor = self.floor
        short = merged(floor.reached(fails))
        further = areas_of(merged(floor.reached(passes)).difference(short.buffer(0.02 + fails - passes)))
        if short.is_empty or not len(further):
            return passes, None, []

        def helps(part: Any) -> bool:
            return self._suffices(goal, self._clipped(areas_of(short.union(part)), goal.room), passes)

        beyond = min(further, key=lambda part: (not helps(part), part.distance(goal.shape), -part.area))
        spot = shapely.Point(shapely.shortest_line(beyond, short).coords[0])
        sides = [item for item in floor.barriers if floor.footprint(item).dwithin(spot, fails / 2 + 0.025)]
        return (passes + fails) / 2, (spot.x, spot.y), sides

    def in_the_way(self, goal: Goal, width: float) -> list[Item]:
        """What cuts a goal off: one loose thing if taking that away would do, or else the sides of the best gap."""
        floor = self.floor
        reached = merged(floor.reached(width))
        cut_off = [
            part for part in floor.walkable(width) if not part.intersects(reached) and part.dwithin(goal.shape, width)
        ]
        beyond = merged(cut_off) if cut_off else goal.shape
        loose = [item for item in floor.barriers if item.role == "loose" and item.id != goal.id]
        gaps = {
            item: floor.footprint(item).distance(beyond)
            + (0 if reached.is_empty else floor.footprint(item).distance(reached))
            for item in loose
            if not floor.footprint(item).is_empty
        }
        doors = shapely.MultiPoint([door.centre for door in floor.suite.doors.values()])
        suspects = sorted(
            gaps, key=lambda item: (not item.hull.dwithin(doors, width), round(gaps[item], 2), item.hull.area)
        )

        def opens(*items: Item) -> bool:
            return Walkways(FreeFloor(floor.site.changed(without=[item.id for item in items]), floor.suite)).meets(
                goal, width
            )

        if not loose or not opens(*loose):
            slit = self.pinch(goal, 0.02, width)[2] if self.meets(goal, 0.02) else []
            return slit or _sealed_doors(floor, reached)
        if sole := next((item for item in suspects[:_MOST_SUSPECTS] if opens(item)), None):
            return [sole]
        return _fewest(suspects[: 3 * _MOST_SUSPECTS], opens)


def _fewest(suspects: list[Item], opens: Callable[..., bool]) -> list[Item]:
    if not opens(*suspects):
        return suspects[:1]
    for item in reversed(suspects):
        if opens(*(rest := [other for other in suspects if other is not item])):
            suspects = rest
    return suspects


def _sealed_doors(floor: FreeFloor, reached: Any) -> list[Item]:
    """The structure that stands right behind a door."""
    spots = [shapely.Point(door.centre) for door in floor.suite.doors.values()]
    return [
        item
        for item in floor.barriers
        if item.role == "structure"
        and item.id not in floor.suite.doors
        and any(floor.footprint(item).dwithin(spot, 0.2) for spot in spots)
    ]


def _floor_area(walkable: Any, width: float) -> float:
    """About the floor that is swept by walking all over it."""
    parts = areas_of(walkable)
    return float(np.sum(shapely.area(parts) + shapely.length(parts) * width / 2 + width**2 * np.pi / 4))


def unmet_goals(walkways: Walkways, walkway: float) -> list[Goal]:
    """Rooms first. A piece is left out if its room is listed, or if it lacks access anyway."""
    floor = walkways.floor
    rooms = [Goal(room.id, floor.suite.outlines[room.id], room) for room in floor.suite.rooms]
    has_way_in = bool(floor.suite.doors or floor.stairs or len(rooms) > 1)
    unmet = [goal for goal in rooms if has_way_in and not walkways.meets(goal, walkway)]
    shut = {goal.id for goal in unmet}
    pieces = (goal for goal in goals_of(floor) if goal.room.id not in shut and not walkways.meets(goal, walkway))
    return unmet + [goal for goal in pieces if (item := floor.site.item(goal.id)) and not obstructed(floor.site, item)]


def walk_advice(walkways: Walkways, walkway: float) -> list[Advice]:
    floor, suite = walkways.floor, walkways.floor.suite
    if _has_no_way_in(floor):
        return [Advice("unreachable", (room.id,)) for room in suite.rooms]
    squeeze = min(SQUEEZE, walkway)
    found: list[Advice] = []
    gaps: dict[tuple[int, ...], Advice] = {}
    for goal in unmet_goals(walkways, walkway):
        progress.stop_if_cancelled()
        if not walkways.meets(goal, squeeze):
            causes = walkways.in_the_way(goal, squeeze) if len(found) < _MOST_EXPLAINED else []
            found.append(Advice("unreachable", (goal.id, *(item.id for item in causes if item.id != goal.id))))
            continue
        width, spot, sides = walkways.pinch(goal, squeeze, walkway)
        sides = [item for item in sides if item.id in suite.doors] if _is_a_door(suite, sides) else sides
        ids = tuple(item.id for item in sorted(sides, key=lambda item: (item.role != "loose", item.id))) or (goal.id,)
        at = {"at": [round(spot[0], 2) + 0.0, round(suite.level, 3) + 0.0, round(spot[1], 2) + 0.0]} if spot else {}
        gaps.setdefault(ids, Advice("narrow", ids, {"width": round(width, 2), **at, "to": []})).details["to"].append(
            goal.id
        )
    return [*found, *gaps.values()]


def _is_a_door(suite: Suite, sides: list[Item]) -> bool:
    return any(item.id in suite.doors for item in sides) and all(item.role != "loose" for item in sides)


def _has_no_way_in(floor: FreeFloor) -> bool:
    """Rooms alone in a scene need no entrance. They do behind the wall of a room that has one, or above one."""
    suite, rooms = floor.suite, floor.site.rooms
    if floor.stairs or not suite.outdoors.is_empty:
        return False
    walls = {wall for room in suite.rooms for wall in room.walls}
    neighbours = [other for wall in walls for other in rooms.bounded_by(wall) if other.id not in suite.outlines]
    if any(not suite.doors or len(door.rooms) == 1 for other in neighbours for door in doors_of(other)):
        return True
    return any(room.stated and room.storey > 0 for room in suite.rooms) and any(
        other.stated
        and other.floor_height < suite.level - STEP
        and doors_of(other)
        and suite.indoors.intersects(shapely.Polygon(other.outline))
        for other in rooms.by_id.values()
    )
