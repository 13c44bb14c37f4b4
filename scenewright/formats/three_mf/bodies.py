"""What a slicer should get of an object: one closed mesh for each of its colours, none overlapping another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from scenewright.core.color import to_linear
from scenewright.core.material import Material
from scenewright.formats.arrays import Array, distinct_rows, encode_srgb
from scenewright.geometry import solids
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece
from scenewright.geometry.printable import printable_solid


class Body(NamedTuple):
    piece: int
    """The place of the first piece that went into it, which lends it its name and material."""
    vertices: Array
    faces: Array
    is_closed: bool
    colors: Array | None = None
    """sRGB bytes with alpha, for each corner of each face."""


def hex_color(material: Material) -> str:
    opacity = material.opacity if material.alpha_mode == "blend" else 1
    return material.color.upper() + (f"{max(round(opacity * 255), 1):02X}" if opacity < 1 else "")


def bodies_of(pieces: Sequence[Piece], materials: Sequence[Material]) -> list[Body]:
    places = range(len(pieces))
    if len(pieces) == 1 and not (pieces[0].mesh and _is_plain_solid(pieces[0].mesh)):
        return [_unchanged(places, pieces, materials)]
    groups: dict[str | int, list[int]] = {}
    for place, piece in enumerate(pieces):
        is_painted = piece.mesh is not None and piece.mesh.colors is not None
        groups.setdefault(place if is_painted else hex_color(materials[place]), []).append(place)
    made, loose = [], []
    for key, group in groups.items():
        solid = printable_solid([pieces[place] for place in group]) if isinstance(key, str) else None
        if solid is None:
            loose += group
        else:
            made.append((group[0], solid))
    closed = [place for place in loose if pieces[place].shape().is_watertight]
    # Open pieces of different colours may close one another, so they stay together.
    sets = [*([place] for place in closed), sorted(set(loose) - set(closed))]
    found = [*_without_overlaps(made), *(_unchanged(group, pieces, materials) for group in sets if group)]
    return sorted(found, key=lambda body: body.piece)


def _is_plain_solid(mesh: Mesh) -> bool:
    """Such a mesh may be several shells pushed into each other, which are worth joining."""
    return mesh.colors is None and mesh.is_watertight


def _without_overlaps(made: list[tuple[int, Manifold]]) -> Iterator[Body]:
    """The smaller keeps what two share, so that letters stay whole in a plate."""
    smaller: list[Manifold] = []
    for place, solid in sorted(made, key=lambda entry: entry[1].volume()):
        rest = solids.combined("subtract", [solid, *smaller])
        if smaller and abs(rest.volume() - solid.volume()) < 1e-9 * solid.volume():
            rest = solid
        smaller.append(solid)
        if solids.bodies_of(rest):
            mesh = solids.bare_mesh(rest)
            yield Body(place, mesh.vertices, mesh.faces, True)


def _unchanged(places: Sequence[int], pieces: Sequence[Piece], materials: Sequence[Material]) -> Body:
    """Their own triangles, with shared vertices."""
    corners, colors = [], []
    for place in places:
        mesh = pieces[place].shape(solids.FINE_SEGMENTS).transformed(pieces[place].matrix)
        tint = np.array([*to_linear(materials[place].color), 1.0])
        corners.append(mesh.vertices[mesh.faces].reshape(-1, 3).round(9) + 0.0)
        own = np.ones((mesh.faces.size, 4)) if mesh.colors is None else mesh.colors[mesh.faces.ravel()]
        colors.append(own * tint)
    points, linear = np.concatenate(corners), np.concatenate(colors)
    first, vertex_of = distinct_rows(points.view("u8"))
    faces = vertex_of.reshape(-1, 3)
    proper = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    is_closed = bool(proper.any()) and Mesh(points[first], faces[proper]).is_watertight
    body = Body(places[0], points[first], faces[proper], is_closed)
    if (linear == (*to_linear(materials[places[0]].color), 1.0)).all():
        return body
    srgb = encode_srgb(linear)
    return body._replace(colors=(srgb * 255).round().astype(np.uint32).reshape(-1, 3, 4)[proper])
