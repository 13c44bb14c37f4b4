"""glTF meshes as surfaces, one for each primitive."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from scenewright.core.material import DEFAULT_MATERIAL
from scenewright.formats.arrays import Array
from scenewright.formats.gltf import codes, schema
from scenewright.formats.gltf.document import File, as_fractions
from scenewright.formats.gltf.read_materials import Materials
from scenewright.formats.meshes import MeshMaker, PaintedMesh
from scenewright.formats.source import missing_extra
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import Matrix

_TRIANGLES, _STRIP = 4, 5  # Lower modes are points and lines, and 6 is a fan.
_MOST_UV_SETS = 8
_TYPES = {"POSITION": ("VEC3",), "NORMAL": ("VEC3",), "COLOR_0": ("VEC3", "VEC4")}
_DERIVED_OR_SKIN = ("TANGENT", "JOINTS_", "WEIGHTS_")


class Meshes:
    def __init__(self, file: File) -> None:
        self._file = file
        self._maker = MeshMaker(file.source)
        self._materials = Materials(file)
        self._geometry: dict[object, Mesh | None] = {}

    def moved(self, surface: PaintedMesh, matrix: Matrix) -> PaintedMesh:
        """A copy with `matrix` baked in, which counts toward the limits."""
        self._maker.count(len(surface.mesh.faces))
        try:
            return surface._replace(mesh=surface.mesh.transformed(matrix))
        except ValueError as error:
            raise self._file.source.damaged(f"once its skin is applied, {error}") from None

    def surfaces(self, index: int) -> list[PaintedMesh]:
        surfaces = []
        for primitive in self._file.entry(self._file.document.meshes, index, "mesh").primitives:
            if primitive.targets:
                self._file.source.warn("Morph targets were dropped: meshes have their base shape.")
            # Meshes that differ only in their material share their geometry.
            packed = primitive.draco and primitive.draco.buffer_view
            key = (tuple(primitive.attributes.items()), primitive.indices, primitive.mode, packed)
            if key not in self._geometry:
                self._geometry[key] = self._mesh(f"mesh {index}", primitive)
            if (mesh := self._geometry[key]) is None:
                continue
            if primitive.material is not None:
                material = self._materials.material(primitive.material)
            else:
                material = DEFAULT_MATERIAL if mesh.colors is None else replace(DEFAULT_MATERIAL, color="#ffffff")
            surfaces.append(PaintedMesh(mesh, material))
        return surfaces

    def _mesh(self, label: str, primitive: schema.Primitive) -> Mesh | None:
        file, attributes = self._file, primitive.attributes
        if primitive.mode < _TRIANGLES:
            file.source.warn("Points and lines were dropped: only triangles are imported.")
            return None
        if "POSITION" not in attributes:
            file.source.warn(f"A primitive of {label} has no positions and was dropped.")
            return None
        sets = next((n for n in range(_MOST_UV_SETS) if f"TEXCOORD_{n}" not in attributes), _MOST_UV_SETS)
        wanted = _TYPES | {f"TEXCOORD_{n}": ("VEC2",) for n in range(sets)}
        for name in attributes:
            if name not in wanted and not name.startswith(_DERIVED_OR_SKIN):
                file.source.warn(f"The vertex attribute {name[:40]} was dropped.")

        unpacked, faces = self._decompress(label, primitive, primitive.draco) if primitive.draco else ({}, None)
        arrays = {
            name: unpacked[name] if name in unpacked else file.accessor(attributes[name], name, *types)
            for name, types in wanted.items()
            if name in attributes
        }
        if faces is None:
            faces = self._faces(label, primitive, len(arrays["POSITION"]))
        if not len(faces):
            file.source.warn(f"A primitive of {label} has no triangles and was dropped.")
            return None
        colors = as_fractions(arrays["COLOR_0"]) if "COLOR_0" in arrays else None
        uvs = [arrays[f"TEXCOORD_{n}"] for n in range(sets)]
        return self._maker.mesh(label, arrays["POSITION"], faces, arrays.get("NORMAL"), colors, uvs)

    def _faces(self, label: str, primitive: schema.Primitive, vertices: int) -> Array:
        if primitive.indices is None:
            order = np.arange(vertices)
        else:
            order = self._file.accessor(primitive.indices, "indices", "SCALAR")[:, 0]
            if order.dtype.kind == "f":
                raise self._file.source.damaged(f"the indices of {label} are not integers")
        if primitive.mode == _TRIANGLES:
            if len(order) % 3:
                raise self._file.source.damaged(f"{label} has a count of {len(order):,} corners, not a multiple of 3")
            return order.reshape(-1, 3)
        steps = np.arange(max(len(order) - 2, 0))
        odd = steps % 2
        corners = (
            (steps, steps + 1 + odd, steps + 2 - odd) if primitive.mode == _STRIP else (steps + 1, steps + 2, 0 * odd)
        )
        faces = order[np.column_stack(corners)]
        joined: Array = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]  # Repeated indices join strips.
        return joined

    def _decompress(
        self, label: str, primitive: schema.Primitive, draco: schema.Draco
    ) -> tuple[dict[str, Array], Array | None]:
        file = self._file
        position = file.entry(file.document.accessors, primitive.attributes["POSITION"], "accessor")
        if position.buffer_view is not None:  # The file has an uncompressed copy too.
            return {}, None
        decode, data = _draco_decoder(file), bytes(file.view(draco.buffer_view))
        arrays = {}
        try:
            decoded = decode(data)
            for name, unique_id in draco.attributes.items():
                accessor = file.entry(file.document.accessors, primitive.attributes[name], "accessor")
                values = np.asarray(decoded.get_attribute_by_unique_id(unique_id)["data"])
                if accessor.type in _TYPES.get(name, ("VEC2",)):
                    values = values.reshape(len(values), codes.WIDTHS[accessor.type])
                    arrays[name] = as_fractions(values) if accessor.normalized else values
            return arrays, np.asarray(decoded.faces).reshape(-1, 3)
        except Exception as error:  # The decoder's errors share no narrower class.
            raise file.source.damaged(f"the Draco data of {label} is damaged ({str(error)[:100]})") from None


def _draco_decoder(file: File) -> Callable[[bytes], Any]:
    try:
        import DracoPy
    except ImportError:
        raise missing_extra(f"{file.source.name} uses {codes.DRACO}, which", "draco", "DracoPy") from None
    decode: Callable[[bytes], Any] = DracoPy.decode
    return decode
