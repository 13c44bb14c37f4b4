"""A finish as the ordinary texture that renderers and other programs understand."""

import io
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import PIL.Image

from scenewright.core.color import from_linear, to_linear
from scenewright.core.material import Image, Material, Texture
from scenewright.finishes.catalog import FINISHES
from scenewright.finishes.noise import Field

_WHITE = "#ffffff"
_STEPS = 4096


def with_images(material: Material) -> Material:
    """`material` with its finish as a texture, and all its textures scaled for coordinates in metres.

    Without a `tile_size` it is returned as it is.
    """
    return _with_images(material) if material.tile_size > 0 else material


@lru_cache(maxsize=512)
def _with_images(material: Material) -> Material:
    finish, span = FINISHES.get(material.finish), material.tile_size
    if finish and finish.draw:
        _, mean, joints, _ = _drawn(material.finish)
        # A colour multiplies the whole texture, so where joints must keep theirs the tint goes into the image.
        if joints is None:
            color, image = (
                from_linear(np.minimum(to_linear(material.color) / mean, 1).tolist()),
                _image(material.finish),
            )
        else:
            color, image = _WHITE, _image(material.finish, material.color)
        material, span = replace(material, color=color, textures=(Texture("color", image),)), span * finish.tiles_across
    textures = (
        replace(each, uv_set=0, scale=(each.scale[0] / span, each.scale[1] / span)) for each in material.textures
    )
    return replace(material, textures=tuple(textures))


@cache
def _drawn(name: str) -> tuple[Field, Field, Field | None, str]:
    """Linear colours of at most 1, their mean, the joints and their colour."""
    draw = FINISHES[name].draw
    assert draw is not None
    pattern = draw()
    shade = np.minimum(pattern.shade - np.quantile(pattern.shade[::3, ::3], 0.98), 0).astype(np.float32)
    shades = np.exp(shade[..., None] * (1 + pattern.warmth * np.array([-0.5, 0.1, 1], np.float32)))
    return (
        shades.astype(np.float16),
        shades[::3, ::3].mean(axis=(0, 1), dtype=float),
        pattern.joints,
        pattern.joint_color,
    )


@lru_cache(maxsize=128)
def _image(name: str, tint: str = _WHITE) -> Image:
    shades, mean, joints, joint_color = _drawn(name)
    linear = shades.astype(np.float32)
    if joints is not None:
        linear = np.minimum(linear * (to_linear(tint) / mean).astype(np.float32), 1)
        linear += (np.array(to_linear(joint_color), np.float32) - linear) * joints[..., None]
    levels = np.linspace(0, 1, _STEPS + 1)
    srgb = np.where(levels < 0.0031308, 12.92 * levels, 1.055 * levels ** (1 / 2.4) - 0.055)
    pixels = np.rint(srgb * 255).astype(np.uint8).take((linear * _STEPS + 0.5).astype(np.int32))
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "JPEG", quality=88)
    return Image(file.getvalue())
