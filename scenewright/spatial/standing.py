"""How copies of an object would stand on a surface, worked out for many places at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry import relief, transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import Floats, Mask, between_heights
from scenewright.geometry.piece import Piece
from scenewright.geometry.sweeps import circle
from scenewright.geometry.tolerances import TOUCHING
from scenewright.geometry.transform import Matrix
from scenewright.spatial import bodies, roles, terrain
from scenewright.spatial.heading import DOWN
from scenewright.spatial.index import body_index
from scenewright.spatial.room import Room
from scenewright.spatial.rooms import rooms_of
from scenewright.spatial.zones import zone_as_room

_RIM = np.vstack([circle(2, 12), (0, 0)]).T
_STEEPEST = math.tan(math.radians(30))
_STEEPEST_FOR_ROOTS = math.tan(math.radians(45))
_LEVEL = 1e-6
_BATCH = 300_000


class Original:
    """An object with all below it. Its copies are turned about the vertical through `pivot`."""

    def __init__(self, store: Store, top: int) -> None:
        self.node = store.nodes[top]
        self.members = set(store.subtree(top))
        shapes = bodies.solid_shapes_below(store, top)
        self.shape = bodies.assemble(store, shapes) if shapes else bodies.shape_of(store, top)
        self.bottom, self.height = self.shape.bounds[1], extent(self.shape.bounds)[1]
        self.is_rooted = terrain.is_rooted(self.node)
        self.sole = terrain.sole(self.node, self.shape)
        x, _, z = self.sole.mean(axis=1).tolist() if self.is_rooted else centre(self.shape.bounds)
        self.pivot = (x, 0.0, z)
        corners = np.hstack([piece.facets().reshape(3, -1) for piece in self.shape.pieces])
        # A curved primitive reaches a little beyond its facets.
        self.radius = 1.01 * float(np.hypot(corners[0] - x, corners[2] - z).max()) + 1e-4

    def move_to(self, x: float, z: float, yaw: float, rise: float) -> Matrix:
        turn = transform.about(self.pivot, transform.rotation_matrix((0.0, yaw, 0.0)))
        return transform.multiply(transform.compose((x - self.pivot[0], rise, z - self.pivot[2])), turn)

    def gaps_over(self, ground: Assembly, x: Floats, z: Floats, yaws: Floats) -> Floats:
        """Under each point of its sole at each place, shaped (places, points)."""
        u, y, v = self.sole - np.array(self.pivot)[:, None]
        cos, sin = np.cos(np.radians(yaws))[:, None], np.sin(np.radians(yaws))[:, None]
        return np.asarray(y - relief.heights(ground, x[:, None] + u * cos + v * sin, z[:, None] - u * sin + v * cos))


@dataclass(frozen=True)
class StandingArea:
    """The top of some bodies, or the part of it that is within an area."""

    carriers: frozenset[int]
    shape: Assembly
    is_terrain: bool
    area: Room | None = None

    @classmethod
    def of(cls, store: Store, target: int, originals: Sequence[Original]) -> "StandingArea":
        """A room or a zone stands for the floor or ground under it."""
        name, index = store.nodes[target].name, body_index(store)
        own = set[int]().union(*(one.members for one in originals))
        if target in own:
            raise SceneError(f"on: {name!r} is itself being copied. Name the surface that the copies go on.")
        if area := zone_as_room(store, target) or rooms_of(store).by_id.get(target):
            level = between_heights(area.bounds, area.floor_height - TOUCHING, area.floor_height + TOUCHING)
            under = [one for one, _ in index.meeting(level) if one not in own and roles.is_ground(index, one)]
            floors = [one for one in under if not terrain.is_terrain(store.nodes[one])]
            floors = [one for one in floors if abs(index.boxes[one][4] - area.floor_height) <= TOUCHING]
            carriers = floors or list(terrain.terrains_under(index, area.bounds))
            shapes = [shape for one in carriers for shape in bodies.body_shapes(store, one)]
        elif not (shapes := [one for one in bodies.shapes_meant(store, target) if one not in own]):
            raise SceneError(f"on: {name!r} has no surface. Name a terrain, a floor, a room, a zone or a solid object.")
        return cls.made_of(store, shapes, area) if shapes or not area else cls(frozenset(), _level(area), False, area)

    @classmethod
    def made_of(cls, store: Store, shapes: Sequence[int], area: Room | None = None) -> "StandingArea":
        carriers = frozenset(bodies.body_of(store, one) for one in shapes)
        is_terrain = all(terrain.is_terrain(store.nodes[one]) for one in carriers)
        return cls(carriers, bodies.assemble(store, shapes), is_terrain, area)

    @cached_property
    def bounds(self) -> Bounds:
        return self.area.bounds if self.area else self.shape.bounds

    def levels(self, original: Original, x: Floats, z: Floats) -> Floats:
        """Its height at each place. NaN where a copy would overhang, or the slope is too steep."""
        rim = relief.heights(self.shape, x[:, None] + _RIM[0] * original.radius, z[:, None] + _RIM[1] * original.radius)
        good = np.isfinite(rim).all(axis=1) & self._within_area(x, z, original.radius)
        steepest = _STEEPEST_FOR_ROOTS if original.is_rooted and self.is_terrain else _STEEPEST
        spread = np.ptp(rim[good], axis=1)
        # On a slope the middle lies halfway between opposite sides, and at a step it does not.
        is_even = np.abs(rim[good, :6] + rim[good, 6:12] - 2 * rim[good, 12:]).max(axis=1, initial=0) <= spread / 2
        good[good] = (spread <= 2 * original.radius * steepest) & (is_even | (spread <= _LEVEL) | self.is_terrain)
        return np.where(good, rim[:, 12], np.nan)

    def resting(self, original: Original, x: Floats, z: Floats, yaws: Floats) -> Floats:
        """How far it must rise to stand at each place. Minus infinity where nothing is under it."""
        batches = np.array_split(np.array([x, z, yaws]), min(len(x), 1 + len(x) * original.sole.size // _BATCH), axis=1)
        return np.concatenate([self._resting(original, *batch) for batch in batches])

    def _resting(self, original: Original, x: Floats, z: Floats, yaws: Floats) -> Floats:
        progress.stop_if_cancelled()
        gaps = original.gaps_over(self.shape, x, z, yaws)
        if self.is_terrain:
            return terrain.rise_to_stand(original.node, original.height, gaps)
        return np.asarray(-gaps.min(axis=1) + original.sole[1].min() - original.bottom)

    def settled(self, original: Original, move: Matrix) -> Matrix:
        """Only terrain gives, so on any other slope the copy is lowered until it touches exactly."""
        if self.is_terrain:
            return move
        x, y, z = transform.transform_point(move, (original.pivot[0], original.bottom, original.pivot[2]))
        rim = relief.heights(self.shape, x + _RIM[0] * original.radius, z + _RIM[1] * original.radius)
        if np.abs(rim[np.isfinite(rim)] - y).max(initial=0) <= _LEVEL:
            return move
        lift = original.radius
        raised = original.shape.transformed(transform.multiply(transform.compose((0.0, lift, 0.0)), move))
        fall = raised.travel(self.shape, DOWN, 2 * lift)
        return transform.multiply(transform.compose((0.0, lift - fall if fall < 2 * lift else 0.0, 0.0)), move)

    def _within_area(self, x: Floats, z: Floats, radius: float) -> Mask:
        if self.area is None:
            return np.ones(len(x), bool)
        import shapely

        return np.asarray(shapely.contains_xy(shapely.Polygon(self.area.outline).buffer(-radius), x, z))


def _level(area: Room) -> Assembly:
    """Stands for the floor of an area that has none."""
    x0, y, z0, x1, _, z1 = area.bounds
    size = (x1 - x0, 1.0, z1 - z0)
    matrix = transform.compose(((x0 + x1) / 2, y - 0.5, (z0 + z1) / 2), scale=size)
    return Assembly([Piece("cube", size, None, matrix, (x0, y - 1, z0, x1, y, z1))])
