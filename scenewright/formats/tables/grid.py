"""A file's cells in rows, before they mean anything, and the limits on them. docs/tables.md states the same numbers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scenewright.formats.limits import MAX_NODES, check_limit
from scenewright.formats.tables.cells import Cell

MAX_TABLE_BYTES = 200 * 2**20
"""For a workbook, unpacked."""
MAX_ROWS = MAX_NODES
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
HEADER_WITHIN = 50
"""The header is sought in this many rows."""

Rows = Sequence[Sequence[Cell]]
Place = tuple[int, int]
"""Row and column, from 0."""


class Grid(NamedTuple):
    rows: Rows
    """Empty ones too, so that each has the number that a spreadsheet shows."""
    label: str
    """The file, and the sheet where there are several, as a message names them."""
    separator: str | None = None
    """None for a workbook."""
    unfinished: int | None = None
    """How many cells the last row has, empty ones too, if no line break follows it."""
    shown_units: Mapping[Place, str] = {}
    """Those that a workbook's number formats put behind numbers."""


def check_bytes(count: int) -> None:
    check_limit(count, MAX_TABLE_BYTES, "bytes in a table", "Split it into several files.")


def check_rows(count: int) -> None:
    """`count` is of the filled rows below the header."""
    check_limit(count, MAX_ROWS, "rows", "Split the table into several files.")


def check_extent(rows: int, columns: int) -> None:
    """For while a file is read and its header is not yet known."""
    advice = "Split the table, or delete stray cells far from it."
    check_limit(rows - HEADER_WITHIN, MAX_ROWS, "rows", advice)
    check_limit(columns, MAX_COLUMNS, "columns", advice)
    check_limit(rows * columns, MAX_CELLS, "cells", advice)


def column_letters(index: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
