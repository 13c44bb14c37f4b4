"""The materials of all shapes as arrays, in linear light."""

from collections.abc import Sequence

import numpy as np

from scenewright.core.color import to_linear
from scenewright.core.material import Material, Texture
from scenewright.finishes import with_images
from scenewright.render.vectors import Array

LINEAR = np.array([to_linear(f"#{level:02x}0000")[0] for level in range(256)], np.float32)
"""The linear value of each sRGB byte."""


class Materials:
    """The last axis of each array runs over the shapes."""

    def __init__(self, materials: Sequence[Material], vertex_colors: bool = True) -> None:
        self.vertex_colors = vertex_colors
        _, firsts, which = np.unique(np.array(list(map(id, materials))), return_index=True, return_inverse=True)
        stored = [materials[index] for index in firsts.tolist()]
        distinct = list(map(with_images, stored))

        def column(values: Sequence[object], kind: type = np.float32) -> Array:
            return np.array(values, kind)[which]

        def colors(values: list[str]) -> Array:
            levels = np.frombuffer(bytes.fromhex("".join(values).replace("#", "")), np.uint8)
            return LINEAR[levels.reshape(-1, 3).T].take(which, axis=1)

        modes = column([("opaque", "mask", "blend").index(each.alpha_mode) for each in distinct], np.int8)
        self.masked: Array = modes == 1
        self.blended: Array = modes == 2
        self.color = colors([each.color for each in distinct])
        self.mean_color = colors([each.color for each in stored]) if distinct != stored else self.color
        self.generated = {texture.image for each in distinct if each.finish for texture in each.textures}
        self.projected = column([each.tile_size > 0 for each in distinct], np.bool_)
        self.emission = colors([each.emissive for each in distinct])
        self.emission *= column([min(each.emissive_strength, 1e6) for each in distinct])
        self.roughness = column([each.roughness for each in distinct])
        self.metallic = column([each.metallic for each in distinct])
        self.opacity = column([each.opacity for each in distinct])
        self.cutoff = column([each.alpha_cutoff for each in distinct])
        self.double_sided = column([each.double_sided for each in distinct], np.bool_)
        self.unlit = column([each.unlit for each in distinct], np.bool_)
        numbers: dict[tuple[Texture, ...], int] = {(): 0}
        self.texture_set = column([numbers.setdefault(each.textures, len(numbers)) for each in distinct], np.int32)
        self.texture_sets = list(numbers)
