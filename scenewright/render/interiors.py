"""What pictures need of rooms: the one that is asked for, the spaces that share light, and the missing ceilings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scenewright.core.errors import SceneError, listed
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.profiles import prism_mesh
from scenewright.geometry.relief import heights
from scenewright.render.vectors import Array
from scenewright.spatial.bodies import shape_of
from scenewright.spatial.room import Opening, Room
from scenewright.spatial.rooms import rooms_of

_CEILING = Material("#f3f2ee", roughness=0.95)
_OVERHANG = 0.06  # Of a ceiling over its walls, so that no sun comes in between them.
_SLAB = 0.3


def room_named(store: Store, name: str) -> Room:
    rooms, node = rooms_of(store), store.find(name, "room")
    if node and (found := [rooms.by_id[node.id]] if node.id in rooms.by_id else rooms.bounded_by(node.id)):
        return found[0]
    known = [room.name for room in rooms.by_id.values()]
    choice = f"Choose from {listed(known, 20)}" if known else "The scene has none; send eye and look_at instead"
    raise SceneError(f"{name!r} is not a room. {choice}.", "not_found")


def roof_heights(store: Store, room: Room, x: Array, z: Array) -> Array:
    """How high the roofs that slope down into a room are over points of its plan. Infinity where there is none."""
    lowest = np.full(np.shape(x), np.inf)
    for roof in (each for each in rooms_of(store).fabric if "roof" in store.nodes[each].tags):
        if (box := store.world.bounds(roof)) and box[1] < room.ceiling_height - _SLAB:
            found = heights(shape_of(store, roof), x, z)
            lowest = np.where(found > room.floor_height, np.minimum(lowest, found), lowest)
    return lowest


def within(room: Room, x: Array, z: Array) -> Array:
    """Which points of the plan lie in the room."""
    inside = np.zeros(np.shape(x), bool)
    for (x0, z0), (x1, z1) in room.edges():
        if z0 != z1:
            inside ^= ((z < z0) != (z < z1)) & (x < x0 + (z - z0) * ((x1 - x0) / (z1 - z0)))
    return inside


class Space(NamedTuple):
    """Rooms with no wall between them."""

    rooms: tuple[Room, ...]

    @property
    def surface(self) -> float:
        """Of its floors, ceilings and walls, in m²."""
        return sum(
            2 * room.area + (room.ceiling_height - room.floor_height) * sum(face.length for face in room.faces)
            for room in self.rooms
        )

    def holds(self, points: Array) -> Array:
        """`points` are shaped (3, N)."""
        inside = np.zeros(points.shape[1], bool)
        for room in self.rooms:
            level = (points[1] > room.floor_height - 0.05) & (points[1] < room.ceiling_height + 0.05)
            inside |= level & within(room, points[0], points[2])
        return inside

    def holds_in_openings(self, points: Array, normals: Array) -> Array:
        """Which points lie within its doors and windows, on a surface that is not turned away from it."""
        inside = np.zeros(points.shape[1], bool)
        for room in self.rooms:
            for opening in room.openings:
                inward, depth = inward_from(room, opening)
                offset = points - np.array(
                    [[opening.centre[0]], [room.floor_height + opening.sill], [opening.centre[1]]]
                )
                inside |= (
                    (np.abs(offset[0] * opening.along[0] + offset[2] * opening.along[1]) < opening.width / 2)
                    & (np.abs(offset[1] - opening.height / 2) < opening.height / 2)
                    & (np.abs(inward @ offset) < abs(depth) + 0.01)
                    & (inward @ normals > -0.3)
                )
        return inside


def inward_from(room: Room, opening: Opening) -> tuple[Array, float]:
    """The way into the room, and how far it is from the opening's centre to the wall's face."""
    if room.faces:
        face = min(room.faces, key=lambda face: face.distance(opening.centre))
        return np.array([face.inward[0], 0, face.inward[1]]), -face.locate(opening.centre)[1]
    x, z = opening.along
    return np.array([-z, 0, x]) * (1 if room.holds((opening.centre[0] - z / 2, opening.centre[1] + x / 2)) else -1), 0.1


def spaces_of(rooms: Sequence[Room]) -> list[Space]:
    if len(rooms) < 2:
        return [Space((room,)) for room in rooms]
    import shapely

    outlines = [shapely.Polygon(room.outline) for room in rooms]
    joined = [{number} for number in range(len(rooms))]
    for a, b in shapely.STRtree(outlines).query(outlines, "dwithin", 0.02).T.tolist():
        if abs(rooms[a].floor_height - rooms[b].floor_height) < 1 and joined[a] is not joined[b]:
            joined[a] |= joined[b]
            for member in joined[a]:
                joined[member] = joined[a]
    return [Space(tuple(rooms[each] for each in sorted(group))) for n, group in enumerate(joined) if n == min(group)]


def missing_ceilings(store: Store) -> Iterator[Node]:
    """A white slab over each room that is open above. They are in no scene, so their ids are negative."""
    import shapely

    rooms = rooms_of(store)
    slabs = (
        each for each in rooms.fabric if {"ceiling", "floor"} & {*store.nodes[each].tags} and store.is_visible(each)
    )
    boxes = np.array([box for box in map(store.world.bounds, slabs) if box]).reshape(-1, 6)
    for number, room in enumerate(rooms.by_id.values(), 1):
        plan = shapely.Polygon(room.outline).buffer(_OVERHANG, join_style="mitre")
        if plan.geom_type != "Polygon" or plan.is_empty:
            continue
        (x, z), y = plan.representative_point().coords[0], room.ceiling_height
        if ((boxes[:, :3] <= (x, y + _SLAB, z)) & (boxes[:, 3:] >= (x, y - _SLAB, z))).all(axis=1).any():
            continue
        outline = shapely.get_coordinates(plan.exterior) - (x, z)
        mesh = prism_mesh(outline.tolist(), _SLAB)
        yield Node(-number, "ceiling", "mesh", position=(x, y + _SLAB / 2 - 1e-3, z), mesh=mesh, material=_CEILING)
