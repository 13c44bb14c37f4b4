"""What scattered copies must keep clear of, as seen from above."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from scenewright import progress
from scenewright.components import Course, Recipe
from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.boxes import Floats, Mask, between_heights
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import PENETRATION
from scenewright.spatial import bodies, terrain
from scenewright.spatial.index import body_index
from scenewright.spatial.standing import Original, StandingArea
from scenewright.spatial.zones import zone_as_room

_FAR = 1e7
_LARGE_PIECE = 10.0  # metres across
_MOST_TRIANGLES = 20_000


class Obstacles:
    """Every solid and keep-clear volume at a copy's height, and at any height whatever is to be avoided."""

    def __init__(self, store: Store, surface: StandingArea, avoid: Sequence[int]) -> None:
        import shapely

        index = body_index(store)
        around = between_heights(surface.bounds, -_FAR, _FAR)
        others = sorted(one for one, _ in index.meeting(around) if one not in surface.carriers)
        avoided = {member for one in avoid if one not in surface.carriers for member in store.subtree(one)}
        if surface.area:
            avoided.discard(surface.area.id)
        zones = (one for one in sorted(avoided) if one not in index.boxes and bodies.MARKER in store.nodes[one].tags)
        plans, spans = [], []
        for one in progress.each([*others, *zones], "Finding what is in the way", 0, 0):
            if terrain.is_terrain(store.nodes[one]) and one not in avoided:
                continue
            shape = index.shape(one) if one in index.boxes else bodies.shape_of(store, one)
            # Hills can be remade, so what is clear only by its height would not stay so.
            span = (-math.inf, math.inf) if one in avoided or surface.is_terrain else shape.bounds[1::3]
            for plan in _plans(store, one, shape):
                plans.append(plan)
                spans.append(span)
        for one in avoided:  # A house is avoided as a whole, even where it has no floor.
            node = store.nodes[one]
            if one not in index.boxes and not node.has_shape and (node.get(Recipe) or bodies.ROOM in node.tags):
                plans.append(_hull(bodies.shape_of(store, one).pieces))
                spans.append((-math.inf, math.inf))
        self._tree = shapely.STRtree(plans)
        self._spans = np.array(spans).reshape(-1, 2)

    def are_clear(self, x: Floats, z: Floats, bottoms: Floats, original: Original, gap: float) -> Mask:
        import shapely

        place, obstacle = self._tree.query(shapely.points(x, z), "dwithin", original.radius + gap)
        low, high = self._spans[obstacle].T
        clear = np.ones(len(x), bool)
        clear[place[(high > bottoms[place] + PENETRATION) & (low < bottoms[place] + original.height)]] = False
        return clear


def _plans(store: Store, body: int, shape: Assembly) -> Iterator[Any]:
    import shapely

    if zone := zone_as_room(store, body):
        yield shapely.Polygon(zone.outline)
    elif course := store.nodes[body].get(Course):
        half = course.width_in(store, body) / 2
        line = shapely.LineString(course.points(store, body)[:, ::2]).simplify(half / 1000)
        yield line.buffer(1.02 * half, cap_style="square", join_style="mitre")
    elif _is_small(shape.bounds):
        yield _hull(shape.pieces)
    else:
        for piece in shape.pieces:
            if piece.is_convex or _is_small(piece.bounds) or len(piece.shape().faces) > _MOST_TRIANGLES:
                yield _hull([piece])
            else:  # A road or a wall that winds would otherwise claim all the land between its bends.
                triangles = shapely.linestrings(piece.facets()[::2].transpose(2, 1, 0))
                yield from np.asarray(shapely.convex_hull(triangles))


def _is_small(box: Sequence[float]) -> bool:
    return max(box[3] - box[0], box[5] - box[2]) < _LARGE_PIECE


def _hull(pieces: Sequence[Piece]) -> Any:
    import shapely

    matrices = (np.reshape(piece.matrix, (3, 4))[::2] for piece in pieces)
    points = [piece.shape().vertices @ m[:, :3].T + m[:, 3] for piece, m in zip(pieces, matrices, strict=True)]
    return shapely.LineString(np.vstack(points)).convex_hull
