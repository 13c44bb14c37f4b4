"""A mesh for each shape, no finer than its size in the picture calls for, and one numbering of all their triangles."""

from functools import cached_property

import numpy as np

from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.triangles import dots
from scenewright.render.camera import Camera
from scenewright.render.fast.raster import MAX_TRIANGLES
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array

# Level n suits a shape up to 2**n pixels across.
_SEGMENTS = (4, 4, 4, 8, 12, 16, 24, 48)
_FULL_DETAIL = 13
_COMFORTABLE_TRIANGLES = 1_000_000
_CROWDED_TRIANGLES = 6_000_000


class Meshes:
    """Triangle t belongs to the last shape whose `first` is at most t."""

    def __init__(self, shapes: Shapes, camera: Camera) -> None:
        depths = dots(camera.ahead, shapes.centres - camera.eye[:, None])
        across = 2 * shapes.radii / camera.pixel_size(np.maximum(np.abs(depths) - shapes.radii, abs(camera.near)))
        levels = np.ceil(np.log2(np.clip(across, 2, 2**_FULL_DETAIL))).astype(np.int64)
        self._choose(shapes, levels, simplify=False)
        if self.total > _COMFORTABLE_TRIANGLES:
            self._choose(shapes, levels, simplify=True)
        for coarser in (1, 2, 3):
            if self.total > _CROWDED_TRIANGLES:
                self._choose(shapes, np.maximum(levels - coarser, 1), simplify=True)
        if self.total > MAX_TRIANGLES:
            raise SceneError(
                f"The picture would take {self.total:,} triangles; the most is {MAX_TRIANGLES:,}. Hide some objects.",
                "limit_exceeded",
            )

    def _choose(self, shapes: Shapes, levels: Array, simplify: bool) -> None:
        wanted, which, uses = np.unique(shapes.form * 16 + levels, return_inverse=True, return_counts=True)
        chosen = [
            _mesh(shapes.forms[key // 16], key % 16, count if simplify else 0)
            for key, count in zip(wanted.tolist(), uses.tolist(), strict=True)
        ]
        self.meshes = list({id(mesh): mesh for mesh in chosen}.values())
        number = {id(mesh): index for index, mesh in enumerate(self.meshes)}
        self.mesh: Array = np.array([number[id(mesh)] for mesh in chosen], np.int64)[which]
        sizes = np.array([len(mesh.faces) for mesh in self.meshes], np.int64)
        self.first = _starts(sizes[self.mesh])
        self.total = int(sizes[self.mesh].sum())
        self._first_face = _starts(sizes)
        self._first_vertex = _starts(np.array([len(mesh.vertices) for mesh in self.meshes], np.int64))

    def shape_of(self, triangles: Array) -> Array:
        """-1 for the triangle -1."""
        if self.total > _COMFORTABLE_TRIANGLES:
            return np.searchsorted(self.first, triangles, "right") - 1
        return self._shapes.take(triangles)

    @cached_property
    def _shapes(self) -> Array:
        return np.append(np.repeat(np.arange(len(self.first)), np.diff(self.first, append=self.total)), -1)

    def corners(self, triangles: Array, shape: Array) -> Array:
        """Shaped (3, N): where each triangle's corners are in `vertices`, `normals`, `colors` and `uvs`."""
        mesh = self.mesh[shape]
        faces = self._faces.take(triangles - self.first[shape] + self._first_face[mesh], axis=1)
        corners: Array = faces + self._first_vertex[mesh]
        return corners

    @cached_property
    def _faces(self) -> Array:
        return np.ascontiguousarray(np.concatenate([mesh.faces for mesh in self.meshes]).T)

    @cached_property
    def vertices(self) -> Array:
        return np.ascontiguousarray(np.concatenate([mesh.vertices for mesh in self.meshes]).T)

    @cached_property
    def normals(self) -> Array:
        """Zero where a mesh has none."""
        return self._joined([mesh.normals for mesh in self.meshes], 3, 0)

    @cached_property
    def colors(self) -> Array | None:
        colors = [mesh.colors for mesh in self.meshes]
        return self._joined(colors, 4, 1) if any(found is not None for found in colors) else None

    @cached_property
    def uvs(self) -> list[Array]:
        """The first two sets. Where a mesh has but one, it serves as both."""
        return [
            self._joined([mesh.uvs[min(index, len(mesh.uvs) - 1)] if mesh.uvs else None for mesh in self.meshes], 2, 0)
            for index in (0, 1)
        ]

    def _joined(self, attributes: list[Array | None], width: int, default: float) -> Array:
        joined = np.full((width, self.vertices.shape[1]), default, np.float32)
        for start, attribute in zip(self._first_vertex, attributes, strict=True):
            if attribute is not None:
                joined[:, start : start + len(attribute)] = attribute.T
        return joined


def _starts(sizes: Array) -> Array:
    starts: Array = np.cumsum(sizes) - sizes
    return starts


def _mesh(node: Node, level: int, copies: int) -> Mesh:
    mesh = node.shape(_SEGMENTS[min(level, len(_SEGMENTS) - 1)])
    cells = 2**level
    # Simplifying costs about as much as drawing a few copies, and gains little unless triangles outnumber pixels.
    if node.mesh is None or copies < 8 or len(mesh.faces) < 3 * cells**2:
        return mesh
    return clustered(mesh, cells)


def clustered(mesh: Mesh, cells: int) -> Mesh:
    """The mesh with its vertices drawn to a lattice across its box, less the triangles that collapse."""
    low, step = np.array(mesh.bounds[:3]), (np.array(mesh.extent) + 1e-300) / (cells - 1)
    lattice = np.clip(np.rint((mesh.vertices - low) / step), 0, cells - 1)
    places = (lattice @ (1, cells, cells**2))[mesh.faces]
    faces = mesh.faces[(places != np.roll(places, 1, axis=1)).all(axis=1)]
    used, faces = np.unique(faces if len(faces) else mesh.faces[:1], return_inverse=True)
    normals, colors = (None if values is None else values[used] for values in (mesh.normals, mesh.colors))
    return Mesh(lattice[used] * step + low, faces, normals, colors, [uv[used] for uv in mesh.uvs])
