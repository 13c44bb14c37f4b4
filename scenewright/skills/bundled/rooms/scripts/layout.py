"""Gives rooms the size, outline, place and use that their parameters ask for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from scenewright import SceneError, progress
from scenewright.core.errors import shown
from scenewright.kinds.maker import Maker

from . import rooms
from .lines import SIDES, Line, Point, box_of, rounded
from .plan import Plan
from .sites import Site, axes_of
from .spaces import Space, rectangle, typed_corners
from .wishes import Wishes

_USUAL_SIZE = (4.0, 4.0)
_OPPOSITE = {"left": "right", "right": "left", "back": "front", "front": "back"}
_LARGEST = 10_000
_SIZE_KEYS = frozenset({"size", "width", "depth"})


class Layout:
    def __init__(self, maker: Maker, site: Site, wishes: Wishes, plan: Plan, check: Callable[[Plan], None]) -> None:
        self._maker, self._site, self._wishes, self._plan, self._check = maker, site, wishes, plan, check
        self.new_rooms = [room for room in wishes.rooms if room not in plan.spaces]

    def lay_out(self) -> Plan:
        waiting = dict(self._wishes.rooms)
        for room in progress.each(list(waiting), "Laying out rooms"):
            chain = [room] if room in waiting else []
            for one in chain:  # A room may lie beside one that is listed later.
                other = self._beside(one, waiting[one])
                if other in chain:
                    names = ", ".join(self._site.rooms[each].name for each in chain)
                    raise SceneError(f"These rooms lie beside one another in a circle: {names}. One needs no beside.")
                chain += [other] if other is not None and other in waiting else []
            for one in reversed(chain):
                self._lay(one, waiting.pop(one))
        for room, asked in self._wishes.rooms.items():
            if "open_to" in asked:
                self._open(room, asked["open_to"])
        return self._plan

    def _beside(self, room: int, asked: Mapping[str, Any]) -> int | None:
        label = f"{self._site.rooms[room].name!r}: beside"
        return self._wishes.room_named(asked["beside"], label) if "beside" in asked else None

    def _lay(self, room: int, asked: Mapping[str, Any]) -> None:
        plan, old = self._plan, self._plan.spaces.get(room)
        other = plan.spaces.get(self._beside(room, asked) or 0)
        space = self._described(old or self._blank(room), asked, other if old is None else None)
        now = self._size_of(old) if old else None
        size, outline = _size(space.name, asked, now or _USUAL_SIZE), asked.get("outline")
        unwalled = set() if old else self._open_sides(room)
        trim = [plan.thickness / 2 * sum(abs(SIDES[side][axis]) for side in unwalled) for axis in (0, 1)]
        size = size if outline is not None else (size[0] - trim[0], size[1] - trim[1])
        if outline is not None:
            points = [point for point in outline if isinstance(point, list)] or [[0, 0]]
            corners = typed_corners(outline, space.name, plan.around(box_of(map(rounded, points))))
            if old and {rounded(one.point) for one in corners} == set(map(rounded, old.points)):
                outline = None  # The record's parameters were sent back, with another of them changed.
        if outline is not None:
            if other or (_SIZE_KEYS & asked.keys() and size != now):
                raise SceneError(f"{space.name!r} takes either outline, or size with beside. Send one of them.")
            plan = rooms.snapped(plan, replace(space, corners=corners))
            space = plan.spaces[room]
        elif other:
            space = rooms.beside(plan, space, size, other, asked.get("side"), asked.get("align"))
        elif "align" in asked or ("side" in asked and (old is None or size == now)):
            raise SceneError(f"{space.name!r}: side and align need beside, the room that it lies beside.")
        elif old is None:
            x, z = (-plan.thickness / 4 * sum(SIDES[side][axis] for side in unwalled) for axis in (0, 1))
            axes = Line(space.axes.at(x, z), space.axes.along)
            space = replace(space, corners=rectangle(axes, *(one + plan.thickness for one in size)))
        if self._site.building and (old is None or outline is not None):
            rooms.check_outline(plan, space)
        self._plan = plan.having([space])
        for axis in (0, 1) if old and outline is None and other is None and size != now else ():
            self._plan = rooms.resized(
                self._plan,
                room,
                axis,
                size[axis],
                asked.get("side"),
                self._check,
                keeps_outline=self._site.building is not None,
            )
        if old and size != now and outline is None and other is None and "side" not in asked:
            self._tell_of_outer_walls(plan, room)

    def _open_sides(self, room: int) -> set[str]:
        """The sides of a new room that will be open all along. No wall takes from its size there."""
        return {side for one, side in self._open_pairs if one == room}

    @cached_property
    def _open_pairs(self) -> list[tuple[int, str]]:
        wishes, found = self._wishes, []
        open_to = {
            (room, wishes.room_named(name, "open_to"))
            for room, asked in wishes.rooms.items()
            for name in asked.get("open_to", ())
            if isinstance(name, str) and wishes.is_room(name)
        }
        for room, asked in wishes.rooms.items():
            other, side = self._beside(room, asked), asked.get("side")
            if other is None or side is None or open_to.isdisjoint({(room, other), (other, room)}):
                continue
            axis, theirs, name = (
                int(side in ("left", "right")),
                wishes.rooms.get(other, {}),
                self._site.rooms[room].name,
            )
            own, built = _size(name, asked, _USUAL_SIZE)[axis], self._site.present.spaces.get(other)
            length = (
                math.inf
                if built or "outline" in theirs
                else _size(self._site.rooms[other].name, theirs, _USUAL_SIZE)[axis]
            )
            found += [(room, _OPPOSITE[side])] if own <= length else []
            found += [(other, side)] if length <= own else []
        return found

    def _blank(self, room: int) -> Space:
        site, node = self._site, self._site.rooms[room]
        axes = Line(axes_of(node).start, (1.0, 0.0)) if site.building else axes_of(node)
        return Space(room, node.name, site.free_key(room), axes, (), node.position[1], site.settings["height"])

    def _described(self, space: Space, asked: Mapping[str, Any], other: Space | None) -> Space:
        site = self._site
        space = replace(space, use=asked.get("use", space.use), has_floor=asked.get("floor", space.has_floor))
        if site.building is None:
            if asked.get("level", 0):
                raise SceneError(f"{space.name!r} is in no building, so it has no level. Give its position a y.")
            return replace(space, height=asked.get("height", space.height), y=other.y if other else space.y)
        if asked.get("height", space.height) != space.height:
            raise SceneError(f"The rooms of a building have one height. Send height to {site.building.name!r}.")
        level = asked.get("level", (other or space).level)
        return replace(space, level=level, y=site.floor_height(level))

    def _size_of(self, space: Space) -> Point:
        x0, z0, x1, z1 = box_of(map(space.axes.locate, self._plan.inner(space.id)))
        return rounded((x1 - x0, z1 - z0))

    def _tell_of_outer_walls(self, before: Plan, room: int) -> None:
        space = before.spaces[room]
        shared = dict.fromkeys(space.side_of(one.edge) for one in before.walled(room) if one.other)
        was, now = (sum(one.polygon.area for one in plan.spaces.values()) for plan in (before, self._plan))
        if self._site.building and shared and abs(now - was) > 1e-4:
            partitions = ", ".join(f"{space.name}_wall_{side}" for side in shared)
            self._maker.note(
                f"An outer wall moved, since no neighbour could give way. To keep the outline, undo and move a "
                f"partition as far as it goes: {partitions}."
            )

    def _open(self, room: int, given: list[Any]) -> None:
        """Each is a room, or a side that is open to the outside."""
        plan, space = self._plan, self._plan.spaces[room]
        sides = [one for one in given if isinstance(one, str) and one in SIDES and not self._wishes.is_room(one)]
        wanted = {self._wishes.room_named(one, f"{space.name!r}: open_to") for one in given if one not in sides}
        touching = {one.other for one in plan.stretches(room) if one.other}
        for other in sorted(wanted - touching):
            raise SceneError(
                f"{space.name!r} cannot be open to {self._site.rooms[other].name!r}, since they do not touch. It "
                f"adjoins {rooms.neighbours_text(plan, room)}."
            )
        if room in self.new_rooms:  # Another new room may have asked for it already.
            wanted |= {other for other in touching if space.key in plan.spaces[other].open_to}
        changed = [replace(space, open_to=tuple(sorted(plan.spaces[other].key for other in wanted)))]
        for edge in range(len(space.edges)):
            changed[0] = changed[0].with_edge(edge, is_open=space.side_of(edge) in sides)
        for theirs in (plan.spaces[one] for one in sorted(touching)):
            keys = set(theirs.open_to) - {space.key} | ({space.key} if theirs.id in wanted else set())
            changed.append(replace(theirs, open_to=tuple(sorted(keys))))
        self._plan = plan.having(changed)


def _size(room: str, asked: Mapping[str, Any], otherwise: Point) -> Point:
    size = asked.get("size", otherwise)
    if len(size) != 2 or not all(isinstance(one, int | float) and rooms.NARROWEST <= one <= _LARGEST for one in size):
        limits = f"{rooms.NARROWEST:g} to {_LARGEST:,} m"
        raise SceneError(f"The size of {room!r} must be [width, depth], each from {limits}, not {shown(size)}.")
    return (asked.get("width", size[0]), asked.get("depth", size[1]))
