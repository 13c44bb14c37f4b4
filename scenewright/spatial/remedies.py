"""The small moves that may settle one body, best first. Whether one does harm is for the caller to test."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from scenewright.geometry.assembly import Assembly, is_tangle
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import between_heights, grown, separation
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import CONTACT, PENETRATION, TOUCHING, fineness, is_grounded
from scenewright.geometry.transform import ZERO, Vec3, add
from scenewright.spatial import balance, bodies, roles, slopes, spots
from scenewright.spatial.heading import DOWN, UP, Heading
from scenewright.spatial.loads import load_of, rooms_open_to
from scenewright.spatial.rooms import Room, rooms_of
from scenewright.spatial.slides import on_or_off
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Survey

_MOST_PUSHES = 4
_MOST_AVOIDED = 200
_MOST_SPOTS = 6
_ARM = 0.5
"""How far a move may go beyond the sizes of the objects involved."""
_FARTHEST_ASIDE = 10  # widths
_LEAST_FURNITURE = (0.35, 0.4)  # in plan, and in height


class Remedies:
    def __init__(
        self,
        survey: Survey,
        body: int,
        may_move: Callable[[int], bool] = bool,
        others: Sequence[int] = (),
        avoid: Sequence[Assembly] = (),
    ) -> None:
        self._survey, self._index, self._store = survey, survey.index, survey.store
        self._body, self._may_move, self._others, self._avoid = body, may_move, others, avoid
        self._own = self._index.shape(body)
        self._tiny = PENETRATION * fineness(self._own.bounds)
        survey.neighbours(body)
        self._in_pile = body in survey.crowded
        self._floats = not survey.is_held(body)
        self.tops = load_of(survey, body, lambda one: one not in others and may_move(one))
        """The nodes that move together."""
        members = {member for top in self.tops for member in self._store.subtree(top)}
        solids = sorted(one for one in members if one in self._index.boxes and one not in self._index.volumes)
        self._whole = Assembly([piece for one in solids for piece in self._index.shape(one).pieces])
        lowest = min(solids, key=lambda one: (self._index.boxes[one][1], one != body))
        self._base = self._index.shape(lowest) if self._floats else self._own
        self._members = members
        self._rest = Surroundings(self._index, body, members)

    @property
    def gap(self) -> float:
        return self._rest.fall(self._whole)[0]

    @property
    def landing(self) -> int | None:
        return self._rest.fall(self._whole)[1]

    def loads(self, offset: Vec3) -> Iterator[list[int]]:
        """What to move: the body alone where that may do, or else with what it carries."""
        if self.tops != [self._body] and self._body in self.tops and not offset[1] and not self._floats:
            there, index = self._own.moved(offset), self._index
            riders = (top for top in self.tops if top != self._body and index.shape(top).touches(self._own))
            if all(balance.plainly_sits_on(index.shape(rider), there) for rider in riders):
                yield [self._body]
        yield self.tops

    def offsets(self) -> Iterator[Vec3]:
        """Moves that leave it supported, in its room, and clear of the others and of all that it is clear of now."""
        box, others = self._whole.bounds, self._others
        colliding = self._colliding(others)
        reach = self._reach(colliding)
        rooms = rooms_open_to(self._index, self._body, colliding)
        found: dict[Vec3, float] = {}

        def best(starts: Iterable[Vec3], rest: Surroundings) -> list[Vec3]:
            fresh = []
            for start in starts:
                offset = self._settled(start, rest) if math.hypot(*start[::2]) <= reach else None
                is_new = offset and offset not in found and math.hypot(*offset) > self._tiny / 2
                if offset and is_new and self._room_at(offset) in rooms:
                    found[offset] = self._cost(offset)
                    fresh.append(offset)
            return sorted(fresh, key=found.__getitem__)

        if not colliding and not self._avoid:
            yield from best(self._back_to_a_wall(), self._rest)
            straight = best([ZERO], self._rest) if self._floats else []
            yield from (offset for offset in straight if not self._is_on_furniture(offset))
            landed = (0.0, -self._rest.fall(self._whole)[0], 0.0)
            slides = on_or_off(self._rest, self._base.moved(landed))
            yield from best(
                [
                    *slides,
                    *self._free_spots(between_heights(box, box[1] + landed[1], box[4]), reach, rooms),
                    *self._free_spots(self._on_the_floor(), reach, rooms),
                ],
                self._rest,
            )
            yield from straight
            return
        spaces = dict.fromkeys((box, self._on_the_floor()))
        free = chain.from_iterable(self._free_spots(space, reach, rooms) for space in spaces)
        if self._is_tangle(others) or self._is_intricate(others):  # Every test is dear, so the first that works does.
            yield from chain.from_iterable(best([start], self._rest) for start in chain(free, [ZERO]))
        else:
            yield from best([*self._escapes(colliding, reach), *free], self._rest)
        lasting = {one for one in colliding if one not in others and self._may_move(one)}
        if (
            lasting and not self._in_pile
        ):  # No one move ends all of its problems, so end this one and leave the others to their own fixes.
            rest = replace(self._rest, absent=self._members | lasting)
            yield from best(self._escapes(others, reach), rest)

    def _colliding(self, others: Sequence[int]) -> list[int]:
        nearby = () if self._in_pile else self._rest.barriers(self._whole.bounds)
        hit = [one for one in nearby if one not in others and self._rest.collides(self._whole, one)]
        return [*(one for one in others if self._rest.collides(self._whole, one)), *hit]

    def _is_tangle(self, others: Sequence[int]) -> bool:
        """Models added at one point, which is no hint of where they belong."""
        position = self._store.world.position
        return self._in_pile or any(
            position(other) == position(self._body)
            and not (self._own.is_convex and self._index.shape(other).is_convex)
            and self._may_move(other)
            for other in others
        )

    def _is_intricate(self, others: Sequence[int]) -> bool:
        """Whether the exact way out would take seconds to find, where going by outlines is as good."""
        size = max(extent(self._whole.bounds))
        shapes = (self._index.shape(one) for one in others if not roles.is_ground(self._index, one))
        return any(is_tangle(self._whole, shape) and max(extent(shape.bounds)) <= 3 * size for shape in shapes)

    def _reach(self, others: Sequence[int]) -> float:
        width, _, depth = extent(self._whole.bounds)
        if self._is_tangle(others):
            return _FARTHEST_ASIDE * max(width, depth, fineness(self._own.bounds))
        index = self._index
        if others and all(roles.is_ground(index, one) for one in others):
            return _ARM * fineness(self._own.bounds)
        if not others and not self._avoid:  # It only lacks support, which is no reason to go far.
            below = self.landing if self._belongs_on_the_floor else None
            across = 0.0 if below is None or roles.is_ground(index, below) else min(extent(index.boxes[below])[::2])
            return min(max(width, depth), 2 * _ARM) + across / 2 + _ARM * fineness(self._own.bounds)
        loose = [index.shape(one) for one in others if one in index.volumes or self._may_move(one)]
        widest = max((max(extent(shape.bounds)[::2]) for shape in (*loose, *self._avoid)), default=0.0)
        boxes = [*(index.boxes[one] for one in others), *(shape.bounds for shape in self._avoid)]
        deepest = max(-separation(self._whole.bounds, box) for box in boxes)
        by_size = max(width, depth) + widest / 2 + _ARM * fineness(self._own.bounds)
        return min(by_size, 3 * max(deepest, _ARM))  # A slight fault is no reason to go far either.

    def _room_at(self, offset: Vec3) -> int | None:
        model, (x, y, z) = rooms_of(self._store), add(centre(self._own.bounds), offset)
        room: Room | None = model.at((x, y, z)) or model.at((x, self._own.bounds[1] + offset[1], z))
        return room.id if room else None

    @cached_property
    def _must_rest(self) -> bool:
        return not bodies.is_fixed(self._store, self._body)

    @cached_property
    def _belongs_on_the_floor(self) -> bool:
        width, height, depth = roles.own_size(self._index, self._body)
        is_large = min(width, depth) >= _LEAST_FURNITURE[0] and height >= _LEAST_FURNITURE[1]
        in_a_room = self._room_at(ZERO) is not None
        return (is_large and roles.is_standing_piece(self._index, self._body)) or (self._is_flat and in_a_room)

    @cached_property
    def _is_flat(self) -> bool:
        return roles.is_flat(self._store.nodes[self._body], self._own.bounds)

    def _on_the_floor(self) -> Bounds:
        box = self._whole.bounds
        floor = self._rest.floor_below(box)
        return between_heights(box, floor, floor + extent(box)[1])

    def _is_on_furniture(self, offset: Vec3) -> bool:
        """Whether a piece that belongs on the floor would come to stand on something else."""
        if not self._belongs_on_the_floor or abs(offset[1]) <= extent(self._own.bounds)[1] / 10:
            return False
        there, index = self._base.moved(offset), self._index
        return not is_grounded(there.bounds) and not any(
            roles.is_ground(index, one) or roles.is_rug(index, one, index.boxes[one])
            for one in self._rest.touched(there)
        )

    def _cost(self, offset: Vec3) -> float:
        """Down counts double, as what is half sunk in a surface belongs on top of it. Climbing comes last."""
        x, y, z = offset
        leaves_its_footing = y > extent(self._own.bounds)[1] / 4 and self._stands
        climbs = leaves_its_footing or self._is_on_furniture(offset)
        return round(math.hypot(x, z) + (y if y > 0 else -2 * y), 6) + 1e3 * climbs

    @cached_property
    def _stands(self) -> bool:
        box = self._own.bounds
        return (is_grounded(box) and box[1] >= -TOUCHING) or self._rest.seat(self._own) is not None

    def _settled(self, start: Vec3, rest: Surroundings) -> Vec3 | None:
        """From a trial place: out of the ground, and down until something holds it."""
        offset = self._out_of_the_ground(start)
        if (
            self._is_flat
            and self._floats
            and (self._belongs_on_the_floor or bodies.RUG in self._store.nodes[self._body].tags)
        ):
            offset = (start[0], self._on_the_floor()[1] - self._whole.bounds[1], start[2])
        if not self._is_free(offset, rest):
            lowered = (start[0], self._on_the_floor()[1] - self._whole.bounds[1], start[2])
            may_drop = self._must_rest and (self._floats or self._belongs_on_the_floor) and lowered[1] < 0
            if not may_drop or not self._is_free(offset := lowered, rest):
                return None
        if self._must_rest and not self._is_held(offset):
            offset = add(offset, (0.0, -self._rest.fall(self._whole.moved(offset))[0], 0.0))
            if not self._is_free(offset, rest) or not self._is_held(offset):
                return None
        if offset[1] > 0 and self._is_on_furniture(offset):
            return None
        return (round(offset[0], 9) + 0.0, round(offset[1], 9) + 0.0, round(offset[2], 9) + 0.0)

    def _is_free(self, offset: Vec3, rest: Surroundings) -> bool:
        there = self._whole.moved(offset)
        return rest.obstacle(there) is None and not any(map(there.overlaps, self._avoid))

    def _is_held(self, offset: Vec3) -> bool:
        there, index, rest = self._base.moved(offset), self._index, self._rest
        if is_grounded(there.bounds):
            return True
        holders = (one for one in rest.touched(there) if self._survey.is_held(one))
        if not any(
            not roles.needs_footing(index, self._body, one) or balance.rests_on(there, index.shape(one))
            for one in holders
        ):
            return False
        return rest.is_steady(there) or bool((hollow := self._survey.hollow_under(rest, there)) and hollow.is_gentle)

    def _out_of_the_ground(self, offset: Vec3) -> Vec3:
        index, there = self._index, self._whole.moved(offset)
        x, _, z = centre(box := there.bounds)
        outdoors = self._floats and self._room_at(offset) is None
        for ground in self._rest.grounds(between_heights(box, box[1], box[4] + (1e3 if outdoors else 0.0))):
            shape = index.shape(ground)
            # A terrain is often a sheet with no inside, so being under it is not an overlap.
            is_under = (
                outdoors
                and shape.bounds[1] < box[1]
                and slopes.heights([shape], np.array([[x], [z]]))[0] > box[1] + CONTACT
            )
            if is_under or self._rest.collides(there, ground):
                up = there.clearance(shape, UP)
                rise = up - there.moved(scaled(UP, up)).travel(shape, DOWN, up)
                offset, there = add(offset, scaled(UP, rise)), there.moved(scaled(UP, rise))
        return offset

    def _back_to_a_wall(self) -> Iterator[Vec3]:
        """A picture or a shelf that has come off its wall goes back onto it."""
        index = self._index
        hangs = bodies.HUNG in self._store.nodes[self._body].tags or roles.is_panel(roles.own_size(index, self._body))
        reach = min(_ARM, self.gap) if self._floats and hangs else 0.0
        for wall in self._rest.solids(grown(self._own.bounds, reach)) if reach else ():
            if roles.is_wall(index, wall):
                for way in Heading.of(self._store, wall).ways:
                    if (distance := self._whole.travel(index.shape(wall), way, reach)) < reach:
                        yield scaled(way, distance)

    def _escapes(self, colliding: Sequence[int], reach: float) -> Iterator[Vec3]:
        """Straight out of each thing that it is in, and on past whatever that runs into."""
        index, whole = self._index, self._whole
        grounds = set(self._rest.grounds(grown(whole.bounds, reach)))
        rest = replace(self._rest, absent={*self._members, *grounds})
        yield ZERO
        for other in [one for one in colliding if one not in grounds][:_MOST_PUSHES]:
            shape = index.shape(other)
            ways = Heading.of(self._store, other).ways
            if other not in index.volumes and not roles.is_wall(index, other):
                ways += [UP] if is_grounded(whole.bounds) else [UP, DOWN]
            limit = reach + extent(whole.bounds)[1]
            for way in sorted(ways, key=lambda way: whole.clearance(shape, way)):
                length = whole.escape(shape, way, limit)
                if length < math.inf and (way != DOWN or length <= whole.bounds[1] + self._tiny):
                    yield scaled(way, length)
                    limit = min(limit, 4 * length + math.dist(whole.bounds[:3], whole.bounds[3:]))
                    more = rest.way_clear(whole.moved(scaled(way, length)), way, _MOST_PUSHES)
                    if 0 < more <= reach and way != DOWN:
                        yield scaled(way, length + more)

    def _free_spots(self, space: Bounds, reach: float, rooms: set[int | None]) -> Iterator[Vec3]:
        """The nearest places that are free between the heights of `space`, by boxes alone, as in a corner."""
        index, whole = self._index, self._whole
        model = rooms_of(self._store)
        near = model.around(self._body) or next(
            (room for one, _ in self._survey.neighbours(self._body) for room in model.bounded_by(one)), None
        )
        axes = Heading.facing((near.front[0], 0.0, near.front[1])) if near else Heading()
        (x, _, z), (width, _, depth) = centre(box := axes.box(whole)), extent(box)
        low, high = space[1] + 2 * self._tiny, max(space[4] - 2 * self._tiny, space[1] + 2 * self._tiny)
        trial = between_heights(whole.bounds, space[1], space[4])

        def taken(window: Bounds) -> list[Bounds]:
            nearby = islice(self._rest.barriers(axes.to_world_box(window)), _MOST_AVOIDED)
            shapes = [
                index.shape(one)
                for one in nearby
                if not roles.is_ground(index, one)
                and not roles.share_the_floor(index, self._body, trial, one, index.boxes[one])
            ]
            return [axes.box(shape) for shape in (*shapes, *self._avoid)]

        region = between_heights(grown(box, reach), low, high)
        search = spots.Search((x, z), region, (width / 2, depth / 2), taken)
        moves = (axes.to_world((u - x, 0.0, v - z)) for u, v in islice(spots.free(search), 20 * _MOST_SPOTS))
        rise = space[1] - whole.bounds[1]
        return islice((move for move in moves if self._room_at((move[0], rise, move[2])) in rooms), _MOST_SPOTS)
