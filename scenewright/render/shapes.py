"""What there is to draw: a scene's shapes as arrays, so that 100,000 cost a few numpy calls."""

import math
from collections.abc import Hashable, Iterable
from itertools import chain
from operator import attrgetter

import numpy as np

from scenewright.components import Rounded
from scenewright.core.node import SHAPELESS_PRIMITIVES, Node
from scenewright.core.store import Store
from scenewright.finishes import Projection, projection_of
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.primitives import STAYING_ROUND
from scenewright.geometry.triangles import crosses, dots
from scenewright.render.vectors import Array

_UNIT_BOX: Bounds = (-0.5, -0.5, -0.5, 0.5, 0.5, 0.5)
_UNIT_SQUARE: Bounds = (-0.5, 0.0, -0.5, 0.5, 0.0, 0.5)


class Boxes:
    """Turned boxes. The last axis of each array runs over them."""

    def __init__(self, centres: Array, half_axes: Array) -> None:
        self.centres, self.half_axes = centres, half_axes
        """`half_axes` is shaped (3, 3, N): from the centre of each box to its faces."""

    def joined(self, other: "Boxes") -> "Boxes":
        return Boxes(np.hstack([self.centres, other.centres]), np.dstack([self.half_axes, other.half_axes]))

    def span(self, direction: Array) -> tuple[Array, Array]:
        """The least and greatest product of `direction` with a point of each shape's box."""
        middle, reach = dots(direction, self.centres), np.abs(dots(direction, self.half_axes)).sum(axis=0)
        return middle - reach, middle + reach

    def extent(self, axes: Array, chosen: Array) -> tuple[Array, Array]:
        """The lowest and highest coordinates of the `chosen` shapes, of which there must be some, along `axes`."""
        spans = [self.span(axis) for axis in axes]
        return np.array([low[chosen].min() for low, _ in spans]), np.array([high[chosen].max() for _, high in spans])


class Shapes(Boxes):
    """Every shape that is drawn. The last axis of each array runs over them, in order of id.

    `added` are drawn too, though they are not in the scene.
    """

    def __init__(self, store: Store, added: Iterable[Node] = (), left_out: Iterable[int] = ()) -> None:
        self._store, self._projections = store, dict[int, Projection]()
        hidden = store.undrawn().union(left_out)
        self.nodes = [
            node
            for node in store.nodes.values()
            if node.primitive not in SHAPELESS_PRIMITIVES and node.id not in hidden
        ]
        self.nodes += added
        self.nodes.sort(key=attrgetter("id"))
        self.ids = np.array([node.id for node in self.nodes], np.int64)
        owners = np.array([store.owner(node.id) if node.part else node.id for node in self.nodes], np.int64)
        self.objects, self.owner = np.unique(owners, return_inverse=True)
        """The ids of the objects, and for each shape the place of its own among them."""

        keys = [_form(node) for node in self.nodes]
        examples = dict(zip(keys, self.nodes, strict=True))
        number = {key: index for index, key in enumerate(examples)}
        self.forms = list(examples.values())
        """One node for each distinct mesh."""
        self.form = np.array([number[key] for key in keys], np.int64)

        boxes = _columns(map(_box, self.forms), 6).take(self.form, axis=1)
        extents = boxes[3:] - boxes[:3]
        dimensions = _columns(map(attrgetter("dimensions"), self.nodes), 3)
        self.matrices = _world_matrices(store, self.nodes)
        """Shaped (3, 4, N): from a mesh's vertices to the world."""
        self.matrices[:, :3] *= np.divide(dimensions, extents, np.ones_like(extents), where=dimensions * extents > 0)
        linear = self.matrices[:, :3]
        self.mirrored = dots(linear[0], crosses(linear[1], linear[2])) < 0
        super().__init__((linear * (boxes[:3] + extents / 2)).sum(axis=1) + self.matrices[:, 3], linear * (extents / 2))
        self.radii: Array = np.sqrt((self.half_axes**2).sum(axis=(0, 1)))

    def __len__(self) -> int:
        return len(self.nodes)

    def projection(self, shape: int) -> Projection:
        """How a finish lies on a shape."""
        if shape not in self._projections:
            self._projections[shape] = projection_of(self._store, self.nodes[shape])
        return self._projections[shape]

    def fronts(self, shapes: Array) -> Array:
        """The +Z of the objects that these shapes belong to, shaped (3, N)."""
        return _columns((self._store.world.frame(each)[2::4] for each in self.objects[self.owner[shapes]].tolist()), 3)

    def among(self, ids: Iterable[int]) -> Array:
        """For each shape, whether it is one of these nodes."""
        return np.isin(self.ids, np.fromiter(ids, np.int64))


def _form(node: Node) -> Hashable:
    if node.mesh is not None:
        return id(node.mesh)
    if node.primitive in STAYING_ROUND:  # Their meshes follow their proportions; within 2 % they look alike.
        width, height, depth = node.dimensions
        return node.primitive, round(50 * math.log(height / min(width, depth)))
    if node.components and (rounded := node.get(Rounded)):
        return node.primitive, node.dimensions, rounded.radius
    return node.primitive


def _box(node: Node) -> Bounds:
    if node.mesh is not None:
        return node.mesh.bounds
    return _UNIT_SQUARE if node.primitive == "plane" else _UNIT_BOX


def _columns(rows: Iterable[Iterable[float]], width: int) -> Array:
    return np.ascontiguousarray(np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width).T)


def _world_matrices(store: Store, nodes: list[Node]) -> Array:
    """`World.matrix` for many nodes at once."""
    angles = np.radians(_columns(map(attrgetter("rotation"), nodes), 3))
    (sx, sy, sz), (cx, cy, cz) = np.sin(angles), np.cos(angles)
    matrices = np.empty((3, 4, len(nodes)))
    matrices[:, :3] = [
        [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
        [cx * sz, cx * cz, -sx],
        [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
    ]
    matrices[:, :3] *= _columns(map(attrgetter("scale"), nodes), 3)
    matrices[:, 3] = _columns(map(attrgetter("position"), nodes), 3)
    if store.children:
        parents, which = np.unique(np.array([node.parent or 0 for node in nodes], np.int64), return_inverse=True)
        above = _columns((store.world.parent_matrix(parent or None) for parent in parents.tolist()), 12)
        above = above.take(which, axis=1).reshape(3, 4, len(nodes))
        matrices = np.einsum("ijn,jkn->ikn", above[:, :3], matrices)
        matrices[:, 3] += above[:, 3]
    if store.live:
        for index, node in enumerate(nodes):
            if node.id in store.live:
                matrices[:, :, index] = np.reshape(store.world.matrix(node.id), (3, 4))
    return matrices
