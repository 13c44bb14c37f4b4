"""A surface as a Principled BSDF with its textures."""

import math
from collections.abc import Callable
from typing import Any

import bpy

from .targets import Paint

VERTEX_COLORS = "Color"
_EXTENSIONS = {"repeat": "REPEAT", "clamp": "EXTEND", "mirror": "MIRROR"}
_NEAREST = 9728
_COLUMN, _ROW = 300, 320

ImageOf = Callable[[str, bool], Any]
"""From an image's name, and whether it holds colours, to Blender's image."""


def uv_name(number: int) -> str:
    return f"UVMap.{number:03}" if number else "UVMap"


def new_material(surface: Paint, image_of: ImageOf) -> Any:
    finish, material = surface.finish, bpy.data.materials.new(surface.name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    graph = _Graph(material.node_tree)
    maps = {each["slot"]: graph.texture(each, image_of) for each in finish["textures"] if each["slot"] != "occlusion"}

    color, alpha = _linear(finish["color"]), finish["opacity"]
    layers = [maps["color"]] if "color" in maps else []
    if finish["has_vertex_colors"]:
        layers.append(graph.add("VertexColor", 2, layer_name=VERTEX_COLORS))
    for layer in layers:
        color = graph.tinted(layer.outputs["Color"], color)
    if finish["alpha_mode"] != "opaque":
        for layer in layers:
            alpha = graph.math("MULTIPLY", layer.outputs["Alpha"], alpha)
        if finish["alpha_mode"] == "mask":
            alpha = graph.math("SUBTRACT", 1.0, graph.math("LESS_THAN", alpha, finish["alpha_cutoff"]))
        graph.shade("Alpha", alpha)

    roughness, metallic = finish["roughness"], finish["metallic"]
    if "metallic_roughness" in maps:
        channels = graph.add("SeparateColor", 2, [maps["metallic_roughness"].outputs["Color"]]).outputs
        roughness, metallic = (
            graph.math("MULTIPLY", channels[1], roughness),
            graph.math("MULTIPLY", channels[2], metallic),
        )
    glow, strength = _linear(finish["emissive"]), finish["emissive_strength"]
    if "emissive" in maps:
        glow = graph.tinted(maps["emissive"].outputs["Color"], glow)
    if finish["unlit"]:
        color, glow, strength = _linear("#000000"), color, 1.0
        graph.shade("Specular IOR Level", 0.0)
    shading = {"Base Color": color, "Roughness": roughness, "Metallic": metallic, "Emission Color": glow}
    for name, value in (shading | {"Emission Strength": strength}).items():
        graph.shade(name, value)
    for texture in finish["textures"]:
        if texture["slot"] == "normal":
            inputs = [texture["strength"], maps["normal"].outputs["Color"]]
            graph.shade("Normal", graph.add("NormalMap", 1, inputs, uv_map=uv_name(texture["uv_set"])).outputs[0])

    # The viewport's solid shading reads these, and no nodes.
    opacity = 1 if finish["alpha_mode"] == "opaque" else finish["opacity"]
    material.diffuse_color = (*_linear(surface.mean_color)[:3], opacity)
    material.roughness, material.metallic = finish["roughness"], finish["metallic"]
    return material


class _Graph:
    """A value here is a constant or a node's output."""

    def __init__(self, tree: Any) -> None:
        self._tree = tree
        self._shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")  # Its name is translated.
        self._heights: dict[int, int] = {}

    def shade(self, name: str, value: Any) -> None:
        self._feed(next(socket for socket in self._shader.inputs if socket.identifier == name), value)

    def add(self, kind: str, column: int, inputs: list[Any] | None = None, **properties: Any) -> Any:
        node = self._tree.nodes.new(f"ShaderNode{kind}")
        row = self._heights[column] = self._heights.get(column, -1) + 1
        node.location = (self._shader.location.x - column * _COLUMN, self._shader.location.y - row * _ROW)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip([each for each in node.inputs if each.enabled], inputs or (), strict=False):
            self._feed(socket, value)
        return node

    def math(self, operation: str, first: Any, second: Any) -> Any:
        return self.add("Math", 1, [first, second], operation=operation).outputs[0]

    def tinted(self, color: Any, tint: Any) -> Any:
        mix = self.add("Mix", 1, [1.0, color, tint], data_type="RGBA", blend_type="MULTIPLY")
        return next(socket for socket in mix.outputs if socket.enabled)

    def texture(self, texture: dict[str, Any], image_of: ImageOf) -> Any:
        (right, down), (wide, high), angle = texture["offset"], texture["scale"], texture["rotation"]
        # glTF turns and scales about an image's top left corner, and Blender about its bottom left.
        offset = (right + high * math.sin(angle), 1 - down - high * math.cos(angle), 0)
        coordinates = self.add("UVMap", 5, uv_map=uv_name(texture["uv_set"])).outputs[0]
        return self.add(
            "TexImage",
            3,
            [self.add("Mapping", 4, [coordinates, offset, (0, 0, angle), (wide, high, 1)]).outputs[0]],
            image=image_of(texture["image"], texture["slot"] in ("color", "emissive")),
            extension=_EXTENSIONS["repeat" if "repeat" in texture["wrap"] else texture["wrap"][0]],
            interpolation="Closest" if texture["mag_filter"] == _NEAREST else "Linear",
        )

    def _feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self._tree.links.new(value, socket)
        else:
            socket.default_value = value


def _linear(color: str) -> tuple[float, ...]:
    levels = (level / 255 for level in bytes.fromhex(color[1:7]))
    return (*(level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4 for level in levels), 1.0)
