"""Finding a table's header among titles and notes, and what each of its columns sets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.formats.conventions import SIDES
from scenewright.formats.tables.cells import Cell, spell_value, tidy
from scenewright.formats.tables.fields import ONLY_IF_MAPPED, PARAMETER, POSITION, READERS, along_and_across
from scenewright.formats.tables.grid import HEADER_WITHIN, MAX_COLUMNS, Rows
from scenewright.formats.tables.titles import clearance_in, folded, meaning_of, split_unit, units_of
from scenewright.formats.tables.units import LENGTH_UNITS, bare_unit

_MAPPED, _OWN, _GUESSED = range(3)
_SIZES = frozenset({"length", *SIDES})
_UNITS_ROW_LABELS = ("", "-", "unit", "units", "einheit", "单位")


class Column(NamedTuple):
    position: int
    title: str
    """As the file spells it."""
    field: str | None
    """None for a property."""
    unit: float | None = None
    """In metres or degrees, where the title or a row of units names one."""
    rank: int = _OWN
    """Of two columns for one field, the one with the lower rank sets it, and the other is a property."""
    renamed: str | None = None
    """The property that the caller has mapped it to."""
    sides: tuple[str, ...] = ()
    """For `dimensions`, their order in a cell, where the title gives it."""
    parameter: str | None = None
    """What it sets in a row whose kind has a parameter of this name."""

    @property
    def units(self) -> Mapping[str, float]:
        return LENGTH_UNITS if self.parameter else units_of(self.field)

    @property
    def is_mapped(self) -> bool:
        return self.rank == _MAPPED

    def as_property(self) -> "Column":
        return Column(self.position, self.title, None)


class Hints(NamedTuple):
    """What the caller has said about a table's columns."""

    key: str = "name"
    mapping: Mapping[str, str] = {}
    up: str = "y"
    of_kinds: bool = False
    """Whether the rows are made as kinds. Only then is a clearance known by its title."""

    def key_column(self, columns: Sequence[Column]) -> Column | None:
        key = folded(self.key)
        by_target = (column for column in columns if key == folded(column.field or column.renamed or ""))
        return next(by_target, None) or next((column for column in columns if key == folded(column.title)), None)


class Header(NamedTuple):
    score: tuple[bool, int, int]
    """Whether it has the key, how many fields it names, and how many columns."""
    row: int
    columns: list[Column]

    @property
    def has_key(self) -> bool:
        return self.score[0]


def find_header(rows: Rows, hints: Hints) -> Header:
    """The row that is most like one. Of equals, the first."""
    best = Header((False, 0, 0), 0, [])
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        columns = columns_of(row, hints)
        known = {column.field or column.renamed for column in columns} - {None}
        score = (hints.key_column(columns) is not None, len(known), len(columns))
        if score > best.score:
            best = Header(score, index, columns)
    return best


def columns_of(row: Sequence[Cell], hints: Hints) -> list[Column]:
    targets = {folded(title): target.strip() for title, target in hints.mapping.items()}
    titles = (spell_value(tidy(cell)) for cell in row[:MAX_COLUMNS])
    columns = [_column(position, title, targets, hints) for position, title in enumerate(titles) if title]
    return _with_length(_without_rivals(_in_context(columns, hints.up)))


def check_mapping(label: str, columns: Sequence[Column], mapping: Mapping[str, str]) -> None:
    present = {spelling for column in columns for spelling in _spellings(column.title)}
    titles = [column.title for column in columns]
    for title in mapping:
        if folded(title) not in present:
            hint = did_you_mean(title, titles) or f" Its columns are: {listed([shown(t, 40) for t in titles], 20)}."
            message = f"columns maps {shown(title)}, but {label} has no such title.{hint}"
            raise SceneError(f"{message} Write each as {{title in the file: our column}}.", "missing_column")


def with_units_row(columns: list[Column], row: Sequence[Cell], key_column: Column) -> list[Column] | None:
    """The columns with the units that `row` gives them; None if it is no row of units."""
    said = {c: bare_unit(spell_value(row[c.position])) if c.position < len(row) else "" for c in columns}
    measured = {column: unit for column, unit in said.items() if unit in column.units}
    is_labelled = said[key_column] in (*_UNITS_ROW_LABELS, bare_unit(key_column.title))  # A title may be merged down.
    unread = (unit for column, unit in said.items() if units_of(column.field) and column not in measured)
    if not (is_labelled and measured and all(unit in ("", "-") for unit in unread)):
        return None
    units = {column: column.units[unit] for column, unit in measured.items()}
    if torn := next((column for column, unit in units.items() if column.unit not in (None, unit)), None):
        message = f"The title {torn.title!r} names another unit than the {measured[torn]!r} below it. Correct one."
        raise SceneError(message, "bad_file")
    return [column._replace(unit=units.get(column, column.unit)) for column in columns]


def _spellings(title: str) -> tuple[str, str]:
    """A mapping may name a title without its unit."""
    return folded(title), folded(split_unit(title)[0])


def _column(position: int, title: str, targets: Mapping[str, str], hints: Hints) -> Column:
    meaning, up = meaning_of(title), hints.up
    target = next((targets[spelling] for spelling in _spellings(title) if spelling in targets), None)
    if target is None and hints.of_kinds and (clearance := clearance_in(title)):
        return Column(position, title, clearance, LENGTH_UNITS.get(split_unit(title)[1]))
    if target is None:
        field = "rotation" if meaning.field == f"rotation_{up}" else meaning.field
        if field not in (*READERS, "length"):
            return Column(position, title, None)
        return Column(position, title, field, meaning.unit, _GUESSED if meaning.is_guess else _OWN, sides=meaning.sides)
    wanted, title_unit = meaning_of(target), split_unit(title)[1]
    field = "rotation" if wanted.field == f"rotation_{up}" else wanted.field
    is_spelled_out = not wanted.is_guess or wanted.sides or split_unit(target)[0] == wanted.field
    mapped = Column(position, title, None, rank=_MAPPED)
    if field in (*READERS, "length") and is_spelled_out:
        unit = wanted.unit or units_of(field).get(title_unit)
        return mapped._replace(field=field, unit=unit, sides=wanted.sides or meaning.sides)
    if (field := target.partition("(")[0].strip()) in ONLY_IF_MAPPED:
        units = units_of(field)
        return mapped._replace(field=field, unit=units.get(split_unit(target)[1]) or units.get(title_unit))
    if not target or target.startswith("properties."):
        return mapped._replace(renamed=target.removeprefix("properties."))
    mapped = mapped._replace(parameter=target.removeprefix(PARAMETER), unit=LENGTH_UNITS.get(title_unit))
    return mapped._replace(field=target) if target.startswith(PARAMETER) else mapped._replace(renamed=target)


def _in_context(columns: list[Column], up: str) -> list[Column]:
    """A cable's `length` or a valve's `angle` is a property. A guess needs other columns of its sort to bear it out."""
    fields = {column.field for column in columns}

    def is_borne_out(column: Column) -> bool:
        if column.field in _SIZES:
            return len(fields & _SIZES) > 1 or split_unit(column.title)[0] == column.field != "length"
        if column.field == "dimensions":
            return fields.isdisjoint(SIDES)
        if column.field == "elevation":
            return "x" in fields and up not in fields
        if column.field == "rotation":
            return "x" in fields or split_unit(column.title)[0].startswith("rotation")
        return column.field in POSITION

    return [column if column.rank != _GUESSED or is_borne_out(column) else column.as_property() for column in columns]


def _without_rivals(columns: list[Column]) -> list[Column]:
    """Two that have the same right to a field both keep it, which is refused later."""
    first: dict[str | None, Column] = {}
    for column in sorted(columns, key=lambda column: column.rank):
        first.setdefault(column.field, column)
    return [
        column
        if not column.field or first[column.field] is column or first[column.field].rank == column.rank != _GUESSED
        else column.as_property()
        for column in columns
    ]


def _with_length(columns: list[Column]) -> list[Column]:
    """Beside both a width and a depth, a length has no side left."""
    columns = [c._replace(sides=along_and_across(c.sides)) if c.sides else c for c in columns]
    fields = [column.field or "" for column in columns]
    if "length" in fields and {"width", "depth"} <= set(fields):
        return [column.as_property() if column.field == "length" else column for column in columns]
    return [c._replace(field=field or None) for c, field in zip(columns, along_and_across(fields), strict=True)]
