"""Each `o` of an OBJ file, or failing those each `g`, as a node with a surface for each material."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from scenewright import progress
from scenewright.core.errors import shown
from scenewright.formats.arrays import Array, decode_srgb, flip_v
from scenewright.formats.conventions import NATIVE
from scenewright.formats.forest import Forest
from scenewright.formats.meshes import TWO_SIDED, MeshMaker, PaintedMesh
from scenewright.formats.obj.mtl import Library, statements
from scenewright.formats.remarks import stated_convention
from scenewright.formats.source import SourceFile

_COMMENT = re.compile(r"#([^\r\n]*)")
_HEADING_LENGTH = 8192
_NO_NUMBER = re.compile(r"\S*(?:#IND|#QNAN|#INF|nan\()\S*")  # As Microsoft's C library prints them.
_UNSUPPORTED = {"l": "Lines", "p": "Points", "curv": "Curves", "surf": "Free-form surfaces"}


@dataclass
class _Faces:
    """The faces of one object that have one material."""

    lines: list[str] = field(default_factory=list)
    marks: list[tuple[int, int, int, int]] = field(default_factory=list)
    """At each line that follows new vertices: its place, and how many v, vt and vn came before it."""


def read(source: SourceFile) -> Forest:
    text = source.text(source.data)
    library = Library(source)
    v: list[str] = []
    vt: list[str] = []
    vn: list[str] = []
    lists = {"v": v, "vt": vt, "vn": vn}
    pieces: dict[tuple[int, str, str], dict[str, _Faces]] = {}
    objects, name, group, material = 0, "", "", ""
    faces: _Faces | None = None
    for keyword, lines in statements(text):
        progress.stop_if_cancelled()
        if keyword == "f":
            if faces is None:
                by_material = pieces.setdefault((objects, name, "" if objects else group), {})
                faces = by_material.setdefault(material, _Faces())
                faces.marks.append((len(faces.lines), len(v), len(vt), len(vn)))
            faces.lines += lines
            continue
        faces, rest = None, lines[-1].strip()
        if keyword in lists:
            lists[keyword] += lines
        elif keyword == "o":
            objects, name = objects + 1, rest
        elif keyword == "g":
            group = rest
        elif keyword == "usemtl":
            material = rest
        elif keyword == "mtllib":
            for line in lines:
                library.load(line)
        elif keyword in _UNSUPPORTED:
            source.warn(f"{_UNSUPPORTED[keyword]} were dropped: only faces are imported.")
    if not pieces:
        found = f"{len(v):,} vertices" if v else "no vertices"
        raise source.damaged(f"it has {found} and no faces, so it is cut short, a point cloud or not OBJ")

    source.warn_unless_unicode(name or group for _, name, group in pieces)
    pool = _Pool(source, v, vt, vn)
    forest = Forest(source)
    forest.convention = stated_convention(_COMMENT.findall(text[:_HEADING_LENGTH]), NATIVE)
    for place, ((_, name, group), by_material) in enumerate(pieces.items()):
        progress.report(place / len(pieces), "Reading objects")
        label = name or group or source.stem
        surfaces = [pool.surface(shown(label), faces, library, used) for used, faces in by_material.items()]
        forest.add(label, surfaces=surfaces)
    return forest


class _Pool:
    """The file's vertices, on which all its objects draw."""

    def __init__(self, source: SourceFile, v: list[str], vt: list[str], vn: list[str]) -> None:
        self._source = source
        self._maker = MeshMaker(source)
        table = self._table("v", v, 3, (1.0, 1.0, 1.0))
        self._points, colors = table[:, :3], table[:, 3:]
        self._colors = None if (colors == 1).all() else decode_srgb(colors / (255 if colors.max() > 2 else 1))
        self._uv = flip_v(self._table("vt", vt, 1, (0.0,)))
        self._normals = self._table("vn", vn, 3, ())

    def _table(self, keyword: str, rows: list[str], least: int, defaults: tuple[float, ...]) -> Array:
        """Rows of `least` numbers and then as many as `defaults`, which stand in where a row does not have them all."""
        progress.stop_if_cancelled()
        full = least + len(defaults)
        if not rows:
            return np.zeros((0, full))
        with suppress(ValueError):  # Rows of one length, as nearly all files have, are read far faster.
            table = np.loadtxt(rows, comments=None, ndmin=2) if rows[0].strip() else np.zeros((0, 0))
            if len(table) == len(rows) and table.shape[1] >= full:
                return table[:, :full]
            if len(table) == len(rows) and table.shape[1] >= least:
                return np.column_stack([table[:, :least], np.full((len(table), len(defaults)), defaults)])
        parsed = []
        for row in rows:
            progress.stop_if_cancelled()
            try:
                numbers = [
                    float(word)
                    for word in _NO_NUMBER.sub("nan", row)
                    .partition("#")[0]
                    .replace(", ", " ")
                    .replace(",", ".")
                    .split()
                ]
            except ValueError:
                numbers = []
            if len(numbers) < least:
                raise self._source.damaged(f"the line {shown(f'{keyword} {row}')} needs {least} numbers")
            parsed.append(numbers[:full] if len(numbers) >= full else [*numbers[:least], *defaults])
        return np.array(parsed)

    def surface(self, label: str, faces: _Faces, library: Library, material_name: str) -> PaintedMesh:
        sizes, indices = self._indices(faces)
        if not indices[:, 0].all():
            raise self._source.damaged(f"{label} has the index 0, which is out of range: OBJ counts from 1")

        def rows(column: int, table: Array, noun: str) -> Array | None:
            given = indices[:, column] != 0
            if not given.any() or not len(table):
                return None
            self._maker.check_indices(label, indices[given, column] - 1, len(table), noun)
            return np.where(given[:, None], table[np.maximum(indices[:, column] - 1, 0)], 0.0)

        progress.stop_if_cancelled()
        corners = indices[:, 0] - 1
        self._maker.check_indices(label, corners, len(self._points))
        uv, normals = rows(1, self._uv, "texture coordinates"), rows(2, self._normals, "normals")
        colors = None if self._colors is None else self._colors[corners]
        if colors is not None and (colors == 1).all():
            colors = None
        material = library.material(material_name)
        if colors is not None and material is TWO_SIDED:
            material = replace(material, color="#ffffff")
        mesh = self._maker.polygons(label, self._points, sizes, corners, normals, colors, [] if uv is None else [uv])
        return PaintedMesh(mesh, material)

    def _indices(self, faces: _Faces) -> tuple[Array, Array]:
        """Each face's size, and each corner's v, vt and vn counted from 1, with 0 for none."""
        sizes, table = _alike_faces(faces.lines) or self._mixed_faces(faces.lines)
        indices = np.zeros((len(table), 3), np.int64)
        indices[:, : table.shape[1]] = table[:, :3]
        if indices.min() < 0:  # These count back from the last vertex before the face.
            marks = np.array(faces.marks)
            before = marks[np.searchsorted(marks[:, 0], np.repeat(np.arange(len(sizes)), sizes), "right") - 1, 1:]
            indices = np.where(indices < 0, np.where(-indices > before, -1, before + indices + 1), indices)
        return sizes, indices

    def _mixed_faces(self, lines: list[str]) -> tuple[Array, Array]:
        bare = [line.partition("#")[0] for line in lines]
        sizes = np.array([len(line.split()) for line in bare])
        if sizes.min() < 3:
            raise self._source.damaged(f"the line {shown(f'f {lines[sizes.argmin()]}')} needs 3 corners")
        corners = " ".join(bare).replace("//", "/0/").split()
        try:
            return sizes, np.loadtxt(corners, np.int64, delimiter="/", ndmin=2)
        except ValueError:
            return sizes, np.array([self._corner(corner) for corner in corners])

    def _corner(self, corner: str) -> list[int]:
        try:
            return [int(np.int64(word or 0)) for word in [*corner.split("/"), "", ""][:3]]
        except (ValueError, OverflowError):
            raise self._source.damaged(f"a face has the corner {shown(corner)}, not indices like 1/2/3") from None


def _alike_faces(lines: list[str]) -> tuple[Array, Array] | None:
    """Sizes and corners, read as one table, if all faces have the first one's form."""
    text, first = "\n".join(lines), lines[0].split()
    size, slashes = len(first), lines[0].count("/")
    if size < 3 or slashes % size or text.count("/") != slashes * len(lines):
        return None
    try:
        rows = text.replace("//", "/0/").replace("/", " ").split("\n") if slashes else lines
        table = np.loadtxt(rows, np.int64, comments=None, ndmin=2)
    except ValueError:
        return None
    if table.shape != (len(lines), size + slashes):
        return None
    return np.full(len(lines), size), table.reshape(-1, 1 + slashes // size)
