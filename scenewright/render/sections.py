"""Walls cut off at half their height, so that a view from above shows their doors and windows."""

from collections.abc import Iterator
from dataclasses import replace

from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import solids, transform
from scenewright.geometry.bounds import centre
from scenewright.spatial.rooms import rooms_of


def lower_halves(store: Store) -> Iterator[Node]:
    """Of the meshes that make up walls with openings. Each has the id of the shape that it stands in for."""
    world, hidden = store.world, store.undrawn()
    walls = {each.wall for room in rooms_of(store).by_id.values() for each in room.openings if each.wall is not None}
    for wall in sorted(walls):
        box = world.bounds(wall)
        for node in (store.nodes[each] for each in world.covered(wall) if each not in hidden):
            if box is None or node.mesh is None or store.owner(node.id) != wall or not node.mesh.is_watertight:
                continue
            # The row of the matrix that gives a vertex's height is the plane's normal in the mesh's own space.
            *rise, base = world.shape_matrix(node.id)[4:8]
            length = sum(each * each for each in rise) ** 0.5
            solid = solids.of_triangles(node.mesh.welded.vertices, node.mesh.welded.faces)
            half = solid.trim_by_plane((-rise[0], -rise[1], -rise[2]), (base - centre(box)[1]) / length)
            if not half.is_empty():
                mesh = solids.bare_mesh(half)
                yield replace(node, mesh=mesh, dimensions=transform.times(mesh.extent, node.stretch))
