"""From the arrays that files hold to meshes: polygons into triangles, separate indices into shared vertices."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenewright.core.material import Material
from scenewright.formats.limits import MAX_POLYGON_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit
from scenewright.formats.source import Source
from scenewright.geometry.mesh import Mesh

Array = NDArray[Any]

TWO_SIDED = Material(double_sided=True)
"""The plain material of formats that cannot say whether the back of a face shows, and whose meshes are often open."""


class Surface(NamedTuple):
    mesh: Mesh
    material: Material = TWO_SIDED


class MeshMaker:
    """Makes the meshes of one file, checking each and holding them all to the limits."""

    def __init__(self, source: Source) -> None:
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
        triangles = _triangulate(points, sizes, corners)
        if not attributes:
            return self.mesh(label, points, corners[triangles])
        bits = [values.astype("<f4").view("<u4") for values in attributes]
        first, vertex_of = distinct_rows(np.column_stack([corners.astype("<u4"), *bits]))
        normals, colors = (None if values is None else values[first] for values in (normals, colors))
        return self.mesh(label, points[corners[first]], vertex_of[triangles], normals, colors, [v[first] for v in uvs])

    def check_indices(self, label: str, indices: Array, count: int, noun: str = "vertices") -> None:
        if indices.size and not 0 <= indices.min() <= indices.max() < count:
            raise self._source.damaged(f"{label} has an index out of range for its {count:,} {noun}")


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """For a table of unsigned integers: where each distinct row first stands, and which of those each row is."""
    # Sorting by one hash is several times faster than by every column. A collision only leaves a duplicate.
    key = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        key = (key ^ column) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    order = key.argsort()
    ordered = rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first = np.minimum.reduceat(order, np.flatnonzero(fresh))
    rank = np.empty(len(first), np.int64)
    rank[first.argsort()] = np.arange(len(first))
    which = np.empty(len(rows), np.int64)
    which[order] = rank[fresh.cumsum() - 1]
    return np.sort(first), which


def runs(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts`, one after the other."""
    result: Array = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return result


def rows_text(template: str, rows: Array) -> str:
    """Each row put into a %-template. One formatting of the whole is many times faster than one for each row."""
    return (template * len(rows)) % tuple((rows + 0).ravel().tolist())


def face_normals(triangles: Array) -> Array:
    """Unit normals of triangles shaped (N, 3, 3); zero where one has no area."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    result: Array = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    return result


def flip_v(uv: Array) -> Array:
    """Between UVs that start at an image's top, as ours do, and those that start at its bottom."""
    return np.column_stack([uv[:, 0], 1 - uv[:, 1]])


def decode_srgb(colors: Array) -> Array:
    """Linear light from sRGB. A fourth column is alpha, which is linear already."""
    linear = np.nan_to_num(colors.astype(np.float64)).clip(0, 1)
    rgb = linear[:, :3]
    linear[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear


def encode_srgb(colors: Array) -> Array:
    encoded = colors.astype(np.float64).clip(0, 1)
    rgb = encoded[:, :3]
    encoded[:, :3] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return encoded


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


def _triangulate(points: Array, sizes: Array, corners: Array) -> Array:
    """Triangles as places in `corners`. A fan serves convex polygons; it would spill outside the others."""
    if sizes.max() == 3:
        return np.arange(len(corners)).reshape(-1, 3)
    starts, counts = sizes.cumsum() - sizes, sizes - 2
    second = runs(starts + 1, counts)
    triangles = np.column_stack([np.repeat(starts, counts), second, second + 1])
    a, b, c = (points[corners[column]].astype(np.float64) for column in triangles.T)
    areas = np.cross(b - a, c - a)
    rows = counts.cumsum() - counts
    facing = np.add.reduceat(areas, rows)
    backward = np.einsum("ij,ij->i", areas, np.repeat(facing, counts, axis=0)) < 0
    spilling = np.logical_or.reduceat(backward, rows) & np.isfinite(facing).all(axis=1)
    quads = rows[spilling & (sizes == 4)]
    triangles[quads] = triangles[quads, :1] + (1, 2, 3)  # A quad's other diagonal lies inside it.
    triangles[quads + 1] = triangles[quads + 1, :1] + (1, 3, 0)
    for polygon in np.flatnonzero(spilling & (sizes > 4)):
        start, row = starts[polygon], rows[polygon]
        pieces = _triangulate_concave(points[corners[start : start + sizes[polygon]]], facing[polygon])
        if len(pieces) == counts[polygon]:
            triangles[row : row + len(pieces)] = start + pieces
    return triangles


def _triangulate_concave(outline: Array, facing: Array) -> Array:
    import manifold3d

    axis = int(np.abs(facing).argmax())
    plane = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if facing[axis] > 0 else -1]
    return np.asarray(manifold3d.triangulate([np.ascontiguousarray(outline[:, plane], np.float64)]), np.int64)
