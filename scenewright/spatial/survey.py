"""Finds the problems of one body after another, in one state of the scene."""

import heapq
import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import grown, separation
from scenewright.geometry.tolerances import NOISE, PENETRATION, TOUCHING, fineness, is_grounded
from scenewright.spatial import balance, bodies, roles, slopes, terrain
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import Bodies, body_index
from scenewright.spatial.stated_rooms import are_made_to_fit
from scenewright.spatial.surroundings import Surroundings

Kind = Literal["overlap", "blocked", "floating", "unstable"]
KINDS: tuple[Kind, ...] = ("overlap", "blocked", "floating", "unstable")

CROWD = 64
"""A body with this many neighbours of its own size lies in a pile, where listing every pair would be quadratic."""

_WIDE = 1.0  # m²

# Effort is counted, not timed, so that the same edit always gets the same report.
_EFFORT_OF_A_LOOK = 1
_EFFORT_OF_CURVES = 5
_EFFORT_OF_TRIANGLES = 50

_BUILT_ROOF = frozenset({"roof", bodies.CEILING})  # It is fastened to its walls, and does not balance on them.


class Problem(NamedTuple):
    kind: Kind
    ids: tuple[int, ...]
    """For `overlap` the two in order of id, and for `blocked` the body and then the volume."""

    @property
    def rank(self) -> tuple[int, ...]:
        return (KINDS.index(self.kind), *self.ids)


class Survey:
    def __init__(self, store: Store, budget: float = math.inf, index: Bodies | None = None) -> None:
        self.store = store
        self.index = index or body_index(store)
        self.budget = budget
        self.crowded: set[int] = set()
        self.clusters: dict[int, list[int]] = {}
        """For each floating body, all that float together with it."""
        self._neighbours: dict[int, list[tuple[int, Bounds]]] = {}
        self._compared: set[int] = set()
        self._stances: dict[tuple[int, int], terrain.Stance | None] = {}

    @property
    def exhausted(self) -> bool:
        return self.budget < 0

    def neighbours(self, body: int) -> list[tuple[int, Bounds]]:
        """The bodies whose bounds touch this one's. In a pile, only some of them."""
        if body not in self._neighbours:
            self.budget -= _EFFORT_OF_A_LOOK
            box = self.index.boxes[body]
            peer_size, peers = _size(box) / 2, 0
            found = self._neighbours[body] = []
            for entry in self.index.meeting(grown(box, TOUCHING)):
                if entry[0] != body:
                    found.append(entry)
                    if len(found) > CROWD // 2 and (peers := peers + (_size(entry[1]) >= peer_size)) > CROWD // 2:
                        self.crowded.add(body)
                        break
        return self._neighbours[body]

    def _charge(self, body: int, other: int) -> None:
        pieces = [*self.index.shape(body).pieces[:8], *self.index.shape(other).pieces[:8]]
        if all(piece.is_convex for piece in pieces):
            self.budget -= _EFFORT_OF_A_LOOK if len(pieces) == 2 and pieces[0].is_box else _EFFORT_OF_CURVES
        else:
            self.budget -= _EFFORT_OF_TRIANGLES

    def collisions(self, body: int) -> Iterator[Problem]:
        """Its overlaps and blockings, except those already found from the other side. In a pile, only the first."""
        box = self.index.boxes[body]
        for other, other_box in self.neighbours(body):
            if other in self._compared or (apart := separation(box, other_box)) >= -NOISE:
                continue
            if apart >= -PENETRATION * min(fineness(box), fineness(other_box)) - NOISE:
                continue
            if self.exhausted:
                return
            problem = self._collision(body, other)
            if problem and self.collide(body, other):
                yield problem
                if body in self.crowded:
                    return
        if body not in self.crowded:
            self._compared.add(body)

    def _collision(self, body: int, other: int) -> Problem | None:
        """The problem that these two would be if their shapes overlapped."""
        volumes, boxes = self.index.volumes, self.index.boxes
        if are_made_to_fit(self.store, self.store.nodes[body], self.store.nodes[other]):
            return None
        if roles.share_the_floor(self.index, body, boxes[body], other, boxes[other]):
            return None
        if body not in volumes and other not in volumes:
            pair = self.store.nodes[body], self.store.nodes[other]
            if terrain.may_join(*pair) or all(map(bodies.is_built_in, pair)):
                return None
            return Problem("overlap", (min(body, other), max(body, other)))
        solid, volume = (other, body) if body in volumes else (body, other)
        if solid in volumes or bodies.may_enter(self.store, solid, volume):
            return None
        return Problem("blocked", (solid, volume))

    def _stance(self, body: int, other: int) -> terrain.Stance | None:
        if not terrain.may_be_ground(self.store.nodes[other]):
            return None
        if (body, other) not in self._stances:
            self._stances[body, other] = terrain.stance_between(self.index, body, self.index.shape(body), other)
        return self._stances[body, other]

    def collide(self, body: int, other: int) -> bool:
        if self._stance(body, other) or self._stance(other, body):
            return False
        if self.index.shape(body).is_plainly_beside(self.index.shape(other)):
            return False
        self._charge(body, other)
        first, second = sorted((body, other))  # One order, so that a borderline pair gets one verdict.
        return self.index.shape(first).overlaps(self.index.shape(second))

    def lack_of_support(self, body: int) -> list[Problem]:
        """Its own problem if it is unstable; if it floats, also those of all that float with it."""
        if body in self.index.volumes or self._is_anchor(body):
            return []
        if body in self.clusters:
            return [Problem("floating", (body,))]
        self.neighbours(body)
        if self.exhausted or body in self.crowded:
            return []
        for other, _ in self.neighbours(body):
            if (stance := self._stance(body, other)) and stance.stands and self._is_firm(other):
                return []
        rest, shape = Surroundings(self.index, body, {body}), self.index.shape(body)
        seat = rest.seat(shape)
        if seat is not None and (seat in self.index.held_by or self._is_anchor(seat)):
            return []
        if not self.is_held(body):
            return [Problem("floating", (member,)) for member in self.clusters[body]]
        if seat is not None or _BUILT_ROOF.issubset(self.store.nodes[body].tags):
            return []
        self.budget -= _EFFORT_OF_TRIANGLES
        if rest.is_steady(shape):
            return []
        hollow = self.hollow_under(rest, shape)
        return [] if hollow and hollow.is_gentle else [Problem("unstable", (body,))]

    def hollow_under(self, rest: Surroundings, shape: Assembly) -> slopes.Hollow | None:
        """Where it stands on a hillside, which has no edge to fall off. Under something wide, any slope is one."""
        least = 0.0 if roles.plan_area(shape.bounds) >= _WIDE else roles.LEAST_GROUND_AREA
        wide = (one for one in rest.touched(shape) if roles.plan_area(self.index.boxes[one]) >= least)
        supports = list(map(self.index.shape, wide))
        return slopes.hollow_under(shape, Heading.of(self.store, rest.body), supports) if supports else None

    def _is_firm(self, ground: int) -> bool:
        return self._is_anchor(ground) or terrain.is_draped(self.store.nodes[ground])

    def _is_anchor(self, body: int) -> bool:
        return is_grounded(self.index.boxes[body]) or bodies.is_fixed(self.store, body)

    def is_held(self, body: int) -> bool:
        """Whether a chain of contacts leads to an anchor. Where the search must give up, it is taken to."""
        if body in self.clusters:
            return False
        index = self.index
        reached: dict[int, int] = {}  # Each body, and the one from which it was reached.
        frontier = [(0.0, body, body)]
        while frontier:
            _, current, previous = heapq.heappop(frontier)
            if current in reached or not (current == body or self._holds(current, previous)):
                continue
            reached[current] = previous
            if current in index.held_by or self._is_anchor(current):
                self._record_holds(reached, current)
                return True
            neighbours = self.neighbours(current)
            if self.exhausted or current in self.crowded:
                return True
            for other, box in neighbours:
                if other not in reached and other not in index.volumes:
                    heapq.heappush(frontier, (box[1], other, current))
        self.clusters.update(dict.fromkeys(reached, sorted(reached)))
        return False

    def _holds(self, holder: int, body: int) -> bool:
        """Any contact holds, except that a piece of furniture needs something to stand on or hang from."""
        if (stance := self._stance(body, holder)) and (stance.touches or stance.is_clear):
            return stance.touches
        self._charge(body, holder)
        index = self.index
        shape, other = index.shape(body), index.shape(holder)
        if not shape.touches(other):
            return False
        if not roles.needs_footing(index, body, holder):
            return True
        if other.bounds[1] >= shape.bounds[4] - TOUCHING:
            return bodies.is_fixed(self.store, holder) or not bodies.STRUCTURE.isdisjoint(self.store.nodes[holder].tags)
        return balance.rests_on(shape, other) or (not roles.is_wall(index, holder) and shape.overlaps(other))

    def _record_holds(self, reached: dict[int, int], anchor: int) -> None:
        holder = anchor
        while (body := reached.pop(holder)) != holder:  # The way to the anchor is walked back, the branches are not.
            self.index.record_hold(body, holder)
            holder = body
        for body, holder in reached.items():
            is_held = holder in self.index.held_by
            if is_held and not roles.needs_footing(self.index, body, holder):  # Such a contact holds both ways.
                self.index.record_hold(body, holder)

    def has(self, problem: Problem) -> bool:
        """Whether a problem found in another state of the scene is one in this state too."""
        if not all(body in self.index.boxes for body in problem.ids):
            return False
        if len(problem.ids) == 2:
            return self._collision(*problem.ids) == problem and self.collide(*problem.ids)
        return problem in self.lack_of_support(problem.ids[0])


def _size(box: Bounds) -> float:
    return box[3] - box[0] + box[4] - box[1] + box[5] - box[2]
