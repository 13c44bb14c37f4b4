"""Which nodes act as one in space. A body is an object with its parts; a part that is not solid is its own body."""

from collections.abc import Iterable

from scenewright.components import Element, Zone
from scenewright.core.node import KEEP_CLEAR, Node
from scenewright.core.store import Store
from scenewright.core.tree import Tree
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.piece import Piece

FIXED = "fixed"
HUNG = "hung"
MADE_FOR_A_WALL = frozenset({"wall_cabinet", "mirror", "picture", "hood", "tv"})
"""Kinds that hang at any size, without being tagged as hung. A kind's name is among its objects' tags."""
MARKER = "marker"
ROOM, RUG = "room", "rug"
FLOOR, WALL, CEILING, DOOR, WINDOW = "floor", "wall", "ceiling", "door", "window"
STRUCTURE = frozenset({FLOOR, WALL, CEILING, DOOR, WINDOW})
TERRAIN, ROAD, ROOTED = "terrain", "road", "rooted"
_UNDER_ZONES = STRUCTURE | {TERRAIN, ROAD, "ground"}
CHECKED_TAGS = frozenset({FIXED, HUNG, MARKER, KEEP_CLEAR, RUG, TERRAIN, ROAD, ROOTED}) | STRUCTURE | MADE_FOR_A_WALL
"""The tags that can make or end a problem."""


def is_solid(node: Node) -> bool:
    return not node.tags or (MARKER not in node.tags and KEEP_CLEAR not in node.tags)


def is_kept_clear(node: Node) -> bool:
    return KEEP_CLEAR in node.tags or bool(node.components and (zone := node.get(Zone)) and zone.keep_clear)


def changes_role(before: Node, after: Node) -> bool:
    if before.components is not after.components and before.get(Zone) != after.get(Zone):
        return True
    return before.tags != after.tags and not CHECKED_TAGS.isdisjoint(set(before.tags) ^ set(after.tags))


def body_of(tree: Tree, node_id: int) -> int:
    node = tree.nodes[node_id]
    while node.part and node.parent is not None and is_solid(node):
        node = tree.nodes[node.parent]
    return node.id


def body_shapes(tree: Tree, node_id: int) -> list[int]:
    """The node's own shape and those of its solid parts."""
    members = [node_id]
    for member in members:
        if member in tree.parts:
            members += [part for part in sorted(tree.parts[member]) if is_solid(tree.nodes[part])]
    return [member for member in members if tree.nodes[member].has_shape]


def solid_shapes_below(tree: Tree, node_id: int) -> list[int]:
    """The solid shapes of a node and of all that moves with it."""
    nodes = tree.nodes
    return [
        member for member in tree.subtree(node_id) if nodes[member].has_shape and is_solid(nodes[body_of(tree, member)])
    ]


def is_fixed(tree: Tree, node_id: int) -> bool:
    """Tagged `fixed`, or in a group that is."""
    node = tree.nodes[node_id]
    return FIXED in node.tags or any(
        FIXED in tree.nodes[above].tags and tree.nodes[above].primitive == "group" for above in tree.ancestors(node_id)
    )


def is_built_in(node: Node) -> bool:
    """A fixed element of an imported building. These run into each other by design, as rafters do into a roof."""
    return FIXED in node.tags and node.get(Element) is not None


def may_enter(tree: Tree, body: int, volume: int) -> bool:
    """Whether a `keep_clear` volume is the body's own, as a swing is its door's, or a zone marked on it."""
    node, parent = tree.nodes[body], tree.nodes[volume].parent
    if tree.nodes[volume].get(Zone):
        return not _UNDER_ZONES.isdisjoint(node.tags) or tree.owner(volume) == body
    if ROAD in node.tags or (DOOR in node.tags and node.parent == parent):
        return True
    if parent is None:
        return False
    on_the_door = DOOR in tree.nodes[parent].tags and parent in tree.ancestors(body)
    return on_the_door or body in tree.ancestors(volume)


def piece_of(store: Store, shape: int) -> Piece:
    node, world = store.nodes[shape], store.world
    return Piece(node.primitive, node.dimensions, node.mesh, world.shape_matrix(shape), world.shape_bounds(shape))


def assemble(store: Store, shapes: Iterable[int]) -> Assembly:
    return Assembly([piece_of(store, shape) for shape in shapes])


def shapes_meant(tree: Tree, node_id: int) -> list[int]:
    """The shapes that a caller means by a name: an object's, a part's, or all that is solid in a group."""
    return body_shapes(tree, node_id) or solid_shapes_below(tree, node_id)


def shape_of(store: Store, node_id: int) -> Assembly:
    """What a caller means by a name. A node with nothing to it, such as a camera, is a point."""
    shapes = shapes_meant(store, node_id)
    return assemble(store, shapes) if shapes else Assembly([Piece.point(store.world.position(node_id))])
