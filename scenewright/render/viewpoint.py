"""Where a photographer would stand in a room, and with what lens: the main pieces whole, and nothing in the way."""

import math
from typing import NamedTuple

import numpy as np

from scenewright.core.store import Store
from scenewright.geometry.transform import Vec3
from scenewright.render.camera import Camera, looking
from scenewright.render.interiors import roof_heights, within
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array
from scenewright.spatial.room import Room

_EYE_HEIGHT = 1.3
_SPANS = (72.0, 84.0, 96.0)  # Degrees across the picture's longer side, as lenses of 25, 20 and 16 mm give.
_DROPS = (0.08, 0.2)  # The least and the most, of the picture's height, by which it is shifted to show more floor.
_EDGE = 0.96  # A piece that comes nearer to the frame looks cut.
_TURNS = 72
_SLOPES = np.linspace(-0.8, 0.25, 8, dtype=np.float32)
_MOST_PIECES, _MOST_STANDS = 40, 72
_OFF_THE_WALL, _TOO_NEAR = 0.15, 1.2
_UNDER_A_ROOF = 0.8  # From the eye up to its outer side.


class _Pieces(NamedTuple):
    """The objects in a room, as upright boxes. The last axis runs over them."""

    low: Array
    high: Array
    front: Array
    worth: Array


class _Sight(NamedTuple):
    """Where pieces lie in a level view, in metres at a depth of one. Each is shaped (stand, piece, turn)."""

    left: Array
    right: Array
    bottom: Array
    top: Array


def eye_level(
    store: Store,
    room: Room,
    shapes: Shapes,
    furniture: Array,
    doors: Array,
    focus: Array | None,
    look_at: Vec3 | None,
    size: tuple[int, int],
) -> Camera:
    """A level camera, so that upright edges stay upright. The arrays say yes or no of every shape."""
    width, height = size
    y = room.floor_height + min(_EYE_HEIGHT, 0.6 * (room.ceiling_height - room.floor_height))
    pieces = _pieces(room, shapes, furniture, doors, focus)
    stands = _stands(store, room, pieces, y)
    turns = np.arange(_TURNS) * (2 * math.pi / _TURNS)
    zooms = [max(width, height * 1.1) / 2 / math.tan(math.radians(span) / 2) for span in _SPANS]
    sight = _sight(pieces, stands, turns)
    scores = _scores(room, pieces, stands, turns, sight, [(width / zoom, height / zoom) for zoom in zooms])
    yaws = np.broadcast_to(turns, scores.shape[1:])
    if look_at is not None:
        yaws = np.broadcast_to(np.arctan2(look_at[2] - stands[2], look_at[0] - stands[0])[:, None], yaws.shape)
        scores = np.where(np.arange(_TURNS) == np.rint(yaws / turns[1]) % _TURNS, scores, -np.inf)
    lens, stand, turn = np.unravel_index(np.argmax(scores), scores.shape)
    zoom, yaw = zooms[lens], yaws[stand, turn]
    drop = _drop(_Sight(*(side[stand, pieces.worth > 0, turn] * zoom for side in sight)), width, height)
    axes = looking(np.array([math.cos(yaw), 0, math.sin(yaw)]))
    return Camera(stands[:, stand], axes, width, height, zoom, math.sqrt(room.area), 0.02, drop=drop)


def _drop(seen: _Sight, width: int, height: int) -> float:
    """In pixels, as `seen` is here: enough for the feet of the pieces in view, but no more than their heads allow."""
    least, most = (share * height for share in _DROPS)
    is_held = np.maximum(-seen.left, seen.right) < width / 2
    needed, allowed = -seen.bottom[is_held] - 0.46 * height, 0.48 * height - seen.top[is_held]
    wanted = needed[needed < 1.4 * most].max(initial=least)
    return float(np.clip(min(wanted, allowed[allowed > least].min(initial=most)), least, most))


def _pieces(room: Room, shapes: Shapes, furniture: Array, doors: Array, focus: Array | None) -> _Pieces:
    """Doors are worth nothing, but one that stands open can be in the way."""
    reach = np.abs(shapes.half_axes).sum(axis=1)
    starts, ends = shapes.centres - reach, shapes.centres + reach
    here = (furniture | doors) & within(room, shapes.centres[0], shapes.centres[2])
    here &= (ends[1] > room.floor_height + 0.05) & (starts[1] < room.ceiling_height)
    members = np.flatnonzero(here)
    _, firsts, piece = np.unique(shapes.owner[members], return_index=True, return_inverse=True)
    low, high = np.full((len(firsts), 3), np.inf), np.full((len(firsts), 3), -np.inf)
    np.minimum.at(low, piece, starts.T[members])
    np.maximum.at(high, piece, ends.T[members])
    wide, tall, deep = (high - low).T
    # A room is known by what takes most of its floor, such as the bed, and seldom by its cupboards.
    worth = np.minimum(wide * deep, 4) * np.select([tall < 0.2, tall > 1.7], [0, 0.4], 1)
    worth = (worth + 0.2 * np.minimum(np.maximum(wide, deep) * tall, 1.5)) * ~doors[members[firsts]]
    if focus is not None:
        worth *= np.where(np.bincount(piece, focus[members], len(firsts)) > 0, 10 / np.maximum(worth, 0.1), 1)
    front = shapes.fronts(members[firsts])
    kept = np.argsort(-worth - wide * deep * doors[members[firsts]], kind="stable")[:_MOST_PIECES]
    return _Pieces(low[kept].T, high[kept].T, front[:, kept], worth[kept])


def _stands(store: Store, room: Room, pieces: _Pieces, y: float) -> Array:
    """Places for the eye, shaped (3, N): along the walls, and over the floor in case those are taken."""
    spots: list[Array] = []
    step = max(0.5, sum(math.dist(*edge) for edge in room.edges()) / 44)
    for start, end in room.edges():
        if (length := math.dist(start, end)) > 0.5:
            along = np.subtract(end, start) / length
            inward = np.array([-along[1], along[0]])
            ways = np.linspace(_OFF_THE_WALL, length - _OFF_THE_WALL, max(int(length / step) | 1, 3))
            spots += [start + along * way + inward * _OFF_THE_WALL for way in ways]
    x0, _, z0, x1, _, z1 = room.bounds
    spots += [np.array([x, z]) for x in np.linspace(x0, x1, 6)[1:-1] for z in np.linspace(z0, z1, 6)[1:-1]]
    x, z = np.array(spots).T
    stands = np.stack([x, np.full_like(x, y), z])
    inside = within(room, x, z) & (roof_heights(store, room, x, z) > y + _UNDER_A_ROOF)
    stands = stands[:, inside] if inside.any() else stands
    # Over a bed or a table is a fair place for a camera, but in or just over anything is not.
    margin = np.array([0.05, 0.35, 0.05])[:, None, None]
    taken = (stands[..., None] > pieces.low[:, None] - margin) & (stands[..., None] < pieces.high[:, None] + margin)
    free = ~taken.all(axis=0).any(axis=1)
    return (stands[:, free] if free.any() else stands)[:, :_MOST_STANDS]


def _sight(pieces: _Pieces, stands: Array, turns: Array) -> _Sight:
    (x0, y0, z0), (x1, y1, z1) = (
        (ends[:, None] - stands[..., None]).astype(np.float32)[..., None] for ends in (pieces.low, pieces.high)
    )
    x, z = np.stack([x0, x0, x1, x1]), np.stack([z0, z1, z0, z1])
    cos, sin = np.cos(turns, dtype=np.float32), np.sin(turns, dtype=np.float32)
    depths = x * cos + z * sin
    near, far = np.maximum(depths.min(axis=0), 0.05), np.maximum(depths.max(axis=0), 0.05)
    across = np.where(far > 0.05, (z * cos - x * sin) / np.maximum(depths, 0.05), 100)
    return _Sight(
        across.min(axis=0), across.max(axis=0), np.minimum(y0 / near, y0 / far), np.maximum(y1 / near, y1 / far)
    )


def _scores(
    room: Room, pieces: _Pieces, stands: Array, turns: Array, sight: _Sight, frames: list[tuple[float, float]]
) -> Array:
    """For each frame, stand and turn. A frame is a picture's width and height at a depth of one metre."""
    way = np.stack([np.cos(turns + 1e-4), np.sin(turns + 1e-4)])
    walls = _to_walls(room, stands, way)
    distance, unhidden = _to_pieces(pieces, stands, way, walls)
    nearness = np.maximum(1 - distance / max(_TOO_NEAR, 0.15 * math.sqrt(room.area)), 0).mean(axis=2)
    apart = np.abs((turns[:, None] - turns + math.pi) % (2 * math.pi) - math.pi)

    toward = stands[::2, :, None] - (pieces.low + pieces.high)[::2, None] / 2
    facing = (toward * pieces.front[::2, None]).sum(axis=0) / np.maximum(np.hypot(*toward), 1e-6)
    value = pieces.worth * (1 + 0.8 * np.minimum(facing, 0.6)) * unhidden / max(pieces.worth.sum(), 0.5)
    is_tall = pieces.high[1] > stands[1, 0]
    deserved = np.clip(0.06 * pieces.worth, 0.02, 0.12)[:, None]  # Of the picture.
    full = np.maximum((sight.right - sight.left) * (sight.top - sight.bottom), 1e-6)
    windows = [one for one in room.openings if one.kind == "window"]
    bearings = [np.arctan2(one.centre[1] - stands[2], one.centre[0] - stands[0])[:, None] for one in windows]

    scores = []
    for number, (width, height) in enumerate(frames):
        side, foot, head = _EDGE * width / 2, (0.47 + _DROPS[1]) * height, (0.5 - _DROPS[1]) * height
        held = np.maximum(np.minimum(sight.right, side) - np.maximum(sight.left, -side), 0)
        held *= np.maximum(np.minimum(sight.top, head) - np.maximum(sight.bottom, -foot), 0)
        whole, share = held / full, held / (width * height)
        shown = np.sqrt(np.minimum(share / deserved, 1)) * (0.5 * whole**2 + 0.5 * np.maximum(10 * whole - 9, 0))
        furniture = (shown * value[..., None]).sum(axis=1)
        cut = (np.sqrt(share) * np.minimum(4 * (1 - whole), 1) * (unhidden * (1 + is_tall))[..., None]).sum(axis=1)
        looming = np.maximum(share - 0.12, 0) + share * (np.maximum(-facing, 0) * unhidden)[..., None]
        looming = looming[:, is_tall].sum(axis=1)  # Worst of all is the back of something tall.

        half = math.atan(width / 2)
        view = (apart < half) / np.cos(np.minimum(apart, half)) ** 2  # The edges of a wide view are stretched.
        view /= view.sum(axis=0)
        # The far corner of a room, near the middle of the picture, is what gives it depth.
        depth = (walls @ view + walls) / 2 / walls.max()
        glass = sum(
            (np.cos(turns - bearing) > math.cos(0.8 * half)) * one.width * one.height
            for one, bearing in zip(windows, bearings, strict=True)
        )
        daylight = 0.25 * np.minimum(glass / 3, 1)
        scores.append(
            2.5 * furniture + depth + daylight - 3 * (nearness @ view) - 0.5 * cut - 3 * looming - 0.2 * number
        )
    return np.array(scores)


def _to_walls(room: Room, stands: Array, way: Array) -> Array:
    nearest = np.full((stands.shape[1], way.shape[1]), np.inf)
    for (x0, z0), (x1, z1) in room.edges():
        x, z = x0 - stands[0, :, None], z0 - stands[2, :, None]
        crossing = way[0] * (z1 - z0) - way[1] * (x1 - x0) + 1e-12
        distance, share = (x * (z1 - z0) - z * (x1 - x0)) / crossing, (x * way[1] - z * way[0]) / crossing
        nearest = np.where((distance > 0) & (share >= 0) & (share <= 1), np.minimum(nearest, distance), nearest)
    return np.where(np.isfinite(nearest), nearest, 1e-3)


def _to_pieces(pieces: _Pieces, stands: Array, way: Array, walls: Array) -> tuple[Array, Array]:
    """For each stand, turn and slope, the distance in plan to the first piece or wall; and for each stand and piece,
    the share of it that nothing hides."""
    distance = np.repeat(walls[..., None], len(_SLOPES), axis=2).astype(np.float32)
    met = np.full(distance.shape, -1, np.int8)
    aimed, seen = np.zeros((2, stands.shape[1], len(pieces.worth)))
    for piece, box in enumerate(np.stack([pieces.low, pieces.high]).transpose(2, 0, 1)):
        plan = ((box[:, ::2, None, None] - stands[::2, :, None]) / way[:, None]).astype(np.float32)
        upward = ((box[:, 1, None] - stands[1, 0]) / (_SLOPES + 1e-6)).astype(np.float32)
        enters = np.maximum(plan.min(axis=0).max(axis=0)[..., None], np.maximum(upward.min(axis=0), 0))
        meets = enters < np.minimum(plan.max(axis=0).min(axis=0)[..., None], upward.max(axis=0))
        aimed[:, piece] = meets.sum(axis=(1, 2))
        first = meets & (enters < distance)
        distance[first], met[first] = enters[first], piece
    for piece in range(len(pieces.worth)):
        seen[:, piece] = (met == piece).sum(axis=(1, 2))
    return distance, (seen + 0.5) / (aimed + 0.5)
