"""The flat top of a piece, such as a floor or a table of any outline. What stands over it needs no triangle tests."""

from functools import lru_cache

import numpy as np

from scenewright.geometry import transform, triangles
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece, facets_of
from scenewright.geometry.polygon import hull, signed_area
from scenewright.geometry.transform import Vec3

_FLAT = 1e-6
_MOST_CELLS = 256


def lies_over_deck(piece: Piece, box: Bounds) -> bool:
    """Whether the piece is flat, at its highest, under all of `box`. It may miss this, but never claims it wrongly."""
    cells = _cells(piece.shape(), transform.axes(piece.matrix))
    if cells is None:
        return False
    x, _, z = transform.origin(piece.matrix)
    farthest = ((box[0] + box[3]) / 2 - x, (box[2] + box[5]) / 2 - z, (box[3] - box[0]) / 2, (box[5] - box[2]) / 2, -1)
    return bool((cells @ farthest).max(axis=1).min() <= 0)


@lru_cache(maxsize=256)
def _cells(mesh: Mesh, axes: tuple[Vec3, Vec3, Vec3]) -> Floats | None:
    """Convex parts of the top, shaped (cells, sides, 5): a side's outward normal, that unsigned, and its offset."""
    corners, boxes = facets_of(mesh, axes)
    top = corners[:, :, boxes[1] >= boxes[4].max() - _FLAT]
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
