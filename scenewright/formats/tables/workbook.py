"""The cells of an XLSX workbook. calamine reads the values; what it passes over is looked up in the sheet's XML."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

from scenewright.core.errors import SceneError
from scenewright.formats.source import SourceFile
from scenewright.formats.tables.cells import Cell
from scenewright.formats.tables.grid import Grid, check_bytes
from scenewright.formats.tables.sheet_xml import Unseen, scan_sheet, sheet_paths, telling_styles

_AS_THEY_ARE = (float, str, bool)
_DAMAGE = (ExpatError, ElementTree.ParseError, LookupError, ValueError, zlib.error, EOFError, RuntimeError)


def read_sheets(source: SourceFile) -> Iterator[Grid]:
    """Each visible sheet, read only when it is asked for."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            check_bytes(sum(entry.file_size for entry in archive.infolist()))
            paths, styles = sheet_paths(archive), telling_styles(archive)
            book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
            visible = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            for name in visible:
                unseen = scan_sheet(archive, paths[name], styles)
                sheet = book.get_sheet_by_name(name)
                rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
                _restore(rows, unseen)
                _fill_merged(rows, sheet.merged_cell_ranges or [])
                label = source.name if len(visible) == 1 else f"{source.name}, sheet {name!r}"
                yield Grid(rows, label, shown_units={at: form.unit for at, form in unseen.formats.items() if form.unit})
    except SceneError:
        raise
    except zipfile.BadZipFile:
        raise source.damaged("it is not an XLSX workbook, or is protected by a password") from None
    except (CalamineError, *_DAMAGE) as error:
        raise source.damaged(f"the workbook is damaged ({error})") from None


def _cell(value: Any) -> Cell:
    if isinstance(value, _AS_THEY_ARE):
        return value
    if isinstance(value, int):
        return float(value)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def _restore(rows: list[list[Cell]], unseen: Unseen) -> None:
    for (number, column), error in unseen.errors.items():
        rows.extend([] for _ in range(number + 1 - len(rows)))
        rows[number].extend([""] * (column + 1 - len(rows[number])))
        rows[number][column] = error
    for (number, column), (digits, _) in unseen.formats.items():
        row = rows[number] if number < len(rows) else []
        if digits and column < len(row) and isinstance(value := row[column], float) and value.is_integer():
            row[column] = f"{int(value):0{digits}}"


def _fill_merged(rows: list[list[Cell]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell merged down over several rows speaks for each of them."""
    for (top, column), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < min(len(row), len(rows[top])):
                row[column] = rows[top][column]
