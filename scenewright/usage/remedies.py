"""What a careful person would do about a piece of advice: slide or turn one loose thing, the least way that helps."""

import math
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.boxes import grown
from scenewright.geometry.tolerances import is_grounded
from scenewright.spatial import balance, bodies, roles
from scenewright.spatial.fixes import Finding, Fix, Fixer, Relocation
from scenewright.spatial.remedies import Remedies
from scenewright.spatial.rooms import Face, Room
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Survey
from scenewright.usage.advice import advice_near
from scenewright.usage.free_floor import FreeFloor, suites_of
from scenewright.usage.needs import rooms_near
from scenewright.usage.projection import merged
from scenewright.usage.request import Advice
from scenewright.usage.site import Item, Site
from scenewright.usage.walkways import Walkways, unmet_goals

_DISTANCES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5, 3.0)
_ARM = 0.5
_AT_A_WALL = 0.15
_COST_OF_A_TURN = 0.25
_COST_OF_LEAVING_A_WALL = 1.5
_COST_OF_MOVING_THE_OTHER = 0.5
# Effort is counted, not timed, so that the same scene always gets the same fixes.
_MOST_TRIES = 250
_MOST_WALKS = 30
_EFFORT_OF_A_PAGE = 60_000


class Shift(NamedTuple):
    cost: float
    dx: float
    dz: float
    turn: float
    body: int


class Adviser:
    """Fixes for one state of the scene. Each holds by itself, and after those that were offered before it."""

    def __init__(self, site: Site, walkway: float, reach: float, edited: Container[int] = ()) -> None:
        self._site = self._offered = site
        self._walkway, self._reach, self._edited = walkway, reach, edited
        self._survey = Survey(site.store)
        self._fixer = Fixer(self._survey, edited)
        self._plans: dict[int, tuple[Fix, list[Item]]] = {}
        self._unmet: dict[tuple[Site, int], set[int]] = {}
        self._effort, self._walks = _EFFORT_OF_A_PAGE, 0

    def finding(self, advice: Advice) -> Finding:
        return Finding(advice.kind, advice.ids, self._fix(advice) or Fix(question=self._question(advice)), {})

    def _fix(self, advice: Advice) -> Fix | None:
        site = self._site
        suspects = advice.ids[:1] if advice.kind in ("covers_window", "outside") else advice.ids
        items = [
            item
            for item in filter(None, map(site.item, suspects))
            if item.role == "loose" and self._fixer.may_move(item.id)
        ]
        for fix, moved in (self._plans[item.id] for item in items if item.id in self._plans):
            if self._helps(site, advice, moved, items[0].bounds):
                return fix
        movers = {item.id: item for item in items if item.id not in self._plans}
        order = self._fixer.in_order_of_yielding(list(movers))[:3]
        loads = {body: self._load(movers[body]) for body in order}
        shifts = [
            shift._replace(cost=shift.cost + _COST_OF_MOVING_THE_OTHER * place * (3 if order[0] in self._edited else 1))
            for place, body in enumerate(order)
            for shift in self._shifts(movers[body], loads[body][1], advice)
        ]
        self._walks = _MOST_WALKS
        for shift in sorted(shifts)[:_MOST_TRIES]:
            progress.stop_if_cancelled()
            if self._effort < 0 or self._walks < 0:
                break
            self._effort -= 10
            mover, (tops, load) = movers[shift.body], loads[shift.body]
            moved = [item.moved(shift.dx, shift.dz, shift.turn, mover.position) for item in load]
            states = dict.fromkeys([site, self._offered])
            if all(self._helps(state, advice, moved, mover.bounds) for state in states) and self._is_safe(
                mover, load, shift
            ):
                fix = Fix(tuple(self._relocation(top, mover, shift) for top in tops))
                self._plans |= dict.fromkeys((item.id for item in load), (fix, moved))
                self._offered = self._offered.changed(moved)
                return fix
        return None

    def _load(self, item: Item) -> tuple[list[int], list[Item]]:
        """The nodes to move, and the items that go with them: the first, and what it carries."""
        tops = Remedies(self._survey, item.id, self._fixer.may_move).tops
        members = [member for top in tops for member in self._site.store.subtree(top) if member != item.id]
        return tops, [item, *filter(None, map(self._site.item, members))]

    def _room(self, item: Item, advice: Advice) -> Room | None:
        return self._site.room_of(item) or (self._site.rooms.by_id[advice.ids[1]] if advice.kind == "outside" else None)

    def _shifts(self, item: Item, load: Sequence[Item], advice: Advice) -> list[Shift]:
        """Those that, seen in plan, keep it in its room and out of everything else."""
        site, room = self._site, self._room(item, advice)
        others = [other for other in filter(None, map(site.item, advice.ids)) if other is not item]
        widest = max(
            (
                max(extent(other.bounds)[::2])
                for other in others
                if other.role == "loose" or other.id in site.rooms.openings
            ),
            default=0.0,
        )
        reach = max(extent(item.bounds)[::2]) + widest / 2 + max(_ARM, self._walkway, advice.details.get("needed", 0.0))
        shifts = list(
            dict.fromkeys(
                one for one in self._candidates(item, others, room, advice) if math.hypot(one.dx, one.dz) <= reach
            )
        )
        low, high = item.bounds[1] + 0.01, item.bounds[4] - 0.002
        carried = {one.id for one in load}
        nearby = {
            one
            for state in (site, self._offered)
            for one in state.near(grown(item.bounds, reach))
            if one.id not in carried
        }
        taken = merged([one.outline(low + 0.05, high) for one in nearby if one.role != "ground"])
        shapely.prepare(taken)
        shapes = _placed(item.hull.buffer(-0.003, join_style="mitre"), item, shifts)
        fits = ~shapely.intersects(taken, shapes)
        if room:
            suite = suites_of(site, [room])[0]
            middles = shapely.get_coordinates(_placed(item.hull.centroid, item, shifts))
            fits &= shapely.covers(suite.indoors, shapes) & shapely.contains_xy(suite.outlines[room.id], middles)
        else:
            for nearby_room in site.rooms.by_id.values():
                if nearby_room.floor_height < high and low < nearby_room.ceiling_height:
                    fits &= ~shapely.intersects(shapely.Polygon(nearby_room.outline), shapes)
        return [shift for shift, fit in zip(shifts, fits.tolist(), strict=True) if fit]

    def _candidates(self, item: Item, others: Sequence[Item], room: Room | None, advice: Advice) -> Iterator[Shift]:
        left, back, right, front = item.box
        middle = item.to_world((left + right) / 2, (back + front) / 2)
        faces = room.faces if room else ()
        behind = next(
            (face for face in faces if face.distance(item.to_world((left + right) / 2, back)) <= _AT_A_WALL), None
        )
        short = advice.details.get("needed", self._walkway) - advice.details.get(
            "clear", advice.details.get("width", 0.0)
        )
        exact = (
            advice.details["depth"] + 0.006 if advice.kind == "outside" else short + 0.006 * (advice.kind == "narrow")
        )
        distances = [exact, *(one for one in _DISTANCES if one > exact or advice.kind != "narrow")]
        ways = [(round(x, 9), round(z, 9)) for one in (item, *others[:1]) for x, _, z in one.heading.ways]
        ways += [face.inward for face in faces if advice.kind == "outside"]

        def shift(dx: float, dz: float, turn: float = 0.0, at_a_wall: bool = False) -> Shift:
            leaves = behind is not None and not at_a_wall and dx * behind.inward[0] + dz * behind.inward[1] > _AT_A_WALL
            cost = math.hypot(dx, dz) + _COST_OF_A_TURN * bool(turn) + _COST_OF_LEAVING_A_WALL * leaves
            return Shift(round(cost, 4), round(dx, 6), round(dz, 6), turn, item.id)

        for x, z in dict.fromkeys(ways):
            yield from (shift(x * distance, z * distance) for distance in distances)
        coarse = [sign * one for one in (0.2, 0.4, 0.7, 1.0, 1.5) for sign in (1, -1)]
        for dx, _, dz in (item.heading.to_world((u, 0.0, v)) for u in coarse for v in coarse):
            yield shift(dx, dz)._replace(cost=shift(dx, dz).cost + _ARM)
        if any(self._site.store.world.rotation(item.id)[::2]):
            return
        if advice.kind == "no_access" and item.id == advice.ids[0]:
            x, z = middle[0] - item.position[0], middle[1] - item.position[1]
            for turn, dx, dz in ((180.0, 2 * x, 2 * z), (90.0, x - z, z + x), (-90.0, x + z, z - x)):
                one = shift(dx, dz, turn)
                yield one._replace(cost=min(one.cost, _COST_OF_A_TURN * (0.1 if turn == 180 and behind is None else 3)))
        if behind or (item.needs.sides and "back" not in item.needs.sides):
            yield from (shift(*found, at_a_wall=True) for face in faces for found in _along(face, item))

    def _helps(self, site: Site, advice: Advice, moved: Sequence[Item], origin: Bounds) -> bool:
        """Whether the advice would be gone, and no other would have come."""
        after, boxes = site.changed(moved), [origin, *(item.bounds for item in moved)]
        rooms = rooms_near(site.rooms, boxes)
        found = advice_near(after, boxes, rooms, self._reach)
        if any(one.kind == advice.kind and one.ids[0] == advice.ids[0] for one in found):
            return False
        if any(one.ids[0] in site.rooms.openings and moved[0].id in one.ids for one in found):
            return False
        if found:
            before = advice_near(site, boxes, rooms, self._reach)
            if not all(
                any(
                    old.kind == one.kind and old.ids[0] == one.ids[0] and set(one.ids) <= set(old.ids) for old in before
                )
                for one in found
            ):
                return False
        wanted = set(
            advice.details["to"] if advice.kind == "narrow" else advice.ids[:1] if advice.kind == "unreachable" else ()
        )
        for suite in suites_of(site, rooms):
            key = (site, suite.rooms[0].id)
            if key not in self._unmet:
                self._unmet[key] = {goal.id for goal in unmet_goals(Walkways(FreeFloor(site, suite)), self._walkway)}
            floor = FreeFloor(after, suite)
            self._walks -= 1
            self._effort -= 2 * len(floor.barriers)
            if any(
                goal.id in wanted or goal.id not in self._unmet[key]
                for goal in unmet_goals(Walkways(floor), self._walkway)
            ):
                return False
        return True

    def _is_safe(self, mover: Item, load: Sequence[Item], shift: Shift) -> bool:
        """By real shapes: it would be in nothing, be held as it is now, and leave nothing behind unheld."""
        index, store = self._site.index, self._site.store
        members = {member for item in load for member in store.subtree(item.id)}
        rest, matrix = Surroundings(index, mover.id, members), _matrix(mover, shift)
        own = index.shape(mover.id)
        there = own.transformed(matrix)
        whole = Assembly([piece for item in load for piece in index.shape(item.id).transformed(matrix).pieces])
        if rest.obstacle(whole) is not None:
            return False
        if not roles.is_flat(store.nodes[mover.id], own.bounds) and any(
            index.boxes[other][1] > own.bounds[1] + 0.01
            and balance.rests_on(index.shape(other), own)
            and not bodies.is_fixed(store, other)
            for other in rest.touched(own)
        ):
            return False
        if is_grounded(there.bounds) or bodies.is_fixed(store, mover.id):
            return True
        if bodies.HUNG in store.nodes[mover.id].tags or rest.fall(own)[0] > 0.01:
            return any(roles.is_wall(index, other) for other in rest.touched(there))
        return rest.fall(there)[0] <= 0.004 and rest.is_steady(there)

    def _relocation(self, top: int, mover: Item, shift: Shift) -> Relocation:
        world = self._site.store.world
        position = transform.transform_point(_matrix(mover, shift), world.position(top))
        x, y, z = world.rotation(top)
        return Relocation(top, position, (x, 180 - (180 - y - shift.turn) % 360, z) if shift.turn else None)

    def _question(self, advice: Advice) -> str:
        first, *others = (repr(self._site.store.nodes[one].name) for one in advice.ids)
        causes = " and ".join(others[:3])
        if advice.kind == "unreachable" and not others:
            return (
                f"Nobody can walk to {first}: decide where a door or stairs should lead to it, or what to clear away."
            )
        fault = {
            "unreachable": f"Nobody can walk to {first}, because of {causes}",
            "narrow": f"The way at {' and '.join([first, *others[:2]])} is {advice.details.get('width')} m wide",
            "no_access": f"{first} lacks free floor, because of {causes}",
            "covers_window": f"{first} covers {causes}",
            "outside": f"{first} sticks out of {causes}",
        }[advice.kind]
        return f"{fault}. No small move settles it: decide what to move, resize or delete."


def _along(face: Face, item: Item) -> Iterator[tuple[float, float, float]]:
    """The shifts and turns that put its back to a wall."""
    left, back, right, _ = item.box
    (ax, az), (ix, iz) = face.along, face.inward
    turn = round((math.degrees(math.atan2(ix, iz)) - item.heading.yaw + 180) % 360 - 180, 6)
    first, last = -left, face.length - right
    if first <= last:
        here = face.locate(item.position)[0]
        for along in {first, last, *(here + step / 10 for step in range(-40, 41) if first < here + step / 10 < last)}:
            x, z = face.start[0] + ax * along - ix * back, face.start[1] + az * along - iz * back
            yield x - item.position[0], z - item.position[1], turn


def _matrix(item: Item, shift: Shift) -> transform.Matrix:
    turn = transform.about((item.position[0], 0.0, item.position[1]), transform.rotation_matrix((0.0, shift.turn, 0.0)))
    return transform.multiply(transform.compose((shift.dx, 0.0, shift.dz)), turn)


def _placed(shape: Any, item: Item, shifts: Sequence[Shift]) -> Any:
    copies = np.full(len(shifts), shape, object)
    points, which = shapely.get_coordinates(copies, return_index=True)
    _, dx, dz, turn, _ = np.array(shifts).reshape(-1, 5)[which].T
    (x, z), sin, cos = (points - item.position).T, np.sin(np.radians(turn)), np.cos(np.radians(turn))
    return shapely.set_coordinates(
        copies, np.stack([dx + x * cos + z * sin, dz + z * cos - x * sin], axis=1) + item.position
    )
