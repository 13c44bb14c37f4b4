"""Where doors and windows go in a plan, and how they keep their place when it changes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scenewright import SceneError

from .lines import EXACT, Line, Point, dot, metres, spelled
from .plan import Plan, Stretch
from .rooms import neighbours_text
from .spaces import Space

_USUAL = {
    "door": (0.9, 2.1, 0.0),
    "doorway": (0.9, 2.1, 0.0),
    "sliding_door": (1.6, 2.1, 0.0),
    "window": (1.2, 1.2, 0.9),
}
_MARGIN = 0.1
"""What an opening of the usual size leaves of a small wall."""
_SMALLEST = 0.2
_SLACK = 1e-5
NEAR_WALL = 0.3


@dataclass(frozen=True)
class Hole:
    """An opening, in a wall of one state of its room."""

    label: str
    """What messages call it."""
    kind: str
    space: Space
    stretch: Stretch
    along: float
    """Its middle, from the start of the stretch."""
    width: float
    height: float
    sill: float
    opens_out: bool = False
    joins: bool = False
    id: int | None = None
    name: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that the plan does not depend on."""

    @property
    def point(self) -> Point:
        return self.stretch.line.at(self.along)

    def span_on(self, line: Line) -> tuple[float, float]:
        along = line.locate(self.point)[0]
        return (along - self.width / 2, along + self.width / 2)


class Holes:
    """The openings that have their place in one plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.by_wall: dict[Stretch, list[Hole]] = {}
        self.all: list[Hole] = []
        self.dropped: list[tuple[Hole, str]] = []
        """With the reason."""
        self.slid: list[Hole] = []

    def add(self, hole: Hole) -> None:
        self.all.append(hole)
        self.by_wall.setdefault(self.plan.wall_of(hole.stretch), []).append(hole)

    def _level_with(self, hole: Hole, stretch: Stretch) -> list[Hole]:
        others = self.by_wall.get(self.plan.wall_of(stretch), ())
        top = hole.sill + hole.height
        return [one for one in others if min(top, one.sill + one.height) - max(hole.sill, one.sill) > _SLACK]

    def across(self, hole: Hole) -> Hole | None:
        low, high = hole.span_on(hole.stretch.line)
        spans = ((one, one.span_on(hole.stretch.line)) for one in self._level_with(hole, hole.stretch))
        return next((one for one, (a, b) in spans if min(high, b) - max(low, a) > _SLACK), None)

    def places(self, hole: Hole, stretch: Stretch) -> list[tuple[float, float]]:
        """The ranges along a stretch in which its middle could be."""
        (reached, end), half, found = self.plan.clear(stretch), hole.width / 2, []
        for low, high in [*sorted(one.span_on(stretch.line) for one in self._level_with(hole, stretch)), (end, end)]:
            if low - reached >= hole.width - _SLACK:
                found.append((reached + half, max(low - half, reached + half)))
            reached = max(reached, high)
        return found

    def nearest_place(self, hole: Hole, stretch: Stretch, along: float) -> float | None:
        options = (min(max(along, low), high) for low, high in self.places(hole, stretch))
        return min(options, key=lambda option: abs(option - along), default=None)

    def carry_over(self, holes: Iterable[Hole], joins_are_binding: bool) -> None:
        """Take in the openings of an earlier plan. Those that no longer fit slide the least way along their wall."""
        displaced = []
        for old in holes:
            if (hole := self.carried(old, joins_are_binding)) is None:
                continue
            _check_height(hole)
            low, high = self.plan.clear(hole.stretch)
            other = self.across(hole)
            if other and other.space.id != hole.space.id and (other.kind == "window") == (hole.kind == "window"):
                self.dropped.append((hole, f"{other.label} is in that place of the wall that the rooms now share"))
            elif other or not low - _SLACK <= hole.along - hole.width / 2 <= high - hole.width + _SLACK:
                displaced.append(hole)
            else:
                self.add(hole)
        for hole in displaced:
            self.slid.append(self._made_to_fit(hole, hole.joins and joins_are_binding))
            self.add(self.slid[-1])

    def carried(self, hole: Hole, joins_are_binding: bool) -> Hole | None:
        plan, space, other = self.plan, self.plan.spaces[hole.space.id], hole.stretch.other
        point = space.axes.at(*hole.space.axes.locate(hole.point))
        edge = space.successor_of(hole.space, hole.stretch.edge, point)
        choices = [one for one in plan.stretches(space.id) if one.edge == edge]
        if hole.joins and joins_are_binding and other is not None:
            shared = [one for one in plan.stretches(space.id) if one.other == other]
            if not shared:
                names = f"{space.name!r} and {plan.spaces[other].name!r}"
                raise SceneError(f"{names} would no longer touch, and {hole.label} leads from one to the other.")
            if not (choices := [one for one in choices if one.other == other]):
                choices = [max(shared, key=lambda one: one.line.length)]
                point = choices[0].line.middle
        stretch = min(choices, key=lambda one: one.line.distance(point), default=None)
        if stretch is None or stretch.is_open:
            self.dropped.append((hole, "its wall is gone"))
            return None
        return replace(hole, space=space, stretch=stretch, along=stretch.line.locate(point)[0])

    def _made_to_fit(self, hole: Hole, keeps_other: bool) -> Hole:
        options = [
            replace(hole, stretch=one, along=along)
            for one in self.plan.walled(hole.space.id)
            if one.edge == hole.stretch.edge and not (keeps_other and one.other != hole.stretch.other)
            if (along := self.nearest_place(hole, one, one.line.locate(hole.point)[0])) is not None
        ]
        if not options:
            low, high = self.plan.clear(hole.stretch)
            raise SceneError(
                f"{hole.label}, {metres(hole.width)} m wide, would no longer fit in "
                f"{wall_text(self.plan, hole.stretch)}, at {metres(high - low)} m. Move, narrow or delete it first."
            )
        return min(options, key=lambda option: math.dist(option.point, hole.point))

    def place(
        self, label: str, kind: str, room: int | None, wanted: Mapping[str, Any], old: Hole | None = None
    ) -> Hole:
        """An opening exactly where it is asked for. In `wanted`, `to` and `opens_into` are ids, or None for outside."""
        plan, failures = self.plan, []
        for stretch, middle in self._choices(label, kind, room, wanted, old):
            space = plan.spaces[stretch.room]
            low, high = plan.clear(stretch)
            width, height, sill = _sizes(kind, wanted, high - low, space.height)
            along = middle + wanted.get("offset", 0.0) * forward(space, stretch)
            hole = Hole(label, kind, space, stretch, along, width, height, sill, joins=stretch.other is not None)
            try:
                _check_height(hole)
                self._check_place(hole, middle, "at" in wanted)
            except SceneError as error:
                failures.append(error)
                continue
            return replace(hole, opens_out=_opens_out(plan, hole, wanted, old))
        raise failures[0]

    def _choices(
        self, label: str, kind: str, room: int | None, wanted: Mapping[str, Any], old: Hole | None
    ) -> list[tuple[Stretch, float]]:
        """Walls, best first, each with the place along it that `offset` counts from."""
        plan = self.plan
        if "at" in wanted:
            return [self._at(label, room, wanted["at"], wanted.get("to"))]
        assert room is not None
        space, walls = plan.spaces[room], plan.walled(room)
        if (
            old
            and "wall" not in wanted
            and (room, wanted.get("to", old.stretch.other)) == (old.space.id, old.stretch.other)
        ):
            return [(old.stretch, sum(plan.clear(old.stretch)) / 2 if "offset" in wanted else old.along)]
        if "to" in wanted:
            walls = [one for one in walls if one.other == wanted["to"]]
            if not walls:
                raise SceneError(f"{label}: {_why_no_wall(plan, room, wanted['to'])}")
        usual = "back" if kind == "window" else "front"
        if "wall" in wanted:
            edges = space.edges_on(wanted["wall"])
            if not (walls := [one for one in walls if one.edge in edges]):
                behind = f" with {plan.spaces[wanted['to']].name!r} behind it" if wanted.get("to") else ""
                raise SceneError(f"{label}: {space.name!r} has no {wanted['wall']} wall{behind}.")
        if not walls:
            raise SceneError(f"{label}: {space.name!r} has no walls.")
        is_loose = not {"to", "wall"} & wanted.keys()
        walls.sort(
            key=lambda one: (
                one.other is not None,
                is_loose and space.side_of(one.edge) != usual,
                -round(one.line.length, 5),
            )
        )
        choices = [(one, sum(plan.clear(one)) / 2) for one in walls]
        if is_loose or "to" in wanted:
            return choices[:1] if is_loose else choices
        side = [one for one in plan.stretches(room) if one.edge == walls[0].edge]
        middle = plan.spaces[room].edges[walls[0].edge]
        ends = [side[0].line.at(plan.clear(side[0])[0]), side[-1].line.at(plan.clear(side[-1])[1])]
        centre = middle.at(sum(middle.locate(end)[0] for end in ends) / 2)
        if "offset" not in wanted:
            return choices[:1] if len(side) == 1 else choices
        point = Line(centre, middle.along).at(wanted["offset"] * forward(space, walls[0]))
        hit = min((one for one in walls if one in side), key=lambda one: one.line.distance(point))
        return [(hit, hit.line.locate(centre)[0])]

    def _at(self, label: str, room: int | None, point: Point, to: int | None) -> tuple[Stretch, float]:
        plan = self.plan
        rooms = [room] if room is not None else [space.id for space in plan.around((*point, *point))] or plan.spaces
        walls = [one for each in rooms for one in plan.walled(each) if to is None or one.other == to]
        if not walls:
            raise SceneError(f"{label}: {_why_no_wall(plan, room, to) if room else 'there is no wall for it.'}")
        found = min(walls, key=lambda one: (round(one.line.distance(point), 4), plan.spaces[one.room].level, one.room))
        along = found.line.locate(point)[0]
        if found.line.distance(point) > NEAR_WALL + plan.thickness / 2:
            nearest = found.line.at(min(max(along, 0.0), found.line.length))
            raise SceneError(
                f"{label}: no wall is at {spelled(point)}. The nearest is {wall_text(plan, found)}, at "
                f"{spelled(nearest)}."
            )
        return found, along

    def _check_place(self, hole: Hole, middle: float, by_point: bool) -> None:
        stretch, wall = hole.stretch, wall_text(self.plan, hole.stretch)
        low, high = self.plan.clear(stretch)
        if hole.width > high - low + _SLACK:
            raise SceneError(f"{hole.label}: width must be at most {metres(high - low)} m, the length of {wall}.")
        other = self.across(hole)
        if other is None and low - _SLACK <= hole.along - hole.width / 2 <= high - hole.width + _SLACK:
            return
        sign, places = forward(hole.space, stretch), self.places(hole, stretch)
        if by_point:
            ranges = [" to ".join(spelled(stretch.line.at(end)) for end in place) for place in places]
        else:
            ranges = [" to ".join(map(metres, sorted((end - middle) * sign for end in place))) for place in places]
        what = "its middle" if by_point else "its offset, from the middle of the wall,"
        advice = f"{what} must be from {' or from '.join(ranges)}" if ranges else "no gap is that wide"
        if other is None:
            raise SceneError(f"{hole.label} does not fit there in {wall}: {advice}.")
        apart = (hole.width + other.width) / 2
        both = f" Or move both, to offsets such as {metres(-apart / 2 - 0.1)} and {metres(apart / 2 + 0.1)}."
        raise SceneError(
            f"{other.label} and {hole.label} overlap in {wall}: {advice}."
            + (both if 2 * apart + 0.2 <= high - low and not by_point else "")
        )


def forward(space: Space, stretch: Stretch) -> int:
    """Offsets run along the room's +X and +Z, which two of its sides do the other way."""
    return 1 if space.side_of(stretch.edge) in ("back", "right") else -1


def wall_text(plan: Plan, stretch: Stretch) -> str:
    space = plan.spaces[stretch.room]
    if stretch.other is None:
        return f"the {space.side_of(stretch.edge)} wall of {space.name!r}"
    return f"the wall between {space.name!r} and {plan.spaces[stretch.other].name!r}"


def stretch_under(plan: Plan, room: int, point: Point, inward: Point) -> Stretch:
    stretches: Sequence[Stretch] = plan.stretches(room)
    return min(stretches, key=lambda one: (dot(one.line.inward, inward) < 1 - EXACT, one.line.distance(point)))


def _why_no_wall(plan: Plan, room: int, to: int | None) -> str:
    space = plan.spaces[room]
    if to is None:
        return f"{space.name!r} has no outer wall. It adjoins {neighbours_text(plan, room)}."
    other = plan.spaces[to]
    if any(one.other == to for one in plan.stretches(room)):
        return f"{space.name!r} is open to {other.name!r}, so there is no wall between them."
    reason = "are on different levels" if other.level != space.level else "do not touch"
    return (
        f"{space.name!r} and {other.name!r} {reason}. {space.name!r} adjoins {neighbours_text(plan, room)}, and "
        f"{other.name!r} adjoins {neighbours_text(plan, to)}."
    )


def _sizes(kind: str, wanted: Mapping[str, Any], length: float, room_height: float) -> tuple[float, float, float]:
    """A usual size gives way to a small room, but one that was asked for does not."""
    width, height, sill = _USUAL[kind]
    width = wanted.get("width", max(_SMALLEST, min(width, round(length - 2 * _MARGIN, 6))))
    sill = wanted.get("sill", max(0.0, min(sill, round(room_height - _MARGIN - wanted.get("height", 0.6), 6))))
    return width, wanted.get("height", max(_SMALLEST, min(height, round(room_height - _MARGIN - sill, 6)))), sill


def _check_height(hole: Hole) -> None:
    if hole.sill < -_SLACK:
        raise SceneError(f"{hole.label} would reach {metres(-hole.sill)} m below the floor of {hole.space.name!r}.")
    if (top := hole.sill + hole.height) > hole.space.height + _SLACK:
        raise SceneError(
            f"{hole.label}: sill plus height is {metres(top)} m, but the walls of {hole.space.name!r} are "
            f"{hole.space.height:g} m high."
        )


def _opens_out(plan: Plan, hole: Hole, wanted: Mapping[str, Any], old: Hole | None) -> bool:
    stretch = hole.stretch
    if "opens_into" in wanted:
        if wanted["opens_into"] not in (stretch.room, stretch.other):
            behind = "outside" if stretch.other is None else plan.spaces[stretch.other].name
            raise SceneError(f"{hole.label}: opens_into must be {hole.space.name!r} or {behind!r}.")
        return bool(wanted["opens_into"] != stretch.room)
    if old:
        return old.opens_out != (old.space.id != stretch.room and old.stretch.other == stretch.room)
    return stretch.other is not None and _is_passage(hole.space) and not _is_passage(plan.spaces[stretch.other])


def _is_passage(space: Space) -> bool:
    """Doors open out of these, or they would block the way."""
    words = (space.use or space.name).lower().replace(" ", "_").split("_")
    return not {"hall", "hallway", "corridor", "landing", "走廊"}.isdisjoint(words)
