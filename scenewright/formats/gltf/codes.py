"""The numbers and names that reading and writing glTF share."""

import struct

from scenewright.core.material import TextureSlot, Wrap

GLB_HEADER = struct.Struct("<4sII")  # magic, version, length
GLB_CHUNK = struct.Struct("<I4s")  # length, kind

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
MAG_FILTERS = (9728, 9729)
MIN_FILTERS = (9728, 9729, 9984, 9985, 9986, 9987)

TEXTURE_KEYS: dict[TextureSlot, str] = {
    "color": "baseColorTexture",
    "metallic_roughness": "metallicRoughnessTexture",
    "normal": "normalTexture",
    "occlusion": "occlusionTexture",
    "emissive": "emissiveTexture",
}

DRACO = "KHR_draco_mesh_compression"
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"
INSTANCING = "EXT_mesh_gpu_instancing"
LIGHTS = "KHR_lights_punctual"
QUANTIZATION = "KHR_mesh_quantization"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
TEXTURE_TRANSFORM = "KHR_texture_transform"
UNLIT = "KHR_materials_unlit"
VISIBILITY = "KHR_node_visibility"
WEBP = "EXT_texture_webp"

READ_EXTENSIONS = frozenset(
    {DRACO, EMISSIVE_STRENGTH, INSTANCING, LIGHTS, QUANTIZATION, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM, UNLIT}
    | {VISIBILITY, WEBP}
)
