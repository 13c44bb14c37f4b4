"""Reads the rooms whose plan the scene states, as add_building's and add_room's do."""

import math
from collections.abc import Iterator

from scenewright.components import Recipe
from scenewright.components.building import (
    Building,
    Fabric,
    RoomPlan,
    Wall,
    WallOpening,
    linked_room,
    placed_point,
    placed_ring,
    rooms_beside,
)
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.spatial.room import Face, Opening, Point, Room


def neighbours(store: Store, room_id: int | None) -> list[int]:
    """The rooms that may hold some of this one's walls and openings."""
    node = store.nodes.get(room_id or 0)
    plan = node and node.get(RoomPlan)
    linked = (linked_room(store, room_id or 0, key) for key in (plan.neighbours if plan else ()))
    return [one for one in linked if one is not None]


def plan_root(store: Store, node: Node) -> int | None:
    """For a wall, floor, roof or opening that a plan made: its building, or else its room."""
    if not node.components or not (node.get(Wall) or node.get(Fabric) or node.get(WallOpening)):
        return None
    root = None
    for above in store.ancestors(node.id):
        if store.nodes[above].get(Building):
            return above
        if root is not None:
            break
        root = above if store.nodes[above].get(RoomPlan) else None
    return root


def are_made_to_fit(store: Store, first: Node, second: Node) -> bool:
    """Whether one plan shaped both, so that they only touch. A door can still swing into anything."""
    if (root := plan_root(store, first)) is None or (other := plan_root(store, second)) is None:
        return False
    recipes = [recipe for node in (first, second) if (recipe := node.get(Recipe))]
    if any(recipe.parameters.get("open") for recipe in recipes):
        return False
    return root == other or other in neighbours(store, root)


def read_room(store: Store, room_id: int, plan: RoomPlan) -> Room:
    node, matrix = store.nodes[room_id], store.world.matrix(room_id)
    faces: list[Face] = []
    openings: list[int] = []
    floor = None
    for owner in (room_id, *neighbours(store, room_id)):
        for child in (store.nodes[one] for one in sorted(store.children.get(owner, ()))):
            shared = child.get(Wall) or child.get(WallOpening)
            if shared is None:
                floor = child.id if owner == room_id and child.get(Fabric) else floor
            elif owner == room_id or shared.other == plan.key_number:
                if isinstance(shared, Wall):
                    faces += _faces(store, child.id, shared, owner == room_id)
                else:
                    openings.append(child.id)
    bottom, top = (round(transform.transform_point(matrix, (0.0, y, 0.0))[1], 9) + 0.0 for y in (0.0, plan.height))
    building = node.parent if node.parent and store.nodes[node.parent].get(Building) else None
    use = node.properties.get("use")
    return Room(
        room_id,
        node.name,
        placed_ring(matrix, plan.inner),
        bottom,
        top,
        floor,
        tuple(faces),
        tuple(_opening(store, one, faces, bottom) for one in openings),
        plan.use or (use if isinstance(use, str) else None),
        plan.level,
        _direction(matrix, (0.0, 1.0)),
        stated=True,
        building=building,
        stairwells=tuple(placed_ring(matrix, ring) for ring in plan.stairwells),
    )


def _faces(store: Store, wall_id: int, wall: Wall, is_own: bool) -> Iterator[Face]:
    matrix = store.world.matrix(wall_id)
    thickness, order = (
        wall.thickness * transform.axis_lengths(matrix)[2],
        1 if transform.determinant(matrix) > 0 else -1,
    )
    for ends in wall.faces if is_own else wall.other_faces:
        start, end = (placed_point(matrix, point) for point in ends[::order])
        if start != end:
            yield Face(wall_id, start, end, round(thickness, 9))


def _opening(store: Store, node_id: int, faces: list[Face], floor_height: float) -> Opening:
    opening, matrix = store.nodes[node_id].get(WallOpening), store.world.matrix(node_id)
    assert opening is not None
    centre, (across, up, _) = placed_point(matrix, (0.0, 0.0)), transform.axis_lengths(matrix)
    face = min(faces, key=lambda face: face.distance(centre), default=None)
    swings = opening.kind == "door"
    return Opening(
        node_id,
        opening.kind,
        centre,
        _direction(matrix, (1.0, 0.0)),
        round(opening.width * across, 9),
        round(opening.height * up, 9),
        round(transform.origin(matrix)[1] - opening.height * up / 2 - floor_height, 6) + 0.0,
        tuple(rooms_beside(store, node_id, opening.other)),
        face.wall if face else None,
        placed_point(matrix, (opening.hinge * opening.width / 2, 0.0)) if swings else None,
        _direction(matrix, (0.0, -1.0 if opening.opens_out else 1.0)) if swings else None,
    )


def _direction(matrix: transform.Matrix, own: Point) -> Point:
    x, _, z = transform.transform_vector(matrix, (own[0], 0.0, own[1]))
    length = math.hypot(x, z) or 1.0
    return (x / length + 0.0, z / length + 0.0)
