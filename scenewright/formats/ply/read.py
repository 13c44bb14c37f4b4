"""A PLY file's vertices and faces as one mesh, with a part for each texture."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scenewright import progress
from scenewright.core.color import from_linear
from scenewright.core.errors import SceneError, listed
from scenewright.core.material import Material, Texture
from scenewright.formats.arrays import Array, decode_srgb, flip_v
from scenewright.formats.conventions import NATIVE
from scenewright.formats.forest import Forest
from scenewright.formats.images import load_named_image
from scenewright.formats.meshes import TWO_SIDED, MeshMaker, PaintedMesh
from scenewright.formats.ply.elements import Element, read_elements
from scenewright.formats.remarks import stated_convention
from scenewright.formats.source import SourceFile

_COLOR_NAMES = (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b"))
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))


def read(source: SourceFile) -> Forest:
    elements, comments = read_elements(source)
    vertex, face = (elements.get(name) or Element(name, 0) for name in ("vertex", "face"))
    points = _columns(vertex, "x", "y", "z")
    if points is None:
        raise source.damaged("it has no vertices with x, y and z")
    key = next((name for name in ("vertex_indices", "vertex_index") if name in face.sizes), None)
    if key is None:
        raise SceneError(
            f"{source.name} has {vertex.count:,} points and no faces. A point cloud or strips cannot be imported: "
            "turn it into a triangle mesh first, in MeshLab for example.",
            "unsupported",
        )
    if others := [name for name, element in elements.items() if element.count and name not in ("vertex", "face")]:
        source.warn(f"These PLY elements were dropped: {listed(others)}.")
    maker = MeshMaker(source)
    maker.check_indices("a face", face.values[key], len(points))
    sizes, corners = face.sizes[key], face.values[key].astype(np.int64)

    normals, colors = _columns(vertex, "nx", "ny", "nz"), _colors(vertex)
    uv = next((found for pair in _UV_NAMES if (found := _columns(vertex, *pair)) is not None), None)
    face_colors = _colors(face)
    corner_uv = _corner_uv(face, sizes)
    files = [comment[len("texturefile") :].strip() for comment in comments if comment.lower().startswith("texturefile")]
    by_corner = face_colors is not None or corner_uv is not None or (sizes != 3).any() or len(files) > 1
    if by_corner:
        normals, colors, uv = (None if values is None else values[corners] for values in (normals, colors, uv))
        colors = colors if face_colors is None else np.repeat(face_colors, sizes, axis=0)
        uv = uv if corner_uv is None else corner_uv
    plain, colors = _material(colors)
    uvs = [] if uv is None else [flip_v(uv)]
    painted = []
    for file, chosen in _faces_by_texture(source, face, files if uvs else []):
        image = load_named_image(source, file) if file else None
        material = replace(plain, color="#ffffff", textures=(Texture("color", image),)) if image else plain
        if by_corner:
            own = np.repeat(chosen, sizes)
            own_normals, own_colors = (None if values is None else values[own] for values in (normals, colors))
            own_uvs = [values[own] for values in uvs]
            mesh = maker.polygons("the mesh", points, sizes[chosen], corners[own], own_normals, own_colors, own_uvs)
        else:
            mesh = maker.mesh("the mesh", points, corners.reshape(-1, 3), normals, colors, uvs)
        painted.append(PaintedMesh(mesh, material))
    forest = Forest(source)
    remarks = (comment for comment in comments if not comment.lower().startswith("texturefile"))
    forest.convention = stated_convention(remarks, NATIVE)
    forest.add(source.stem, surfaces=painted)
    return forest


def _corner_uv(face: Element, sizes: Array) -> Array | None:
    """Faces without a texture may have an empty list."""
    given = face.sizes.get("texcoord")
    if given is None or not given.any() or ((given != 0) & (given != 2 * sizes)).any():
        return None
    uv = np.zeros((sizes.sum(), 2))
    uv[np.repeat(given != 0, sizes)] = face.values["texcoord"].reshape(-1, 2)
    return uv


def _faces_by_texture(source: SourceFile, face: Element, files: list[str]) -> Iterator[tuple[str | None, Array]]:
    """Each texture's file, or None, with flags for the faces that have it."""
    numbers = _columns(face, "texnumber") if len(files) > 1 else None
    if numbers is None:
        if len(files) > 1:
            source.warn(f"No face has a texnumber, so only the first texture was used, not {listed(files[1:])}.")
        yield next(iter(files), None), np.ones(face.count, bool)
        return
    known = np.where((numbers >= 0) & (numbers < len(files)), numbers, len(files)).astype(np.int64).ravel()
    for number in progress.each(np.unique(known).tolist(), "Reading textures"):
        yield files[number] if number < len(files) else None, known == number


def _columns(element: Element, *names: str) -> Array | None:
    if any(name not in element.values or name in element.sizes for name in names):
        return None
    return np.column_stack([element.values[name] for name in names])


def _colors(element: Element) -> Array | None:
    """Linear RGB or RGBA."""
    for channels in _COLOR_NAMES:
        colors = _columns(element, *channels, *(["alpha"] if "alpha" in element.values else []))
        if colors is not None:
            code = next(item.code for item in element.properties if item.name == channels[0])
            full = 65535 if code == "H" else 1 if code in "fd" and not colors.max() > 1 else 255
            return decode_srgb(colors / full)
    return None


def _material(colors: Array | None) -> tuple[Material, Array | None]:
    """One colour throughout becomes the material's, where set_material and the colour filter can reach it."""
    material = TWO_SIDED
    if colors is not None:
        if colors.shape[1] == 4 and not colors[:, 3].any():  # Some scanners leave alpha at zero.
            colors = colors[:, :3]
        opacity = float(colors[:, 3].min()) if colors.shape[1] == 4 else 1.0
        material = replace(material, color="#ffffff", alpha_mode="blend" if opacity < 1 else "opaque")
        if (colors == colors[0]).all():
            material, colors = replace(material, color=from_linear(colors[0].tolist()), opacity=opacity), None
    return material, colors
