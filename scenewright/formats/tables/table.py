"""A table whose cells have been read and checked, ready to be applied to a scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scenewright.core.errors import SceneError


@dataclass(slots=True, eq=False)
class Row:
    number: int
    """As a spreadsheet shows it."""
    key: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    """By the names in `fields.READERS`, in metres and the scene's axes. An empty cell has no entry."""
    properties: dict[str, Any] = field(default_factory=dict)


@dataclass
class Table:
    label: str
    rows: list[Row]
    key_title: str
    key_property: str | None = None
    """The property that rows are matched by. None matches them by name."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """The file's spelling of each field."""
    properties: list[str] = field(default_factory=list)
    """The property that each of the other columns goes to."""
    up: str = "y"

    def refusal(self, row: Row, error: SceneError, field: str | None = None) -> SceneError:
        """`error` with the cell that caused it: the `column` in its details, or `field`, or else the row's key."""
        field = error.details.get("column", field)
        return cell_error(self.label, row.number, self.titles.get(field, field) if field else self.key_title, error)


@dataclass(frozen=True, slots=True)
class TableImport:
    """What became of a table's rows, as the objects' names in the table's order."""

    created: list[str]
    updated: list[str]
    unchanged: list[str]
    skipped: list[str]
    """The keys of rows that matched nothing, where nothing was to be created."""
    properties: list[str]
    """The names under which the other columns are stored."""
    warnings: list[str]
    unplaced: list[str] = field(default_factory=list)
    """The new objects whose rows gave no place, and which were set out side by side."""
    changes: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    """For the first 20 updated objects, the [old, new] value of each column that differs."""


def cell_error(label: str, row: int, column: str, error: SceneError, more: str = "") -> SceneError:
    message = f"{label}, row {row}, column {column!r}: {error}{more} Nothing was applied."
    return SceneError(message, error.code, **{**error.details, "row": row, "column": column})
