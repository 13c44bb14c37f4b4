"""Laying out, moving and resizing rooms, and refusing those that cannot be."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import shapely

from scenewright import SceneError
from scenewright.components.building import ring_area
from scenewright.core.errors import listed

from .lines import EXACT, SIDES, Line, Point, box_of, dot, meet, metres, minus, plus, scaled, spelled
from .plan import Plan, polygons_of
from .spaces import SNAP, Space, rectangle

NARROWEST = 0.3
"""Between a room's inner faces."""
_NARROWEST_LEFT, _MOST_GIVEN = 1.2, 0.3
"""A room gives way unasked only while it keeps this width, and by this share of its floor."""

Edge = tuple[int, int]
"""A room, and the number of one of its edges."""


def _check_shape(space: Space) -> None:
    if len(space.corners) < 3 or ring_area(space.points) <= 0 or not space.polygon.is_valid:
        raise SceneError(f"A wall would pass through {space.name!r}.")


def check_outline(plan: Plan, space: Space) -> None:
    """`space` need not be in the plan yet."""
    _check_shape(space)
    for other in [] if space.apart else plan.around(space.box, space.y):
        if other.id == space.id or other.apart:
            continue
        if overlap(space, other):
            x0, z0, x1, z1 = shapely.intersection(space.polygon, other.polygon).bounds
            is_sliver = min(x1 - x0, z1 - z0) <= 2 * plan.thickness + EXACT
            walls = f" Each wall adds {plan.thickness:g} m to a row of rooms, and none stands where they are open_to."
            raise SceneError(
                f"{space.name!r} and {other.name!r} overlap by {metres(x1 - x0)} × {metres(z1 - z0)} m, from "
                f"{spelled((x0, z0))} to {spelled((x1, z1))}.{walls if is_sliver else ''} Outlines lie on the walls' "
                "centre lines, so neighbours share an edge; or give a room size, beside and side."
            )
        for edge, theirs in ((a, b) for a in space.edges for b in other.edges if dot(a.along, b.along) < -0.99):
            if (found := edge.alongside(theirs)) and EXACT < -found[2] < plan.thickness - EXACT:
                raise SceneError(
                    f"The walls of {space.name!r} and {other.name!r} would be {metres(-found[2])} m apart, less than "
                    f"their thickness. To share one wall, both must lie on the line from {spelled(theirs.end)} to "
                    f"{spelled(theirs.start)}."
                )


def overlap(space: Space, other: Space) -> bool:
    if not meet(space.box, other.box, -EXACT):
        return False
    shared = shapely.intersection(space.polygon, other.polygon)
    return bool(shared.area > EXACT * shared.length / 2)


def check_rooms(plan: Plan, rooms: Iterable[int]) -> None:
    spaces = [plan.spaces[room] for room in rooms]
    for space in spaces:
        _check_shape(space)
    for space in spaces:
        check_outline(plan, space)
    for space in spaces:
        floor = plan.free_floor(space.id)
        if len(polygons_of(floor)) != 1 or shapely.buffer(floor, EXACT - NARROWEST / 2).is_empty:
            raise SceneError(
                f"{space.name!r} would be too narrow: a room needs {NARROWEST:g} m between its walls, which are "
                f"{plan.thickness:g} m thick."
            )


def beside(plan: Plan, space: Space, size: Point, other: Space, side: str | None, align: str | None) -> Space:
    """A rectangle on one side of `other`. What is not given is the first choice that leaves room."""
    failures = []
    for one_side in [side] if side else ("right", "front", "left", "back"):
        across = one_side in ("back", "front")
        ends = ("left", "right") if across else ("back", "front")
        if align not in (None, "center", "start", "end", *ends):
            failures.append(
                SceneError(f"{space.name!r} lies at the {one_side}, so align is {ends[0]}, center or {ends[1]}.")
            )
            continue
        edge = other.edges[other.edges_on(one_side)[0]]
        length, depth = (one + plan.thickness for one in (size if across else size[::-1]))
        forward = 1 if one_side in ("back", "right") else -1
        for one_align in [align] if align else ("center", *ends):
            toward = {"center": 0, "start": -1, ends[0]: -1}.get(one_align, 1) * forward
            centre = edge.at((edge.length + toward * (edge.length - length)) / 2, -depth / 2)
            along = scaled(edge.along, forward) if across else scaled(edge.inward, -forward)
            axes = Line(centre, along)
            placed = replace(space, axes=axes, corners=rectangle(axes, *(one + plan.thickness for one in size)))
            try:
                check_outline(plan, placed)
                return placed
            except SceneError as error:
                failures.append(error)
    if side or align:
        try:
            free = beside(plan, space, size, other, None, None)
        except SceneError:
            raise failures[0] from None
        where = other.side_of(min(range(len(other.edges)), key=lambda edge: _gap(other.edges[edge], free)))
        raise SceneError(f"{failures[0]} It would fit with side={where!r} and no align.")
    raise failures[0]


def _gap(edge: Line, space: Space) -> bool:
    return not any(edge.shares(theirs) for theirs in space.edges)


def run_of(plan: Plan, first: Iterable[Edge]) -> set[Edge]:
    """These edges, and all that they share a wall with in turn. They move as one, so that no room gets a kink."""
    found = list(first)
    for room, edge in found:
        behind = (plan.twin(one) for one in plan.stretches(room) if one.edge == edge and one.other is not None)
        found += [key for twin in behind if (key := (twin.room, twin.edge)) not in found]
    return set(found)


def snapped(plan: Plan, space: Space) -> Plan:
    """With `space`, and with edges that nearly coincide put on one line, as typed slanted ones never are."""
    for index, edge in enumerate(space.edges):
        near = [
            (other.id, number)
            for other in plan.around(box_of((edge.start, edge.end)), space.y)
            for number, theirs in enumerate(other.edges)
            if other.id != space.id and dot(edge.along, theirs.along) < 0
            if (found := edge.alongside(theirs, 2 * SNAP)) and abs(found[2]) <= SNAP
        ]
        if all(edge.shares(plan.spaces[room].edges[number]) for room, number in near):
            continue
        edges = {key: plan.spaces[key[0]].edges[key[1]] for key in sorted(run_of(plan, near)) if key[0] != space.id}
        longest = max([*edges.values(), edge], key=lambda one: round(one.length, 1))
        plan = plan.having(plan.spaces[room].with_edges_on({number: longest}) for room, number in edges)
        if len((moved := space.with_edges_on({index: longest})).corners) == len(space.corners):
            space = moved
    return plan.having([space])


def with_edges_moved(plan: Plan, offsets: dict[Edge, Point]) -> list[Space]:
    lines: dict[int, dict[int, Line]] = {}
    for (room, edge), offset in offsets.items():
        lines.setdefault(room, {})[edge] = plan.spaces[room].edges[edge].moved(offset)
    return [plan.spaces[room].with_edges_on(moved) for room, moved in lines.items()]


def pushed(plan: Plan, room: int, edges: Sequence[int], offset: Point) -> list[Space]:
    """Move a room's edges, while the rooms behind them keep their size and move along."""
    outward = scaled(plan.spaces[room].edges[edges[0]].inward, -1)
    moved, carried = run_of(plan, [(room, edge) for edge in edges]), set[int]()
    while (
        ahead := {
            one for one, edge in moved if one != room and dot(plan.spaces[one].edges[edge].inward, outward) > 1e-6
        }
        - carried
    ):
        carried |= ahead
        crosswise = [
            (one, index)
            for one in ahead
            for index, edge in enumerate(plan.spaces[one].edges)
            if abs(dot(edge.inward, outward)) > 1e-6
        ]
        moved |= run_of(plan, crosswise)
    stretched = with_edges_moved(plan, {edge: offset for edge in moved if edge[0] not in carried})
    return [*stretched, *(plan.spaces[one].shifted(offset) for one in carried)]


def resized(
    plan: Plan,
    room: int,
    axis: int,
    size: float,
    side: str | None,
    check: Callable[[Plan], object],
    keeps_outline: bool,
) -> Plan:
    """Give a room an inner width (axis 0) or depth by moving one wall. If `side` names it, the neighbours give way.

    Otherwise, with `keeps_outline`, the neighbours that can best spare it do. Failing that an outer wall moves, or the
    rooms on one side move along.
    """
    space = plan.spaces[room]
    box = box_of(map(space.axes.locate, plan.inner(room)))
    growth = size - (box[axis + 2] - box[axis])
    if abs(growth) < 1e-6:
        return plan
    sides = ("right", "left") if axis == 0 else ("front", "back")
    choices: list[tuple[float, list[Space]]] = []
    for one_side in [side] if side in sides else sides:
        outward = minus(space.axes.at(*SIDES[one_side]), space.axes.start)
        facing = space.edges_on(one_side)
        reach = {edge: round(dot(space.edges[edge].middle, outward), 4) for edge in facing}
        edges = [edge for edge in facing if reach[edge] == max(reach.values())]
        offset, run = scaled(outward, growth), run_of(plan, [(room, edge) for edge in edges])
        if side not in sides:
            moved = pushed(plan, room, edges, offset)
            choices.append((len(moved), moved))
        moved = with_edges_moved(plan, dict.fromkeys(run, offset))
        harm = _harm(plan, room, moved) if keeps_outline else None
        choices.append((len(plan.spaces) + len(run) if harm is None else harm - 1, moved))
    failures = []
    for _, spaces in sorted(choices, key=lambda choice: choice[0]):
        try:
            check(found := plan.having(spaces))
            return found
        except SceneError as error:
            failures.append(error)
    word, advice = ("wide", "deep")[axis], ""
    if side in sides:

        def attempt(share: float) -> None:
            check(plan.having(with_edges_moved(plan, dict.fromkeys(run, scaled(offset, share)))))

        reached = size - growth + math.copysign(most_of(attempt, abs(growth)), growth)
        advice = f" That way it can be {metres(reached)} m {word}. Without side, another wall may move."
    raise SceneError(f"{space.name!r} cannot be {metres(size)} m {word}. {failures[0]}{advice}")


def _harm(plan: Plan, room: int, moved: Sequence[Space]) -> float | None:
    """From 0 to 1, what a moved partition does to the other rooms. None if the outline changes, or one is spoiled."""
    changes = {one.id: one.polygon.area - plan.spaces[one.id].polygon.area for one in moved}
    if abs(sum(changes.values())) > 1e-4 or not all(one.polygon.is_valid for one in moved):
        return None
    losers = [one for one in moved if one.id != room and changes[one.id] < 0]
    share = max((-changes[one.id] / plan.spaces[one.id].polygon.area for one in losers), default=0.0)
    is_pinched = any(one.polygon.buffer(EXACT - (_NARROWEST_LEFT + plan.thickness) / 2).is_empty for one in losers)
    return None if share > _MOST_GIVEN or is_pinched else share + min(len(moved), 10) / 20


def most_of(attempt: Callable[[float], object], length: float) -> float:
    """How much of a move of `length` is possible, to the centimetre."""
    low, high = 0, math.ceil(length * 100)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            attempt(middle / 100 / length)
            low = middle
        except SceneError:
            high = middle
    return low / 100


def joined(plan: Plan, space: Space, may_shrink: bool) -> Space:
    """A room outside any building, with the walls that are flush with another room's put on that one's centre line.

    Where the two stand back to back, the wall gets thicker and the room keeps its size. Where there is no space for a
    wall between them, it `may_shrink`.
    """
    space, lines = unlined(space), {}
    for other in plan.around(space.box, space.y):
        for index, edge in enumerate(space.edges if other.id != space.id and not other.apart else ()):
            for theirs in other.edges:
                found = edge.alongside(theirs) if dot(edge.along, theirs.along) < 0 else None
                if found and found[1] - found[0] > 2 * plan.thickness and index not in lines:
                    gap = -found[2]
                    if -may_shrink * plan.thickness - SNAP <= gap <= plan.thickness + SNAP:
                        lines[index] = edge.moved(scaled(edge.inward, -gap))
                        space = space.with_edge(index, lining=round(max(gap, 0.0), 9))
    return space.with_edges_on(lines) if lines else space


def unlined(space: Space, kept: Iterable[int] = ()) -> Space:
    """With walls of the usual thickness, but for the edges `kept`. Its inner faces stay where they are."""
    lines = {}
    for index in set(range(len(space.edges))) - set(kept):
        if lining := space.corners[index].lining:
            edge = space.edges[index]
            lines[index] = edge._replace(start=plus(edge.start, edge.inward, lining))
            space = space.with_edge(index, lining=0.0)
    return space.with_edges_on(lines) if lines else space


def neighbours_text(plan: Plan, room: int) -> str:
    names = dict.fromkeys(plan.spaces[one.other].name for one in plan.stretches(room) if one.other is not None)
    return listed(list(names), 8) or "no room"
