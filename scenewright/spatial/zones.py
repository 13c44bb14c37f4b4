"""Marked areas of floor, read as rooms without walls."""

from collections.abc import Iterable

import numpy as np

from scenewright.components import Zone
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.piece import Piece
from scenewright.geometry.profiles import prism_mesh
from scenewright.geometry.tolerances import CONTACT
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Room

_LOWEST_STANDING = 0.5  # Below the zone, since what stands there may be set into the floor.


def zone_as_room(store: Store, node_id: int) -> Room | None:
    """None unless the node is a zone. Its ceiling is the top of its headroom."""
    node = store.nodes[node_id]
    if (zone := node.get(Zone)) is None:
        return None
    outline = tuple((x, z) for x, z in zone.outline(store, node_id).tolist())
    level = store.world.position(node_id)[1]
    return Room(node_id, node.name, outline, level, level + zone.headroom, front=Heading.of(store, node_id).front[::2])


def headroom_of(store: Store, node_id: int) -> Assembly | None:
    """The space that a zone keeps clear. None unless the node is a zone."""
    if (zone := store.nodes[node_id].get(Zone)) is None:
        return None
    mesh = prism_mesh(zone.corners, zone.headroom)
    lifted = transform.compose((0.0, zone.headroom / 2, 0.0))
    piece = Piece("mesh", mesh.extent, mesh, transform.IDENTITY, mesh.bounds)
    return Assembly([piece.transformed(transform.multiply(store.world.shape_matrix(node_id), lifted))])


def standing_in(store: Store, area: Room, ids: Iterable[int]) -> list[int]:
    """Those that are wholly within its outline, and whose underside is within its headroom."""
    import shapely

    outline = shapely.Polygon(area.outline).buffer(CONTACT, join_style="mitre")
    shapely.prepare(outline)

    def is_within(piece: Piece) -> bool:
        x0, _, z0, x1, _, z1 = piece.bounds
        if outline.covers(shapely.box(x0, z0, x1, z1)):
            return True
        triangles = piece.facets()[::2].transpose(2, 1, 0)
        return bool(shapely.covers(outline, shapely.linestrings(np.hstack([triangles, triangles[:, :1]]))).all())

    def stands_there(shape: Assembly) -> bool:
        is_level = area.floor_height - _LOWEST_STANDING <= shape.bounds[1] < area.ceiling_height
        return is_level and shape.bounds[4] > area.floor_height - 1e-6 and all(map(is_within, shape.pieces))

    return [
        one for one in ids if bodies.FLOOR not in store.nodes[one].tags and stands_there(bodies.shape_of(store, one))
    ]
