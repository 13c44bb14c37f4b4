"""One shape standing somewhere in the world: the unit that contact tests work on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scenewright.geometry import transform, triangles
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats, Indices, shifted
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import CONVEX, SEGMENTS, primitive_farthest, primitive_mesh, primitive_span
from scenewright.geometry.transform import ONE, Matrix, Vec3

_POINT_SIZE = 1e-7
_LARGE_MESH = 4_000


class Facets(NamedTuple):
    """A piece's triangles, turned and scaled but not yet moved, so that copies and trial positions share them."""

    corners: Floats
    boxes: Floats


class Piece(NamedTuple):
    kind: str
    dimensions: Vec3
    mesh: Mesh | None
    matrix: Matrix
    """From the mesh, or from a primitive's unit box, to the world."""
    bounds: Bounds

    @classmethod
    def point(cls, position: Vec3) -> "Piece":
        """A speck, to stand for what has no shape."""
        matrix = transform.compose(position, scale=(_POINT_SIZE,) * 3)
        return cls("cube", ONE, None, matrix, (*position, *position))

    @property
    def is_convex(self) -> bool:
        return self.kind in CONVEX

    @property
    def is_large(self) -> bool:
        return self.mesh is not None and len(self.mesh.faces) > _LARGE_MESH

    @property
    def is_box(self) -> bool:
        return self.kind in ("cube", "plane")

    @property
    def fills_bounds(self) -> bool:
        """Whether it is a box that lies along the world's axes."""
        a, b, c, _, d, e, f, _, g, h, i, _ = self.matrix
        return self.is_box and (a, b, c, d, e, f, g, h, i).count(0.0) == 6

    @property
    def thickness(self) -> float:
        """Its least extent along its own axes."""
        extent = self.mesh.extent if self.mesh else (1.0, float(self.kind != "plane"), 1.0)
        return min(transform.times(extent, transform.axis_lengths(self.matrix)))

    def shape(self, segments: int = SEGMENTS) -> Mesh:
        return self.mesh or primitive_mesh(self.kind, self.dimensions, segments)

    def moved(self, offset: Vec3) -> "Piece":
        a, b, c, x, d, e, f, y, g, h, i, z = self.matrix
        matrix = (a, b, c, x + offset[0], d, e, f, y + offset[1], g, h, i, z + offset[2])
        return Piece(self.kind, self.dimensions, self.mesh, matrix, shifted(self.bounds, offset))

    def transformed(self, m: Matrix) -> "Piece":
        x, y, z = (self.span((m[row], m[row + 1], m[row + 2])) for row in (0, 4, 8))
        bounds = shifted((x[0], y[0], z[0], x[1], y[1], z[1]), transform.origin(m))
        return Piece(self.kind, self.dimensions, self.mesh, transform.multiply(m, self.matrix), bounds)

    def _inward(self, direction: Vec3) -> Vec3:
        a, b, c, _, d, e, f, _, g, h, i, _ = self.matrix
        x, y, z = direction
        return (a * x + d * y + g * z, b * x + e * y + h * z, c * x + f * y + i * z)

    def span(self, direction: Vec3) -> tuple[float, float]:
        """The least and greatest product of `direction` with one of its points."""
        local = self._inward(direction)
        low, high = self.mesh.span(*local) if self.mesh else primitive_span(self.kind, self.dimensions, *local)
        middle = transform.dot(direction, transform.origin(self.matrix))
        return middle + low, middle + high

    def farthest(self, direction: Vec3) -> Vec3:
        """The farthest point of a convex piece along `direction`, on the true curve and not its facets."""
        point = primitive_farthest(self.kind, self.dimensions, *self._inward(direction))
        return transform.transform_point(self.matrix, point)

    def facet_boxes(self) -> Floats:
        return _large_boxes(self) if self.is_large else _placed_boxes(self)

    def facets_near(self, box: Bounds, reach: float) -> tuple[Indices, Floats]:
        """The triangles whose boxes come within `reach` of a box along every axis, and those boxes."""
        x, y, z = transform.origin(self.matrix)
        boxes, box = self._facets().boxes, shifted(box, (-x, -y, -z))  # Cheaper than moving every triangle's box.
        chosen = np.flatnonzero((boxes[0] <= box[3] + reach) & (boxes[3] >= box[0] - reach))
        for axis in (2, 1):
            chosen = chosen[
                (boxes[axis][chosen] <= box[axis + 3] + reach) & (boxes[axis + 3][chosen] >= box[axis] - reach)
            ]
        return chosen, boxes.take(chosen, axis=1) + np.array((x, y, z) * 2)[:, None]

    def facets(self, which: Indices | None = None) -> Floats:
        """Its triangles in the world, or some of them."""
        corners = self._facets().corners
        chosen = corners if which is None else corners.take(which, axis=2)
        shift: Floats = np.array(transform.origin(self.matrix))
        return chosen + shift[:, None, None]

    def _facets(self) -> Facets:
        return facets_of(self.shape(), transform.axes(self.matrix))


def _placed_boxes(piece: Piece) -> Floats:
    shift: Floats = np.array(transform.origin(piece.matrix) * 2)
    return facets_of(piece.shape(), transform.axes(piece.matrix)).boxes + shift[:, None]


_large_boxes = lru_cache(maxsize=2)(_placed_boxes)


def facets_of(mesh: Mesh, axes: tuple[Vec3, Vec3, Vec3]) -> Facets:
    return (_large_facets if len(mesh.faces) > _LARGE_MESH else _small_facets)(mesh, axes)


def _work_out_facets(mesh: Mesh, axes: tuple[Vec3, Vec3, Vec3]) -> Facets:
    linear = np.array(axes).T
    faces = mesh.faces.T if np.linalg.det(linear) > 0 else mesh.faces.T[::-1]
    corners = (linear @ mesh.vertices.T).take(np.ascontiguousarray(faces), axis=1)
    normals, boxes = triangles.area_normals(corners), triangles.boxes_around(corners)
    # A triangle with no area has no normal to test against.
    proper = triangles.dots(normals, normals) > 1e-24 * (boxes[3:] - boxes[:3]).max(axis=0) ** 4
    if not proper.any():  # Nothing but lines and points: a speck at the first stands for them.
        corners = corners[:, :1, :1] + np.eye(3)[:, :, None] * _POINT_SIZE
        return Facets(corners, triangles.boxes_around(corners))
    return (
        Facets(corners, boxes)
        if proper.all()
        else Facets(corners.compress(proper, axis=2), boxes.compress(proper, axis=1))
    )


# Kept apart, so that memory stays bounded and one large mesh does not push out a room's worth of small ones.
_small_facets = lru_cache(maxsize=128)(_work_out_facets)
_large_facets = lru_cache(maxsize=4)(_work_out_facets)
