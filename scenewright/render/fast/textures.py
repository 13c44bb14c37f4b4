"""Images as mipmaps, and reading them at UV coordinates."""

import io
import math
from collections.abc import Container, Iterable
from functools import lru_cache

import numpy as np
from PIL import Image as Pillow

from scenewright.core.material import Image, Texture, Wrap
from scenewright.render.fast.materials import LINEAR
from scenewright.render.vectors import Array

_NEAREST = 9728  # glTF's code
_LONGEST_SIDE = 2048
_TEXELS_IN_ALL = 32_000_000


class Mipmap:
    """An image of four channels and its halvings, end to end in one array."""

    def __init__(self, image: Pillow.Image) -> None:
        levels = [image]
        while max(levels[-1].size) > 1:
            levels.append(levels[-1].reduce(2))
        self.size = image.size
        self._widths, self._heights = np.array([level.size for level in levels], np.int32).T
        self._starts = np.cumsum(self._widths * self._heights) - self._widths * self._heights
        self._texels = np.frombuffer(b"".join(level.tobytes() for level in levels), np.uint32)

    def read(self, texture: Texture, uv: Array, footprint: Array) -> Array:
        """RGBA from 0 to 1, shaped (4, N). `footprint` is the area of UV space that a pixel covers."""
        texels = np.maximum(footprint * (self.size[0] * self.size[1]), 1)
        level = np.minimum(np.log2(texels) / 2, len(self._starts) - 1).astype(np.intp)
        width, height, start = self._widths[level], self._heights[level], self._starts[level]
        blocky = (level == 0) & (texture.mag_filter == _NEAREST)
        left, right, across = _neighbours(uv[0], width, texture.wrap[0], blocky)
        top, bottom, down = _neighbours(uv[1], height, texture.wrap[1], blocky)

        def row(y: Array) -> Array:
            a, b = (self._texels.take(start + y * width + x).view(np.uint8).reshape(-1, 4).T for x in (left, right))
            mixed: Array = a.astype(np.float32, order="C") * (1 - across) + b.astype(np.float32, order="C") * across
            return mixed

        levels = row(top) * (1 - down) + row(bottom) * down
        values: Array = levels / 255
        if texture.slot in ("color", "emissive"):
            values[:3] = LINEAR.take((levels[:3] + 0.5).astype(np.intp))
        return values


def _neighbours(coordinate: Array, size: Array, wrap: Wrap, blocky: Array) -> tuple[Array, Array, Array]:
    """The texels on either side of each coordinate, and the share of the second."""
    if wrap == "repeat":
        coordinate = coordinate - np.floor(coordinate)
    elif wrap == "mirror":
        coordinate = np.abs(coordinate - 2 * np.rint(coordinate / 2))
    place = np.clip(coordinate, 0, 1) * size.astype(np.float32) - 0.5
    before = np.floor(place)
    share = np.where(blocky, np.rint(place - before), place - before)
    low = before.astype(np.int32)
    last = size - 1
    ends = (last, 0) if wrap == "repeat" else (0, last)
    return np.where(low < 0, ends[0], low), np.where(low >= last, ends[1], low + 1), share


def transformed(texture: Texture, uv: Array) -> Array:
    """KHR_texture_transform: scale, then turn, then shift. `uv` is shaped (2, ...)."""
    u, v = uv[0] * texture.scale[0], uv[1] * texture.scale[1]
    sine, cosine = math.sin(texture.rotation), math.cos(texture.rotation)
    return np.stack([cosine * u + sine * v + texture.offset[0], cosine * v - sine * u + texture.offset[1]])


class Mipmaps:
    """Decodes each image when it is first seen. The more there are, the smaller they are kept."""

    def __init__(self, textures: Iterable[Texture], generated: Container[Image]) -> None:
        """The `generated` images are small and come again, so they are kept for the next picture."""
        self._generated = generated
        count = len({texture.image for texture in textures})
        self._side = min(_LONGEST_SIDE, max(1, math.isqrt(_TEXELS_IN_ALL // max(count, 1))))
        self._decoded: dict[Image, Mipmap | None] = {}

    @property
    def unreadable(self) -> int:
        return sum(mipmap is None for mipmap in self._decoded.values())

    def get(self, image: Image) -> Mipmap | None:
        """None for a damaged image: the rest of the picture is still worth having."""
        if image not in self._decoded:
            self._decoded[image] = (_kept if image in self._generated else _mipmap)(image, self._side)
        return self._decoded[image]


def decoded(image: Image, side: int) -> Pillow.Image | None:
    """Four channels of at most `side` texels each way, or None for a damaged image."""
    try:
        with Pillow.open(io.BytesIO(image.data), formats=("PNG", "JPEG")) as opened:
            opened.draft(None, (side, side))
            # As RGBA, Pillow would blacken clear texels in resizing, and an opaque material shows those.
            pixels = Pillow.merge("CMYK", opened.convert("RGBA").split())
    except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError):
        return None
    pixels.thumbnail((side, side))
    return pixels


def _mipmap(image: Image, side: int) -> Mipmap | None:
    pixels = decoded(image, side)
    return None if pixels is None else Mipmap(pixels)


_kept = lru_cache(maxsize=12)(_mipmap)
