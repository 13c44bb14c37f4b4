"""What rests on an object, and follows its surface when the object is remade."""

from collections.abc import Iterator
from typing import NamedTuple

from scenewright import progress
from scenewright.core import pose
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import shifted
from scenewright.geometry.tolerances import NOISE, TOUCHING
from scenewright.geometry.transform import ZERO, Vec3
from scenewright.spatial import bodies, terrain
from scenewright.spatial.carrying import resting_on
from scenewright.spatial.index import body_index

_DOWN = (0.0, -1.0, 0.0)
_FEET = ((0.0, 0.0), (-0.4, -0.4), (-0.4, 0.4), (0.4, -0.4), (0.4, 0.4))  # Shares of a rider's width and depth.
_MOST_LAYERS = 32


class _Seat(NamedTuple):
    """The surface that carries something."""

    part: int
    layer: int
    """Which of the part's upward surfaces, from 0 at the top: one mesh can have several shelves."""
    height: float


class _Rider(NamedTuple):
    stack: dict[int, Vec3]
    """It and what it carries in turn, with their world positions."""
    bounds: Bounds
    footprint: Bounds
    """In the axes of the object that carries it, as `seat_box` is."""
    seat: _Seat | None
    """None for something that has no surface under its feet, as a lid on a rim has not. That follows the top."""
    seat_box: Bounds


class Riders:
    """Made before the object changes. `follow` is called after. Terrain has `ground_riders` instead."""

    def __init__(self, store: Store, object_id: int) -> None:
        self._store, self._object = store, object_id
        self._riders: list[_Rider] = []
        seen = {object_id, *store.ancestors(object_id)}
        node = store.nodes[object_id]
        is_ground = terrain.is_draped(node) or (terrain.is_terrain(node) and node.mesh is not None)
        resting = [] if is_ground else list(resting_on(store, object_id, seen))
        if resting:
            self._frame, self._box = store.world.frame(object_id), store.world.bounds(object_id)
        for body in progress.each(resting, "Finding what rests on it"):
            bounds = body_index(store).boxes[body]
            seat = self._seat_nearest(bounds, bounds[1])
            if seat and seat.height < bounds[1] - min(2 * TOUCHING, extent(bounds)[1] / 2):
                seat = None
            if seat or bounds[4] > body_index(store).boxes[object_id][4]:
                stack = [body]
                for lower in stack:
                    stack += resting_on(store, lower, seen)
                positions = {one: store.world.position(one) for one in stack}
                footprint = self._local(bodies.body_shapes(store, body))
                seat_box = self._local([seat.part]) if seat else footprint
                self._riders.append(_Rider(positions, bounds, footprint, seat, seat_box))

    def _local(self, shapes: list[int]) -> Bounds:
        box = self._store.world.bounds_in(self._frame, shapes)
        assert box is not None
        return box

    def _seats(self, parts: list[int], bounds: Bounds) -> list[_Seat]:
        """For each upward surface of these parts, the highest point under something with these bounds."""
        (x, _, z), (width, _, depth) = centre(bounds), extent(bounds)
        highest: dict[tuple[int, int], float] = {}
        for part in parts:
            shape = bodies.assemble(self._store, [part])
            x0, _, z0, x1, _, z1 = shape.bounds
            if x0 < bounds[3] and bounds[0] < x1 and z0 < bounds[5] and bounds[2] < z1:
                for u, v in _FEET:  # A foot beyond the part's edge is drawn in, so that a narrow rail is found too.
                    spot = (
                        _clamped(x + u * width, x0 + 1e-6, x1 - 1e-6),
                        _clamped(z + v * depth, z0 + 1e-6, z1 - 1e-6),
                    )
                    for layer, height in enumerate(_upward_surfaces(shape, *spot)):
                        highest[part, layer] = max(height, highest.get((part, layer), height))
        return [_Seat(*key, height) for key, height in highest.items()]

    def _seat_nearest(self, bounds: Bounds, height: float) -> _Seat | None:
        seats = self._seats(bodies.body_shapes(self._store, self._object), bounds)
        return min(seats, key=lambda seat: abs(seat.height - height), default=None)

    def follow(self) -> list[str]:
        """Returns the names of what it moved."""
        store, moved = self._store, []
        targets: dict[int, Vec3] = {}
        for rider in progress.each(self._riders, "Moving what rests on it"):
            if offset := self._offset(rider):
                targets |= {one: transform.add(position, offset) for one, position in rider.stack.items()}
        for one in sorted(targets, key=lambda one: sum(1 for _ in store.ancestors(one))):  # Parents first.
            node = store.nodes.get(one)
            if node and not node.locked and transform.tidy(store.world.position(one)) != transform.tidy(targets[one]):
                store.put([pose.moved_to(store, node, targets[one])])
                moved.append(node.name)
        return moved

    def _offset(self, rider: _Rider) -> Vec3 | None:
        if rider.seat is None:
            box = self._store.world.bounds(self._object)
            return (0.0, box[4] - self._box[4], 0.0) if box and self._box else None
        part, layer = self._store.nodes.get(rider.seat.part), rider.seat.layer
        slide, seat = ZERO, None
        if part and part.has_shape:
            slide = transform.transform_vector(self._frame, _slide(rider, self._local([part.id])))
            seats = self._seats([part.id], shifted(rider.bounds, slide))
            seat = min(seats, key=lambda seat: abs(seat.layer - layer), default=None)
        if seat is None and self._box and (box := self._store.world.bounds(self._object)):
            share = (rider.seat.height - self._box[1]) / (extent(self._box)[1] or 1.0)
            seat = self._seat_nearest(shifted(rider.bounds, slide), box[1] + share * extent(box)[1])
        return None if seat is None else (slide[0], seat.height - rider.seat.height, slide[2])


def _slide(rider: _Rider, seat_box: Bounds) -> Vec3:
    """Nothing while the surface still reaches under it. Otherwise it keeps its share of the way across."""
    moves = []
    for axis in (0, 2):
        (start, end), (old_start, old_end) = rider.footprint[axis::3], rider.seat_box[axis::3]
        low, high = seat_box[axis::3]
        if low <= max(start, old_start) + NOISE and min(end, old_end) - NOISE <= high:
            moves.append(0.0)
            continue
        play = old_end - old_start - (end - start)
        share = _clamped((start - old_start) / play, 0, 1) if play > NOISE else 0.5
        moves.append(low + share * (high - low - (end - start)) - start)
    return (moves[0], 0.0, moves[1])


def _upward_surfaces(shape: Assembly, x: float, z: float) -> Iterator[float]:
    """The heights at which a plumb line enters the shape, from the top down."""
    start = shape.bounds[4] + TOUCHING
    for crossing in range(1 if shape.is_convex else _MOST_LAYERS):
        if (hit := shape.ray_hit((x, start, z), _DOWN)) is None:
            return
        if crossing % 2 == 0:
            yield start - hit[0]
        start -= hit[0] + 1e-6


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
