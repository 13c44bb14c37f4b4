"""The whole scene as one binary mesh, with materials as vertex colours."""

from functools import lru_cache

import numpy as np

from scenewright.core.color import to_linear
from scenewright.formats.arrays import encode_srgb
from scenewright.formats.job import Job, one_line
from scenewright.formats.stamp import GENERATOR

_LACKS = ("names", "hierarchy", "roughness, metal and glow", "textures", "cameras", "lights", "tags", "properties")
_FARTHEST_SINGLE = 1e4  # Beyond it, single precision is coarser than a thousandth of a unit.


def write(job: Job) -> bytes:
    points, faces, colors = [], [], []
    count = 0
    linear = lru_cache(to_linear)
    for node in job.each(job.drawn_shapes("PLY", _LACKS)):
        mesh = node.shape()
        if mesh.colors is None:
            mesh = mesh.welded
        vertices, triangles = job.placed(node, mesh)
        tint = (*linear(node.material.color), node.material.opacity)
        points.append(vertices)
        faces.append(triangles + count)
        colors.append(np.full((len(vertices), 4), tint) if mesh.colors is None else mesh.colors * tint)
        if node.material.alpha_mode == "opaque":
            colors[-1][:, 3] = 1
        count += len(vertices)

    positions = np.concatenate(points)
    kind, code = ("float", "<f4") if np.abs(positions).max() < _FARTHEST_SINGLE else ("double", "<f8")
    vertex = np.empty(count, [("position", code, 3), ("color", "u1", 4)])
    vertex["position"], vertex["color"] = positions, (encode_srgb(np.concatenate(colors)) * 255).round()
    face = np.empty(sum(map(len, faces)), [("size", "u1"), ("corners", "<i4", 3)])
    face["size"], face["corners"] = 3, np.concatenate(faces)
    # Many readers look for end_header anywhere in a line.
    credit = one_line(job.copyright).replace("end_header", "end header")
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"comment {GENERATOR}, {job.convention}",
        *([f"comment {credit}"] if credit else []),
        f"element vertex {count}",
        *(f"property {kind} {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in ("red", "green", "blue", "alpha")),
        f"element face {len(face)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    return "\n".join(header).encode() + vertex.tobytes() + face.tobytes()
