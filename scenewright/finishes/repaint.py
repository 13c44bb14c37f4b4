"""Giving a material a finish or the user's own image."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import PIL.Image

from scenewright.core.material import DEFAULT_MATERIAL, Image, Material, Texture
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.finishes.catalog import FINISHES, finished
from scenewright.finishes.projection import projection_of

NO_FINISH = "none"


def with_finish(material: Material, name: str) -> Material:
    """A dyed finish keeps the colour that was there, unless that was the default or another finish's nature."""
    was = FINISHES.get(material.finish)
    if name == NO_FINISH:
        return replace(_bare(material), textures=())
    has_own_color = material.color != DEFAULT_MATERIAL.color and not material.textures and (not was or was.is_dyed)
    keeps_color = name == material.finish or (FINISHES[name].is_dyed and has_own_color)
    kept: Mapping[str, Any] = {key: getattr(material, key) for key in ("emissive", "emissive_strength", "double_sided")}
    return finished(name, material.color if keeps_color else None, **kept)


def _bare(material: Material) -> Material:
    """Without its finish, and without the metal or clearness that came with it."""
    if material.finish:
        material = replace(material, metallic=0.0, opacity=1.0, alpha_mode="opaque")
    return replace(material, finish="", tile_size=0.0)


def with_texture(material: Material, image: Image, follows_mesh: bool) -> Material:
    """The image in its own colours and proportions, a metre wide, unless it follows the mesh's own coordinates."""
    with PIL.Image.open(io.BytesIO(image.data)) as opened:
        scale, has_holes = (1.0, opened.width / opened.height), opened.has_transparency_data
    material = replace(_bare(material), color="#ffffff")
    if has_holes and material.alpha_mode == "opaque":
        material = replace(material, alpha_mode="mask")
    if follows_mesh:
        others = (texture for texture in material.textures if texture.slot != "color")
        return replace(material, textures=(Texture("color", image), *others))
    return replace(material, textures=(Texture("color", image, offset=(0.5, 0.5), scale=scale),), tile_size=1.0)


def is_panel(store: Store, node: Node) -> bool:
    """Whether a shape is like a canvas or a screen, on which one copy of an image is meant."""
    width, height, depth = store.world.own_dimensions(node.id)
    return (
        4 * depth <= min(width, height) and width * height > 0 and "wall" not in store.nodes[store.owner(node.id)].tags
    )


def filling_front(store: Store, node: Node, material: Material) -> Material:
    """`material` with its image stretched once over the shape's front."""
    width, height, _ = store.world.own_dimensions(node.id)
    x, y, _ = projection_of(store, node).offset
    texture = replace(material.textures[0], offset=(0.5 - x / width, 0.5 + y / height), scale=(1.0, width / height))
    return replace(material, textures=(texture,), tile_size=width)
