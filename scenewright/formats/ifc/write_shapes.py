"""Shapes as IFC holds them: extrusions, which other programs can edit, and triangles for all else."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.core.color import to_srgb
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.arrays import Array
from scenewright.formats.ifc.entities import Entities
from scenewright.formats.limits import MAX_TRIANGLES, check_limit
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.spatial.spaces import shadow_of

_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_MOST_IN_A_PRISM = 2000
_SAME_VOLUME = 2e-4


def frame_at(position: Sequence[float], right: Sequence[float]) -> Array:
    """An upright frame in the file, from a point of the scene and the [x, z] of its X axis."""
    (x, y, z), (u, v) = position, right
    return np.array([[u, v, 0, x], [-v, u, 0, -z], [0, 0, 1, y], [0, 0, 0, 1]], np.float64)


class Piece(NamedTuple):
    """One shape of an object, on the axes of that object's frame."""

    mesh: Mesh
    matrix: Array
    material: Material

    @classmethod
    def of(cls, store: Store, node: Node, frame: Array) -> "Piece":
        matrix = (_Z_UP @ transform.to_array(store.world.shape_matrix(node.id)))[:3]
        matrix[:, 3] -= frame[:3, 3]
        return cls(node.shape().welded, frame[:3, :3].T @ matrix, node.material)

    @property
    def key(self) -> Hashable:
        return self.mesh, (self.matrix.round(7) + 0.0).tobytes(), self.material.color, self.material.opacity

    def placed(self) -> tuple[Array, Array]:
        faces = self.mesh.faces if np.linalg.det(self.matrix[:, :3]) > 0 else self.mesh.faces[:, ::-1]
        return self.mesh.vertices @ self.matrix[:, :3].T + self.matrix[:, 3], faces


class Prism(NamedTuple):
    plan: BaseGeometry
    low: float
    high: float


def prism_of(pieces: Sequence[Piece], openings: Sequence[Prism]) -> Prism | None:
    """The upright prism that the pieces make, with or without `openings` cut from it, if there is one."""
    if sum(len(piece.mesh.faces) for piece in pieces) > _MOST_IN_A_PRISM:
        return None
    triangles = np.concatenate([points[faces] for points, faces in map(Piece.placed, pieces)])
    plan, low, high = shadow_of(triangles[:, :, :2]), triangles[:, :, 2].min(), triangles[:, :, 2].max()
    whole, volume = plan.area * (high - low), np.linalg.det(triangles).sum() / 6
    cut = sum(plan.intersection(one.plan).area * max(min(one.high, high) - max(one.low, low), 0) for one in openings)
    return (
        Prism(plan, low, high) if min(abs(whole - volume), abs(whole - cut - volume)) < _SAME_VOLUME * whole else None
    )


class Shapes:
    def __init__(self, entities: Entities) -> None:
        self._entities, self._new = entities, entities.new
        self._styles: dict[tuple[str, float], Any] = {}
        self._in_place: Any = None
        self._triangles = 0

    def extruded(self, prism: Prism, material: Material | None = None, purpose: str = "Body") -> Any:
        entities, solids = self._entities, []
        for area in shapely.get_parts(shapely.orient_polygons(prism.plan)):
            outer, *inner = (self._ring(ring) for ring in shapely.get_rings(area))
            if inner:
                profile = self._new("IfcArbitraryProfileDefWithVoids", "AREA", None, outer, inner)
            else:
                profile = self._new("IfcArbitraryClosedProfileDef", "AREA", None, outer)
            base = entities.axes(frame_at((0, prism.low, 0), (1, 0)))
            up, depth = entities.direction((0, 0, 1)), entities.lengths(prism.high - prism.low)
            solids.append(self._painted(self._new("IfcExtrudedAreaSolid", profile, base, up, depth), material))
        return self._new("IfcShapeRepresentation", entities.body, purpose, "SweptSolid", solids)

    def tessellated(self, pieces: Sequence[Piece]) -> Any:
        items = []
        for piece in pieces:
            points, faces = piece.placed()
            self._triangles += len(faces)
            check_limit(self._triangles, MAX_TRIANGLES, "triangles in one IFC file", "Export a part with pattern.")
            item = self._new(
                "IfcTriangulatedFaceSet",
                Coordinates=self._new("IfcCartesianPointList3D", self._entities.lengths(points)),
                Closed=piece.mesh.is_watertight,
                CoordIndex=(faces + 1).tolist(),
            )
            items.append(self._painted(item, piece.material))
        return self._new("IfcShapeRepresentation", self._entities.body, "Body", "Tessellation", items)

    def mapped(self, shared: Any) -> Any:
        if self._in_place is None:
            self._in_place = self._new(
                "IfcCartesianTransformationOperator3D", LocalOrigin=self._entities.origin.Location
            )
        item = self._new("IfcMappedItem", shared, self._in_place)
        return self._new("IfcShapeRepresentation", self._entities.body, "Body", "MappedRepresentation", [item])

    def _ring(self, ring: Any) -> Any:
        points = [self._new("IfcCartesianPoint", point) for point in self._entities.lengths(ring.coords[:-1])]
        return self._new("IfcPolyline", [*points, points[0]])

    def _painted(self, item: Any, material: Material | None) -> Any:
        if material is not None:
            key = (material.color, material.opacity if material.alpha_mode == "blend" else 1.0)
            if key not in self._styles:
                color = self._new("IfcColourRgb", None, *map(float, to_srgb(material.color)))
                shading = self._new(
                    "IfcSurfaceStyleRendering", color, round(1.0 - key[1], 6), ReflectanceMethod="NOTDEFINED"
                )
                self._styles[key] = self._new("IfcSurfaceStyle", material.color, "BOTH", [shading])
            self._new("IfcStyledItem", item, [self._styles[key]])
        return item
