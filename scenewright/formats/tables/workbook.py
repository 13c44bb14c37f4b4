"""The cells of an XLSX workbook. calamine reads the values; what it passes over is looked up in the sheet's XML."""

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from scenewright.formats.source import SourceFile
from scenewright.formats.tables.cells import UNCOMPUTED, Cell
from scenewright.formats.tables.grid import Grid, check_bytes, check_extent

_AS_THEY_ARE = (float, str, bool)

_CELL = rb"<(?:\w{1,20}:)?c(?=\s)"
_AT = rb"""(?=[^<>]*?\sr=["']([A-Z]{1,3})([0-9]{1,9})["'])"""
_FAR = re.compile(rb"""r=["'](?:[A-Z]{2}|[A-Z][0-9]{6})""")  # Up to Z99999, a sheet is within every limit.
_FILLED = re.compile(_CELL + _AT + rb"[^<>]*(?<!/)>")
_ERROR = re.compile(_CELL + rb"""(?=[^<>]*?\st=["']e["'])""" + _AT + rb"[^<>]*>(?:<f[^<>]*>[^<]*(?:</f>)?)?<v>([^<]+)<")
_NO_RESULT = re.compile(_CELL + rb'(?![^<>]*?\st="str")' + _AT + rb"[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>")
_STYLED = re.compile(_CELL + _AT + rb"""[^<>]*?\ss=["']([0-9]{1,9})["']""")


def read_sheets(source: SourceFile) -> Iterator[Grid]:
    """Each visible sheet, read only when it is asked for."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            check_bytes(sum(entry.file_size for entry in archive.infolist()))
            book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
            paths, paddings = _sheet_paths(archive), _paddings(archive)
            visible = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            for name in visible:
                xml = archive.read(paths[name])
                _check_extent(xml)
                sheet = book.get_sheet_by_name(name)
                rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
                _restore(rows, xml, paddings)
                if b"mergeCell" in xml:
                    _fill_merged(rows, sheet.merged_cell_ranges or [])
                yield Grid(rows, source.name if len(visible) == 1 else f"{source.name}, sheet {name!r}")
    except zipfile.BadZipFile:
        raise source.damaged("it is not an XLSX workbook, or is protected by a password") from None
    except (CalamineError, ElementTree.ParseError, KeyError, zlib.error, EOFError, RuntimeError) as error:
        raise source.damaged(f"the workbook is damaged ({error})") from None


def _cell(value: Any) -> Cell:
    if isinstance(value, _AS_THEY_ARE):
        return value
    if isinstance(value, int):
        return float(value)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def _column_index(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _check_extent(xml: bytes) -> None:
    """calamine sets memory aside for the whole rectangle, so one stray cell far away would end the process."""
    if _FAR.search(xml) and (filled := _FILLED.findall(xml)):
        columns, rows = map(set, zip(*filled, strict=True))
        check_extent(max(map(int, rows)), max(map(_column_index, columns)) + 1)


def _restore(rows: list[list[Cell]], xml: bytes, paddings: dict[int, int]) -> None:
    """Put back errors, which calamine reads as empty, and the zeros of a 7 that is shown as 007."""

    def reach(letters: bytes, number: bytes) -> tuple[list[Cell], int]:
        column = _column_index(letters)
        rows.extend([] for _ in range(int(number) - len(rows)))
        row = rows[int(number) - 1]
        row.extend([""] * (column + 1 - len(row)))
        return row, column

    failed = _ERROR.findall(xml) if b'"e"' in xml else []
    failed += [(*at, UNCOMPUTED.encode()) for at in _NO_RESULT.findall(xml)] if b"<f>" in xml else []
    for letters, number, error in failed:
        row, column = reach(letters, number)
        row[column] = error.decode(errors="replace")
    for letters, number, style in _STYLED.findall(xml) if paddings else ():
        if int(style) in paddings and 0 < int(number) <= len(rows):
            row, column = rows[int(number) - 1], _column_index(letters)
            if column < len(row) and isinstance(value := row[column], float) and value.is_integer():
                row[column] = f"{int(value):0{paddings[int(style)]}}"


def _fill_merged(rows: list[list[Cell]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell merged down over several rows speaks for each of them."""
    for (top, column), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < min(len(row), len(rows[top])):
                row[column] = rows[top][column]


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]).lstrip("/") for link in links}
    return {
        sheet.attrib["name"]: targets[link]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id")
    }


def _paddings(archive: zipfile.ZipFile) -> dict[int, int]:
    """The number of digits of each style whose format is all zeros."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    digits = {
        form.get("numFmtId"): len(code)
        for form in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0{2,30}", code := form.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {index: digits[form] for index, form in enumerate(formats) if form in digits}
