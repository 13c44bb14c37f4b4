"""glTF materials and textures as ours."""

from typing import cast
from urllib.parse import unquote

from scenewright.core.color import from_linear
from scenewright.core.material import AlphaMode, Image, Material, Texture, TextureSlot
from scenewright.formats.gltf import codes, schema
from scenewright.formats.gltf.document import File
from scenewright.formats.images import load_image, load_named_image
from scenewright.formats.memo import remembered


class Materials:
    """Each is built when it is first used, so an unused one can do no harm."""

    def __init__(self, file: File) -> None:
        self._file = file

    @remembered
    def material(self, index: int) -> Material:
        given = self._file.entry(self._file.document.materials, index, "material")
        pbr = given.pbr_metallic_roughness
        if (older := given.specular_glossiness) is not None:
            self._file.source.warn("Specular-glossiness materials keep their diffuse colour and gloss, not specular.")
            pbr = schema.MetallicRoughness.model_construct(
                base_color_factor=older.diffuse_factor,
                metallic_factor=0.0,
                roughness_factor=1 - older.glossiness_factor,
                base_color_texture=older.diffuse_texture,
            )
        pbr = pbr or schema.MetallicRoughness.model_construct()
        uses: dict[TextureSlot, schema.TextureUse | None] = {
            "color": pbr.base_color_texture,
            "metallic_roughness": pbr.metallic_roughness_texture,
            "normal": given.normal_texture,
            "occlusion": given.occlusion_texture,
            "emissive": given.emissive_texture,
        }
        return Material(
            color=from_linear(pbr.base_color_factor),
            roughness=_share(pbr.roughness_factor),
            metallic=_share(pbr.metallic_factor),
            opacity=1.0 if given.alpha_mode == "OPAQUE" else _share(pbr.base_color_factor[3]),
            emissive=from_linear(given.emissive_factor),
            emissive_strength=given.emissive_strength,
            alpha_mode=cast(AlphaMode, given.alpha_mode.lower()),
            alpha_cutoff=given.alpha_cutoff,
            double_sided=given.double_sided,
            unlit=given.unlit is not None,
            name=(given.name or "")[:200],
            textures=tuple(texture for slot, use in uses.items() if use and (texture := self._texture(slot, use))),
        )

    def _texture(self, slot: TextureSlot, use: schema.TextureUse) -> Texture | None:
        file = self._file
        given = file.entry(file.document.textures, use.index, "texture")
        index = given.webp_source if given.source is None else given.source
        if index is None:
            file.source.warn(f"Texture {use.index} was left out: it has no image in a format that can be read.")
        if index is None or (image := self._image(index)) is None:
            return None
        sampler = schema.Sampler.model_construct()
        if given.sampler is not None:
            sampler = file.entry(file.document.samplers, given.sampler, "sampler")
        moved = use.transform or schema.TextureTransform.model_construct()
        return Texture(
            slot,
            image,
            uv_set=use.tex_coord if moved.tex_coord is None else moved.tex_coord,
            wrap=(codes.WRAPS.get(sampler.wrap_s, "repeat"), codes.WRAPS.get(sampler.wrap_t, "repeat")),
            mag_filter=sampler.mag_filter if sampler.mag_filter in codes.MAG_FILTERS else None,
            min_filter=sampler.min_filter if sampler.min_filter in codes.MIN_FILTERS else None,
            offset=moved.offset,
            rotation=moved.rotation,
            scale=moved.scale,
            strength=use.scale if slot == "normal" else _share(use.strength) if slot == "occlusion" else 1.0,
        )

    @remembered
    def _image(self, index: int) -> Image | None:
        file = self._file
        given = file.entry(file.document.images, index, "image")
        label = given.name or f"image {index}"
        if (view := given.buffer_view) is not None:
            data = bytes(file.view(view))  # A broken buffer is the model's fault, and no mere warning.
            return load_image(file.source, label, lambda: data)
        uri = given.uri or "data:,"
        if uri[:5].lower() != "data:":
            return load_named_image(file.source, unquote(uri))
        return load_image(file.source, label, lambda: file.uri(uri))


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
