"""import_file's arguments and reply for a table."""

from typing import Annotated

from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.formats.tables.table import TableImport
from scenewright.graph.results import NAMES_SHOWN
from scenewright.tools.arguments import doc
from scenewright.tools.reply import Reply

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
    if imported.properties:
        message += f" Columns kept as properties: {listed(list(map(shown, imported.properties)), 10)}."
    return Reply(message, {**counts, "names": names, "properties": imported.properties, "warnings": imported.warnings})
