"""Text and binary STL, with the slips of writers that slicers forgive. Part of a triangle is never forgiven."""

import re

import numpy as np

from scenewright import progress
from scenewright.core.errors import shown
from scenewright.formats.arrays import Array, distinct_rows
from scenewright.formats.forest import Forest
from scenewright.formats.limits import MAX_TRIANGLES, check_limit
from scenewright.formats.meshes import MeshMaker, PaintedMesh
from scenewright.formats.remarks import stated_convention
from scenewright.formats.source import SourceFile
from scenewright.formats.stamp import GENERATOR
from scenewright.formats.stl.layout import HEADER, RECORD, SHIFT_MARK, USUAL
from scenewright.geometry.mesh import Mesh

_SOLID = re.compile(r"^[ \t]*(end ?)?solid\b(.*?)(?=\bfacet[ \t]+normal\b|$)", re.MULTILINE | re.IGNORECASE)
_VERTEX = re.compile(r"vertex\s+(\S+\s+\S+\s+\S+)")
_TEXT = re.compile(rb"(?:loop|facet|normal)\s.{0,200}vertex\s+[-+.\d]", re.IGNORECASE | re.DOTALL)
_SHIFT = re.compile(rf"{GENERATOR}, .*{SHIFT_MARK}(-?\d+) (-?\d+) (-?\d+)")
_NO_COLOUR = (0, 0x2020, 0xFFFF)  # Writers pad with zeros, spaces or ones.


def read(source: SourceFile) -> Forest:
    forest, maker = Forest(source), MeshMaker(source)
    if _is_text(source.data):
        solids = _text_solids(source)
        comments = [name for name, _ in solids[:1] if re.search("[:=]|units", name, re.IGNORECASE)]
    else:
        comments = [source.data[:80].decode("latin-1")]
        corners = _binary_corners(source)
        if shift := _SHIFT.match(comments[0]):
            corners = corners + np.array(shift.groups(), float)
        solids = [("", corners)]
    forest.convention = stated_convention(comments, USUAL)
    for name, corners in progress.each(solids, "Reading objects"):
        if len(corners):
            corners = corners + 0.0  # Else -0.0 and 0.0 would be different places.
            first, vertex_of = distinct_rows(corners.view(f"u{corners.itemsize}"))
            mesh = maker.mesh("the solid", corners[first], vertex_of.reshape(-1, 3))
            forest.add(name or source.stem, surfaces=[PaintedMesh(mesh)])
    return forest


def _is_text(data: bytes) -> bool:
    """Binary files may begin with "solid" too. Text read as a count asks for gigabytes."""
    if len(data) >= HEADER.size and len(data) == HEADER.size + HEADER.unpack_from(data)[1] * RECORD.itemsize:
        return False
    start = data[:4096]
    return b"\0" not in start or bool(_TEXT.search(start.replace(b"\0", b"")))


def _binary_corners(source: SourceFile) -> Array:
    data = source.data
    if len(data) < HEADER.size:
        raise source.damaged("it is too short for binary STL, or text that does not begin with 'solid'")
    count = HEADER.unpack_from(data)[1]
    held, rest = divmod(len(data) - HEADER.size, RECORD.itemsize)
    check_limit(min(count, held) or held, MAX_TRIANGLES, "triangles")
    is_big_endian = count != held == int.from_bytes(data[80:84], "big") and not rest
    records = np.frombuffer(data, RECORD.newbyteorder() if is_big_endian else RECORD, held, HEADER.size)
    ends_whole = not data[len(data) - rest :].strip(b"\0\r\n\x1a ") and (rest <= 2 or count <= held)
    surplus = data[HEADER.size + count * RECORD.itemsize :]
    if count and count <= held and (count == held or len(set(surplus)) == 1 or (rest and _is_closed(records[:count]))):
        records = records[:count]  # What follows is padding or a footer.
    elif not is_big_endian and count != held:
        # A count that is too high is also the mark of a file that was cut, unless its surface closes.
        if not ends_whole or (count > held and not _is_closed(records)):
            raise source.damaged(
                f"its header counts {count:,} triangles, which take {HEADER.size + count * RECORD.itemsize:,} bytes, "
                f"but it has {len(data):,}, so it is cut short or is not STL"
            )
        check_limit(held, MAX_TRIANGLES, "triangles")
        source.warn(f"The header of {source.name} counts {count:,} triangles; the {held:,} that it holds were read.")
    if not np.isin(records["spare"], _NO_COLOUR).all():
        source.warn("The colours of single triangles, which STL has no standard for, were dropped.")
    corners: Array = records["corners"].astype("<f4").reshape(-1, 3)
    return corners


def _is_closed(records: Array) -> bool:
    corners = records["corners"]
    return (
        bool(len(corners) and np.isfinite(corners).all()) and Mesh(corners, np.arange(corners.size // 3)).is_watertight
    )


def _text_solids(source: SourceFile) -> list[tuple[str, Array]]:
    data = source.data if b"\0" in source.data[:64] else source.data.rstrip(b"\0\x1a")
    text = source.text(data).replace("\r", "\n")
    marks = list(_SOLID.finditer(text))
    names = ["", *("" if mark[1] else mark[2].strip() for mark in marks)]
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(text)]
    solids = [
        (name, corners)
        for name, start, end in zip(names, starts, ends, strict=True)
        if len(corners := _text_corners(source, text[start:end].lower()))
    ]
    if not marks and not solids:
        raise source.damaged("it is too short for binary STL, or text that does not begin with 'solid'")
    if not re.search(r"end ?solid", text.rstrip()[-2000:], re.IGNORECASE):
        if not "endsolid".startswith(re.split(r"end ?facet", text.rstrip()[-2000:].lower())[-1].strip()):
            raise source.damaged("it ends within a facet, so it is cut short")
        source.warn(f"{source.name} has no 'endsolid'. If the model has a hole, the file was cut short.")
    source.warn_unless_unicode(names)
    return solids


def _text_corners(source: SourceFile, body: str) -> Array:
    progress.stop_if_cancelled()
    found = _VERTEX.findall(body)
    facets = max(body.count(f"end{word}") + body.count(f"end {word}") for word in ("facet", "loop"))
    if len(found) != 3 * facets or body.count("facet normal") > facets:
        raise source.damaged(
            f"it has {len(found):,} vertices for {facets:,} whole facets, which need three each, so it may be cut short"
        )
    numbers = " ".join(found).replace(", ", " ").replace(",", ".").replace("d", "e")  # Fortran writes 1.0D+02.
    try:
        return np.array(numbers.split(), np.float64).reshape(-1, 3)
    except ValueError as error:
        raise source.damaged(f"a vertex is not three numbers ({shown(str(error), 80)})") from None
