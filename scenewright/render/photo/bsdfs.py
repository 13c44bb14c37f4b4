"""Materials as the path tracer knows them."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.core.color import to_linear
from scenewright.core.material import Image, Material, TextureSlot
from scenewright.render.fast.materials import LINEAR
from scenewright.render.fast.textures import decoded
from scenewright.render.photo.job import Plugin, rgb
from scenewright.render.vectors import Array

_LONGEST_SIDE = 1024
_TEXELS_IN_ALL = 24_000_000
_MATT = 0.75  # Above this roughness no highlight shows, and a plain diffuse surface is traced much faster.
_POLISHED = 0.08
_SPECULAR = 0.25  # Half the usual, as through a polarising filter, or windows would glare on every floor.


def is_glass(material: Material) -> bool:
    clear = material.alpha_mode == "blend" and 0 < material.opacity <= 0.5 and not material.textures
    return clear and material.roughness <= 0.3


def through_glass(material: Material) -> Array:
    """The share of each primary that one face lets through, before it mirrors some."""
    share: Array = 1 - material.opacity / 2 * (1 - np.array(to_linear(material.color)))
    return share


def diffuse(color: Plugin) -> Plugin:
    return {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": color}}


class Bsdfs:
    """Numbers the materials, whose finishes must be textures already. The more there are, the smaller their images."""

    def __init__(self, materials: Sequence[Material]) -> None:
        count = sum(len(each.textures) for each in materials)
        self._side = min(_LONGEST_SIDE, max(1, math.isqrt(_TEXELS_IN_ALL // max(count, 1))))
        self._decoded: dict[Image, Array | None] = {}
        self._numbers: dict[tuple[Material, bool], int] = {}
        self.plugins: list[Plugin] = []

    def add(self, plugin: Plugin) -> int:
        self.plugins.append(plugin)
        return len(self.plugins) - 1

    def number(self, material: Material, vertex_colors: bool) -> int:
        if (key := (material, vertex_colors)) not in self._numbers:
            self._numbers[key] = self.add(self._bsdf(material, vertex_colors))
        return self._numbers[key]

    def _bsdf(self, material: Material, vertex_colors: bool) -> Plugin:
        if is_glass(material):
            # Each face of a pane counts as a whole sheet, so a low index keeps the pane's reflection true.
            return {"type": "thindielectric", "int_ior": 1.33, "specular_transmittance": rgb(through_glass(material))}
        tint, texels = np.array(to_linear(material.color), np.float32), self._texels(material, "color")
        color = {"type": "mesh_attribute", "name": "vertex_color"} if vertex_colors else rgb(tint)
        if texels is not None:
            color = _bitmap(material, "color", LINEAR[texels[..., :3]] * tint)
        bsdf = self._solid(material, color)
        if (bumps := self._texels(material, "normal")) is not None:
            bsdf = {"type": "normalmap", "normalmap": _bitmap(material, "normal", bumps[..., :3] / 255), "bsdf": bsdf}
        bsdf = {"type": "twosided", "bsdf": bsdf}
        if material.alpha_mode == "opaque":
            return bsdf
        alpha = np.array(material.opacity) if texels is None else texels[..., 3:] / 255 * material.opacity
        if material.alpha_mode == "mask":
            alpha = alpha >= material.alpha_cutoff
        opacity = float(alpha) if texels is None else _bitmap(material, "color", alpha)
        return {"type": "mask", "opacity": opacity, "bsdf": bsdf}

    def _solid(self, material: Material, color: Plugin) -> Plugin:
        roughness, metallic = max(material.roughness, 0.05), material.metallic
        if (texels := self._texels(material, "metallic_roughness")) is not None:
            return {
                "type": "principled",
                "base_color": color,
                "roughness": _bitmap(
                    material, "metallic_roughness", np.maximum(texels[..., 1:2] / 255 * roughness, 0.05)
                ),
                "metallic": _bitmap(material, "metallic_roughness", texels[..., 2:3] / 255 * metallic),
            }
        if metallic < 0.1 and roughness > _MATT:
            return {"type": "diffuse", "reflectance": color}
        if metallic > 0.9 and roughness <= _POLISHED:
            return {"type": "conductor", "specular_reflectance": color}
        sheen = {"roughness": float(roughness), "metallic": float(metallic), "specular": _SPECULAR}
        return {"type": "principled", "base_color": color, **sheen}

    def _texels(self, material: Material, slot: TextureSlot) -> Array | None:
        """RGBA bytes, or None for no texture or a damaged one."""
        if (texture := material.texture(slot)) is None:
            return None
        if texture.image not in self._decoded:
            pixels = decoded(texture.image, self._side)
            self._decoded[texture.image] = None if pixels is None else np.asarray(pixels)
        return self._decoded[texture.image]


def _bitmap(material: Material, slot: TextureSlot, values: Array) -> Plugin:
    texture = material.texture(slot)
    assert texture is not None
    return {"type": "bitmap", "bitmap": values.astype(np.float16), "raw": True, "wrap_mode": texture.wrap[0]}
