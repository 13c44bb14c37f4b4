"""Pieces as the one solid that a printer would make of them."""

from collections.abc import Sequence

import numpy as np
from manifold3d import Manifold

from scenewright.geometry import transform
from scenewright.geometry.booleans import Boolean, OpenPiece
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece


def printable_solid(pieces: Sequence[Piece]) -> Manifold | None:
    """Their union, or None if it is open. Open pieces, such as one for each material, may close one another."""
    leaky = [piece for piece in pieces if not piece.shape().is_watertight]
    if len(leaky) > 1:
        mesh = as_one_mesh(leaky)
        closed = [piece for piece in pieces if piece.shape().is_watertight]
        pieces = [*closed, Piece("mesh", mesh.extent, mesh, transform.IDENTITY, mesh.bounds)]
    try:
        solid = Boolean("union", [pieces]).solid()
    except OpenPiece:
        return None
    return solid if solid.volume() > 0 else None


def as_one_mesh(pieces: Sequence[Piece]) -> Mesh:
    """Their bare triangles, welded, with no regard to overlaps."""
    corners = np.concatenate([piece.facets().T for piece in pieces]).round(9)
    return Mesh(corners, np.arange(3 * len(corners))).welded
