"""The triangles that ifcopenshell makes of a file's products, in metres with Z up."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import ifcopenshell.geom
import numpy as np

from scenewright import progress
from scenewright.core.color import from_srgb
from scenewright.core.material import Material
from scenewright.formats.arrays import Array
from scenewright.formats.meshes import MeshMaker, PaintedMesh
from scenewright.formats.source import SourceFile

_DEVIATION = 0.002  # How far a facet may stray from a curve.
_UNDRAWN = ("IfcAnnotation", "IfcVirtualElement", "IfcGrid")
_NOT_BODIES = ("Axis", "FootPrint", "Box", "Annotation", "Profile")


class Geometry(NamedTuple):
    key: str
    vertices: Array
    painted: dict[Material, Array]
    """The faces that have each material."""


class Shape(NamedTuple):
    geometry: Geometry
    matrix: Array

    def points(self, frame: Array) -> Array:
        """Its vertices on the axes of a frame in the world."""
        matrix = self.within(frame)
        points: Array = self.geometry.vertices @ matrix[:3, :3].T + matrix[:3, 3]
        return points

    def within(self, frame: Array) -> Array:
        shifted = self.matrix[:3].copy()
        shifted[:, 3] -= frame[:3, 3]  # First, so that map coordinates cost no digits.
        matrix: Array = (frame[:3, :3].T @ shifted).round(9) + 0.0
        return matrix


def upright(matrix: Array) -> Array:
    """The frame at the same place that is only turned about Z."""
    angle = math.atan2(matrix[1, 0], matrix[0, 0]) if math.hypot(*matrix[:2, 0]) > 1e-6 else 0.0
    frame = np.identity(4)
    frame[:2, :2] = [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
    frame[:3, 3] = matrix[:3, 3]
    return frame


def box_of(shapes: Sequence[Shape], frame: Array) -> Array:
    """The lowest and the highest corner."""
    points = np.concatenate([shape.points(frame) for shape in shapes])
    return np.array([points.min(axis=0), points.max(axis=0)])


class Shapes:
    def __init__(self, source: SourceFile, model: Any) -> None:
        self._maker = MeshMaker(source)
        self._meshes: dict[tuple[Any, ...], list[PaintedMesh]] = {}
        self.by_id = dict(sorted(_meshed(source, model)))

    def meshes(self, label: str, shape: Shape, frame: Array) -> list[PaintedMesh]:
        """On the axes of `frame`. Equal pieces get the same meshes."""
        matrix = shape.within(frame)
        key = (shape.geometry.key, matrix.round(7).tobytes())
        if key not in self._meshes:
            points, order = shape.points(frame).round(8) + 0.0, 1 if np.linalg.det(matrix[:, :3]) > 0 else -1
            self._meshes[key] = [
                PaintedMesh(self._maker.mesh(label, points, faces[:, ::order]).welded, material)
                for material, faces in shape.geometry.painted.items()
            ]
        return self._meshes[key]


def _meshed(source: SourceFile, model: Any) -> Iterator[tuple[int, Shape]]:
    counter, known = MeshMaker(source), {}
    for made in _made(model):
        if (key := made.geometry.id) not in known:
            known[key] = _geometry(made.geometry)
            counter.count(sum(map(len, known[key].painted.values())))
        matrix = np.reshape(made.transformation.matrix, (4, 4)).T
        if known[key].painted and np.abs(matrix).max() < 1e12 and np.abs(known[key].vertices).max() < 1e12:
            yield made.id, Shape(known[key], matrix)


def _made(model: Any) -> Iterator[Any]:
    settings: Any = ifcopenshell.geom.settings()  # type: ignore[no-untyped-call]
    settings.set("mesher-linear-deflection", _DEVIATION)
    settings.set("no-normals", True)
    drawn = [one for one in model.by_type("IfcProduct") if one.Representation and not any(map(one.is_a, _UNDRAWN))]
    by_kernel: dict[Any, list[Any]] = {}
    for product in drawn:
        by_kernel.setdefault(_kernel_for(product), []).append(product)
    done = 0
    for kernel, products in by_kernel.items():
        walk: Any = ifcopenshell.geom.iterator(settings, model, 1, include=products, geometry_library=kernel)
        more = walk.initialize()
        while more:
            done += 1
            progress.report(min(done / len(drawn), 1), "Meshing")
            yield walk.get()
            more = walk.next()


def _kernel_for(product: Any) -> str:
    """OpenCASCADE reads everything, but takes 60 times as long over triangles. The CGAL kernels use GPL code.

    A hybrid tries its kernels in turn, and doubles the items that the first made before it failed on another.
    """
    try:
        bodies = (
            one for one in product.Representation.Representations if one.RepresentationIdentifier not in _NOT_BODIES
        )
        items = [item for body in bodies for item in _items_of(body)]
    except (AttributeError, TypeError, RecursionError):  # A damaged product, which the kernel will pass over.
        return "opencascade"
    if all(item.is_a("IfcTriangulatedFaceSet") for item in items) and not getattr(product, "HasOpenings", None):
        return "hybrid-passthrough-opencascade"
    return "hybrid-manifold-opencascade" if len(items) == 1 else "opencascade"


def _items_of(representation: Any) -> Iterator[Any]:
    for item in representation.Items:
        if item.is_a("IfcMappedItem"):
            yield from _items_of(item.MappingSource.MappedRepresentation)
        else:
            yield item


def _geometry(made: Any) -> Geometry:
    faces = np.frombuffer(made.faces_buffer, np.int32).reshape(-1, 3)
    numbers = np.frombuffer(made.material_ids_buffer, np.int32)
    styles = made.materials
    groups: dict[Material, list[int]] = {}
    for number in np.unique(numbers).tolist():
        groups.setdefault(_material(styles[number]) if number >= 0 else Material(), []).append(number)
    painted = {material: faces[np.isin(numbers, group)] for material, group in groups.items() if len(faces)}
    return Geometry(made.id, np.frombuffer(made.verts_buffer, np.float64).reshape(-1, 3), painted)


def _material(style: Any) -> Material:
    color = style.get_color()
    channels = np.nan_to_num([color.r(), color.g(), color.b()], nan=0.8).clip(0, 1).tolist()
    opacity = round(max(1 - style.transparency, 0.05), 4) if style.transparency > 0 else 1.0
    mode: Any = "blend" if opacity < 1 else "opaque"
    return Material(
        from_srgb(channels), roughness=0.1 if opacity < 1 else 0.7, opacity=opacity, alpha_mode=mode, double_sided=True
    )
