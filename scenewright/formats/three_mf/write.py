"""One build item for each object with all that hangs on it, laid on the bed."""

import re
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from scenewright.core.errors import SceneError, listed
from scenewright.core.node import Node
from scenewright.formats import zips
from scenewright.formats.arrays import Array, distinct_rows, rows_text
from scenewright.formats.job import Job
from scenewright.formats.limits import MAX_TRIANGLES, check_limit
from scenewright.formats.stamp import GENERATOR
from scenewright.formats.three_mf import schema
from scenewright.formats.three_mf.bodies import Body, bodies_of, hex_color
from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix
from scenewright.spatial.bed import printed_with
from scenewright.spatial.bodies import piece_of

_LACKS = ("roughness, metal and glow", "textures", "cameras", "lights", "properties")
_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ON_THE_BED = 1e-5
_BASE_MATERIALS = 1
_MOST_TRIANGLES_UNSHARED = 200_000
"""Slicers treat a mesh of its own best, so copies share one only in a file that would else grow large."""
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTENT_TYPES = f"""{_DECLARATION}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"""
_RELATIONSHIPS = f"""{_DECLARATION}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/{schema.MODEL_PATH}" Type="{schema.START_PART}"/>
</Relationships>"""


class _Item(NamedTuple):
    name: str
    id: int
    matrix: Matrix
    lowest: Array
    """The low corner of its bounds in the file."""


def write(job: Job) -> bytes:
    model = _Model(job).xml()
    job.summary = f"It has {job.convention}."
    files = {"[Content_Types].xml": _CONTENT_TYPES, schema.RELATIONSHIPS_PATH: _RELATIONSHIPS, schema.MODEL_PATH: model}
    return zips.pack({path: text.encode() for path, text in files.items()})


class _Model:
    def __init__(self, job: Job) -> None:
        self._job, self._store = job, job.store
        self._to_file = job.convention.from_scene
        self._resources: list[str] = []
        self._materials: dict[tuple[str, str], int] = {}
        self._bodies: dict[object, list[Body]] = {}
        self._open: dict[str, None] = {}
        self._written: dict[int, int] = {}
        self._triangles = 0

    def xml(self) -> str:
        job, store = self._job, self._store
        shapes_of: dict[int, list[Node]] = {}
        for node in job.drawn_shapes("3MF", _LACKS):
            shapes_of.setdefault(printed_with(store, node.id), []).append(node)
        made = (self._item(top, shapes_of[top.id]) for top in job.each([store.nodes[top] for top in shapes_of]))
        if not (items := [item for item in made if item]):
            raise SceneError("No shape has any area, and 3MF holds nothing else.", "empty_scene")
        if self._open:
            job.warn(f"Not watertight, so a slicer may misread them: {listed(list(self._open))}.")
        shift = self._onto_bed(items)
        metadata = {"Title": job.stem, "Application": GENERATOR, "Copyright": job.copyright}
        metadata[schema.SHIFT] = " ".join(f"{length:.9f}" for length in shift)
        unit = next(name for name, length in schema.UNITS.items() if length == job.convention.unit)
        return "\n".join(
            [
                f'{_DECLARATION}<model unit="{unit}" xml:lang="en-US" xmlns="{schema.CORE}" '
                f'xmlns:m="{schema.MATERIALS}" xmlns:scenewright="urn:scenewright:3mf">',
                *(
                    f'<metadata name="{key}">{escape(_legal(text))}</metadata>'
                    for key, text in metadata.items()
                    if text
                ),
                f'<resources>\n<basematerials id="{_BASE_MATERIALS}">',
                *(f'<base name={_quoted(name)} displaycolor="{color}"/>' for name, color in self._materials),
                "</basematerials>",
                *self._resources,
                "</resources>\n<build>",
                *(f'<item objectid="{item.id}" transform="{_columns(item.matrix, shift)}"/>' for item in items),
                "</build>\n</model>\n",
            ]
        )

    def _onto_bed(self, items: list[_Item]) -> Array:
        """The bed is at height zero, and lies on the positive side of the other two axes."""
        up = "xyz".index(self._job.convention.up)
        lowest = np.min([item.lowest for item in items], axis=0)
        slack = _ON_THE_BED / self._job.convention.unit
        if raised := [item.name for item in items if item.lowest[up] > lowest[up] + slack]:
            self._job.warn(
                f"Above the bed: {listed(raised)}. To print the parts separately, export with lay_flat=true. To print "
                "one where it is, give it the object that carries it as parent."
            )
        shift: Array = np.where(np.arange(3) == up, -lowest, np.maximum(-lowest, 0)).round(9) + 0.0
        return shift

    def _item(self, top: Node, shapes: list[Node]) -> _Item | None:
        frame = self._store.world.frame(top.id)
        by_owner: dict[int, list[Node]] = {}
        for node in shapes:
            by_owner.setdefault(self._store.owner(node.id), []).append(node)
        found: list[tuple[Node, Node, Body]] = []
        for owner, parts in by_owner.items():
            bodies = self._bodies_in(parts, transform.invert(frame))
            for body in bodies:
                named = parts[body.piece] if len(bodies) > 1 else self._store.nodes[owner]
                found.append((named, parts[body.piece], body))
        if not found:
            return None
        ids = [self._mesh(named if len(found) > 1 else top, painted, body) for named, painted, body in found]
        if len(ids) > 1:
            ids = [self._assembly(top, ids)]
        if not all(body.is_closed for *_, body in found):
            self._open[top.name] = None
        placed = transform.multiply(self._to_file, frame)
        lowest = np.min([_moved(body.vertices, placed).min(axis=0) for *_, body in found], axis=0)
        return _Item(top.name, ids[0], transform.multiply(placed, transform.invert(self._to_file)), lowest)

    def _bodies_in(self, parts: list[Node], inward: Matrix) -> list[Body]:
        """Copies of an object are joined only once."""
        pieces = [piece_of(self._store, part.id).transformed(inward) for part in parts]
        materials = [part.material for part in parts]
        shapes = [(piece.kind, piece.dimensions, piece.mesh, *np.round(piece.matrix, 10).tolist()) for piece in pieces]
        key = (*shapes, *map(hex_color, materials))
        if key not in self._bodies:
            self._bodies[key] = [body for body in bodies_of(pieces, materials) if len(body.faces)]
        return self._bodies[key]

    def _assembly(self, named: Node, ids: list[int]) -> int:
        components = "".join(f'<component objectid="{number}"/>' for number in ids)
        return self._add("object", f'name={self._name(named)} type="model"', f"<components>{components}</components>")

    def _mesh(self, named: Node, painted: Node, body: Body) -> int:
        if id(body) in self._written and self._triangles > _MOST_TRIANGLES_UNSHARED:
            return self._assembly(named, [self._written[id(body)]])
        self._triangles += len(body.faces)
        check_limit(self._triangles, MAX_TRIANGLES, "triangles in one 3MF file", "Export a part with pattern.")
        color = hex_color(painted.material)
        index = self._materials.setdefault((painted.material.name or color, color), len(self._materials))
        paint = f'pid="{_BASE_MATERIALS}" pindex="{index}"'
        template, rows = '<triangle v1="%d" v2="%d" v3="%d"/>\n', body.faces
        if body.colors is not None:
            colors = body.colors.reshape(-1, 4)
            first, color_of = distinct_rows(colors)
            group = self._add("m:colorgroup", "", rows_text('<m:color color="#%02X%02X%02X%02X"/>\n', colors[first]))
            paint = f'pid="{group}" pindex="0"'
            template = template.replace("/>", f' pid="{group}" p1="%d" p2="%d" p3="%d"/>')
            rows = np.hstack([rows, color_of.reshape(-1, 3)])
        vertices = rows_text(
            '<vertex x="%.10g" y="%.10g" z="%.10g"/>\n', _moved(body.vertices, self._to_file).round(12)
        )
        mesh = f"<mesh><vertices>\n{vertices}</vertices><triangles>\n{rows_text(template, rows)}</triangles></mesh>"
        self._written[id(body)] = self._add("object", f'name={self._name(named)} type="model" {paint}', mesh)
        return self._written[id(body)]

    def _add(self, tag: str, attributes: str, content: str) -> int:
        number = _BASE_MATERIALS + len(self._resources) + 1
        self._resources.append(f'<{tag} id="{number}" {attributes}>{content}</{tag}>')
        return number

    def _name(self, node: Node) -> str:
        return _quoted(self._job.name_of(node))


def _moved(vertices: Array, matrix: Matrix) -> Array:
    rows = np.array(matrix).reshape(3, 4)
    moved: Array = vertices @ rows[:, :3].T + rows[:, 3]
    return moved


def _columns(matrix: Matrix, shift: Array) -> str:
    columns = np.array(matrix).reshape(3, 4).T
    columns[3] += shift
    return " ".join(f"{value + 0.0:.15g}" for value in columns.round(12).ravel().tolist())


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _quoted(text: str) -> str:
    return quoteattr(_legal(text))
