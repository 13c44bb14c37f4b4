"""Every shape as an `o` in world coordinates, with the materials in an MTL file beside it."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from scenewright.core import names
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.formats.arrays import Array, distinct_rows, encode_srgb, face_normals, flip_v, rows_text
from scenewright.formats.job import Job, one_line
from scenewright.formats.node_names import flat_name
from scenewright.formats.obj.mtl import kept_textures, material_text
from scenewright.formats.stamp import GENERATOR
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh

_LACKS = ("hierarchy", "cameras", "lights", "tags", "properties")


class _Shared(NamedTuple):
    """A mesh with each place and each normal once, so that its faces are joined in a modelling program."""

    places: Array
    place_of: Array
    normals: Array
    normal_of: Array
    """By vertex, or for a flat-shaded mesh by corner."""


def _title(job: Job, node: Node) -> str:
    if not job.request.labels:
        return node.name
    label = flat_name(job.store, node)
    title = re.sub(r"#|\\$", "_", one_line(label).strip()) or node.name
    if title != label:
        job.warn(f"In OBJ, # starts a comment and a final \\ joins lines, so the label {label!r} became {title!r}.")
    return title


def write(job: Job) -> bytes:
    shapes = job.drawn_shapes("OBJ", _LACKS)
    library = re.sub(r"[^\w.-]", "_", job.stem) + ".mtl"  # An mtllib line lists files with spaces between them.
    heading = f"# {GENERATOR}, {job.convention}\n" + (f"# {one_line(job.copyright)}\n" if job.copyright else "")
    chunks = [heading, f"mtllib {library}\n"]
    materials: dict[Material, str] = {}
    taken: set[str] = set()
    shared = cache(_shared)
    v = vt = vn = 1
    last = ("", 0)
    for node in job.each(shapes):
        mesh, material = job.painted(node)
        if material not in materials:
            name = names.usable_name(material.name or material.finish, f"color_{material.color[1:]}")
            while name in taken:
                name = f"{name}_{len(materials) + 1}"
            taken.add(name)
            materials[material] = name
        places, place_of, normals, normal_of = shared(mesh)
        matrix = job.shape_matrix(node)
        vertices, faces = job.placed(node, mesh)
        title = _title(job, node)
        if (title, owner := job.store.owner(node.id)) != last:  # The parts that share a label make one object.
            chunks.append(f"o {title}\n")
        last = (title, owner)
        point = "v" + (" %.10g" if np.abs(vertices).max() < 1e4 else " %.15g") * 3  # Map coordinates need more digits.
        if mesh.colors is None:
            chunks.append(rows_text(f"{point}\n", vertices[places].round(12)))
        else:
            colored = np.column_stack([vertices[places].round(12), encode_srgb(mesh.colors[places])[:, :3]])
            chunks.append(rows_text(f"{point} %.4g %.4g %.4g\n", colored))
        turned = normals @ np.array(transform.invert(matrix)).reshape(3, 4)[:, :3]
        turned /= np.linalg.norm(turned, axis=1, keepdims=True).clip(1e-300)
        chunks.append(rows_text("vn %.5g %.5g %.5g\n", turned.round(9)))
        columns = [place_of[faces] + v, (normal_of if mesh.normals is None else normal_of[faces]) + vn]
        v, vn = v + len(places), vn + len(normals)
        if mesh.uvs:
            chunks.append(rows_text("vt %.7g %.7g\n", flip_v(_uv(mesh, material))))
            columns.insert(1, faces + vt)
            vt += len(mesh.vertices)
        corner = "%d/%d/%d" if mesh.uvs else "%d//%d"
        chunks.append(f"usemtl {materials[material]}\n")
        chunks.append(rows_text(f"f {corner} {corner} {corner}\n", np.stack(columns, axis=-1)))
    entries = [material_text(job, name, material) for material, name in materials.items()]
    job.side_files[library] = "\n".join([heading, *entries]).encode()
    return "".join(chunks).encode()


def _shared(mesh: Mesh) -> _Shared:
    key = mesh.vertices if mesh.colors is None else np.column_stack([mesh.vertices, mesh.colors])
    places, place_of = distinct_rows((key + 0.0).view("u8"))
    if mesh.normals is not None:
        first, normal_of = distinct_rows(mesh.normals.view("u4"))
        return _Shared(places, place_of, mesh.normals[first], normal_of)
    flat = face_normals(mesh.vertices[mesh.faces]).astype(np.float32)  # Without any, Blender would shade it smooth.
    first, normal_of = distinct_rows(flat.view("u4"))
    return _Shared(places, place_of, flat[first], np.repeat(normal_of[:, None], 3, axis=1))


def _uv(mesh: Mesh, material: Material) -> Array:
    """The UVs with the textures' placement baked in, since programs differ in what they make of MTL's options."""
    for texture in kept_textures(material):
        sine, cosine = np.sin(texture.rotation), np.cos(texture.rotation)
        moved: Array = mesh.uvs[texture.uv_set] * texture.scale @ ((cosine, -sine), (sine, cosine)) + texture.offset
        return moved
    return mesh.uvs[0]
