"""The XML files in a 3MF, read as streams into plain values."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from scenewright import progress
from scenewright.core.errors import SceneError, shown
from scenewright.formats.limits import MAX_NODES, MAX_TRIANGLES, MAX_VERTICES, check_limit
from scenewright.formats.source import SourceFile
from scenewright.formats.three_mf.schema import CORE, MATERIALS, PRODUCTION, UNITS
from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix

Attributes = dict[str, str]

_CHUNK_BYTES = 2**20
_VERTEX, _TRIANGLE = f"{CORE} vertex", f"{CORE} triangle"
_UNDERSTOOD = ("/core/", "/material/", "/production/", "/slice/", "/trianglesets/")


class Use(NamedTuple):
    """A build item or a component."""

    path: str
    id: int
    matrix: Matrix


class Paint(NamedTuple):
    color: str
    name: str = ""


@dataclass
class Shape:
    """An <object>: a mesh, or components."""

    name: str
    type: str
    group: int
    index: int
    """With `group`, the paint of the triangles that have none of their own."""
    coordinates: "array[float]" = field(default_factory=lambda: array("d"))
    corners: "array[int]" = field(default_factory=lambda: array("q"))
    painted: "array[int]" = field(default_factory=lambda: array("q"))
    """For each triangle with its own paint: its number, the group, and an index for each corner."""
    components: list[Use] = field(default_factory=list)


class Model:
    """One .model file."""

    def __init__(self, file: SourceFile, path: str) -> None:
        self.unit = UNITS["millimeter"]
        self.metadata: dict[str, str] = {}
        self.shapes: dict[int, Shape] = {}
        self.paints: dict[int, list[Paint]] = {}
        self.items: list[Use] = []
        self._file, self._path = file, path
        self._shape = Shape("", "", -1, 0)
        self._group: list[Paint] = []
        self._namespaces: dict[str, str] = {}
        self._elements = 0
        self._parser = parser_for(self._start)
        self._parser.StartNamespaceDeclHandler = self._declare
        parse(file, self._parser, self._check_size)

    def _declare(self, prefix: str | None, address: str | None) -> None:
        self._namespaces[prefix or ""] = address or ""

    def _check_size(self) -> None:
        check_limit(len(self._shape.corners) // 3, MAX_TRIANGLES, "triangles")
        check_limit(len(self._shape.coordinates) // 3, MAX_VERTICES, "vertices")
        check_limit(self._elements, MAX_NODES, "objects and components in one file")

    def _start(self, name: str, given: Attributes) -> None:
        shape = self._shape
        if name == _TRIANGLE:
            if "p1" in given:
                first = given["p1"]
                indices = (given.get("pid", shape.group), first, given.get("p2", first), given.get("p3", first))
                shape.painted.extend((len(shape.corners) // 3, *map(int, indices)))
            shape.corners.extend((int(given["v1"]), int(given["v2"]), int(given["v3"])))
        elif name == _VERTEX:
            shape.coordinates.extend((float(given["x"]), float(given["y"]), float(given["z"])))
        else:
            namespace, _, tag = name.rpartition(" ")
            if namespace in (CORE, MATERIALS):
                self._start_other(tag, given)

    def _start_other(self, tag: str, given: Attributes) -> None:
        self._elements += tag in ("object", "component", "item")
        if tag == "model":
            self._start_model(given)
        elif tag == "metadata" and not self.shapes:
            self._listen(given.get("name", ""))
        elif tag == "object":
            paint = int(given.get("pid", -1)), int(given.get("pindex", 0))
            self._shape = self.shapes[int(given["id"])] = Shape(given.get("name", ""), given.get("type", ""), *paint)
        elif tag == "component":
            self._shape.components.append(self._use(given))
        elif tag == "item":
            self.items.append(self._use(given))
        elif tag in ("basematerials", "colorgroup"):
            self._group = self.paints[int(given["id"])] = []
        elif tag in ("base", "color"):
            self._group.append(Paint(given.get("displaycolor") or given.get("color", ""), given.get("name", "")))

    def _start_model(self, given: Attributes) -> None:
        if (unit := given.get("unit", "millimeter")) not in UNITS:
            raise self._file.damaged(f"its unit {shown(unit)} is none of {', '.join(UNITS)}")
        self.unit = UNITS[unit]
        for prefix in given.get("requiredextensions", "").split():
            address = self._namespaces.get(prefix, prefix)
            if not any(word in address for word in _UNDERSTOOD):
                raise SceneError(
                    f"{self._file.name} needs the 3MF extension {shown(address, 120)}, which is not read. "
                    "Export it from its source as plain meshes.",
                    "unsupported",
                )

    def _listen(self, key: str) -> None:
        """Text and end tags are heard only here, which spares a call for each triangle."""
        texts: list[str] = []

        def end(name: str) -> None:
            self.metadata[key] = "".join(texts).strip()
            self._parser.CharacterDataHandler = self._parser.EndElementHandler = None

        self._parser.CharacterDataHandler, self._parser.EndElementHandler = texts.append, end

    def _use(self, given: Attributes) -> Use:
        matrix = transform.IDENTITY
        if numbers := [float(word) for word in given.get("transform", "").split()]:
            if len(numbers) != 12:
                raise ValueError(f"a transform has {len(numbers)} numbers, not 12")
            matrix = (*numbers[0::3], *numbers[1::3], *numbers[2::3])  # 3MF lists its columns.
        return Use(given.get(f"{PRODUCTION} path", self._path), int(given["objectid"]), matrix)


def parser_for(start: Callable[[str, Attributes], None]) -> expat.XMLParserType:
    """Names come as "namespace tag". 3MF forbids a DTD, and without one no entity can expand or name a file."""

    def refuse(*_: object) -> NoReturn:
        raise ValueError("3MF allows no DOCTYPE")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = start
    return parser


def parse(file: SourceFile, parser: expat.XMLParserType, between: Callable[[], None] = lambda: None) -> None:
    try:
        for start in progress.each(range(0, len(file.data), _CHUNK_BYTES), "Reading the model"):
            parser.Parse(file.data[start : start + _CHUNK_BYTES])
            between()
        parser.Parse(b"", True)
    except SceneError:
        raise
    except (expat.ExpatError, ValueError, OverflowError, LookupError) as error:
        cause = f"the attribute {error} is missing" if isinstance(error, KeyError) else str(error)[:120]
        raise file.damaged(f"its XML is damaged at line {parser.CurrentLineNumber:,} ({cause})") from None
