"""From a file to typed rows. Every cell is checked here, before the scene is touched."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from scenewright import progress
from scenewright.components.notes import MAX_LABEL_LENGTH, Label
from scenewright.core.errors import SceneError, listed, shown
from scenewright.formats.conventions import METRES, NATIVE, SIDES, Convention
from scenewright.formats.source import SourceFile
from scenewright.formats.tables import cells
from scenewright.formats.tables.axes import row_to_scene
from scenewright.formats.tables.cells import Cell
from scenewright.formats.tables.delimited import read_delimited
from scenewright.formats.tables.doubts import warn_of_placing, warn_of_text, warn_of_units
from scenewright.formats.tables.fields import LENGTHS, POSITION, READERS, SINGLE_NUMBERS, Notation, ParameterCell
from scenewright.formats.tables.grid import MAX_ROWS, Grid, check_bytes, check_rows, column_letters
from scenewright.formats.tables.header import Column, Header, Hints, check_mapping, find_header, with_units_row
from scenewright.formats.tables.numbers import decimal_mark
from scenewright.formats.tables.table import Row, Table, cell_error
from scenewright.formats.tables.workbook import read_sheets

_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|summe:?|gesamt:?|合计|总计|合計", re.IGNORECASE)
_WHOLE = re.compile(r"0|[1-9][0-9]{0,14}")
_BAD_CELLS_NAMED = 10
_CELLS_ASKED = 5_000
_CELLS_REMEMBERED = 65_536


class _BadCell(NamedTuple):
    row: int
    column: Column
    error: SceneError


def read_table(
    source: SourceFile, key: str | None = None, mapping: Mapping[str, str] | None = None, kind: str | None = None
) -> Table:
    """`key` is the title of the column that rows are matched by; the default is `name`."""
    convention = NATIVE.overridden(source.request.units, source.request.up)
    of_kinds = bool(kind) or "kind" in (mapping or {}).values()
    hints = Hints((key or "").strip() or "name", mapping or {}, convention.up, of_kinds)
    grid, header = _find_table(source, hints)
    header, first = _past_units(grid, header, hints)
    key_column = _key_column(grid, header, hints)
    numbers, body = _body(source, grid, header, first)
    rows = [Row(number) for number in numbers]
    by_column = {c: _with_shown_units(grid, c, numbers, body[c.position]) for c in header.columns if c.renamed != ""}
    mark = _decimal_mark(by_column, key_column, grid.separator)
    bad: list[_BadCell] = []
    has_kinds = kind is not None or any(column.field == "kind" for column in header.columns)
    for done, (column, column_cells) in enumerate(by_column.items()):
        progress.report(done / len(by_column) / 2, "Reading cells")
        if column.parameter and column is not key_column:
            _note_parameters(source, rows, column, column_cells, mark or ("," if grid.separator == ";" else None), bad)
            if column.field:
                continue
        read = _reader(column, column_cells, column is key_column, mark, convention, grid.separator)
        found = _values(rows, column, column_cells, read, bad)
        name = column.field or _property_name(column, key_column)
        for row, value in found:
            (row.fields if column.field else row.properties)[name] = value
        if column is key_column:
            for row, value in found:
                row.key = cells.spell_value(value)
            empty = SceneError("it is empty, so the row matches nothing. Fill it in, or delete the row.")
            bad += [_BadCell(n, column, empty) for n, cell in zip(numbers, column_cells, strict=True) if cell == ""]
        elif not column.field and not (column.parameter and has_kinds):
            warn_of_text(source, column, found)
    _refuse(grid, bad)
    _keep_typed_names(rows, by_column, key_column)
    for row in rows if kind is not None else ():
        row.fields.setdefault("kind", kind)
    warn_of_units(source, header.columns, rows)
    warn_of_placing(source, header.columns, rows)
    for row in rows:
        row_to_scene(row.fields, convention.up)
    titles = {column.field: column.title for column in header.columns if column.field}
    key_property = None if key_column.field else _property_name(key_column, key_column)
    properties = [_property_name(column, key_column) for column in by_column if not column.field]
    return Table(grid.label, rows, key_column.title, key_property, titles, properties, convention.up)


def _keep_typed_names(rows: list[Row], by_column: Mapping[Column, Sequence[Cell]], key_column: Column) -> None:
    """An asset number such as M-101 becomes the name m_101, and others still need it as it was written."""
    for column in (one for one in by_column if one.field == "name" and one.is_mapped):
        for row, cell in zip(rows, by_column[column], strict=True):
            typed = " ".join(cells.spell_value(cell).split())
            if typed and typed.isprintable() and typed != row.fields.get("name"):
                if "label" in row.fields:
                    row.properties.setdefault(_property_name(column, key_column), typed)
                else:
                    row.fields["label"] = Label(typed[:MAX_LABEL_LENGTH])


def first_rows(source: SourceFile, count: int) -> list[list[str]]:
    """The header and what follows it, `count` filled rows in all, of the sheet that is most like a table."""
    found = ((find_header(grid.rows, Hints()), grid) for grid in _grids(source, Hints()))
    header, grid = max(found, key=lambda pair: pair[0].score, default=(None, None))
    filled = (row for row in grid.rows[header.row :] if any(row)) if header and grid else ()
    return [[cells.spell_value(cell) for cell in row] for row in itertools.islice(filled, count)]


def _grids(source: SourceFile, hints: Hints) -> Iterable[Grid]:
    check_bytes(len(source.data))
    if not source.data.strip():
        raise SceneError(f"{source.name} is empty. A table needs a header row with a {hints.key!r} column.", "bad_file")
    if source.name.lower().endswith(".xlsx") or source.data.startswith(b"PK\3\4"):
        return read_sheets(source)
    return [read_delimited(source, lambda rows: find_header(rows, hints).score)]


def _find_table(source: SourceFile, hints: Hints) -> tuple[Grid, Header]:
    """The first sheet that has the key column."""
    key = hints.key
    nearest = Header((False, 0, 0), 0, [])
    for grid in _grids(source, hints):
        header = find_header(grid.rows, hints)
        if header.has_key:
            if grid.label != source.name:
                source.warn(f"Only {grid.label} was read: the first with a {key!r} column.")
            check_mapping(grid.label, header.columns, hints.mapping)
            return grid, header
        nearest = max(nearest, header, key=lambda candidate: candidate.score)
    check_mapping(source.name, nearest.columns, hints.mapping)
    titles = listed([shown(column.title, 40) for column in nearest.columns], 20) or "none"
    raise SceneError(
        f"{source.name} has no column {shown(key)} to match rows to objects by. Its columns are: {titles}. "
        "Send key with the one that identifies a row, or map it to 'name' in columns.",
        "missing_column",
    )


def _past_units(grid: Grid, header: Header, hints: Hints) -> tuple[Header, int]:
    """The header with what a row of units below it says, and the index of the first row after both."""
    below = next((index for index in range(header.row + 1, len(grid.rows)) if any(grid.rows[index])), None)
    key_column = hints.key_column(header.columns)
    if below and key_column and (columns := with_units_row(header.columns, grid.rows[below], key_column)):
        return header._replace(columns=columns), below + 1
    return header, header.row + 1


def _key_column(grid: Grid, header: Header, hints: Hints) -> Column:
    key_column = hints.key_column(header.columns)
    assert key_column is not None
    if key_column.field not in (None, "name"):
        raise SceneError(f"key must be 'name' or a column of ids, not {key_column.title!r}, which many objects share.")
    seen: dict[tuple[str | None, str], Column] = {}
    for column in header.columns:
        first = seen.setdefault((column.field, "" if column.field else _property_name(column, key_column)), column)
        if first is not column and column.renamed != "":
            places = f"{column_letters(first.position)} and {column_letters(column.position)}"
            twice = SceneError(f"columns {places} have the same title or meaning. Rename or delete one.", "bad_file")
            raise cell_error(grid.label, header.row + 1, column.title, twice)
    return key_column


def _property_name(column: Column, key_column: Column) -> str:
    """Where even the key's title has a capital, capitals are the header's style and not part of a name."""
    if column.renamed is not None:
        return column.renamed
    if not (key_column.title[0].isupper() and column.title[0].isupper()):
        return column.title
    words, bracket, unit = column.title.partition("(")  # The case of a unit has meaning: mW is not MW.
    return words.lower() + bracket + unit


def _body(source: SourceFile, grid: Grid, header: Header, first: int) -> tuple[list[int], list[Sequence[Cell]]]:
    """The numbers of the rows that hold data, and their cells column by column."""
    width = max(map(len, grid.rows))
    heading = grid.rows[header.row : first]
    if len(grid.rows) - first > MAX_ROWS:
        check_rows(sum(any(raw) and raw not in heading for raw in grid.rows[first:]))
    tidy = lru_cache(maxsize=_CELLS_REMEMBERED, typed=True)(cells.tidy)
    numbers, rows = [], []
    for number, raw in enumerate(grid.rows[first:], first + 1):
        row = list(map(tidy, raw))
        # Printed reports repeat their header, and a table copied from a chat ends in a code fence.
        if row.count("") < len(row) and raw not in heading and row != ["```"]:
            numbers.append(number)
            rows.append(row + [""] * (width - len(row)))
    if len(rows) > 1 and _is_total(rows[-1], header):
        source.warn(f"Row {numbers.pop()} was left out, since it holds totals.")
        rows.pop()
    if numbers and numbers[-1] == len(grid.rows) and (grid.unfinished or width) <= header.columns[-1].position:
        source.warn(
            f"{grid.label} seems cut short: it ends in row {numbers[-1]} before its last column. "
            "The last cell may be incomplete, and rows may be missing."
        )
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


def _with_shown_units(grid: Grid, column: Column, numbers: list[int], found: Sequence[Cell]) -> Sequence[Cell]:
    """A property's number stays a number."""
    if not (grid.shown_units and column.field in LENGTHS):
        return found
    units = (grid.shown_units.get((number - 1, column.position)) for number in numbers)
    pairs = zip(found, units, strict=True)
    return [f"{cell:.9f} {unit}" if unit and isinstance(cell, float) else cell for cell, unit in pairs]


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
    unit = column.unit or (1.0 if column.field == "rotation" else convention.unit)
    if mark is None and unit == METRES["mm"] and column.field in (*POSITION, *SIDES, "elevation"):
        # Nobody gives thousandths of a millimetre, so 2,400 is 2400, and between semicolons 2.400 is too.
        has_commas = any(type(cell) is str and "," in cell for cell in found)
        mark = "," if separator == ";" and not has_commas else "."
    if mark is None and separator == ";" and any(type(cell) is str and "," in cell for cell in found):
        mark = ","  # Semicolons are used where the comma is the decimal mark.
    if column.field:
        notation = Notation(column.field, mark, unit, column.sides or SIDES)
        return lambda cell: READERS[notation.field](cell, notation)
    codes = cells.holds_codes(found)
    typed = partial(cells.typed, mark=mark, commas_are_lists=separator == "," and mark == ".")

    def read(cell: Cell) -> Any:
        if not (codes or is_key):
            return typed(cell)
        text = cells.spell_value(cell)
        if _WHOLE.fullmatch(text):
            return text if codes else typed(cell)
        return text if is_key else typed(cell)  # The keys 1.1 and 1.10 are not the same.

    return read


def _note_parameters(
    source: SourceFile, rows: list[Row], column: Column, found: Sequence[Cell], mark: str | None, bad: list[_BadCell]
) -> None:
    unit = column.unit or METRES.get(source.request.units or "")
    noted = partial(ParameterCell, title=column.title, decimal_mark=mark, unit=unit, or_property=not column.field)
    for row, cell in _values(rows, column, found, noted, bad if column.field else []):
        row.fields.setdefault("parameters", {})[column.parameter] = cell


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


def _refuse(grid: Grid, bad: list[_BadCell]) -> None:
    if not bad:
        return
    first, *others = sorted(bad, key=lambda cell: (cell.row, cell.column.position))
    places = [f"row {cell.row} ({cell.column.title})" for cell in others[:_BAD_CELLS_NAMED]]
    more = f" Also wrong: {', '.join(places)}{' and more' * (len(others) > len(places))}." if others else ""
    raise cell_error(grid.label, first.row, first.column.title, first.error, more)
