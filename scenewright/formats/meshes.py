"""From the arrays that a file holds to checked meshes with shared vertices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.core.material import Material
from scenewright.formats.arrays import Array, distinct_rows, face_normals
from scenewright.formats.limits import MAX_POLYGON_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit
from scenewright.formats.source import SourceFile
from scenewright.formats.triangulation import triangulate
from scenewright.geometry.mesh import Mesh

TWO_SIDED = Material(double_sided=True)
"""The plain material of formats that cannot say whether the back of a face shows, and whose meshes are often open."""

_FAR = 1e4


class PaintedMesh(NamedTuple):
    mesh: Mesh
    material: Material = TWO_SIDED


class MeshMaker:
    """Makes the meshes of one file, checking each and holding them all to the limits."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._triangles = 0

    def count(self, triangles: int) -> None:
        self._triangles += triangles
        check_limit(self._triangles, MAX_TRIANGLES, "triangles")

    def mesh(
        self,
        label: str,
        vertices: Array,
        faces: Array,
        normals: Array | None = None,
        colors: Array | None = None,
        uvs: Sequence[Array] = (),
    ) -> Mesh:
        """A mesh of only the vertices that `faces` use. `colors` are linear RGB or RGBA."""
        self.count(len(faces))
        check_limit(len(vertices), MAX_VERTICES, "vertices")
        self.check_indices(label, faces, len(vertices))
        for attribute in (normals, colors, *uvs):
            if attribute is not None and len(attribute) != len(vertices):
                cause = f"{label} has an attribute with {len(attribute):,} values for {len(vertices):,} vertices"
                raise self._source.damaged(cause)
        if faces.min() > 0 or faces.max() < len(vertices) - 1 or faces.size < len(vertices):
            # Many meshes may draw on one large pool of vertices, and none should keep a copy of it all.
            used, faces = np.unique(faces, return_inverse=True)
            vertices, uvs = vertices[used], [uv[used] for uv in uvs]
            normals, colors = (None if values is None else values[used] for values in (normals, colors))
        if vertices.dtype.itemsize == 4 and vertices.dtype.kind == "f":
            self._warn_if_coarse(vertices)
        if normals is not None:
            normals = _unit_normals(normals, vertices, faces.reshape(-1, 3))
        if colors is not None:
            colors = np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1).clip(0, 1)
        # Blender, for one, leaves NaN in the UVs of objects that have none.
        uvs = [uv if np.isfinite(uv).all() else np.nan_to_num(uv, posinf=0, neginf=0) for uv in uvs]
        try:
            return Mesh(vertices, faces, normals, colors, uvs)
        except ValueError as error:
            raise self._source.damaged(f"in {label}, {error}") from None

    def polygons(
        self,
        label: str,
        points: Array,
        sizes: Array,
        corners: Array,
        normals: Array | None = None,
        colors: Array | None = None,
        uvs: Sequence[Array] = (),
    ) -> Mesh:
        """A mesh of polygons, each `sizes` long, whose `corners` index `points`. Attributes have a row a corner."""
        self.check_indices(label, corners, len(points))
        if sizes.min() < 3:
            raise self._source.damaged(f"{label} has a face with {sizes.min()} corners")
        check_limit(int(sizes.max()), MAX_POLYGON_CORNERS, "corners in one face")
        check_limit(int((sizes - 2).sum()), MAX_TRIANGLES, "triangles")
        attributes = [values for values in (normals, colors, *uvs) if values is not None]
        triangles = triangulate(points, sizes, corners)
        progress.stop_if_cancelled()
        if not attributes:
            return self.mesh(label, points, corners[triangles])
        bits = [values.astype("<f4").view("<u4") for values in attributes]
        first, vertex_of = distinct_rows(np.column_stack([corners.astype("<u4"), *bits]))
        normals, colors = (None if values is None else values[first] for values in (normals, colors))
        return self.mesh(label, points[corners[first]], vertex_of[triangles], normals, colors, [v[first] for v in uvs])

    def _warn_if_coarse(self, vertices: Array) -> None:
        if abs(vertices[0]).max() < _FAR:
            return
        step = float(np.spacing(abs(vertices).max()))
        if step > 1e-4 * np.ptp(vertices, axis=0).max():
            self._source.warn(
                f"{self._source.name} has 32-bit coordinates so far from its origin that they go in steps of "
                f"{step:.2g} of its units, and finer detail is lost. Export it nearer the origin, or as OBJ."
            )

    def check_indices(self, label: str, indices: Array, count: int, noun: str = "vertices") -> None:
        if indices.size and not 0 <= indices.min() <= indices.max() < count:
            raise self._source.damaged(f"{label} has an index out of range for its {count:,} {noun}")


def _unit_normals(normals: Array, vertices: Array, faces: Array) -> Array | None:
    """Exporters leave normals of any length, and some of none, which glTF forbids."""
    normals = np.asarray(normals, np.float32)
    squares = np.einsum("ij,ij->i", normals, normals)
    if (np.abs(squares - 1) < 1e-4).all():
        return normals
    usable = np.isfinite(squares) & (squares > 1e-20)
    if not usable.any():
        return None
    result: Array = normals / np.sqrt(squares)[:, None]
    result[~usable] = (0, 1, 0)
    touched = faces[~usable[faces].all(axis=1)]
    flat = face_normals(vertices[touched].astype(np.float64))
    for corner in touched.T:
        wanted = ~usable[corner] & flat.any(axis=1)
        result[corner[wanted]] = flat[wanted]
    return result
