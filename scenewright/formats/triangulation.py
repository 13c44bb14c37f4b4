"""The polygons of OBJ, PLY and USD meshes as triangles."""

import numpy as np

from scenewright.formats.arrays import Array, runs


def triangulate(points: Array, sizes: Array, corners: Array) -> Array:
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
