"""What a body is to the others: a wall, the ground, a rug, a piece that stands. Tags say it, or else its shape."""

from scenewright.components import Course, Recipe
from scenewright.core.node import Node
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.tolerances import PENETRATION, TOUCHING, fineness
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import Bodies

LEAST_GROUND_AREA = 12.0
SURELY_GROUND_AREA = 400.0
_LARGEST_RUG_AREA = 40.0
_THICKEST_RUG = 0.05
_NARROWEST_RUG = 0.35
_THICKEST_PANEL = 0.15
_DEEPEST_WALL_UNIT, _TALLEST_WALL_UNIT = 0.351, 1.0
_THICKEST_PLAIN_WALL = 0.25
_LEAST_PLAIN_WALL = 1.8  # in height and length
_GROUND_TAGS = frozenset({bodies.FLOOR, "ground", "terrain"})
_UPRIGHT_STRUCTURE = frozenset({bodies.WALL, bodies.DOOR, bodies.WINDOW})
_NOT_STANDING = bodies.STRUCTURE | _GROUND_TAGS | bodies.MADE_FOR_A_WALL | {bodies.HUNG}


def plan_area(box: Bounds) -> float:
    return (box[3] - box[0]) * (box[5] - box[2])


def own_size(index: Bodies, body: int) -> tuple[float, float, float]:
    return extent(Heading.of(index.store, body).box(index.shape(body)))


def is_wall(index: Bodies, body: int) -> bool:
    """Tagged so or set in one, or a plain slab of a wall's size."""
    node, box = index.store.nodes[body], index.boxes[body]
    if not _UPRIGHT_STRUCTURE.isdisjoint(node.tags):
        return True
    if box[4] - box[1] < _LEAST_PLAIN_WALL or node.primitive == "model":
        return False
    thickness, length = sorted(own_size(index, body)[::2])
    return thickness <= _THICKEST_PLAIN_WALL and length >= _LEAST_PLAIN_WALL


def is_ground(index: Bodies, body: int) -> bool:
    """A floor, a terrain, a road: tagged so, or wide and low."""
    node, box = index.store.nodes[body], index.boxes[body]
    if not _GROUND_TAGS.isdisjoint(node.tags):
        return True
    if node.get(Course) and "road" not in node.tags:  # The box of a winding conveyor or fence is wide and low too.
        return False
    (width, height, depth), area = extent(box), plan_area(box)
    if area < LEAST_GROUND_AREA or body in index.volumes or bodies.RUG in node.tags or bodies.WALL in node.tags:
        return False
    if area <= _LARGEST_RUG_AREA and height <= _THICKEST_RUG:
        return False
    if height > min(width, depth) / 2:
        return False
    return area >= SURELY_GROUND_AREA or height <= min(own_size(index, body)[::2]) / 4


def is_flat(node: Node, box: Bounds) -> bool:
    """Whether it would be a rug if it lay on the floor."""
    if bodies.RUG in node.tags:
        return True
    height = box[4] - box[1]
    return (
        height <= _THICKEST_RUG + PENETRATION
        and min(box[3] - box[0], box[5] - box[2]) >= max(_NARROWEST_RUG, 15 * height)
        and bodies.STRUCTURE.isdisjoint(node.tags)
    )


def is_rug(index: Bodies, body: int, box: Bounds) -> bool:
    """Whether the body is a rug when it has these bounds."""
    node = index.store.nodes[body]
    if not is_flat(node, box):
        return False
    if bodies.RUG in node.tags or box[1] <= _THICKEST_RUG / 2:
        return True
    x, _, z = centre(box)
    below = index.meeting((x, box[1] - _THICKEST_RUG, z, x, box[1], z))
    return any(other != body and top[4] <= box[4] + TOUCHING and is_ground(index, other) for other, top in below)


def share_the_floor(index: Bodies, first: int, first_box: Bounds, second: int, second_box: Bounds) -> bool:
    """Whether one is a rug and the other stands on it or in it, so that neither is in the other's way."""
    nodes = index.store.nodes
    for rug, flat, other, box in ((first, first_box, second, second_box), (second, second_box, first, first_box)):
        if not is_rug(index, rug, flat):
            continue
        tags = nodes[other].tags
        if bodies.WALL in tags or not _GROUND_TAGS.isdisjoint(tags):
            continue
        if other in index.volumes:
            return True
        stands_there = box[1] >= flat[1] - (TOUCHING if flat[1] <= TOUCHING else _THICKEST_RUG)
        if bodies.RUG in nodes[rug].tags and (stands_there or box[4] > flat[4] + _THICKEST_RUG):
            return other not in index.boxes or not is_ground(index, other)
        if stands_there and fineness(box) == 1 and not is_flat(nodes[other], box):
            return True
    return False


def is_panel(size: tuple[float, float, float]) -> bool:
    """Thin and upright, as a picture is."""
    thickness, length = sorted(size[::2])
    return thickness <= min(_THICKEST_PANEL, length / 4, size[1] / 3)


def is_standing_piece(index: Bodies, body: int) -> bool:
    """A whole model whose position is the middle of its underside, as furniture's is, and that nothing hung."""
    node = index.store.nodes[body]
    if node.primitive not in ("model", "mesh") or not _NOT_STANDING.isdisjoint(node.tags):
        return False
    shape = index.stored.shape(body)
    if not _is_furniture(node, shape) and all(piece.kind != "mesh" for piece in shape.pieces):
        return False
    box = shape.bounds
    _, y, _ = index.store.world.position(body)
    size = own_size(index, body)
    is_ledge = size[1] <= min(_THICKEST_PANEL / 1.5, max(size) / 5)
    is_wall_unit = size[2] <= min(_DEEPEST_WALL_UNIT, size[0] / 1.5) and size[1] <= _TALLEST_WALL_UNIT
    may_hang = is_panel(size) or is_ledge or is_wall_unit
    return abs(y - box[1]) <= size[1] / 20 and fineness(box) == 1 and not may_hang


def _is_furniture(node: Node, shape: Assembly) -> bool:
    if recipe := node.get(Recipe):
        return {"width", "height", "depth"} <= recipe.parameters.keys()
    return node.primitive == "model" and bool(node.tags) and all(piece.kind != "mesh" for piece in shape.pieces)


def needs_footing(index: Bodies, body: int, other: int) -> bool:
    """Whether touching `other` at the side does not hold the body up.

    Imported meshes may be the joined parts of one structure, so for them only a wall is ruled out.
    """
    return is_standing_piece(index, body) and (
        _is_furniture(index.store.nodes[body], index.shape(body)) or is_wall(index, other)
    )
