"""Places for copies that are spread evenly along the path of a conveyor, a road or a fence."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.components import Course
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry import relief, transform
from scenewright.geometry.bounds import extent
from scenewright.geometry.boxes import Floats, between_heights, grown
from scenewright.geometry.paths import CentreLine, corners_of, unit
from scenewright.geometry.transform import Matrix, Vec3
from scenewright.spatial import bodies, roles, terrain
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import body_index
from scenewright.spatial.lengths import length_text
from scenewright.spatial.standing import Original, StandingArea


def spread_along(store: Store, tops: Sequence[int], count: int, target: int, offset: Vec3, gap: float) -> list[Matrix]:
    """The moves from the original to its copies. `offset` is to the right of the path, up, and forward along it."""
    name, course = store.nodes[target].name, store.nodes[target].get(Course)
    if course is None:
        raise SceneError(f"along: {name!r} has no path. Name a conveyor, a road, a fence, a pipe or a sweep.")
    if len(tops) > 1 or target in store.subtree(tops[0]):
        raise SceneError("along copies one object, which must not be the path itself. Group several first.")
    original, points = Original(store, tops[0]), course.points(store, target)
    line = CentreLine.through(corners_of(points.tolist()))
    total = float(line.distances[-1])
    start, heading = _place_on(line, original, offset[0], course.width_in(store, target) / 2)
    forward = Heading.of(store, tops[0]).yaw if heading is None else heading
    long = extent(Heading.of_rotation((0.0, forward, 0.0)).box(original.shape))[2]
    slots = count + (start is not None)
    if (most := math.floor(total / (long + gap or 1e-9) + 1e-9) - (start is not None)) < count:
        raise SceneError(
            f"There is no room for {count:,} along {name!r}, which is {length_text(total, 4)} long, when each takes "
            f"{length_text(long + gap, 4)}. " + (f"Use a count of at most {most}." if most > 0 else "Not one fits."),
            "no_room",
            fit=max(most, 0),
        )
    distances = (np.arange(slots) + 0.5) * total / slots + offset[2]
    if start is not None:  # The original keeps its place in the row, and the others are in step with it if they can be.
        nearest = np.abs(distances - start).argmin()
        play = math.inf if line.is_loop else (total / slots - long) / 2
        distances = np.delete(distances + np.clip(start - distances[nearest], -play, play), nearest)
    spots, ways = line.at(distances % total if line.is_loop else distances)
    spots += unit(np.cross(ways, (0, 1, 0))) * offset[0]
    yaws = (np.degrees(np.arctan2(ways[:, 0], ways[:, 2])) - forward).round(6)
    moves = _set_down(store, target, original, spots, ways, yaws)
    return [(*move[:7], move[7] + offset[1], *move[8:]) for move in moves]


def _place_on(line: CentreLine, original: Original, aside: float, reach: float) -> tuple[float | None, float | None]:
    """If the original is in the row already: how far along, and the heading of the path there."""
    distances = np.linspace(0, line.distances[-1], 4_001)
    spots, ways = line.at(distances)
    spots += unit(np.cross(ways, (0, 1, 0))) * aside
    apart = np.hypot(spots[:, 0] - original.pivot[0], spots[:, 2] - original.pivot[2])
    nearest = int(apart.argmin())
    is_level = original.bottom + original.height > spots[nearest, 1] or aside != 0
    if apart[nearest] > max(reach, original.radius) or not is_level:
        return None, None
    return float(distances[nearest]), math.degrees(math.atan2(ways[nearest, 0], ways[nearest, 2]))


def _set_down(store: Store, target: int, original: Original, spots: Floats, ways: Floats, yaws: Floats) -> list[Matrix]:
    """On the path's own object where that is under them, and else on the ground or the floor."""
    index = body_index(store)
    x, y, z = spots.T
    box = grown((x.min(), y.min(), z.min(), x.max(), y.max(), z.max()), original.radius)
    floors = (
        one
        for one, top in index.meeting(between_heights(box, min(0.0, box[1]), box[4]))
        if one not in original.members and top[4] <= y.max() + 1e-3 and roles.is_ground(index, one)
    )
    under = sorted({*floors, *terrain.terrains_under(index, box)} - {target})
    surfaces = [
        StandingArea.made_of(store, [target]),
        *(StandingArea.made_of(store, bodies.body_shapes(store, one)) for one in under),
    ]
    rises = np.array([surface.resting(original, x, z, yaws) for surface in surfaces])
    rises[0, ~np.isfinite(relief.heights(surfaces[0].shape, x, z))] = -np.inf
    moves = []
    for place, (which, rise) in enumerate(zip(rises.argmax(axis=0).tolist(), rises.max(axis=0).tolist(), strict=True)):
        spot = (float(x[place]), float(z[place]), float(yaws[place]))
        if not math.isfinite(rise):
            moves.append(original.move_to(*spot, -original.bottom))
            continue
        move = original.move_to(*spot, rise)
        if which == 0 and ways[place, 1] and not original.is_rooted:
            move = transform.multiply(_lean(ways[place], (spot[0], original.bottom + rise, spot[1])), move)
        moves.append(surfaces[which].settled(original, move))
    return moves


def _lean(way: Floats, pivot: Vec3) -> Matrix:
    """From level to lying on a path that climbs this way."""
    heading = transform.rotation_matrix((0.0, math.degrees(math.atan2(way[0], way[2])), 0.0))
    pitch = transform.rotation_matrix((-math.degrees(math.asin(way[1])), 0.0, 0.0))
    return transform.about(pivot, transform.multiply(transform.multiply(heading, pitch), transform.invert(heading)))
