"""The shapes as meshes for the path tracer. Those of one material are joined, and many copies become instances."""

from collections import defaultdict

import numpy as np

from scenewright import progress
from scenewright.core.color import to_linear
from scenewright.core.errors import SceneError
from scenewright.core.material import Material
from scenewright.finishes import Projection, with_images
from scenewright.finishes.projection import projected
from scenewright.geometry.mesh import Mesh
from scenewright.render.fast.fragments import Model
from scenewright.render.fast.textures import transformed
from scenewright.render.photo.bsdfs import Bsdfs
from scenewright.render.photo.job import ShadedMesh
from scenewright.render.vectors import Array

MOST_SHAPES = 200_000
MOST_TRIANGLES = 5_000_000
"""The instances of a mesh count once."""

_WORTH_AN_INSTANCE = 60  # Triangles: fewer take less memory than an instance does.
_WORTH_A_GROUP = 50_000  # Triangles in all the copies: instances are slower to trace.
_SWELLING = 2e-5  # Metres, for each halving of a shape's size.


def check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise SceneError(
            f"A photo takes at most {most:,} {what}, and this one would have {count:,}. Hide some objects, or send "
            'quality="fast".',
            "limit_exceeded",
        )


def surfaces_of(model: Model, materials: list[Material], chosen: Array, eye: Array) -> tuple[list[ShadedMesh], Bsdfs]:
    shapes, meshes = model.shapes, model.meshes
    check_size(
        sum(len(meshes.meshes[each].faces) for each in np.unique(meshes.mesh[chosen])), MOST_TRIANGLES, "triangles"
    )
    textured = {id(each): each for each in materials}
    textured = {key: with_images(each) for key, each in textured.items()}
    alike: dict[tuple[int, Material, Projection | None], list[int]] = defaultdict(list)
    for shape in progress.each(np.flatnonzero(chosen).tolist(), "Preparing the photo", 0, 0.5):
        material = textured[id(materials[shape])]
        projection = shapes.projection(shape) if material.tile_size and material.textures else None
        alike[int(meshes.mesh[shape]), material, projection].append(shape)
    sizes = [(len(meshes.meshes[key[0]].faces), len(copies)) for key, copies in alike.items()]
    check_size(sum(size * (1 if _shared(size, count) else count) for size, count in sizes), MOST_TRIANGLES, "triangles")

    bsdfs, matrices = Bsdfs([*{material for _, material, _ in alike}]), _matrices(model, eye)
    surfaces, loose = [], defaultdict(list)
    for (number, material, projection), copies in progress.each(alike.items(), "Preparing the photo", 0.5, 1):
        mesh = meshes.meshes[number] if projection is None else projected(meshes.meshes[number], projection)
        surface = _surface(mesh, material, bsdfs, model.materials.vertex_colors)
        if _shared(len(mesh.faces), len(copies)):
            surfaces.append(surface._replace(copies=matrices[copies]))
        else:
            loose[surface.bsdf, surface.normals is None].append(_placed(surface, matrices[copies]))
    return [*surfaces, *map(_joined, loose.values())], bsdfs


def _shared(triangles: int, copies: int) -> bool:
    return copies > 1 and triangles >= _WORTH_AN_INSTANCE and triangles * copies >= _WORTH_A_GROUP


def _matrices(model: Model, eye: Array) -> Array:
    """Shaped (N, 4, 4). The smaller a shape, the more it swells, so that it shows where two share a plane."""
    shapes = model.shapes
    matrices = np.tile(np.eye(4), (len(shapes), 1, 1))
    matrices[:, :3] = shapes.matrices.transpose(2, 0, 1)
    centres, linear = shapes.centres.T - eye, matrices[:, :3, :3].copy()
    margin = _SWELLING * np.clip(8 - np.log2(shapes.radii + 1e-30), 0, 20) * (1 + np.linalg.norm(centres, axis=1) / 2)
    margin = np.minimum(margin, shapes.radii / 500)[:, None]
    halves = np.linalg.norm(shapes.half_axes, axis=0).T
    is_flat = halves < margin
    growth = np.where(is_flat, 0, margin / np.maximum(halves, 1e-30))
    matrices[:, :3, :3] *= 1 + growth[:, None]
    axes = linear / np.maximum(np.linalg.norm(linear, axis=1, keepdims=True), 1e-30)
    off_centre = np.einsum("nij,ni->nj", axes, (shapes.matrices[:, 3] - shapes.centres).T)
    toward_eye = -np.sign(np.einsum("nij,ni->nj", axes, centres)) * margin * is_flat
    matrices[:, :3, 3] += np.einsum("nij,nj->ni", axes, off_centre * growth + toward_eye) - eye
    return matrices


def _surface(mesh: Mesh, material: Material, bsdfs: Bsdfs, vertex_colors: bool) -> ShadedMesh:
    uvs = colors = None
    if leading := material.texture("color") or next(iter(material.textures), None):
        uvs = np.zeros((len(mesh.vertices), 2))
        if mesh.uvs:
            uvs = transformed(leading, mesh.uvs[min(leading.uv_set, len(mesh.uvs) - 1)].T).T
    if vertex_colors and mesh.colors is not None and material.texture("color") is None:
        colors = np.clip(mesh.colors[:, :3], 0, 1) * to_linear(material.color)
    bsdf = bsdfs.number(material, colors is not None)
    return _joined([ShadedMesh(bsdf, mesh.vertices, mesh.faces, mesh.normals, uvs, colors)])


def _placed(surface: ShadedMesh, matrices: Array) -> ShadedMesh:
    linear, count = matrices[:, :3, :3], len(matrices)
    vertices = surface.vertices @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    faces = surface.faces + len(surface.vertices) * np.arange(count)[:, None, None]
    normals = None
    if surface.normals is not None:
        # The cofactors take normals to the world, and turn them over in a mirror as the triangles are turned.
        cofactors = np.cross(np.roll(linear, -1, axis=2), np.roll(linear, -2, axis=2), axis=1)
        normals = (surface.normals @ cofactors.transpose(0, 2, 1)).reshape(-1, 3)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    uvs, colors = (None if each is None else np.tile(each, (count, 1)) for each in (surface.uvs, surface.colors))
    return ShadedMesh(surface.bsdf, vertices.reshape(-1, 3), faces.reshape(-1, 3), normals, uvs, colors)


def _joined(parts: list[ShadedMesh]) -> ShadedMesh:
    def column(name: str) -> Array | None:
        arrays = [getattr(each, name) for each in parts]
        return None if arrays[0] is None else np.concatenate(arrays, dtype=np.float32)

    starts = np.cumsum([0, *(len(each.vertices) for each in parts[:-1])])
    faces = np.concatenate([each.faces + start for each, start in zip(parts, starts, strict=True)]).astype(np.uint32)
    vertices = np.concatenate([each.vertices for each in parts], dtype=np.float32)
    return ShadedMesh(parts[0].bsdf, vertices, faces, column("normals"), column("uvs"), column("colors"))
