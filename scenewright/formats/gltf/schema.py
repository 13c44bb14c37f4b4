"""The parts of a glTF document that we read, with the specification's types and defaults."""

from typing import Annotated, Any, Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic.dataclasses import dataclass

from scenewright.formats.gltf import codes

Index = Annotated[int, Field(ge=0, lt=2**32)]
Number = Annotated[float, Field(gt=-1e30, lt=1e30)]
Positive = Annotated[Number, Field(gt=0)]
NotNegative = Annotated[Number, Field(ge=0)]
Two = tuple[Number, Number]
Three = tuple[Number, Number, Number]
Four = tuple[Number, Number, Number, Number]


def _extension(*path: str, default: object = None) -> Any:
    return Field(default, validation_alias=AliasPath("extensions", *path))


class Entry(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)


class Buffer(Entry):
    byte_length: Index
    uri: str | None = None


class BufferView(Entry):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index | None = None


class SparsePart(Entry):
    buffer_view: Index
    byte_offset: Index = 0


class SparseIndices(SparsePart):
    component_type: Literal[5121, 5123, 5125]


class Sparse(Entry):
    count: Index
    indices: SparseIndices
    values: SparsePart


class Accessor(Entry):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Annotated[int, Field(ge=0)]
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(Entry):
    buffer_view: Index
    attributes: dict[str, Index]


class Primitive(Entry):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: tuple[Any, ...] = ()
    draco: Draco | None = _extension(codes.DRACO)


class Mesh(Entry):
    primitives: list[Primitive]
    name: str | None = None
    extras: Any = None


class Image(Entry):
    uri: str | None = None
    buffer_view: Index | None = None
    name: str | None = None


class Sampler(Entry):
    mag_filter: int | None = None
    min_filter: int | None = None
    wrap_s: int = 10497
    wrap_t: int = 10497


class Texture(Entry):
    source: Index | None = None
    sampler: Index | None = None
    webp_source: Index | None = _extension(codes.WEBP, "source")


class TextureTransform(Entry):
    offset: Two = (0.0, 0.0)
    rotation: Number = 0.0
    scale: Two = (1.0, 1.0)
    tex_coord: Index | None = None


class TextureUse(Entry):
    index: Index
    tex_coord: Index = 0
    scale: Number = 1.0
    strength: Number = 1.0
    transform: TextureTransform | None = _extension(codes.TEXTURE_TRANSFORM)


class MetallicRoughness(Entry):
    base_color_factor: Four = (1.0, 1.0, 1.0, 1.0)
    metallic_factor: Number = 1.0
    roughness_factor: Number = 1.0
    base_color_texture: TextureUse | None = None
    metallic_roughness_texture: TextureUse | None = None


class SpecularGlossiness(Entry):
    diffuse_factor: Four = (1.0, 1.0, 1.0, 1.0)
    glossiness_factor: Number = 1.0
    diffuse_texture: TextureUse | None = None


class Material(Entry):
    name: str | None = None
    pbr_metallic_roughness: MetallicRoughness | None = None
    normal_texture: TextureUse | None = None
    occlusion_texture: TextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Three = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: NotNegative = 0.5
    double_sided: bool = False
    emissive_strength: NotNegative = _extension(codes.EMISSIVE_STRENGTH, "emissiveStrength", default=1.0)
    unlit: Any = _extension(codes.UNLIT)
    specular_glossiness: SpecularGlossiness | None = _extension(codes.SPECULAR_GLOSSINESS)


class Perspective(Entry):
    yfov: Positive
    znear: NotNegative
    zfar: NotNegative | None = None
    aspect_ratio: NotNegative | None = None


class Orthographic(Entry):
    xmag: Number
    ymag: Number
    znear: NotNegative
    zfar: Positive


class Camera(Entry):
    type: Literal["perspective", "orthographic"]
    perspective: Perspective | None = None
    orthographic: Orthographic | None = None


class Spot(Entry):
    inner_cone_angle: NotNegative = 0.0
    outer_cone_angle: Positive = 0.7853981633974483


class Light(Entry):
    type: Literal["directional", "point", "spot"]
    color: Three = (1.0, 1.0, 1.0)
    intensity: NotNegative = 1.0
    range: NotNegative | None = None
    spot: Spot | None = None
    extras: Any = None


class Skin(Entry):
    joints: Annotated[list[Index], Field(min_length=1)]
    inverse_bind_matrices: Index | None = None


@dataclass(config=Entry.model_config, slots=True)
class Node:
    """Not an Entry, which takes twice as long to make, since a file may hold a million."""

    name: str | None = None
    children: tuple[Index, ...] = ()
    matrix: Annotated[list[Number], Field(min_length=16, max_length=16)] | None = None
    translation: Three = (0.0, 0.0, 0.0)
    rotation: Four = (0.0, 0.0, 0.0, 1.0)
    scale: Three = (1.0, 1.0, 1.0)
    mesh: Index | None = None
    camera: Index | None = None
    skin: Index | None = None
    extras: Any = None
    light: Index | None = _extension(codes.LIGHTS, "light")
    instances: dict[str, Index] | None = _extension(codes.INSTANCING, "attributes")
    visible: bool = _extension(codes.VISIBILITY, "visible", default=True)


class Scene(Entry):
    nodes: tuple[Index, ...] = ()
    extras: Any = None


class Asset(Entry):
    generator: str | None = None
    copyright: str | None = None


class Document(Entry):
    asset: Asset
    extras: Any = None
    scene: Index = 0
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    images: tuple[Image, ...] = ()
    cameras: tuple[Camera, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Any, ...] = ()
    lights: tuple[Light, ...] = _extension(codes.LIGHTS, "lights", default=())
    extensions_used: tuple[str, ...] = ()
