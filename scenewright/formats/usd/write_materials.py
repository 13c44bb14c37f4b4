"""Materials as UsdPreviewSurface networks."""

import math

from scenewright.core.color import to_linear
from scenewright.core.material import Material, Texture
from scenewright.formats.job import Job
from scenewright.formats.usd.syntax import block, flip_offset, quoted, uv_name, vector


def material_text(job: Job, path: str, material: Material, vertex_colors: bool) -> str:
    """The prim at `path`. `vertex_colors` says that the meshes which use it have them."""
    color = to_linear(material.color)
    glow = [channel * material.emissive_strength for channel in to_linear(material.emissive)]
    values = {
        "color3f inputs:diffuseColor": vector(color),
        "color3f inputs:emissiveColor": vector(glow),
        "float inputs:metallic": f"{material.metallic:.9g}",
        "float inputs:opacity": f"{material.opacity:.9g}",
        "float inputs:roughness": f"{material.roughness:.9g}",
    }
    if material.alpha_mode == "mask":
        values["float inputs:opacityThreshold"] = f"{material.alpha_cutoff:.9g}"
    links: dict[str, str] = {}
    shaders = [_reader(uv_name(uv_set), "float2") for uv_set in sorted({t.uv_set for t in material.textures})]
    for texture in material.textures:
        output, strength = f"{texture.slot}.outputs", texture.strength
        bias = (0.0, 0.0, 0.0, 0.0)
        match texture.slot:
            case "color":
                scale = (*color, material.opacity)
                links["color3f inputs:diffuseColor"] = f"{output}:rgb"
                if material.alpha_mode != "opaque":
                    links["float inputs:opacity"] = f"{output}:a"
            case "emissive":
                scale = (glow[0], glow[1], glow[2], 1.0)
                links["color3f inputs:emissiveColor"] = f"{output}:rgb"
            case "metallic_roughness":
                scale = (1.0, material.roughness, material.metallic, 1.0)
                links |= {"float inputs:roughness": f"{output}:g", "float inputs:metallic": f"{output}:b"}
            case "occlusion":
                scale, bias = (strength, 1.0, 1.0, 1.0), (1 - strength, 0.0, 0.0, 0.0)
                links["float inputs:occlusion"] = f"{output}:r"
            case "normal":
                scale, bias = (2.0, 2.0, 2.0, 1.0), (-1.0, -1.0, -1.0, 0.0)
                links["normal3f inputs:normal"] = f"{output}:rgb"
                if strength != 1:
                    job.warn("USD's preview material has no strength for a normal map, so it is at full strength.")
        shaders += _texture(job, path, texture, vector(scale), vector(bias))
    if vertex_colors and material.color == "#ffffff" and not material.texture("color"):
        shaders.append(_reader("displayColor", "float3"))
        links["color3f inputs:diffuseColor"] = "displayColor.outputs:result"
    elif vertex_colors:
        job.warn("USD's preview material cannot tint vertex colours, so they are only the meshes' display colours.")
    if material.unlit:
        job.warn("USD has no unlit material, so unlit ones are lit.")
    inputs = [f"{name} = {value}" for name, value in values.items()]
    inputs += [f"{name}.connect = <{path}/{source}>" for name, source in links.items()]
    surface = _shader("Surface", "UsdPreviewSurface", [*inputs, "token outputs:surface"])
    return block(
        f'def Material "{path.rpartition("/")[2]}"',
        [f"token outputs:surface.connect = <{path}/Surface.outputs:surface>", surface, *shaders],
        [f"displayName = {quoted(material.name)}"] if material.name else (),
    )


def _shader(name: str, kind: str, lines: list[str]) -> str:
    return block(f'def Shader "{name}"', [f'uniform token info:id = "{kind}"', *lines])


def _reader(primvar: str, kind: str) -> str:
    return _shader(
        primvar, f"UsdPrimvarReader_{kind}", [f'string inputs:varname = "{primvar}"', f"{kind} outputs:result"]
    )


def _texture(job: Job, path: str, texture: Texture, scale: str, bias: str) -> list[str]:
    shaders, coordinates = [], uv_name(texture.uv_set)
    if (texture.offset, texture.rotation, texture.scale) != ((0, 0), 0, (1, 1)):
        lines = [
            f"float2 inputs:in.connect = <{path}/{coordinates}.outputs:result>",
            f"float inputs:rotation = {math.degrees(texture.rotation):.9g}",
            f"float2 inputs:scale = {vector(texture.scale)}",
            f"float2 inputs:translation = {vector(flip_offset(texture.offset, texture.rotation, texture.scale[1]))}",
            "float2 outputs:result",
        ]
        coordinates = f"{texture.slot}_placement"
        shaders.append(_shader(coordinates, "UsdTransform2d", lines))
    lines = [
        f"asset inputs:file = @./{job.attach(texture.image)}@",
        f"float2 inputs:st.connect = <{path}/{coordinates}.outputs:result>",
        f"float4 inputs:scale = {scale}",
        f"float4 inputs:bias = {bias}",
        f'token inputs:sourceColorSpace = "{"sRGB" if texture.slot in ("color", "emissive") else "raw"}"',
        f'token inputs:wrapS = "{texture.wrap[0]}"',
        f'token inputs:wrapT = "{texture.wrap[1]}"',
        "float3 outputs:rgb",
        *(f"float outputs:{channel}" for channel in "rgba"),
    ]
    return [*shaders, _shader(texture.slot, "UsdUVTexture", lines)]
