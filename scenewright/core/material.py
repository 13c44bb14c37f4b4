"""How a surface looks: glTF's metallic-roughness model, with colours in sRGB."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

TextureSlot = Literal["color", "metallic_roughness", "normal", "occlusion", "emissive"]
Wrap = Literal["repeat", "clamp", "mirror"]
AlphaMode = Literal["opaque", "mask", "blend"]


@dataclass(frozen=True)
class Image:
    """The bytes of a PNG or JPEG file, shared by all that use it."""

    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:32]

    @property
    def suffix(self) -> str:
        return ".png" if self.data.startswith(b"\x89PNG") else ".jpg"

    @property
    def mime_type(self) -> str:
        return "image/png" if self.suffix == ".png" else "image/jpeg"


@dataclass(frozen=True, slots=True)
class Texture:
    """An image in one slot of a material. Filters are glTF's codes; the UV transform is KHR_texture_transform's."""

    slot: TextureSlot
    image: Image
    uv_set: int = 0
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    mag_filter: int | None = None
    min_filter: int | None = None
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0  # radians
    scale: tuple[float, float] = (1.0, 1.0)
    strength: float = 1.0  # of a normal or occlusion map


@dataclass(frozen=True, slots=True)
class Material:
    color: str = "#cccccc"
    roughness: float = 0.5
    metallic: float = 0.0
    opacity: float = 1.0
    emissive: str = "#000000"
    emissive_strength: float = 1.0
    alpha_mode: AlphaMode = "opaque"  # An opacity below 1 shows only in the other modes.
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    name: str = ""
    textures: tuple[Texture, ...] = ()
    finish: str = ""
    """A generated pattern, such as `oak`, whose mean colour is `color`."""
    tile_size: float = 0.0
    """The metres after which the finish or the textures repeat. At zero, textures follow the mesh's coordinates."""

    def texture(self, slot: TextureSlot) -> Texture | None:
        return next((texture for texture in self.textures if texture.slot == slot), None)


DEFAULT_MATERIAL = Material()
