"""STL, text or binary in and binary out: bare triangles for slicers."""

import re
import struct

import numpy as np

from scenewright.core.errors import listed, shown
from scenewright.core.node import Node
from scenewright.formats.arrays import Array, distinct_rows, face_normals
from scenewright.formats.forest import Forest
from scenewright.formats.job import Job, triangle_count
from scenewright.formats.limits import MAX_TRIANGLES, check_limit
from scenewright.formats.meshes import MeshMaker, PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.formats.stamp import GENERATOR
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import SEGMENTS

_HEADER = struct.Struct("<80sI")
_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_SOLID = re.compile(r"^[ \t]*(end ?)?solid\b(.*)", re.MULTILINE | re.IGNORECASE)
_VERTEX = re.compile(r"vertex\s+(\S+\s+\S+\s+\S+)")
_LACKS = ("names", "hierarchy", "colours and materials", "textures", "cameras", "lights", "tags", "properties")

# Facets show in a print. At 192 steps a round shape's volume is within 0.05 % of the true one.
_PRINT_SEGMENTS = (192, 96)
_FINE_TRIANGLES = 2_000_000


def read(source: SourceFile) -> Forest:
    forest, maker = Forest(source), MeshMaker(source)
    for name, corners in _solids(source):
        if len(corners):
            corners = corners + 0.0  # Else -0.0 and 0.0 would be different places.
            first, vertex_of = distinct_rows(corners.view(f"u{corners.itemsize}"))
            mesh = maker.mesh("the solid", corners[first], vertex_of.reshape(-1, 3))
            forest.add(name or source.stem, surfaces=[PaintedMesh(mesh)])
    return forest


def _solids(source: SourceFile) -> list[tuple[str, Array]]:
    data = source.data
    count = _HEADER.unpack_from(data)[1] if len(data) >= _HEADER.size else 0
    size = _HEADER.size + count * _RECORD.itemsize
    # Binary files may begin with "solid" too, so the size decides. Text read as a count asks for gigabytes.
    if size == len(data) or (count and 0 < len(data) - size < _HEADER.size):
        check_limit(count, MAX_TRIANGLES, "triangles")
        records = np.frombuffer(data, _RECORD, count, _HEADER.size)
        if records["spare"].any():
            source.warn("The colours of single triangles, which STL has no standard for, were dropped.")
        return [("", records["corners"].reshape(-1, 3))]
    text = source.text(data).replace("\r", "\n")
    marks = list(_SOLID.finditer(text))
    if not marks or "\0" in text:
        if len(data) < _HEADER.size or (text and "\0" not in text):
            raise source.damaged("it is too short for binary STL, or text that does not begin with 'solid'")
        raise source.damaged(
            f"its header counts {count:,} triangles, which take {size:,} bytes, but it has {len(data):,}, "
            "so it is cut short or is not STL"
        )
    if len(marks) % 2 or any(bool(mark[1]) != bool(place % 2) for place, mark in enumerate(marks)):
        raise source.damaged("a 'solid' lacks its 'endsolid', so the file is cut short")
    source.warn_unless_unicode(start[2].strip() for start in marks[::2])
    return [
        (start[2].strip(), _text_corners(source, text[start.end() : end.start()].lower()))
        for start, end in zip(marks[::2], marks[1::2], strict=True)
    ]


def _text_corners(source: SourceFile, body: str) -> Array:
    found = _VERTEX.findall(body)
    facets = body.count("endfacet")
    if len(found) != 3 * facets:
        raise source.damaged(f"it has {len(found):,} vertices for {facets:,} facets, which need three each")
    try:
        return np.array(" ".join(found).replace(",", ".").split(), np.float64).reshape(-1, 3)
    except ValueError as error:
        raise source.damaged(f"a vertex is not three numbers ({shown(str(error), 80)})") from None


def write(job: Job) -> bytes:
    shapes = job.drawn_shapes("STL", (*_LACKS, "copyright"))
    segments = next((steps for steps in _PRINT_SEGMENTS if triangle_count(shapes, steps) <= _FINE_TRIANGLES), SEGMENTS)
    triangles = np.concatenate([_triangles(job, node, segments) for node in job.each(shapes)])
    records = np.zeros(len(triangles), _RECORD)
    records["corners"], records["normal"] = triangles, face_normals(triangles)
    if leaky := _open_objects(job, shapes):
        job.warn(f"Not watertight, so a slicer may misread them: {listed(leaky)}.")
    return _HEADER.pack(f"{GENERATOR}, {job.convention}".encode().ljust(80), len(records)) + records.tobytes()


def _triangles(job: Job, node: Node, segments: int = SEGMENTS) -> Array:
    vertices, faces = job.placed(node, node.shape(segments))
    result: Array = vertices[faces]
    return result


def _open_objects(job: Job, shapes: list[Node]) -> list[str]:
    """Open parts, such as one for each material, may still close one another."""
    open_parts: dict[int, list[Node]] = {}
    for node in shapes:
        if not node.shape().is_watertight:
            open_parts.setdefault(job.store.owner(node.id), []).append(node)

    def closed(parts: list[Node]) -> bool:
        corners = np.concatenate([_triangles(job, part) for part in parts]).astype(np.float32)
        return Mesh(corners, np.arange(3 * len(corners))).is_watertight

    return [job.store.nodes[owner].name for owner, parts in open_parts.items() if len(parts) == 1 or not closed(parts)]
