"""One object on its way to a place: what was asked, its shapes, and the steps that all relations share."""

import math
from collections.abc import Callable, Container, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from scenewright.components import Recipe
from scenewright.core.errors import SceneError, listed
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import between_heights, covers, grown, shifted
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import PENETRATION, TOUCHING, fineness
from scenewright.geometry.transform import ZERO, Matrix, Vec3, add, subtract
from scenewright.spatial import balance, bodies, roles
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import body_index
from scenewright.spatial.lengths import length_text
from scenewright.spatial.packing import Packing
from scenewright.spatial.rooms import Room, rooms_of
from scenewright.spatial.spots import Search, Spot
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.zones import zone_as_room

ALIGNMENTS = {"left": (0, -1), "right": (0, 1), "back": (2, -1), "front": (2, 1), "center": (1, 0), "keep": (1, 0)}
"""The axis of each, and which end."""

_T = TypeVar("_T")
_MOST_BLAMED = 20
_HIGHEST_STEP = 0.03
_LEAST_FLOOR_AREA = 4.0


@dataclass(frozen=True, slots=True)
class Wish:
    """What a placement asks for."""

    relation: str
    target: int | None = None
    gap: float | None = None
    align: str | None = None
    elevation: float | None = None
    offset: Vec3 = ZERO
    level: int | None = None
    facing: int | None = None
    room: int | None = None
    """The room whose face of the target is meant, where that is a wall."""
    turn: float = 0.0
    """How far the ring of `around` is turned, in degrees."""
    usual_elevation: float = 0.0
    """Where it hangs on a wall if no `elevation` is given, as far as it fits below the wall's top."""


@dataclass(frozen=True, slots=True)
class Either:
    first: Container[int]
    second: Container[int]

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.first or node_id in self.second


class Move:
    """Relations try offsets in world space on `own` and `whole`, and return the one that they choose.

    Turning changes those two and `rotation`, and never the store.
    """

    def __init__(
        self, store: Store, node_id: int, wish: Wish, absent: Container[int], memo: dict[Hashable, Any]
    ) -> None:
        self.store, self.id, self.wish, self._memo = store, node_id, wish, memo
        self.name = store.nodes[node_id].name
        self.gap = wish.gap or 0.0
        self.axes = self.once("axes", lambda: Heading() if wish.target is None else Heading.of(store, wish.target))
        self.rooms = rooms_of(store)
        self.room: Room | None = None if wish.target is None else self.once("room", self._room_meant)
        """The room that it must end in."""
        if wish.target and (recipe := store.nodes[node_id].get(Recipe)) and recipe.kind == "stairs":
            absent = Either(absent, self._floors_above(wish.target))
        self.rest = Surroundings(body_index(store), node_id, absent)
        self.in_the_way: list[int] = []
        self.left_the_room = False
        self.note = ""
        """How the result differs from what was asked."""
        self.rotation = self._stored_rotation = store.world.rotation(node_id)
        self.own = bodies.shape_of(store, node_id)
        """What is lined up."""
        self.whole = self.own
        """What must fit: its children too."""
        if node_id in store.children:
            carried = {*bodies.shapes_meant(store, node_id), *bodies.solid_shapes_below(store, node_id)}
            if len(carried) > len(self.own.pieces):
                self.whole = bodies.assemble(store, sorted(carried))
        self._stored = self.own, self.whole

    def once(self, key: Hashable, work_out: Callable[[], _T]) -> _T:
        """Something about the target, which is the same for all the objects of one call."""
        if key not in self._memo:
            self._memo[key] = work_out()
        known: _T = self._memo[key]
        return known

    def _floors_above(self, target: int) -> set[int]:
        """Those in which stairs cut their own opening."""
        level = min((room.floor_height for room in self.rooms.about(target)), default=0.0)
        return {
            room.floor for room in self.rooms.by_id.values() if room.stated and room.floor and room.floor_height > level
        }

    def _room_meant(self) -> Room | None:
        if self.wish.relation in ("on", "inside") and (zone := zone_as_room(self.store, self.target)):
            return zone
        if self.wish.relation in ("on", "inside") and bodies.WALL not in self.store.nodes[self.target].tags:
            rooms = self.rooms.about(self.target)
            if len(rooms) == 1 and self.target in (rooms[0].id, rooms[0].floor):
                return rooms[0]
        return None if self.wish.relation == "ground" else self.rooms.around(self.target)

    def turn(self, rotation: Vec3) -> None:
        self.rotation, (own, whole) = rotation, self._stored
        if rotation == self._stored_rotation:
            self.own, self.whole = own, whole
            return
        back = transform.invert(transform.rotation_matrix(self._stored_rotation))
        turn = transform.multiply(transform.rotation_matrix(rotation), back)
        turn = transform.about(self.store.world.position(self.id), turn)
        self.own = _turned(own, turn)
        self.whole = self.own if whole is own else _turned(whole, turn)

    def face(self, direction: Vec3) -> None:
        """Turn about Y alone, keeping any tilt."""
        self.turn((self.rotation[0], Heading.facing(direction).yaw, self.rotation[2]))

    def turn_with(self, axes: Heading) -> None:
        """Square it to the target, unless the caller has turned it on purpose."""
        if self.wish.facing is None and axes != self.heading and (self.rotation == ZERO or self._follows_its_seat()):
            self.face(axes.front)

    def _follows_its_seat(self) -> bool:
        seat = self.rest.seat(self.own)
        return (
            seat is not None
            and not roles.is_ground(self.rest.index, seat)
            and abs(Heading.of(self.store, seat).yaw - self.heading.yaw) < 1e-6
        )

    @property
    def heading(self) -> Heading:
        return Heading.of_rotation(self.rotation)

    @property
    def start(self) -> Vec3:
        """The middle of its bounds before it was moved or turned."""
        return centre(self._stored[0].bounds)

    @property
    def target_shape(self) -> Assembly:
        return self.once("target", lambda: bodies.shape_of(self.store, self.target))

    @property
    def target(self) -> int:
        assert self.wish.target is not None
        return self.wish.target

    @property
    def box(self) -> Bounds:
        return self.axes.box(self.own)

    @property
    def step(self) -> float:
        """How thin a thing it may stand on rather than avoid, such as a rug."""
        return min(_HIGHEST_STEP, extent(self.own.bounds)[1] / 10)

    def to(self, x: float, bottom: float, z: float) -> Vec3:
        """The offset that brings the middle of its underside to a point of the frame."""
        box = self.box
        return self.axes.to_world(subtract((x, bottom, z), (centre(box)[0], box[1], centre(box)[2])))

    def lined_up(self, region: Bounds, align: str | None = None) -> tuple[float, float]:
        """Where its middle goes in a region, by `align` and `offset`."""
        is_kept = (align or self.wish.align) == "keep"
        middle = list(self.axes.from_world(self.start) if is_kept else centre(region))
        axis, end = ALIGNMENTS[align or self.wish.align or "center"]
        middle[axis] += end * (extent(region)[axis] - extent(self.box)[axis]) / 2
        return middle[0] + self.wish.offset[0], middle[2] + self.wish.offset[2]

    def fits(self, offset: Vec3, solid_only: bool = False) -> bool:
        obstacle = self.rest.obstacle(self.whole.moved(offset), solid_only)
        self.blame(obstacle)
        return obstacle is None and self.stays_in_room(offset)

    def stays_in_room(self, offset: Vec3) -> bool:
        x, _, z = centre(self.own.bounds)
        stays = self.room is None or self.room.holds((x + offset[0], z + offset[2]))
        self.left_the_room |= not stays
        return stays

    def blame(self, obstacle: int | None) -> None:
        if obstacle is not None and obstacle not in self.in_the_way:
            self.in_the_way.append(obstacle)

    def first_that_works(
        self, packing: Packing, search: Search, spots: Iterable[Spot], attempt: Callable[[float, float], Vec3 | None]
    ) -> Vec3 | None:
        width, height, depth = (round(side, 6) for side in extent(self.box))
        for size, blamed in packing.full_for.items():
            if size[0] <= width and size[1] <= height and size[2] <= depth:
                self.in_the_way += [other for other in blamed if other not in self.in_the_way]
                return None
        tried = set()
        for spot in spots:
            if spot not in tried and (found := attempt(*spot)):
                packing.add(search, spot)
                return found
            tried.add(spot)
        if self.wish.facing is None:
            packing.full_for[width, height, depth] = self.in_the_way[-_MOST_BLAMED:]
        return None

    def dropped(self, offset: Vec3) -> tuple[Vec3, int | None]:
        distance, landing = self.rest.fall(self.whole.moved(offset))
        return add(offset, (0.0, -distance, 0.0)), landing

    def touches(self, offset: Vec3, others: Iterable[int]) -> bool:
        """Not the same as landing on one: a rug or the ground may be level with it, and catch the fall instead."""
        shape = self.whole.moved(offset)
        return any(shape.is_within(PENETRATION, self.rest.index.shape(other)) for other in others)

    def settled(self, offset: Vec3) -> Vec3 | None:
        """Standing on whatever is below, or on a rug that lies there. None if the place is taken."""
        if on_a_rug := self.on_rugs(offset):
            return on_a_rug
        for start in (offset, add(offset, (0.0, self.step, 0.0))):
            if self.fits(start):
                landed = self.dropped(start)[0]
                return landed if landed == start or self.fits(landed) else None
        return None

    def on_rugs(self, offset: Vec3) -> Vec3 | None:
        """Lifted onto the rugs that lie at a place on the floor, if there are any and it can stand there."""
        rise = self.rest.onto_rugs(self.whole.moved(offset))
        lifted = add(offset, (0.0, rise, 0.0))
        return lifted if rise and self.fits(lifted) and self.would_stay(lifted) else None

    def would_stay(self, offset: Vec3) -> bool:
        """Whether the place would carry it. One that is tilted may still topple, which the checks then report."""
        shape = self.own.moved(offset)
        if self.rest.is_steady(shape):
            return True
        return balance.has_level_footing(shape, [self.rest.index.shape(other) for other in self.rest.touched(shape)])

    def taken(self, window: Bounds, region: Bounds, bottom: float, own_pieces: Container[int] = ()) -> list[Bounds]:
        """The boxes in the frame of what stands in a window of it. What encloses the region counts piece by piece."""
        around = self.axes.to_world_box(window)
        index, own = self.rest.index, self.own.bounds
        trial = shifted(
            own, subtract((centre(around)[0], bottom, centre(around)[2]), (centre(own)[0], own[1], centre(own)[2]))
        )
        found: list[Bounds] = []
        for other in self.rest.barriers(between_heights(grown(around, self.gap), window[1], window[4])):
            other_box = index.boxes[other]
            if roles.is_rug(index, other, other_box) or roles.share_the_floor(index, self.id, trial, other, other_box):
                continue
            shape = index.shape(other)
            box = self.axes.box(shape)
            if other in own_pieces or covers(box, region, PENETRATION):
                boxes = [piece.transformed(self.axes.inward).bounds for piece in shape.pieces]
                tall = (box for box in boxes if box[4] > window[1] and box[1] < window[4])
                found += [box for box in tall if not covers(box, region, PENETRATION)]
            else:
                found.append(box if self.wish.relation == "against" else grown(box, self.gap))
        return found

    def standing_height(self, node_id: int) -> float:
        """The height of what an object stands on. For one that hangs or floats, that of the floor below it."""
        return self.once(("floor", node_id), lambda: self._standing_height(node_id))

    def _standing_height(self, node_id: int) -> float:
        index, nodes = self.rest.index, self.store.nodes
        shape = bodies.shape_of(self.store, node_id)
        x, _, z = centre(box := shape.bounds)
        if box[4] <= 0:
            return box[1]
        itself = set(self.store.subtree(node_id))
        knee = box[1] + max(TOUCHING, extent(box)[1] / 4)
        heights = [0.0]
        for other in self.rest.solids(between_heights(box, 0.0, knee)):
            below, tags = index.boxes[other], nodes[other].tags
            if other in itself or bodies.WALL in tags:
                continue
            width, _, depth = extent(below)
            # A room's floor may end at a wall's inner side. Anything else that ends there is furniture.
            slack = min(extent(box)[::2]) if bodies.FLOOR in tags else 0.0
            is_floor = bodies.FLOOR in tags or width * depth >= _LEAST_FLOOR_AREA
            if is_floor and below[4] <= knee and covers(below, (x, 0.0, z, x, 0.0, z), slack):
                heights.append(below[4])
            elif box[1] > max(heights) and balance.rests_on(shape, index.shape(other)):
                heights.append(box[1])
        return max(heights)

    def instead_of(self, asked: Vec3, found: Vec3, avoided: int | None = None, why: str = "to fit") -> Vec3:
        """Returns `found`, and notes how far to the side of `asked` that is, and why."""
        if (distance := math.dist(asked[::2], found[::2])) > PENETRATION * fineness(self.own.bounds):
            cause = self.rest.obstacle(self.whole.moved(asked)) or avoided
            reason = why if cause is None else f"to avoid {self.names([cause])[0]}"
            self.note = f"was shifted {length_text(distance, 3)} {reason}"
        return found

    def names(self, ids: Iterable[int]) -> list[str]:
        volumes = self.rest.index.volumes
        return [repr(self.store.nodes[one].name) + (" (keep_clear)" if one in volumes else "") for one in ids]

    def refusal(self, reason: str, advice: str) -> SceneError:
        wish = self.wish
        where = wish.relation + ("" if wish.target is None else f" {self.store.nodes[wish.target].name!r}")
        message = (
            f"{self.name!r} cannot be placed {where.replace('_', ' ', wish.relation.count('_'))}: {reason}. {advice}"
        )
        return SceneError(
            message, "no_room", in_the_way=[self.store.nodes[one].name for one in self.in_the_way[:_MOST_BLAMED]]
        )

    def no_room(self, advice: str) -> SceneError:
        if not self.in_the_way and self.left_the_room and self.room:
            return self.refusal(f"that would take it out of {self.room.name!r}", advice)
        if not self.in_the_way:
            return self.refusal("there is no spot where it would not topple", advice)
        verb = "is" if len(self.in_the_way) == 1 else "are"
        return self.refusal(f"there is no room, {listed(self.names(self.in_the_way))} {verb} in the way", advice)


def _turned(shape: Assembly, turn: Matrix) -> Assembly:
    def turned(piece: Piece) -> Piece:
        piece = piece.transformed(turn)  # Without its noise, a box turned square to the axes is known to be so.
        return piece._replace(matrix=tuple(0.0 if abs(value) < 1e-14 else value for value in piece.matrix))

    return Assembly([turned(piece) for piece in shape.pieces])
