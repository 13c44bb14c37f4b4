"""Every shape as an `o` in world coordinates, with the materials in an MTL file beside it."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from scenewright.core import names
from scenewright.core.material import Material
from scenewright.formats.job import Job, one_line
from scenewright.formats.obj.mtl import material_text
from scenewright.formats.stamp import GENERATOR
from scenewright.formats.surfaces import Array, distinct_rows, encode_srgb, flip_v, rows_text
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh

_LACKS = ("hierarchy", "cameras", "lights", "tags", "properties")


class _Shared(NamedTuple):
    """A mesh with each place and each normal once, so that its faces are joined in a modelling program."""

    places: Array
    place_of: Array
    normals: Array
    normal_of: Array


def write(job: Job) -> bytes:
    shapes = job.drawn_shapes("OBJ", _LACKS)
    library = re.sub(r"[^\w.-]", "_", job.stem) + ".mtl"  # An mtllib line lists files with spaces between them.
    heading = f"# {GENERATOR}, {job.convention}\n" + (f"# {one_line(job.copyright)}\n" if job.copyright else "")
    chunks = [heading, f"mtllib {library}\n"]
    materials: dict[Material, str] = {}
    taken: set[str] = set()
    shared = cache(_shared)
    v = vt = vn = 1
    for node in job.each(shapes):
        if node.material not in materials:
            name = names.usable_name(node.material.name, f"color_{node.material.color[1:]}")
            while name in taken:
                name = f"{name}_{len(materials) + 1}"
            taken.add(name)
            materials[node.material] = name
        mesh = node.shape()
        places, place_of, normals, normal_of = shared(mesh)
        vertices, faces = job.placed(node, mesh)
        chunks.append(f"o {node.name}\n")
        if mesh.colors is None:
            chunks.append(rows_text("v %.10g %.10g %.10g\n", vertices[places].round(12)))
        else:
            colored = np.column_stack([vertices[places].round(12), encode_srgb(mesh.colors[places])[:, :3]])
            chunks.append(rows_text("v %.10g %.10g %.10g %.4g %.4g %.4g\n", colored))
        columns, corner = [place_of[faces] + v], "%d"
        v += len(places)
        if mesh.uvs:
            chunks.append(rows_text("vt %.7g %.7g\n", flip_v(mesh.uvs[0])))
            columns, corner = [*columns, faces + vt], "%d/%d"
            vt += len(mesh.vertices)
        if len(normals):
            turned = normals @ np.array(transform.invert(job.shape_matrix(node))).reshape(3, 4)[:, :3]
            turned /= np.linalg.norm(turned, axis=1, keepdims=True)
            chunks.append(rows_text("vn %.5g %.5g %.5g\n", turned.round(9)))
            columns, corner = [*columns, normal_of[faces] + vn], "%d/%d/%d" if mesh.uvs else "%d//%d"
            vn += len(normals)
        chunks.append(f"usemtl {materials[node.material]}\ns {'1' if len(normals) else 'off'}\n")
        chunks.append(rows_text(f"f {corner} {corner} {corner}\n", np.stack(columns, axis=-1)))
    entries = [material_text(job, name, material) for material, name in materials.items()]
    job.side_files[library] = "\n".join([heading, *entries]).encode()
    return "".join(chunks).encode()


def _shared(mesh: Mesh) -> _Shared:
    key = mesh.vertices if mesh.colors is None else np.column_stack([mesh.vertices, mesh.colors])
    places, place_of = distinct_rows((key + 0.0).view("u8"))
    if mesh.normals is None:
        return _Shared(places, place_of, np.zeros((0, 3)), np.zeros(0, int))
    first, normal_of = distinct_rows(mesh.normals.view("u4"))
    return _Shared(places, place_of, mesh.normals[first], normal_of)
