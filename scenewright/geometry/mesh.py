"""An immutable triangle mesh, known by the hash of its content."""

import hashlib
import struct
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scenewright import progress
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.transform import Matrix, Vec3, determinant, to_array
from scenewright.geometry.winding import misfacing

_MAGIC = b"SWMESH01"
_HEADER = struct.Struct("<8s5I")  # magic, vertices, faces, has normals, has colours, UV sets
_FACES_A_BLOCK = 50_000


def _frozen(values: ArrayLike, dtype: str, columns: int) -> NDArray[Any]:
    array = np.array(values, dtype=dtype, order="C").reshape(-1, columns)
    array.flags.writeable = False
    return array


def _scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Numbers that look random, and are equal only for equal ones."""
    for _ in range(3):
        numbers = (numbers ^ (numbers >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return numbers


class Mesh:
    """Triangles, counter-clockwise seen from outside.

    Without `normals` a mesh is shaded flat. `colors` are linear RGBA, and `uvs` start at an image's top left, both as
    in glTF. Bad data raises ValueError.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: Sequence[ArrayLike] = (),
    ) -> None:
        self.vertices: NDArray[np.float64] = _frozen(vertices, "<f8", 3)
        self.faces: NDArray[np.int32] = _frozen(faces, "<i4", 3)
        self.normals: NDArray[np.float32] | None = None if normals is None else _frozen(normals, "<f4", 3)
        self.colors: NDArray[np.float32] | None = None if colors is None else _frozen(colors, "<f4", 4)
        self.uvs: tuple[NDArray[np.float32], ...] = tuple(_frozen(uv, "<f4", 2) for uv in uvs)
        if not len(self.faces):
            raise ValueError("the mesh has no triangles")
        if self.faces.min() < 0 or self.faces.max() >= len(self.vertices):
            raise ValueError(f"a triangle's index is out of range for {len(self.vertices)} vertices")
        for attribute in self._attributes():
            if len(attribute) != len(self.vertices):
                raise ValueError(f"an attribute has {len(attribute)} values for {len(self.vertices)} vertices")
            if not np.isfinite(attribute).all():
                raise ValueError("a vertex holds NaN or infinity")

    def _attributes(self) -> list[NDArray[Any]]:
        return [array for array in (self.vertices, self.normals, self.colors, *self.uvs) if array is not None]

    def _stored_pieces(self) -> list[bytes | memoryview]:
        flags = (self.normals is not None, self.colors is not None, len(self.uvs))
        header = _HEADER.pack(_MAGIC, len(self.vertices), len(self.faces), *flags)
        return [header, *(array.data for array in (self.faces, *self._attributes()))]

    def to_bytes(self) -> bytes:
        return b"".join(self._stored_pieces())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Mesh":
        if len(data) < _HEADER.size or not data.startswith(_MAGIC):
            raise ValueError("not a stored mesh")
        _, count, face_count, has_normals, has_colors, uv_sets = _HEADER.unpack_from(data)
        offset = _HEADER.size

        def take(dtype: str, values: int) -> NDArray[Any]:
            nonlocal offset
            array = np.frombuffer(data, dtype, values, offset)
            offset += array.nbytes
            return array

        faces, vertices = take("<i4", face_count * 3), take("<f8", count * 3)
        normals = take("<f4", count * 3) if has_normals else None
        colors = take("<f4", count * 4) if has_colors else None
        return cls(vertices, faces, normals, colors, [take("<f4", count * 2) for _ in range(uv_sets if count else 0)])

    @cached_property
    def digest(self) -> str:
        hashed = hashlib.sha256()
        for piece in self._stored_pieces():
            hashed.update(piece)
        return hashed.hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Mesh) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.faces)} triangles>"

    @cached_property
    def _corners(self) -> NDArray[np.float64]:
        """The vertices that triangles use, shaped (3, N)."""
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        return np.ascontiguousarray((self.vertices if used.all() else self.vertices[used]).T)

    @cached_property
    def bounds(self) -> Bounds:
        (x0, y0, z0), (x1, y1, z1) = self._corners.min(axis=1).tolist(), self._corners.max(axis=1).tolist()
        return (x0, y0, z0, x1, y1, z1)

    @cached_property
    def extent(self) -> Vec3:
        return extent(self.bounds)

    def span(self, x: float, y: float, z: float) -> tuple[float, float]:
        """The least and greatest product of a vertex with the direction (x, y, z)."""
        if abs(x) + abs(y) + abs(z) <= max(abs(x), abs(y), abs(z)) * (1 + 1e-12):  # Along an axis the box answers.
            x0, y0, z0, x1, y1, z1 = self.bounds
            ends = (x * x0 + y * y0 + z * z0, x * x1 + y * y1 + z * z1)
            return min(ends), max(ends)
        along = np.array((x, y, z)) @ self._corners
        return float(along.min()), float(along.max())

    def transformed(self, m: Matrix) -> "Mesh":
        """A copy with `m` baked in, still facing outward if `m` mirrors."""
        array = to_array(m)
        linear = array[:3, :3]
        normals = None
        if self.normals is not None:
            normals = self.normals @ np.linalg.inv(linear)
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        faces = self.faces if determinant(m) > 0 else self.faces[:, ::-1]
        return Mesh(self.vertices @ linear.T + array[:3, 3], faces, normals, self.colors, self.uvs)

    def with_flat_sides_scaled(self, factors: Vec3) -> "Mesh":
        """Dimensions cannot scale a mesh along an axis on which it has no extent, so there the vertices must move."""
        sides = zip(factors, self.extent, self.bounds[:3], strict=True)
        flat = [factor if offset and not size else 1.0 for factor, size, offset in sides]
        return (
            self if flat == [1, 1, 1] else Mesh(self.vertices * flat, self.faces, self.normals, self.colors, self.uvs)
        )

    @cached_property
    def welded(self) -> "Mesh":
        """The bare surface: vertices at one place merged, and the triangles that this collapses dropped."""
        order = np.lexsort(self.vertices.T[::-1])  # Faster than np.unique by rows.
        ordered = self.vertices[order] + 0.0
        fresh = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
        merged = np.empty(len(order), np.int64)
        merged[order] = fresh.cumsum() - 1
        vertices, faces = ordered[fresh], merged[self.faces]
        proper = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
        return Mesh(vertices, faces[proper] if proper.any() else faces)

    @cached_property
    def is_watertight(self) -> bool:
        """Whether the surface is closed: every edge is run through as often one way as the other."""
        # Each edge adds a number made from the places of its ends, which the way back takes off. That needs no sorting.
        first = np.zeros(len(self.vertices), np.uint64)
        for axis in self.vertices.T:
            first = _scrambled(first ^ (axis + 0.0).view(np.uint64))
        second, balance = _scrambled(first), 0
        for start in range(0, len(self.faces), _FACES_A_BLOCK):
            progress.stop_if_cancelled()
            corners = self.faces[start : start + _FACES_A_BLOCK].T
            (a, b, c), (p, q, r) = first[corners], second[corners]
            balance += int((a * (q - r) + b * (r - p) + c * (p - q)).sum())
        return balance % 2**64 == 0

    @cached_property
    def outward(self) -> "Mesh":
        """The welded surface, with the triangles of its closed shells that face the wrong way turned over."""
        surface = self.welded
        wrong = misfacing(surface.vertices, surface.faces)
        if wrong is None:
            return surface
        return Mesh(surface.vertices, np.where(wrong.faces[:, None], surface.faces[:, ::-1], surface.faces))
