"""Warnings about a table that was read, but perhaps not as its author meant."""

import re
from collections.abc import Sequence
from typing import Any

from scenewright.core.errors import counted, listed, shown
from scenewright.formats.conventions import SIDES
from scenewright.formats.source import SourceFile
from scenewright.formats.tables.fields import POSITION
from scenewright.formats.tables.header import Column
from scenewright.formats.tables.table import Row
from scenewright.formats.tables.titles import meaning_of

_LOCAL_DATE = re.compile(
    r"[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{4}|[0-9]{4}/[0-9]{1,2}/[0-9]{1,2}|[0-9]{1,2}[ -][A-Z][a-z]{2}[ -][0-9]{2,4}"
)
_AMOUNT = re.compile(r"[$€£¥] ?[0-9][0-9.,]*|[0-9][0-9.,]*(?: ?[$€£¥%元]| [^\W\d]{1,3})")
_LARGE_METRES = 200
_FAR_METRES = 1_000


def warn_of_units(source: SourceFile, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    """Millimetres that were taken for metres."""
    if source.request.units:
        return
    others_have_units = any(column.unit not in (None, 1.0) for column in columns)
    doubted = []
    for column in columns:
        if column.unit is None and column.field in (*SIDES, *POSITION):
            lengths = [abs(row.fields[column.field]) for row in rows if column.field in row.fields] or [0]
            is_far = others_have_units and max(lengths) >= _FAR_METRES
            if min(lengths) >= _LARGE_METRES if column.field in SIDES else is_far:
                doubted.append(repr(column.title))
    if doubted:
        source.warn(
            f"The large numbers in {listed(doubted)} were read as metres. If they are not, undo and send units."
        )


def warn_of_placing(source: SourceFile, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    """For rows that are still in the table's own axes."""
    fields = {column.field for column in columns}
    is_plan = {"x", "y", "height"} <= fields or {"x", "y", "dimensions"} <= fields
    if is_plan and "z" not in fields and source.request.up != "z" and not all(map(_stands, rows)):
        source.warn("Y was read as the height above the ground. If X and Y are a plan's, undo and send up='z'.")
    spare = [column.title for column in columns if not column.field and column.renamed is None]
    if {"width", "depth"} <= fields and "height" not in fields:
        for title in (title for title in spare if meaning_of(title).field == "length"):
            source.warn(f"Beside a width and a depth, {title!r} became a property. Map the three sides with columns.")


def _stands(row: Row) -> bool:
    if "kind" in row.fields:
        return not row.fields.get("y")
    height = row.fields.get("height", row.fields.get("dimensions", (0, 0, 0))[1])
    return not height or "y" not in row.fields or abs(row.fields["y"] - height / 2) < 0.001


def warn_of_text(source: SourceFile, column: Column, found: list[tuple[Row, Any]]) -> None:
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
