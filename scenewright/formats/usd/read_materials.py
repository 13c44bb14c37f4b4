"""UsdPreviewSurface networks as our materials."""

import math
from typing import Any, NamedTuple

import numpy as np
from pxr import UsdShade

from scenewright.core.color import from_linear
from scenewright.core.errors import shown
from scenewright.core.material import Image, Material, Texture, TextureSlot, Wrap
from scenewright.formats.images import load_named_image
from scenewright.formats.memo import remembered
from scenewright.formats.source import SourceFile
from scenewright.formats.usd.layers import Layers
from scenewright.formats.usd.syntax import flip_offset

_WRAPS: dict[str, Wrap] = {"clamp": "clamp", "black": "clamp", "mirror": "mirror"}
_SLOTS: dict[str, TextureSlot] = {
    "diffuseColor": "color",
    "emissiveColor": "emissive",
    "normal": "normal",
    "occlusion": "occlusion",
}
_CHANNELS = {"r": [0], "g": [1], "b": [2], "a": [3]}


class Look(NamedTuple):
    material: Material
    uv_names: dict[TextureSlot, str]
    """The primvar that each texture reads."""
    color_name: str | None
    """The primvar that gives the colour, if one does."""


class _Link(NamedTuple):
    shader: Any
    kind: str
    output: str


class Materials:
    def __init__(self, source: SourceFile, layers: Layers, time: Any) -> None:
        self._source, self._layers, self._time = source, layers, time
        self._images: dict[tuple[int, str], Image | None] = {}

    def bound(self, prim: Any) -> Look | None:
        material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(UsdShade.Tokens.preview)
        return self._look(material.GetPrim()) if material else None

    @remembered
    def _look(self, prim: Any) -> Look | None:
        name = prim.GetMetadata("displayName") or prim.GetName()
        surface = UsdShade.Material(prim).ComputeSurfaceSource()[0]
        if not surface or surface.GetShaderId() != "UsdPreviewSurface":
            self._source.warn(f"The material {shown(name)} was dropped: only UsdPreviewSurface is read.")
            return None
        links = {key: link for key in (*_SLOTS, "roughness", "metallic", "opacity") if (link := _link(surface, key))}
        maps = {key: link for key, link in links.items() if link.kind == "UsdUVTexture"}

        def factor(key: str, *default: float) -> list[float]:
            if key in maps:
                scale = self._numbers(maps[key].shader, "scale", 1, 1, 1, 1)
                return [scale[channel] for channel in _CHANNELS.get(maps[key].output, [0, 1, 2]) * 3][: len(default)]
            return self._numbers(surface, key, *default)

        def share(key: str, default: float) -> float:
            return min(max(factor(key, default)[0], 0.0), 1.0)

        slots = {slot: maps[key] for key, slot in _SLOTS.items() if key in maps}
        finish = [maps[key] for key in ("roughness", "metallic") if key in maps]
        packed = all(
            maps[key].output == channel for key, channel in (("roughness", "g"), ("metallic", "b")) if key in maps
        )
        if finish and packed and len({self._file(link.shader) for link in finish}) == 1:
            slots["metallic_roughness"] = finish[0]
        elif finish:
            self._source.warn("Roughness and metal textures were dropped, unless one image has them in green and blue.")
            maps = {key: link for key, link in maps.items() if link not in finish}
        if "opacity" in maps and not (
            "color" in slots and self._file(maps["opacity"].shader) == self._file(slots["color"].shader)
        ):
            self._source.warn("Opacity textures were dropped, unless they are the colour texture's alpha.")
        found = {slot: self._texture(slot, link.shader) for slot, link in slots.items()}

        color_name = None
        if (link := links.get("diffuseColor")) and link.kind.startswith("UsdPrimvarReader"):
            color_name = str(self._value(link.shader, "varname"))
        glow, opacity, cutoff = factor("emissiveColor", 0, 0, 0), share("opacity", 1), share("opacityThreshold", 0)
        strength = max(*glow, 1.0)
        material = Material(
            color="#ffffff" if color_name else from_linear(factor("diffuseColor", 0.18, 0.18, 0.18)),
            roughness=share("roughness", 0.5),
            metallic=share("metallic", 0),
            opacity=opacity,
            emissive=from_linear([channel / strength for channel in glow]),
            emissive_strength=strength,
            alpha_mode="mask" if cutoff else "blend" if opacity < 1 or "opacity" in maps else "opaque",
            alpha_cutoff=cutoff or 0.5,
            name=name,
            textures=tuple(texture for texture, _ in found.values() if texture),
        )
        return Look(material, {slot: primvar for slot, (_, primvar) in found.items()}, color_name)

    def _attribute(self, shader: Any, name: str) -> Any:
        """Where an input's value is written, which may be on the material around the shader."""
        given = shader.GetInput(name)
        return next(iter(given.GetValueProducingAttributes()), None) if given else None

    def _value(self, shader: Any, name: str) -> Any:
        attribute = self._attribute(shader, name)
        return attribute.Get(self._time) if attribute else None

    def _numbers(self, shader: Any, name: str, *default: float) -> list[float]:
        value = self._value(shader, name)
        numbers = np.array(default if value is None else value, float).ravel()
        if not len(numbers) or not np.isfinite(numbers).all():
            return list(default)
        return [float(f"{number:.7g}") for number in np.resize(numbers, len(default))]  # 0.3, not 0.30000001.

    def _file(self, shader: Any) -> Image | None:
        attribute = self._attribute(shader, "file")
        place = self._layers.locate(attribute, self._time) if attribute else None
        if place is None:
            return None
        home, path = place
        if (id(home), path) not in self._images:
            self._images[id(home), path] = load_named_image(home, path)
        return self._images[id(home), path]

    def _texture(self, slot: TextureSlot, shader: Any) -> tuple[Texture | None, str]:
        offset, rotation, width, height = (0.0, 0.0), 0.0, 1.0, 1.0
        coordinates = _link(shader, "st")
        if coordinates and coordinates.kind == "UsdTransform2d":
            rotation = math.radians(self._numbers(coordinates.shader, "rotation", 0)[0])
            width, height = self._numbers(coordinates.shader, "scale", 1, 1)
            u, v = self._numbers(coordinates.shader, "translation", 0, 0)
            offset = flip_offset((u, v), -rotation, height)
            coordinates = _link(coordinates.shader, "in")
        primvar = str(coordinates and self._value(coordinates.shader, "varname"))
        image = self._file(shader)
        across, down = (_WRAPS.get(str(self._value(shader, name)), "repeat") for name in ("wrapS", "wrapT"))
        strength = min(max(self._numbers(shader, "scale", 1)[0], 0.0), 1.0) if slot == "occlusion" else 1.0
        placement: dict[str, Any] = {"offset": offset, "rotation": rotation, "scale": (width, height)}
        texture = Texture(slot, image, wrap=(across, down), strength=strength, **placement) if image else None
        return texture, primvar


def _link(shader: Any, name: str) -> _Link | None:
    """The shader output that feeds an input."""
    given = shader.GetInput(name)
    for attribute in given.GetValueProducingAttributes(True) if given else ():
        feeder = UsdShade.Shader(attribute.GetPrim())
        return _Link(feeder, feeder.GetShaderId() or "", attribute.GetBaseName())
    return None
