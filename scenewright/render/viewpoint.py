"""Where a photographer would stand in a room: far back, clear of the furniture, and facing the most of it."""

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

_EYE_HEIGHT = 1.45
_WIDE, _TALL = math.radians(80), math.radians(75)  # The most that the view spans.
_DROP = 0.11  # Of the picture's height, so that it shows more floor than ceiling.
_TURNS = 72
_RISES = np.linspace(-1.1, 0.4, 8, dtype=np.float32)  # As shares of half the picture's height.
_MOST_PIECES, _MOST_STANDS = 32, 56
_TOO_NEAR = 1.5
_UNDER_A_ROOF = 0.8  # From the eye up to its outer side.


class _Pieces(NamedTuple):
    """The objects in a room, as upright boxes. The last axis runs over them."""

    low: Array
    high: Array
    front: Array
    worth: Array


def eye_level(
    store: Store,
    room: Room,
    shapes: Shapes,
    furniture: Array,
    focus: Array | None,
    look_at: Vec3 | None,
    size: tuple[int, int],
) -> Camera:
    """A level camera, so that upright edges stay upright. `furniture` and `focus` say yes or no of every shape."""
    width, height = size
    zoom = max(width / 2 / math.tan(_WIDE / 2), height / 2 / math.tan(_TALL / 2))
    y = room.floor_height + min(_EYE_HEIGHT, 0.6 * (room.ceiling_height - room.floor_height))
    pieces = _pieces(room, shapes, furniture, focus)
    stands = _stands(store, room, pieces, y)
    turns = np.arange(_TURNS) * (2 * math.pi / _TURNS)
    scores = _scores(room, pieces, stands, turns, math.atan(width / 2 / zoom), height / 2 / zoom)
    if look_at is None:
        stand, turn = np.unravel_index(np.argmax(scores), scores.shape)
        yaw = turns[turn]
    else:
        yaws = np.arctan2(look_at[2] - stands[2], look_at[0] - stands[0])
        stand = np.argmax(scores[np.arange(len(yaws)), np.rint(yaws / turns[1]).astype(int) % _TURNS])
        yaw = yaws[stand]
    axes = looking(np.array([math.cos(yaw), 0, math.sin(yaw)]))
    return Camera(stands[:, stand], axes, width, height, zoom, math.sqrt(room.area), 0.02, drop=_DROP * height)


def _pieces(room: Room, shapes: Shapes, furniture: Array, focus: Array | None) -> _Pieces:
    reach = np.abs(shapes.half_axes).sum(axis=1)
    starts, ends = shapes.centres - reach, shapes.centres + reach
    here = furniture & within(room, shapes.centres[0], shapes.centres[2])
    here &= (ends[1] > room.floor_height + 0.05) & (starts[1] < room.ceiling_height)
    members = np.flatnonzero(here)
    _, firsts, piece = np.unique(shapes.owner[members], return_index=True, return_inverse=True)
    low, high = np.full((len(firsts), 3), np.inf), np.full((len(firsts), 3), -np.inf)
    np.minimum.at(low, piece, starts.T[members])
    np.maximum.at(high, piece, ends.T[members])
    wide, tall, deep = (high - low).T
    # A room is known by what takes most of its floor, such as the bed.
    worth = np.minimum(wide * deep, 4) ** 0.9 * (tall > 0.2) + 0.3 * np.minimum(np.maximum(wide, deep) * tall, 2.5)
    if focus is not None:
        worth *= np.where(np.bincount(piece, focus[members], len(firsts)) > 0, 10 / np.maximum(worth, 0.1), 1)
    front = shapes.fronts(members[firsts])
    kept = np.argsort(-worth, kind="stable")[:_MOST_PIECES]
    return _Pieces(low[kept].T, high[kept].T, front[:, kept], worth[kept])


def _stands(store: Store, room: Room, pieces: _Pieces, y: float) -> Array:
    """Places for the eye, shaped (3, N): along the walls, and over the floor in case those are taken."""
    spots: list[Array] = []
    step = max(0.5, sum(math.dist(*edge) for edge in room.edges()) / 36)
    for start, end in room.edges():
        if (length := math.dist(start, end)) > 0.5:
            along = np.subtract(end, start) / length
            inward = np.array([-along[1], along[0]])
            spots += [
                start + along * way + inward * 0.25 for way in np.linspace(0.25, length - 0.25, int(length / step) + 1)
            ]
    x0, _, z0, x1, _, z1 = room.bounds
    spots += [np.array([x, z]) for x in np.linspace(x0, x1, 7)[1:-1] for z in np.linspace(z0, z1, 7)[1:-1]]
    x, z = np.array(spots).T
    stands = np.stack([x, np.full_like(x, y), z])
    inside = within(room, x, z) & (roof_heights(store, room, x, z) > y + _UNDER_A_ROOF)
    stands = stands[:, inside] if inside.any() else stands
    # Over a bed or a table is a fair place for a camera, but in or just over anything is not.
    margin = np.array([0.12, 0.4, 0.12])[:, None, None]
    taken = (stands[..., None] > pieces.low[:, None] - margin) & (stands[..., None] < pieces.high[:, None] + margin)
    free = ~taken.all(axis=0).any(axis=1)
    return (stands[:, free] if free.any() else stands)[:, :_MOST_STANDS]


def _scores(room: Room, pieces: _Pieces, stands: Array, turns: Array, half_width: float, half_height: float) -> Array:
    """For each stand and each turn. Rays go all round from every stand, and a view is those within its width."""
    way = np.stack([np.cos(turns + 1e-4), np.sin(turns + 1e-4)])
    walls = _to_walls(room, stands, way)
    distance, met = _to_pieces(pieces, stands, way, _RISES * half_height, walls)
    apart = np.abs((turns[:, None] - turns + math.pi) % (2 * math.pi) - math.pi)
    view = (apart < half_width).astype(np.float32)
    view /= view.sum(axis=0)

    rays = (met[..., None] == np.arange(len(pieces.worth))).mean(axis=2).transpose(0, 2, 1)  # stand, piece, turn
    shown = rays @ view
    whole = shown * (apart[0] < half_width).sum() / np.maximum(rays.sum(axis=2, keepdims=True), 1e-6)
    toward = stands[::2, :, None] - (pieces.low + pieces.high)[::2, None] / 2
    away = np.maximum(np.hypot(*toward), 1e-6)
    facing = (toward * pieces.front[::2, None]).sum(axis=0) / away
    # What is right below the eye falls out of the bottom of the picture.
    value = pieces.worth * (1 + 0.8 * np.minimum(facing, 0.6)) * np.minimum(away / 2.2, 1)
    furniture = (np.minimum(shown / 0.04, 1) ** 0.5 * whole**1.5 * value[..., None]).sum(axis=1) / max(
        pieces.worth.sum(), 1
    )

    is_tall = (pieces.high[1] > stands[1, 0]) & (pieces.worth > 0.5)
    slivers = ((rays @ (apart < half_width + turns[1]) > 0) & (whole < 0.7))[:, is_tall].sum(axis=1)

    crowding = np.maximum(1 - distance / _TOO_NEAR, 0).mean(axis=2) @ view
    # The far corner of a room, near the middle of the picture, is what gives it depth.
    depth = (walls @ view + walls) / 2 / walls.max()
    windows = np.zeros_like(walls)
    for opening in room.openings:
        if opening.kind == "window":
            bearing = np.arctan2(opening.centre[1] - stands[2], opening.centre[0] - stands[0])[:, None]
            windows += (np.cos(turns - bearing) > math.cos(0.8 * half_width)) * opening.width * opening.height
    scores: Array = 2 * furniture + depth + 0.25 * np.minimum(windows / 3, 1) - 4 * crowding - 0.12 * slivers
    return scores


def _to_walls(room: Room, stands: Array, way: Array) -> Array:
    nearest = np.full((stands.shape[1], way.shape[1]), np.inf)
    for (x0, z0), (x1, z1) in room.edges():
        x, z = x0 - stands[0, :, None], z0 - stands[2, :, None]
        crossing = way[0] * (z1 - z0) - way[1] * (x1 - x0) + 1e-12
        distance, share = (x * (z1 - z0) - z * (x1 - x0)) / crossing, (x * way[1] - z * way[0]) / crossing
        nearest = np.where((distance > 0) & (share >= 0) & (share <= 1), np.minimum(nearest, distance), nearest)
    return np.where(np.isfinite(nearest), nearest, 1e-3)


def _to_pieces(pieces: _Pieces, stands: Array, way: Array, rises: Array, walls: Array) -> tuple[Array, Array]:
    """For each stand, turn and rise: the distance in plan to the first piece or wall, and which piece, or -1."""
    distance = np.repeat(walls[..., None], len(rises), axis=2)
    met = np.full(distance.shape, -1)
    for piece, box in enumerate(np.stack([pieces.low, pieces.high]).transpose(2, 0, 1)):
        plan = (box[:, ::2, None, None] - stands[::2, :, None]) / way[:, None]
        upward = (box[:, 1, None] - stands[1, 0]) / (rises + 1e-6)
        enters = np.maximum(plan.min(axis=0).max(axis=0)[..., None], np.maximum(upward.min(axis=0), 0))
        leaves = np.minimum(plan.max(axis=0).min(axis=0)[..., None], upward.max(axis=0))
        first = (enters < leaves) & (enters < distance)
        distance[first], met[first] = enters[first], piece
    return distance, met
