"""Importing tables of equipment."""

from pathlib import PurePath

from scenewright.core.errors import SceneError, shown
from scenewright.formats.catalog import FORMATS
from scenewright.formats.conventions import NATIVE, Units, Up
from scenewright.formats.source import Progress, no_progress
from scenewright.formats.tables.table import TableImport
from scenewright.graph.base import GraphBase
from scenewright.storage import sources
from scenewright.storage.workspace import PathLike

_ENDINGS = [ending for ending, entry in FORMATS.items() if entry.is_table]


def is_table(path: PathLike) -> bool:
    return PurePath(path).suffix.lower() in _ENDINGS


class TableMethods(GraphBase):
    def import_table(
        self,
        path: PathLike,
        key: str | None = None,
        *,
        create: bool = True,
        units: Units | None = None,
        up: Up | None = None,
        progress: Progress = no_progress,
    ) -> TableImport:
        """Update or add an object for each row of a CSV, TSV or XLSX file, in one commit.

        Rows are matched by their `name`, or by the property in the column `key`. Without `create`, a row that matches
        nothing is skipped.
        """
        from scenewright.formats.tables.read import read_table
        from scenewright.formats.tables.upsert import upsert

        if not is_table(path):
            raise SceneError(f"A table ends in {', '.join(_ENDINGS)}, unlike {shown(str(path))}.", "unsupported_format")
        source = sources.open_source(self.workspace, path, progress)
        table = read_table(source, key, NATIVE.overridden(units, up))
        progress(0.5, "Applying rows")
        with self.transaction("import_file") as transaction:
            transaction.summary = f"import_file: {source.name}"
            imported = upsert(self.ledger.store, table, create, source.warnings)
        progress(1, "Done")
        return imported
