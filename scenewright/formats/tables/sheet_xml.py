"""What calamine passes over in a workbook, read from its XML."""

import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, NoReturn
from xml.etree import ElementTree
from xml.parsers import expat

from scenewright import progress
from scenewright.formats.tables.cells import UNCOMPUTED
from scenewright.formats.tables.grid import MAX_COLUMNS, Place, check_extent
from scenewright.formats.tables.units import LENGTH_UNITS, bare_unit

_CHUNK_BYTES = 2**20
_NUMBER_THEN_TEXT = re.compile(r"[#0?,./ ]+([^#0;]{1,30})(?:;.*)?")


class Format(NamedTuple):
    """What a number format adds to the meaning of a number."""

    digits: int = 0
    """Of a 7 that is shown as 007."""
    unit: str = ""
    """Of an 800 that is shown as 800 mm."""


@dataclass
class Unseen:
    errors: dict[Place, str] = field(default_factory=dict)
    """calamine reads these cells as empty."""
    formats: dict[Place, Format] = field(default_factory=dict)


def scan_sheet(archive: zipfile.ZipFile, path: str, styles: dict[str, Format]) -> Unseen:
    """Also refuses a sheet that is too large: calamine sets memory aside for the whole rectangle of filled cells."""
    scan = _Scan(styles)
    with archive.open(path) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            scan.parser.Parse(chunk)
            check_extent(scan.rows, scan.columns)
            progress.stop_if_cancelled()
    scan.parser.Parse(b"", True)
    return scan.unseen


class _Scan:
    """Text and end tags are listened to only in the rare cell that needs them, which halves the time."""

    def __init__(self, styles: dict[str, Format]) -> None:
        self.unseen = Unseen()
        self.rows = self.columns = 0
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = _refuse_doctype
        self.parser.StartElementHandler = self._start
        self._styles = styles
        self._row = self._column = 0
        self._cell: dict[str, str] = {}
        self._value: list[str] = []

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag == "c":
            self._cell = attributes
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._row, self._column = int(reference[len(letters) :]), _column_number(letters)
            else:
                self._column += 1
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag in ("v", "is", "f"):
            self._note_content(tag)

    def _note_content(self, tag: str) -> None:
        if self._row > self.rows:
            self.rows = self._row
        if self._column > self.columns:
            self.columns = self._column
        cell_type, parser = self._cell.get("t"), self.parser
        if cell_type == "e" or (tag == "f" and cell_type not in ("str", "inlineStr")):
            parser.EndElementHandler = self._end
        if tag == "v" and parser.EndElementHandler:
            parser.CharacterDataHandler = self._value.append
        if self._styles and (form := self._styles.get(self._cell.get("s", ""))):
            self.unseen.formats[self._row - 1, self._column - 1] = form

    def _end(self, name: str) -> None:
        self.parser.CharacterDataHandler = None
        if name.rpartition(":")[2] == "c":
            self.parser.EndElementHandler = None
            if not self._value or self._cell.get("t") == "e":
                self.unseen.errors[self._row - 1, self._column - 1] = "".join(self._value) or UNCOMPUTED
            self._value.clear()


@lru_cache(maxsize=MAX_COLUMNS)
def _column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError("a cell has a bad address")
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    links = _tree(archive, "xl/_rels/workbook.xml.rels")
    targets = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]).lstrip("/") for link in links}
    return {
        sheet.attrib["name"]: targets[link]
        for sheet in _tree(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id")
    }


def telling_styles(archive: zipfile.ZipFile) -> dict[str, Format]:
    """By the index that a cell refers to them with."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _tree(archive, "xl/styles.xml")
    codes = styles.iterfind("{*}numFmts/{*}numFmt")
    by_id = {code.get("numFmtId"): form for code in codes if any(form := _format_of(code.get("formatCode", "")))}
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): by_id[format_id] for index, format_id in enumerate(used) if format_id in by_id}


def _format_of(code: str) -> Format:
    if re.fullmatch("0{2,30}", code):
        return Format(digits=len(code))
    match = _NUMBER_THEN_TEXT.fullmatch(code)
    unit = bare_unit(re.sub(r'\\(.)|"', r"\1", match[1])) if match else ""  # Text is quoted, or escaped by the letter.
    return Format(unit=unit if unit in LENGTH_UNITS else "")


def _tree(archive: zipfile.ZipFile, path: str) -> ElementTree.Element:
    xml = archive.read(path)
    guard = expat.ParserCreate()  # ElementTree would parse on to the end after a refusal.
    guard.StartDoctypeDeclHandler = _refuse_doctype
    guard.Parse(xml, True)
    return ElementTree.fromstring(xml)


def _refuse_doctype(*declaration: object) -> NoReturn:
    """No spreadsheet writes one, and its entities could swell a small file to gigabytes."""
    raise ValueError("its XML declares a document type")
