"""The flat top of a piece, such as a floor or a table of any outline. What stands over it needs no triangle tests."""

from functools import lru_cache

import numpy as np

from scenewright.geometry import transform, triangles
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats, grown, separations, shifted
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece, facets_of
from scenewright.geometry.polygon import hull, signed_area
from scenewright.geometry.transform import Vec3

_FLAT = 1e-6
_MOST_CELLS = 256
_MOST_FACES = 4_000


def lies_over_deck(piece: Piece, box: Bounds) -> bool:
    """Whether the piece is flat, at its highest, under all of `box`. It may miss this, but never claims it wrongly."""
    return _covers(_cells(piece.shape(), transform.axes(piece.matrix), None), piece, box)


def stands_on_a_level(piece: Piece, box: Bounds) -> bool:
    """Whether `box` stands exactly on a flat part of a mesh, such as a tray's bottom, with none of the mesh in it."""
    if piece.mesh is None or len(piece.mesh.faces) > _MOST_FACES or not piece.bounds[1] < box[1] < piece.bounds[4]:
        return False
    x, y, z = transform.origin(piece.matrix)
    axes = transform.axes(piece.matrix)
    if not _covers(_cells(piece.mesh, axes, round(box[1] - y, 7)), piece, box):
        return False
    inner = np.array(grown(shifted(box, (-x, -y, -z)), -_FLAT))[:, None]
    return not (separations(facets_of(piece.mesh, axes).boxes, inner) < 0).any()


def _covers(cells: Floats | None, piece: Piece, box: Bounds) -> bool:
    if cells is None:
        return False
    x, _, z = transform.origin(piece.matrix)
    farthest = ((box[0] + box[3]) / 2 - x, (box[2] + box[5]) / 2 - z, (box[3] - box[0]) / 2, (box[5] - box[2]) / 2, -1)
    return bool((cells @ farthest).max(axis=1).min() <= 0)


@lru_cache(maxsize=256)
def _cells(mesh: Mesh, axes: tuple[Vec3, Vec3, Vec3], height: float | None) -> Floats | None:
    """Convex parts of what is level at a height, or at the top.

    They are shaped (cells, sides, 5): a side's outward normal, that unsigned, and its offset.
    """
    corners, boxes = facets_of(mesh, axes)
    height = boxes[4].max() if height is None else height
    top = corners[:, :, (boxes[1] >= height - _FLAT) & (boxes[4] <= height + _FLAT)]
    areas = triangles.area_normals(top)[1] / 2
    top, areas = top[:, :, areas > 0], areas[areas > 0]
    if not len(areas):
        return None
    outlines = top[::2, ::-1].transpose(2, 1, 0)
    whole = hull(outlines.reshape(-1, 2), 0.0)
    is_convex = len(whole) and abs(signed_area(whole) - areas.sum()) <= 1e-6 * areas.sum()
    cells = whole[None] if is_convex else outlines[np.argsort(-areas)[:_MOST_CELLS]]
    normals = (np.roll(cells, -1, axis=1) - cells)[:, :, ::-1] * (1, -1)
    return np.concatenate([normals, np.abs(normals), (normals * cells).sum(axis=2, keepdims=True)], axis=2)
