"""What the room model needs of spaces, doors and windows. The file's Y is the scene's -Z."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from ifcopenshell.util import element as elements

from scenewright.components.exchange import Hole, Space
from scenewright.formats.arrays import Array
from scenewright.formats.ifc.read_shapes import Shape, Shapes, box_of
from scenewright.formats.ifc.vocabulary import HINGES
from scenewright.spatial.spaces import shadow_of

_LOWEST_DOORWAY, _NARROWEST_DOORWAY, _HIGHEST_THRESHOLD = 1.7, 0.5, 0.3


def space_of(shape: Shape, frame: Array, level: int) -> Space | None:
    """`frame` is on its floor."""
    points = shape.points(frame)
    faces = np.concatenate(list(shape.geometry.painted.values()))
    area = max(shapely.get_parts(shadow_of(points[faces, :2] * (1, -1))), key=lambda part: part.area, default=None)
    if area is None or not area.area:
        return None
    corners = tuple((round(x, 6) + 0.0, round(z, 6) + 0.0) for x, z in area.exterior.coords[:-1])
    return Space(corners, float(points[:, 2].max()), level)


def host_of(opening: Any) -> Any:
    return next((link.RelatingBuildingElement for link in opening.VoidsElements), None)


def hole_of(product: Any, own: Sequence[Shape], frame: Array, shapes: Shapes, kind: object) -> Hole | None:
    """None for a door or window that does not lie along its X axis."""
    box = box_of(own, frame)
    opening = next((link.RelatingOpeningElement for link in product.FillsVoids), None)
    cut = _cut(opening, frame, shapes) if opening else None
    if cut is not None and (np.ptp(cut, axis=0) > 1.5 * np.ptp(box, axis=0))[::2].any():
        cut[:, ::2] = box[:, ::2]  # Several fill that opening.
    box = box if cut is None else cut
    if np.ptp(box[:, 0]) < np.ptp(box[:, 1]) and cut is None:
        return None
    operation = getattr(product, "OperationType", None) or getattr(elements.get_type(product), "OperationType", None)
    if product.is_a("IfcWindow"):
        return _hole("window", box)
    if kind == "doorway":
        return _hole("doorway", box)
    return _hole("sliding_door" if "SLIDING" in str(operation) else "door", box, HINGES.get(str(operation), 0))


def doorway_of(opening: Any, frame: Array, shapes: Shapes, floors: Sequence[float]) -> Hole | None:
    """For an empty opening at the foot of its wall, or at one of the heights `floors`. `frame` has the wall's axes."""
    box, wall = _cut(opening, frame, shapes), shapes.by_id[host_of(opening).id()]
    feet = np.array([box_of([wall], frame)[0, 2], *(height - frame[2, 3] for height in floors)])
    if box is None or np.abs(feet - box[0, 2]).min() > _HIGHEST_THRESHOLD:
        return None
    width, _, height = np.ptp(box, axis=0)
    return _hole("doorway", box) if width >= _NARROWEST_DOORWAY and height >= _LOWEST_DOORWAY else None


def _cut(opening: Any, frame: Array, shapes: Shapes) -> Array | None:
    """Openings are often drawn deeper than their walls."""
    host = host_of(opening)
    if opening.id() not in shapes.by_id or host is None or host.id() not in shapes.by_id:
        return None
    box, wall = (box_of([shapes.by_id[one.id()]], frame) for one in (opening, host))
    if np.ptp(wall[:, 0]) < np.ptp(wall[:, 1]):
        return None
    box[:, 1] = box[:, 1].clip(*wall[:, 1])
    return box


def _hole(kind: str, box: Array, hinge: int = 0) -> Hole:
    (x, y, _), (width, _, height) = box.mean(axis=0).round(6).tolist(), np.ptp(box, axis=0).round(6).tolist()
    return Hole(kind, (x + 0.0, -y + 0.0), round(float(box[0, 2]), 6) + 0.0, width, height, hinge)
