"""import_file's arguments and reply for a table."""

from contextlib import suppress
from itertools import islice
from typing import Annotated

from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.formats.tables.table import TableImport
from scenewright.geometry.units import SIDES
from scenewright.graph import SceneGraph
from scenewright.graph.results import NAMES_SHOWN
from scenewright.graph.tables import is_table
from scenewright.tools.arguments import doc
from scenewright.tools.reply import Reply

_TABLES_PEEKED, _COLUMNS_PEEKED, _CELL_LENGTH = 4, 25, 40
_MOST_BYTES_PEEKED = 2**20

Key = Annotated[str | None, doc("Table: the column that matches rows to objects, e.g. 'asset_id'. Default: name.")]
Columns = Annotated[
    dict[str, str] | None,
    doc('Table: {"its title": name, label, kind, width, access (clearance), access.back, parameters.x…}.'),
]
RowKind = Annotated[str | None, doc("Table: make each row as this kind, e.g. 'machine'.")]
Create = Annotated[bool, doc("Table: false skips rows that match nothing.")]


def refuse_model_arguments(**arguments: object) -> None:
    if stray := [label for label, value in arguments.items() if value is not None]:
        raise SceneError(
            f"{stray[0]} does not go with a table, whose columns name, place and size each object. "
            "A table takes key, create, columns, kind, units and up."
        )


def peeks(scene: SceneGraph, files: list[str]) -> dict[str, list[list[str]]]:
    """How the first few tables begin. A client's model cannot open them, and has to name their columns."""
    found = {}
    for path in islice(filter(is_table, files), _TABLES_PEEKED):
        with suppress(SceneError, OSError):  # An import of it says what is wrong.
            if scene.workspace.readable(path).stat().st_size <= _MOST_BYTES_PEEKED:
                found[path] = [
                    [cell[:_CELL_LENGTH] for cell in row[:_COLUMNS_PEEKED]] for row in scene.peek_table(path)
                ]
    return found


def table_reply(imported: TableImport) -> Reply:
    counts = {
        "created": len(imported.created),
        "updated": len(imported.updated),
        "unchanged": len(imported.unchanged),
        "skipped": len(imported.skipped),
    }
    told = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count) or "nothing to do"
    names = [*imported.created[:NAMES_SHOWN], *imported.updated[:NAMES_SHOWN]][:NAMES_SHOWN]
    message = f"Imported {counted(sum(counts.values()), 'row')}: {told}."
    if changes := {name: cells for name, cells in imported.changes.items() if cells}:
        message += f" Changed: {listed([f'{name} ({_old_and_new(cells)})' for name, cells in changes.items()], 5)}."
    if any(key.partition(".")[0] in (*SIDES, "access") for cells in changes.values() for key in cells):
        message += " If they no longer fit, arrange_room with these and their neighbours as names moves each least."
    if imported.unplaced:
        message += (
            f" The table gives no position for {counted(len(imported.unplaced), 'object')}, now set out in rows, clear "
            "of all else. arrange_room, with them as names, lays them out in a room: machines in rows by type, "
            "along its aisles and conveyors, with their clearances free."
        )
    if imported.properties:
        message += f" Columns kept as properties: {listed(list(map(shown, imported.properties)), 10)}."
    data = {**counts, "names": names, "properties": imported.properties, "warnings": imported.warnings}
    return Reply(message, data | ({"changes": changes} if changes else {}))


def _old_and_new(cells: dict[str, list[object]]) -> str:
    """Columns that changed alike, as the four sides of a clearance do, are told once."""
    columns: dict[str, list[str]] = {}
    for column, (old, new) in cells.items():
        columns.setdefault(f"{'empty' if old is None else shown(old)} → {shown(new)}", []).append(column)
    return listed([f"{'/'.join(alike)} {change}" for change, alike in columns.items()], 6)
