"""From a file to typed rows. Every cell is checked here, before the scene is touched."""

import itertools
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from scenewright import progress
from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.formats.conventions import NATIVE, Convention
from scenewright.formats.source import SourceFile
from scenewright.formats.tables import cells
from scenewright.formats.tables.axes import row_to_scene
from scenewright.formats.tables.cells import Cell
from scenewright.formats.tables.delimited import read_delimited
from scenewright.formats.tables.fields import READERS, SINGLE_NUMBERS, Notation
from scenewright.formats.tables.grid import Grid, check_bytes, column_letters
from scenewright.formats.tables.header import Column, Header, find_header
from scenewright.formats.tables.numbers import decimal_mark
from scenewright.formats.tables.table import Row, Table, cell_error
from scenewright.formats.tables.workbook import read_sheets

_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|summe:?|gesamt:?|合计|总计|合計", re.IGNORECASE)
_LOCAL_DATE = re.compile(
    r"[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{4}|[0-9]{4}/[0-9]{1,2}/[0-9]{1,2}|[0-9]{1,2}[ -][A-Z][a-z]{2}[ -][0-9]{2,4}"
)
_AMOUNT = re.compile(r"[$€£¥] ?[0-9][0-9.,]*|[0-9][0-9.,]*(?: ?[$€£¥%元]| [^\W\d]{1,3})")
_WHOLE = re.compile(r"0|[1-9][0-9]{0,14}")
_BAD_CELLS_NAMED = 10
_CELLS_ASKED = 5_000
_CELLS_REMEMBERED = 65_536


class _BadCell(NamedTuple):
    row: int
    column: Column
    error: SceneError


def read_table(source: SourceFile, key: str | None = None, convention: Convention = NATIVE) -> Table:
    """`key` is the title of the column that rows are matched by; the default is `name`."""
    key = (key or "").strip() or "name"
    grid, header = _find_table(source, key)
    key_column = _key_column(grid, header, key)
    numbers, body = _body(source, grid, header)
    rows = [Row(number) for number in numbers]
    by_column = {column: body[column.position] for column in header.columns}
    mark = _decimal_mark(by_column, key_column, grid.separator)
    bad: list[_BadCell] = []
    for done, (column, column_cells) in enumerate(by_column.items()):
        progress.report(done / len(by_column) / 2, "Reading cells")
        read = _reader(column, column_cells, column is key_column, mark, convention, grid.separator)
        found = _values(rows, column, column_cells, read, bad)
        name = column.field or _property_name(column, key_column)
        for row, value in found:
            (row.fields if column.field else row.properties)[name] = value
        if column is key_column:
            for row, value in found:
                row.key = cells.as_text(value)
            empty = SceneError("it is empty, so the row matches nothing. Fill it in, or delete the row.")
            bad += [_BadCell(n, column, empty) for n, cell in zip(numbers, column_cells, strict=True) if cell == ""]
        elif not column.field:
            _warn_of_text(source, column, found)
    _refuse(grid, bad)
    for row in rows:
        row_to_scene(row.fields, convention.up)
    titles = {column.field: column.title for column in header.columns if column.field}
    key_property = None if key_column.field else _property_name(key_column, key_column)
    properties = [_property_name(column, key_column) for column in header.columns if not column.field]
    return Table(grid.label, rows, key_column.title, key_property, titles, properties)


def _find_table(source: SourceFile, key: str) -> tuple[Grid, Header]:
    """The first sheet that has the key column."""
    check_bytes(len(source.data))
    if not source.data.strip():
        raise SceneError(f"{source.name} is empty. A table needs a header row with a {key!r} column.", "bad_file")
    if source.name.lower().endswith(".xlsx") or source.data.startswith(b"PK\3\4"):
        grids = read_sheets(source)
    else:
        grids = iter([read_delimited(source, lambda rows: find_header(rows, key).score)])
    nearest = Header((False, 0, 0), 0, [])
    for grid in grids:
        header = find_header(grid.rows, key)
        if header.has_key:
            if grid.label != source.name:
                source.warn(f"Only {grid.label} was read: the first with a {key!r} column.")
            return grid, header
        nearest = max(nearest, header, key=lambda candidate: candidate.score)
    titles = listed([shown(column.title, 40) for column in nearest.columns], 20) or "none"
    raise SceneError(
        f"{source.name} has no column {shown(key)} to match rows to objects by. Its columns are: {titles}. "
        "Send key with the one that identifies a row, or add a 'name' column.",
        "missing_column",
    )


def _key_column(grid: Grid, header: Header, key: str) -> Column:
    key_column = next(column for column in header.columns if column.is_named(key))
    if key_column.field not in (None, "name"):
        raise SceneError(f"key must be 'name' or a column of ids, not {key_column.title!r}, which many objects share.")
    seen: dict[tuple[str | None, str], Column] = {}
    for column in header.columns:
        first = seen.setdefault((column.field, "" if column.field else _property_name(column, key_column)), column)
        if first is not column:
            places = f"{column_letters(first.position)} and {column_letters(column.position)}"
            twice = SceneError(f"columns {places} have the same title. Rename or delete one.", "bad_file")
            raise cell_error(grid.label, header.row + 1, column.title, twice)
    return key_column


def _property_name(column: Column, key_column: Column) -> str:
    """Where even the key's title has a capital, capitals are the header's style and not part of a name."""
    if not (key_column.title[0].isupper() and column.title[0].isupper()):
        return column.title
    words, bracket, unit = column.title.partition("(")  # The case of a unit has meaning: mW is not MW.
    return words.lower() + bracket + unit


def _body(source: SourceFile, grid: Grid, header: Header) -> tuple[list[int], list[Sequence[Cell]]]:
    """The numbers of the rows that hold data, and their cells column by column."""
    width = max(map(len, grid.rows))
    titles = grid.rows[header.row]
    tidy = lru_cache(maxsize=_CELLS_REMEMBERED, typed=True)(cells.tidy)
    numbers, rows = [], []
    for number, raw in enumerate(grid.rows[header.row + 1 :], header.row + 2):
        row = list(map(tidy, raw))
        # Printed reports repeat their header, and a table copied from a chat ends in a code fence.
        if row.count("") < len(row) and raw != titles and row != ["```"]:
            numbers.append(number)
            rows.append(row + [""] * (width - len(row)))
    if len(rows) > 1 and _is_total(rows[-1], header):
        source.warn(f"Row {numbers.pop()} was left out, since it holds totals.")
        rows.pop()
    if not rows:
        source.warn(f"{grid.label} has no rows below its header.")
    body: list[Sequence[Cell]] = list(zip(*rows, strict=True)) or [()] * width
    for position in sorted(set(range(width)) - {column.position for column in header.columns}):
        filled = next((n for n, cell in zip(numbers, body[position], strict=True) if cell != ""), None)
        if filled and grid.separator and position > header.columns[-1].position:
            advice = f"Put quotation marks around a cell that has {grid.separator!r} in it, or add a title."
            overflow = SceneError(f"the row has more cells than the header. {advice}", "bad_file")
            raise cell_error(grid.label, filled, column_letters(position), overflow)
        if filled:
            source.warn(f"Column {column_letters(position)} was left out, since it has no title.")
    return numbers, body


def _is_total(row: Sequence[Cell], header: Header) -> bool:
    """An object may be called "total", but then its row says what shape it has."""
    first = next(cell for cell in row if cell != "")
    shaped = any(row[column.position] != "" for column in header.columns if column.field in ("primitive", "template"))
    return isinstance(first, str) and _TOTAL.fullmatch(first) is not None and not shaped


def _decimal_mark(by_column: dict[Column, Sequence[Cell]], key_column: Column, separator: str | None) -> str | None:
    """Columns that must hold numbers are asked first, since a property may hold a version or a list."""
    for kinds in (SINGLE_NUMBERS, (None,)):
        columns = (found for column, found in by_column.items() if column.field in kinds and column is not key_column)
        texts = (cell for found in columns for cell in found if type(cell) is str and ("." in cell or "," in cell))
        if mark := decimal_mark(itertools.islice(dict.fromkeys(texts), _CELLS_ASKED)):
            return mark
    return None


def _reader(
    column: Column, found: Sequence[Cell], is_key: bool, mark: str | None, convention: Convention, separator: str | None
) -> Callable[[Cell], Any]:
    if mark is None and separator == ";" and any(type(cell) is str and "," in cell for cell in found):
        mark = ","  # Semicolons are used where the comma is the decimal mark.
    if column.field:
        notation = Notation(column.field, mark, column.unit or convention.unit)
        return lambda cell: READERS[notation.field](cell, notation)
    codes = cells.holds_codes(found)
    typed = partial(cells.typed, mark=mark, commas_are_lists=separator == "," and mark == ".")

    def read(cell: Cell) -> Any:
        if not (codes or is_key):
            return typed(cell)
        text = cells.as_text(cell)
        if _WHOLE.fullmatch(text):
            return text if codes else typed(cell)
        return text if is_key else typed(cell)  # The keys 1.1 and 1.10 are not the same.

    return read


def _values(
    rows: list[Row], column: Column, found: Sequence[Cell], read: Callable[[Cell], Any], bad: list[_BadCell]
) -> list[tuple[Row, Any]]:
    """The value of each cell that is not empty. Those that cannot be read go to `bad`."""

    @lru_cache(maxsize=_CELLS_REMEMBERED, typed=True)
    def value_of(cell: Cell) -> Any:
        cells.check_computed(cell)
        return read(cell)

    found_values = []
    most_bad = len(bad) + _BAD_CELLS_NAMED + 1
    for row, cell in zip(rows, found, strict=True):
        if cell != "" or (type(cell) is cells.Verbatim and not column.field):
            try:
                found_values.append((row, value_of(cell)))
            except SceneError as error:
                bad.append(_BadCell(row.number, column, error))
                if len(bad) > most_bad:
                    break
    return found_values


def _warn_of_text(source: SourceFile, column: Column, found: list[tuple[Row, Any]]) -> None:
    texts = [(row, value) for row, value in found if type(value) is str]
    if not texts:
        return
    example = f"such as {shown(texts[0][1])} in row {texts[0][0].number}"
    if sum(type(value) in (int, float) for _, value in found) >= len(texts):
        source.warn(f"Column {column.title!r} holds numbers, but {counted(len(texts), 'cell')} stayed text, {example}.")
    elif _AMOUNT.fullmatch(texts[0][1]):
        source.warn(
            f"Column {column.title!r} has amounts that stay text, {example}. Put the unit in the title instead."
        )
    elif _LOCAL_DATE.fullmatch(texts[0][1]):
        source.warn(f"Column {column.title!r} has dates that stay text, {example}. They sort if written as 2024-01-31.")


def _refuse(grid: Grid, bad: list[_BadCell]) -> None:
    if not bad:
        return
    first, *others = sorted(bad, key=lambda cell: (cell.row, cell.column.position))
    places = [f"row {cell.row} ({cell.column.title})" for cell in others[:_BAD_CELLS_NAMED]]
    more = f" Also wrong: {', '.join(places)}{' and more' * (len(others) > len(places))}." if others else ""
    raise cell_error(grid.label, first.row, first.column.title, first.error, more)
