"""Binary STL, with round shapes fine enough to print."""

import numpy as np

from scenewright import progress
from scenewright.core.errors import listed
from scenewright.core.node import Node
from scenewright.formats.arrays import Array, blocks, face_normals
from scenewright.formats.job import Job, triangle_count
from scenewright.formats.pivots import loses_digits
from scenewright.formats.stamp import GENERATOR
from scenewright.formats.stl.layout import HEADER, RECORD, SHIFT_MARK
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import SEGMENTS

_LACKS = ("names", "hierarchy", "colours and materials", "textures", "cameras", "lights", "tags", "properties")

# Facets show in a print. At 192 steps a round shape's volume is within 0.05 % of the true one.
_PRINT_SEGMENTS = (192, 96)
_FINE_TRIANGLES = 2_000_000


def write(job: Job) -> bytes:
    shapes = job.drawn_shapes("STL", (*_LACKS, "copyright"))
    segments = next((steps for steps in _PRINT_SEGMENTS if triangle_count(shapes, steps) <= _FINE_TRIANGLES), SEGMENTS)
    triangles = np.concatenate([_triangles(job, node, segments) for node in job.each(shapes)])
    heading = f"{GENERATOR}, {job.convention}"
    axes = progress.each(triangles.reshape(-1, 3).T, "Measuring", 1)
    (x0, x1), (y0, y1), (z0, z1) = ((axis.min(), axis.max()) for axis in axes)
    if loses_digits((x0, y0, z0, x1, y1, z1), job.convention.unit):
        shift = [round(low) for low in (x0, y0, z0)]
        triangles -= shift
        heading += SHIFT_MARK + " ".join(map(str, shift))
        job.warn(
            f"STL's 32-bit numbers are too coarse so far from the origin, so {shift} was taken off every corner. "
            "import_file puts it back; other programs show the model at the origin."
        )
    records = np.zeros(len(triangles), RECORD)
    for rows in blocks(len(records)):
        records["corners"][rows], records["normal"][rows] = triangles[rows], face_normals(triangles[rows])
    if leaky := _open_objects(job, shapes):
        job.warn(f"Not watertight, so a slicer may misread them: {listed(leaky)}.")
    return HEADER.pack(heading.encode().ljust(80), len(records)) + records.data


def _triangles(job: Job, node: Node, segments: int = SEGMENTS) -> Array:
    vertices, faces = job.placed(node, node.shape(segments))
    progress.stop_if_cancelled()
    return vertices.take(faces, axis=0)


def _open_objects(job: Job, shapes: list[Node]) -> list[str]:
    """Open parts, such as one for each material, may still close one another."""
    open_parts: dict[int, list[Node]] = {}
    for node in shapes:
        progress.stop_if_cancelled()
        if not node.shape().is_watertight:
            open_parts.setdefault(job.store.owner(node.id), []).append(node)

    def closed(parts: list[Node]) -> bool:
        corners = np.concatenate([_triangles(job, part) for part in parts]).astype(np.float32)
        return Mesh(corners, np.arange(3 * len(corners))).is_watertight

    return [job.store.nodes[owner].name for owner, parts in open_parts.items() if len(parts) == 1 or not closed(parts)]
