"""What a careful person would do about a problem.

A fix moves the smaller, loose or last-edited thing the least way within its room, never structure or ground, and
causes no new problem. Where no such move exists it asks for a decision instead.
"""

import math
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scenewright import progress
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.boxes import between_heights, covers, grown, separation
from scenewright.geometry.tolerances import TOUCHING
from scenewright.geometry.transform import ZERO, Vec3, add
from scenewright.spatial import bodies, roles, terrain
from scenewright.spatial.heading import DOWN
from scenewright.spatial.index import ShiftedIndex
from scenewright.spatial.loads import MOST_CARRIED
from scenewright.spatial.remedies import Remedies
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Problem, Survey

_MOST_TRIALS = 8
_TRIAL_BUDGET = 3_000
_MOST_LANDINGS = 6
_MUCH_LARGER = 3
_HIGHEST_OVER = 100.0


class Relocation(NamedTuple):
    """To a position and not by a distance, so that running it twice, or after a fix that did the same, is harmless."""

    id: int
    position: Vec3
    rotation: Vec3 | None = None


@dataclass(frozen=True, slots=True)
class Fix:
    """Moves to make together, or else a question for whoever knows what was meant."""

    moves: tuple[Relocation, ...] = ()
    is_drop: bool = False
    """Whether its one move is what the relation `ground` does."""
    question: str = ""


class Finding(NamedTuple):
    """A problem or a piece of advice. The first of `ids` is the one that the fix moves."""

    kind: str
    ids: tuple[int, ...]
    fix: Fix
    measures: dict[str, float]


Shifts = dict[int, Vec3]
"""An offset for each of some nodes. What lies below a node goes with it."""

Goal = Callable[[Survey], bool]
"""Given the scene as it would be after a move: whether that settles the matter."""


class Fixer:
    """Fixes for one state of the scene. Each holds by itself, and after those that were offered before it."""

    def __init__(self, survey: Survey, edited: Container[int] = ()) -> None:
        self.survey, self._edited = survey, edited
        self._store, self._index = survey.store, survey.index.stored
        self._offered: Shifts = {}
        self._plans: dict[int, Shifts] = {}
        """For each body that a fix moves, all of that fix."""
        self._goals: dict[int, list[Goal]] = {}
        """And what that is for, which a later fix must not undo."""

    def finding(self, problem: Problem) -> Finding:
        progress.stop_if_cancelled()

        def is_gone(after: Survey) -> bool:
            return not after.has(problem)

        if problem.kind == "overlap" and (unearthed := self._unearthed(problem.ids)):
            return unearthed
        ids, measures = problem.ids, {}
        if len(ids) == 2:
            measures["depth"] = round(self._depth(*ids), 6)
            ids = self.in_order_of_yielding(ids)
        elif problem.kind == "floating":
            measures["gap"] = round(max(Remedies(self.survey, ids[0]).gap, 0.0), 6)
        for body in self._movers(ids):
            others = [other for other in ids if other != body]
            if fix := self.move(body, others, is_gone):
                return Finding(problem.kind, ids if problem.kind == "blocked" else (body, *others), fix, measures)
        return Finding(problem.kind, ids, Fix(question=self._question(problem.kind, ids)), measures)

    def _unearthed(self, pair: Sequence[int]) -> Finding | None:
        """What was put down under the hills comes straight up, and a house comes whole."""
        for body, ground in (pair, pair[::-1]):
            if lifted := terrain.lift_out(self._index, body, ground):
                whole, rise = lifted
                move = Relocation(whole, add(self._store.world.position(whole), (0.0, rise, 0.0)))
                return Finding("overlap", (body, ground), Fix((move,)), {"depth": round(rise, 6)})
        return None

    def move(self, body: int, others: Sequence[int], goal: Goal, avoid: Sequence[Assembly] = ()) -> Fix | None:
        """The least move of a body, away from `others` and out of the shapes to `avoid`, that reaches a goal."""
        shifts = self._plan(body, others, goal, avoid) if self.may_move(body) else None
        if shifts is None:
            return None
        self._offered |= (moved := self._bodies(shifts))
        self._plans |= dict.fromkeys(moved, shifts)
        for one in moved:
            self._goals.setdefault(one, []).append(goal)
        position = self._store.world.position
        moves = tuple(Relocation(top, add(position(top), offset)) for top, offset in shifts.items())
        return Fix(moves, list(shifts) == [body] and self._is_drop(body, shifts[body]))

    def may_move(self, body: int) -> bool:
        store, index = self._store, self._index
        live = store.live.get(body)
        return not (
            body in index.volumes
            or (live and live.position)
            or any(not bodies.STRUCTURE.isdisjoint(store.nodes[member].tags) for member in store.subtree(body))
            or roles.is_wall(index, body)
            or (roles.is_ground(index, body) and self._is_stood_on(body))
        )

    def in_order_of_yielding(self, ids: Sequence[int]) -> tuple[int, ...]:
        store = self._store

        def reluctance(body: int) -> tuple[float, ...]:
            return (
                body in self._index.volumes,
                not self.may_move(body),
                any(body in store.ancestors(other) for other in ids),  # It would carry the other along.
                any(store.nodes[member].locked for member in store.subtree(body)),
                body not in self._edited,
                body not in self._plans,
                not self._is_out_of_place(body),
                bodies.is_fixed(store, body),
                round(self._size(body), 6),
                -body,
            )

        return tuple(sorted(ids, key=reluctance))

    def _is_out_of_place(self, body: int) -> bool:
        """Whether it floats, or is furniture held up only by what it is stuck in."""
        index = self._index
        if body in index.volumes or bodies.is_fixed(self._store, body):
            return False
        if not self.survey.is_held(body):
            return True
        rest, shape = Surroundings(index, body, {body}), index.shape(body)
        is_off_the_floor = shape.bounds[1] > rest.floor_below(shape.bounds) + TOUCHING
        return is_off_the_floor and roles.is_standing_piece(index, body) and rest.fall(shape)[0] > TOUCHING

    def _movers(self, ids: Sequence[int]) -> list[int]:
        """If the first cannot give way the second may, unless it is far the larger."""
        return [body for body in ids if self._size(body) <= _MUCH_LARGER * self._size(ids[0])]

    def _size(self, body: int) -> float:
        return math.hypot(*roles.own_size(self._index, body))

    def _is_stood_on(self, body: int) -> bool:
        box = self._index.boxes[body]
        over = self._index.meeting(between_heights(box, box[1], box[4] + _HIGHEST_OVER))
        is_land = roles.plan_area(box) >= roles.SURELY_GROUND_AREA
        return is_land or any(other != body and centre(bounds)[1] > box[1] for other, bounds in over)

    def _depth(self, body: int, other: int) -> float:
        own, fixed = self._index.shape(body), self._index.shape(other)
        self.survey.neighbours(body)
        if body in self.survey.crowded and not (own.is_convex and fixed.is_convex):
            return -separation(own.bounds, fixed.bounds)
        return own.depth(fixed)

    def _plan(self, body: int, others: Sequence[int], goal: Goal, avoid: Sequence[Assembly]) -> Shifts | None:
        nearby = ShiftedIndex(self._index, self._offered).moved_into(grown(self._index.boxes[body], TOUCHING))
        for mover in dict.fromkeys(one for one in (body, *others, *nearby) if one in self._plans):
            moved = self._bodies(self._plans[mover])
            if goal(self._after(moved)) and self._suits_offered(moved, goal):  # An earlier fix settles this too.
                return self._plans[mover]
        first = self._landings(body) | self._lower_ones_dropped(body, others) | self._plans_around(body)
        first |= self._tops_put_back(body, others)
        remedies = Remedies(
            self._after({**self._offered, **self._bodies(first)}, body), body, self.may_move, others, avoid
        )
        for trial, offset in enumerate(remedies.offsets()):
            for tops in remedies.loads(offset):
                then = {top: add(first.get(top, ZERO), offset) for top in tops}
                if shifts := self._verified({**first, **then}, offset, goal):
                    return shifts
            if trial == _MOST_TRIALS:
                break
        return self._verified(first, ZERO, goal) if first else None

    def _lower_ones_dropped(self, body: int, others: Sequence[int]) -> Shifts:
        """Where it is stuck in the top of something that floats, that comes down first."""
        index, subtree, shifts = self._index, self._store.subtree, {}
        for other in others:
            is_lower = index.boxes[other][4] < centre(index.boxes[body])[1] and body not in subtree(other)
            if is_lower and self.may_move(other) and not self.survey.is_held(other):
                rest = Surroundings(index, other, {*subtree(other), *subtree(body)})
                shifts[other] = (0.0, -rest.fall(index.shape(other))[0], 0.0)
        return shifts

    def _plans_around(self, body: int) -> Shifts:
        """The offered moves of what it is stuck in. Its own fix then makes them too, and so holds in any order."""
        shifts: Shifts = {}
        for other, _ in self.survey.neighbours(body) if body not in self.survey.crowded else ():
            plan = self._plans.get(other)
            if plan and body not in self._bodies(plan) and self.survey.collide(body, other):
                shifts |= plan
        return shifts

    def _tops_put_back(self, body: int, others: Sequence[int]) -> Shifts:
        """What floats just over it or is sunk in its top, such as its roof, is set down on it and then goes along."""
        survey, index = self.survey, self._index
        shape, shifts = index.shape(body), {}
        top, height = shape.bounds[4], extent(shape.bounds)[1]
        if not others or body in survey.crowded:
            return {}
        for other, box in index.meeting(between_heights(shape.bounds, top, top + height / 2)):
            x, y, z = centre(box)
            is_over = y > top and covers(shape.bounds, (x, y, z, x, y, z)) and other not in (body, *others)
            if not is_over or other in self._plans or body in self._store.ancestors(other):
                continue
            if self.may_move(other) and (not survey.is_held(other) or survey.collide(body, other)):
                clear = top - box[1]
                fall = index.shape(other).moved((0.0, clear, 0.0)).travel(shape, DOWN, height)
                if fall < height:
                    shifts[other] = (0.0, clear - fall, 0.0)
        return shifts

    def _landings(self, body: int, depth: int = 0) -> Shifts:
        """If it floats over something that floats too, the moves that bring that down first."""
        survey = self.survey
        if depth == _MOST_LANDINGS or survey.is_held(body):
            return {}
        remedies = Remedies(survey, body, self.may_move)
        below = remedies.landing
        if below is None or survey.is_held(below) or not self.may_move(below):
            return {}
        if below in self._plans:
            return self._plans[below]
        first = self._landings(below, depth + 1)
        lower = Remedies(self._after(self._bodies(first), below), below, self.may_move)
        offset = next(lower.offsets(), None)
        return first if offset is None else {**first, **dict.fromkeys(lower.tops, offset)}

    def _verified(self, shifts: Shifts, offset: Vec3, goal: Goal) -> Shifts | None:
        """The shifts, and the same for whatever they would leave unsupported, if that does no harm."""
        while len(shifts) <= MOST_CARRIED:
            moved = self._bodies(shifts)
            after = self._after(moved)
            harm = self._harm(after, moved)
            if not harm:
                return shifts if goal(after) and self._suits_offered(moved, goal) else None
            stranded = sorted({ids[0] for _, ids in harm if len(ids) == 1} - moved.keys())
            if not stranded or not all(map(self.may_move, stranded)):
                return None
            shifts = {**shifts, **dict.fromkeys(self._store.outermost(stranded), offset)}
        return None

    def _harm(self, after: Survey, moved: Shifts) -> list[Problem]:
        """The problems that there would be, and that there are not now."""
        found: set[Problem] = set()
        nearby = set(moved)
        for body in moved:
            found.update(after.collisions(body))
            nearby.update(other for survey in (self.survey, after) for other, _ in survey.neighbours(body))
        for body in sorted(nearby):
            found.update(after.lack_of_support(body))
        return [problem for problem in sorted(found) if not self.survey.has(problem)]

    def _suits_offered(self, moved: Shifts, goal: Goal) -> bool:
        if self._offered.keys().isdisjoint(moved) and not self._meets_offered(moved):
            return True
        together = self._after({**self._offered, **moved})
        goals = [goal, *(earlier for body in moved for earlier in self._goals.get(body, ()))]
        return all(one(together) for one in goals) and not self._harm(together, moved)

    def _meets_offered(self, moved: Shifts) -> bool:
        offered = ShiftedIndex(self._index, self._offered)
        unmoved = ShiftedIndex(self._index, dict.fromkeys(self._offered, ZERO))
        boxes = ShiftedIndex(self._index, moved).boxes
        return any(
            other not in moved
            for body in moved
            for index in (offered, unmoved)
            for other in index.moved_into(grown(boxes[body], TOUCHING))
        )

    def _bodies(self, shifts: Shifts) -> Shifts:
        boxes, subtree = self._index.boxes, self._store.subtree
        return {body: offset for top, offset in shifts.items() for body in subtree(top) if body in boxes}

    def _after(self, moved: Shifts, but: int | None = None) -> Survey:
        """The scene with these bodies moved, except `but` and all that an offered fix moves along with it."""
        if but is not None:
            staying = {*self._store.subtree(but), *self._bodies(self._plans.get(but, {}))}
            moved = {body: offset for body, offset in moved.items() if body not in staying}
        return Survey(self._store, _TRIAL_BUDGET, ShiftedIndex(self._index, moved) if moved else self._index)

    def _is_drop(self, body: int, offset: Vec3) -> bool:
        members = self._store.subtree(body)
        whole = bodies.assemble(self._store, bodies.solid_shapes_below(self._store, body))
        rest = Surroundings(self._index, body, set(members))
        return (
            offset[0] == offset[2] == 0
            and not roles.is_flat(self._store.nodes[body], whole.bounds)
            and rest.obstacle(whole, solid_only=True) is None
            and abs(rest.fall(whole)[0] + offset[1]) < 1e-9
            and rest.is_steady(whole.moved(offset))
        )

    def _question(self, kind: str, ids: Iterable[int]) -> str:
        first, *others = ids
        name = repr(self._store.nodes[first].name)
        why = "No small move settles it" if self.may_move(first) else "A fix does not move structure or ground"
        if others:
            other = repr(self._store.nodes[others[0]].name)
            fault = (
                f"{name} is in the space {other} that must stay clear"
                if kind == "blocked"
                else f"{name} overlaps {other}"
            )
            return f"{fault}. {why}: decide which to move, resize or delete."
        if kind == "floating":
            return f"Nothing holds {name} up. {why}: decide whether to lower it or to put something under it."
        return f"{name} would tip over. {why}: decide whether to move it or to give it a level base."
