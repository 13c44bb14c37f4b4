"""Importing tables of equipment."""

from collections.abc import Callable, Mapping
from pathlib import PurePath

from scenewright.core import values
from scenewright.core.errors import SceneError, shown
from scenewright.formats.catalog import FORMATS
from scenewright.formats.conventions import Units, Up
from scenewright.formats.requests import ImportRequest
from scenewright.formats.tables.table import TableImport
from scenewright.graph.base import GraphBase
from scenewright.progress import no_progress, overheard, report, stage
from scenewright.storage import sources
from scenewright.storage.workspace import PathLike

_ENDINGS = [ending for ending, entry in FORMATS.items() if entry.is_table]


def is_table(path: PathLike) -> bool:
    return PurePath(path).suffix.lower() in _ENDINGS


def _require_table(path: PathLike) -> None:
    if not is_table(path):
        raise SceneError(f"A table ends in {', '.join(_ENDINGS)}, unlike {shown(str(path))}.", "unsupported_format")


class TableMethods(GraphBase):
    def peek_table(self, path: PathLike, rows: int = 3) -> list[list[str]]:
        """A table's header and first rows as text, to choose `key` and `columns` by. `rows` counts the header."""
        from scenewright.formats.tables.read import first_rows

        _require_table(path)
        return first_rows(
            sources.open_source(self.workspace, path, ImportRequest()), values.whole(rows, "rows", 1, 1000)
        )

    def import_table(
        self,
        path: PathLike,
        key: str | None = None,
        *,
        create: bool = True,
        units: Units | None = None,
        up: Up | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        kind: str | None = None,
        progress: Callable[[float, str], None] = no_progress,
    ) -> TableImport:
        """Update or add an object for each row of a CSV, TSV or XLSX file, in one commit.

        Rows are matched by their `name`, or by the property in the column `key`. Without `create`, a row that matches
        nothing is skipped. `encoding` names that of a text file, for when it is guessed wrong. `columns` maps titles
        in the file to our columns or to names of properties, as in `{"Machine": "name", "Span (mm)": "width"}`.
        `kind` is that of each row that names none.
        """
        from scenewright.formats.tables.read import read_table
        from scenewright.formats.tables.upsert import upsert

        _require_table(path)
        pairs = columns.items() if isinstance(columns, Mapping) else [] if columns is None else [(columns, None)]
        if not all(isinstance(title, str) and isinstance(target, str) for title, target in pairs):
            raise SceneError(f'columns must map titles to names, as in {{"Machine": "name"}}, not {shown(columns)}.')
        if kind is not None:
            with self.ledger.reading() as store:
                self.kinds.require(store, kind)
        request = ImportRequest(units=units, up=up, encoding=encoding)
        with overheard(progress):
            source = sources.open_source(self.workspace, path, request)
            table = read_table(source, key, columns, kind)
            report(0.5, "Applying rows")
            with self._making("import_file") as edit, stage(0.5, 1):
                edit.transaction.summary = f"import_file: {source.name}"
                imported = upsert(edit.maker, table, create, source.warnings)
        return imported
