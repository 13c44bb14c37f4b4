"""The tables of a glTF document below its nodes. Each geometry, material and image is entered once."""

import hashlib
from collections.abc import Callable
from dataclasses import fields as fields_of
from operator import attrgetter
from typing import Any

import numpy as np

from scenewright.core.color import to_linear
from scenewright.core.material import Image, Material, Texture, Wrap
from scenewright.formats.arrays import Array
from scenewright.formats.gltf import codes
from scenewright.formats.memo import remembered
from scenewright.geometry.mesh import Mesh

Json = dict[str, Any]

_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_COMPONENT_CODES = {np.dtype(kind): code for code, kind in codes.COMPONENTS.items()}
_TYPE_NAMES = {width: name for name, width in codes.WIDTHS.items()}
_WRAP_CODES = {wrap: code for code, wrap in codes.WRAPS.items()}
_values_of = attrgetter(*(field.name for field in fields_of(Material)))


class Tables:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.tables: dict[str, list[Json]] = {}
        self.extensions: set[str] = set()
        self.chunks: list[bytes] = []
        self.size = 0
        self._warn = warn
        self._accessors: dict[object, int] = {}
        self._meshes: dict[tuple[str, object], int] = {}

    def add(self, table: str, entry: Json) -> int:
        entries = self.tables.setdefault(table, [])
        entries.append(entry)
        return len(entries) - 1

    def mesh(self, name: str, mesh: Mesh, material: Material) -> int:
        key = (mesh.digest, _values_of(material))  # Hashed and compared several times faster than the two themselves.
        index = self._meshes.get(key)
        if index is None:
            entry = {"name": name, "primitives": [{**self._geometry(mesh), "material": self._material(material)}]}
            index = self._meshes[key] = self.add("meshes", entry)
        return index

    def _view(self, data: bytes, **fields: int) -> int:
        entry = {"buffer": 0, "byteOffset": self.size, "byteLength": len(data), **fields}
        padding = bytes(-len(data) % 4)
        self.chunks += (data, padding)
        self.size += len(data) + len(padding)
        return self.add("bufferViews", entry)

    def _accessor(self, values: Array, target: int = _VERTEX_BUFFER, **fields: object) -> int:
        """Equal values are written once, since the sizes of a shape with a finish differ only in their coordinates."""
        data = values.tobytes()
        key = (hashlib.sha256(data).digest(), values.dtype, values.shape, target, bool(fields))
        if key in self._accessors:
            return self._accessors[key]
        entry = {
            "bufferView": self._view(data, target=target),
            "componentType": _COMPONENT_CODES[values.dtype],
            "count": len(values),
            "type": _TYPE_NAMES[values.shape[1]],
        }
        return self._accessors.setdefault(key, self.add("accessors", entry | fields))

    @remembered
    def _geometry(self, mesh: Mesh) -> Json:
        points = mesh.vertices.astype("<f4")
        low, high = [float(axis.min()) for axis in points.T], [float(axis.max()) for axis in points.T]
        attributes = {"POSITION": self._accessor(points, min=low, max=high)}
        others = {"NORMAL": mesh.normals, "COLOR_0": mesh.colors} | {
            f"TEXCOORD_{n}": uv for n, uv in enumerate(mesh.uvs)
        }
        attributes |= {name: self._accessor(values) for name, values in others.items() if values is not None}
        order = mesh.faces.astype("<u2" if len(points) < 2**16 else "<u4").reshape(-1, 1)  # 65535 itself is reserved.
        return {"attributes": attributes, "indices": self._accessor(order, _INDEX_BUFFER)}

    @remembered
    def _material(self, material: Material) -> int:
        pbr = {
            "baseColorFactor": (*to_linear(material.color), material.opacity),
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        entry: Json = {
            "name": material.name or f"{material.finish} {material.color}".strip(),
            "pbrMetallicRoughness": pbr,
        }
        if material.emissive != "#000000":
            entry["emissiveFactor"] = to_linear(material.emissive)
            if material.emissive_strength != 1:
                self.extend(entry, codes.EMISSIVE_STRENGTH, {"emissiveStrength": material.emissive_strength})
        if material.alpha_mode != "opaque":
            entry["alphaMode"] = material.alpha_mode.upper()
        if material.alpha_mode == "mask":
            entry["alphaCutoff"] = material.alpha_cutoff
        if material.double_sided:
            entry["doubleSided"] = True
        if material.unlit:
            self.extend(entry, codes.UNLIT, {})
        for texture in material.textures:
            holder: Json = pbr if texture.slot in ("color", "metallic_roughness") else entry
            holder[codes.TEXTURE_KEYS[texture.slot]] = self._texture_use(texture)
        return self.add("materials", entry)

    def extend(self, entry: Json, extension: str, content: Json) -> None:
        self.extensions.add(extension)
        entry.setdefault("extensions", {})[extension] = content

    def _texture_use(self, texture: Texture) -> Json:
        sampler = self._sampler(texture.wrap, texture.mag_filter, texture.min_filter)
        use: Json = {"index": self._texture(self._image(texture.image), sampler)}
        if texture.uv_set:
            use["texCoord"] = texture.uv_set
        if texture.strength != 1:
            use["scale" if texture.slot == "normal" else "strength"] = texture.strength
        if (texture.offset, texture.rotation, texture.scale) != ((0, 0), 0, (1, 1)):
            moved = {"offset": texture.offset, "rotation": texture.rotation, "scale": texture.scale}
            self.extend(use, codes.TEXTURE_TRANSFORM, moved)
        return use

    @remembered
    def _texture(self, image: int, sampler: int) -> int:
        return self.add("textures", {"source": image, "sampler": sampler})

    @remembered
    def _image(self, image: Image) -> int:
        return self.add("images", {"bufferView": self._view(image.data), "mimeType": image.mime_type})

    @remembered
    def _sampler(self, wrap: tuple[Wrap, Wrap], magnify: int | None, minify: int | None) -> int:
        entry = {
            "wrapS": _WRAP_CODES[wrap[0]],
            "wrapT": _WRAP_CODES[wrap[1]],
            "magFilter": magnify,
            "minFilter": minify,
        }
        return self.add("samplers", {key: value for key, value in entry.items() if value is not None})
