"""Where nodes are in the world: matrices and exact bounds, worked out on demand and kept until something moves."""

from collections.abc import Iterable, Mapping
from functools import partial

from scenewright.core.node import Live, Node
from scenewright.core.tree import Tree
from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, extent, union
from scenewright.geometry.primitives import primitive_span
from scenewright.geometry.transform import ONE, ZERO, Matrix, Vec3


def shape_bounds(node: Node, matrix: Matrix) -> Bounds:
    """The exact bounds of a node's own shape when the node stands at `matrix`."""
    a, b, c, x, d, e, f, y, g, h, i, z = transform.stretched(matrix, node.stretch)
    if node.primitive == "cube":  # By far the commonest, and worth three calls less.
        u, v, w = (abs(a) + abs(b) + abs(c)) / 2, (abs(d) + abs(e) + abs(f)) / 2, (abs(g) + abs(h) + abs(i)) / 2
        return (x - u, y - v, z - w, x + u, y + v, z + w)
    span = node.mesh.span if node.mesh else partial(primitive_span, node.primitive, node.dimensions)
    (x0, x1), (y0, y1), (z0, z1) = span(a, b, c), span(d, e, f), span(g, h, i)
    return (x + x0, y + y0, z + z0, x + x1, y + y1, z + z1)


class World:
    def __init__(self, tree: Tree, live: Mapping[int, Live]) -> None:
        self._tree = tree
        self._live = live
        self._parent_matrices: dict[int, Matrix] = {}  # A leaf's matrix costs less to make than to keep.
        self._shape_bounds: dict[int, Bounds] = {}
        self._joint_bounds: dict[int, Bounds | None] = {}

    def forget(self, moved: Iterable[int], enclosing: Iterable[int]) -> None:
        """Drop what is known of nodes that moved, and the joint bounds of the nodes above them."""
        if self._parent_matrices or self._shape_bounds or self._joint_bounds:
            for node_id in moved:
                self._parent_matrices.pop(node_id, None)
                self._shape_bounds.pop(node_id, None)
                self._joint_bounds.pop(node_id, None)
            for node_id in enclosing:
                self._joint_bounds.pop(node_id, None)

    def inherit(self, other: "World") -> None:
        """Start from what `other`, the world of an equal scene, has worked out."""
        self._parent_matrices.update(other._parent_matrices)
        self._shape_bounds.update(other._shape_bounds)
        self._joint_bounds.update(other._joint_bounds)

    def matrix(self, node_id: int) -> Matrix:
        """From the node's own space to the world. It shears where a turned node lies below an uneven scale."""
        node = self._tree.nodes[node_id]
        matrix = transform.compose(node.position, node.rotation, node.scale)
        if node.parent is not None:
            matrix = transform.multiply(self.parent_matrix(node.parent), matrix)
        if self._live and (live := self._live.get(node_id)) and (live.position or live.rotation):
            pose = transform.decompose(matrix, node.scale)
            matrix = transform.compose(live.position or pose.position, live.rotation or pose.rotation, pose.scale)
        return matrix

    def parent_matrix(self, parent: int | None) -> Matrix:
        """The matrix that the children of `parent` are relative to."""
        if parent is None:
            return transform.IDENTITY
        if parent not in self._parent_matrices:
            self._parent_matrices[parent] = self.matrix(parent)  # The limit on depth bounds this recursion.
        return self._parent_matrices[parent]

    def shape_matrix(self, node_id: int) -> Matrix:
        """From the vertices of `node.shape()` to the world."""
        return transform.stretched(self.matrix(node_id), self._tree.nodes[node_id].stretch)

    def position(self, node_id: int) -> Vec3:
        return transform.origin(self.matrix(node_id))

    def rotation(self, node_id: int) -> Vec3:
        node = self._tree.nodes[node_id]
        if node_id not in self._live:
            above = self.parent_matrix(node.parent)
            if transform.axes(above) == transform.axes(transform.IDENTITY):
                return node.rotation  # As it was typed: 270 stays 270.
        return transform.decompose(self.matrix(node_id), node.scale).rotation

    def frame(self, node_id: int) -> Matrix:
        """The node's position and axes in the world, without scale."""
        return transform.compose(self.position(node_id), self.rotation(node_id))

    def shape_bounds(self, node_id: int) -> Bounds:
        """The bounds of the node's own shape, which it must have."""
        bounds = self._shape_bounds.get(node_id)
        if bounds is None:
            node = self._tree.nodes[node_id]
            if (
                node.parent is None
                and node.mesh is None
                and node.rotation == ZERO
                and node.scale == ONE
                and node_id not in self._live
            ):
                (x, y, z), (width, height, depth) = node.position, node.dimensions  # A primitive fills its box.
                u, v, w = width / 2, height / 2, depth / 2
                bounds = (x - u, y - v, z - w, x + u, y + v, z + w)
            else:
                bounds = shape_bounds(node, self.matrix(node_id))
            self._shape_bounds[node_id] = bounds
        return bounds

    def covered(self, node_id: int) -> list[int]:
        """The shapes that a node's bounds cover: its own and its parts', and for a group all below it."""
        tree = self._tree
        if tree.nodes[node_id].primitive != "group":
            return tree.shapes(node_id)
        return [member for member in tree.subtree(node_id) if tree.nodes[member].has_shape]

    def bounds(self, node_id: int) -> Bounds | None:
        """None for a node that covers no shape, such as a camera or an empty group."""
        if node_id not in self._tree.parts and self._tree.nodes[node_id].has_shape:
            return self.shape_bounds(node_id)
        if node_id not in self._joint_bounds:
            self._joint_bounds[node_id] = union(map(self.shape_bounds, self.covered(node_id)))
        return self._joint_bounds[node_id]

    def bounds_of(self, ids: Iterable[int]) -> Bounds | None:
        """The box around several nodes."""
        known, parts = self._shape_bounds.get, self._tree.parts
        return union([(node_id not in parts and known(node_id)) or self.bounds(node_id) for node_id in ids])

    def bounds_in(self, frame: Matrix, shapes: Iterable[int]) -> Bounds | None:
        """The box around `shapes`, in the coordinates of `frame`."""
        inward = transform.invert(frame)
        nodes = self._tree.nodes
        return union(shape_bounds(nodes[shape], transform.multiply(inward, self.matrix(shape))) for shape in shapes)

    def own_dimensions(self, node_id: int) -> Vec3:
        """The size in metres of the node's own shape, without its parts."""
        node = self._tree.nodes[node_id]
        if node.parent is None and node.scale == ONE:
            return node.dimensions
        return transform.times(node.dimensions, transform.axis_lengths(self.matrix(node_id)))

    def dimensions(self, node_id: int) -> Vec3:
        """Width, height and depth in metres, along the object's own axes."""
        node = self._tree.nodes[node_id]
        if node.has_shape and node_id not in self._tree.parts:
            return self.own_dimensions(node_id)
        has_parts = node_id in self._tree.parts
        if self.rotation(node_id) == ZERO and not (has_parts and node.primitive == "group"):
            box = self.bounds(node_id)
        else:
            box = self.bounds_in(
                self.frame(node_id), self._tree.shapes(node_id) if has_parts else self.covered(node_id)
            )
        return extent(box) if box else ZERO
