"""Closed meshes as solids, on manifold3d."""

from collections.abc import Sequence

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64, OpType

from scenewright.geometry import triangles
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece

FINE_SEGMENTS = 128
"""Steps around a round solid: a circle's area is then within 0.05 % of the true one."""

OPERATIONS = {"union": OpType.Add, "subtract": OpType.Subtract, "intersect": OpType.Intersect}

_SHARP_DEGREES = 25.0
# Faces meant to be flush must be so exactly, or a cut leaves a skin of no thickness.
_SNAP_DECIMALS = 10


def to_solid(piece: Piece) -> Manifold | None:
    """The piece as a solid, or None if its surface does not close."""
    mesh = piece.shape(FINE_SEGMENTS)
    if not mesh.is_watertight:
        return None
    placed = mesh.welded.transformed(piece.matrix)
    vertices = placed.vertices.round(_SNAP_DECIMALS)
    try:
        solid = _manifold(vertices, placed.faces)
        if solid.volume() < 0:  # Inside out, which manifold3d accepts.
            solid = _manifold(vertices, placed.faces[:, ::-1])
    except ManifoldError:
        return None
    if solid.is_empty():
        return None
    # A model is often several closed shells pushed into each other.
    return solid if piece.mesh is None else combined("union", solid.decompose())


def _manifold(vertices: np.ndarray, faces: np.ndarray) -> Manifold:
    return Manifold(Mesh64(np.ascontiguousarray(vertices), np.ascontiguousarray(faces, dtype=np.uint64)))


def combined(operation: str, solids: Sequence[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OPERATIONS[operation])


def to_mesh(solid: Manifold) -> Mesh | None:
    """A mesh whose curves shade smooth and whose edges stay sharp, or None if the solid has no substance."""
    solid = solid.as_original().simplify(10.0 ** (1 - _SNAP_DECIMALS))
    if solid.is_empty() or solid.volume() <= solid.surface_area() * 10.0**-_SNAP_DECIMALS:
        return None
    result = solid.calculate_normals(_SHARP_DEGREES).to_mesh64()
    columns = np.asarray(result.vert_properties)
    return Mesh(columns[:, :3], result.tri_verts, columns[:, 3:6])


def surface_area(piece: Piece) -> float:
    """The area of its triangles, whether or not they close."""
    normals = triangles.area_normals(piece._replace(mesh=piece.shape(FINE_SEGMENTS)).facets())
    return float(np.sqrt(triangles.dots(normals, normals)).sum() / 2)
