"""The cells of a CSV or TSV file."""

import contextlib
import csv
import io
import itertools
from collections.abc import Callable, Iterator

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.formats.source import SourceFile
from scenewright.formats.tables.grid import HEADER_WITHIN, Grid, Rows, check_extent

_SEPARATORS = ",;\t|"


def read_delimited(source: SourceFile, header_score: Callable[[Rows], tuple[int, ...]]) -> Grid:
    """The separator is the one that gives the best header, whatever the file's ending says."""
    text = source.text(source.data)
    if not text or "\0" in text:
        raise SceneError(
            f"{source.name} is not text in a known encoding. Save it as CSV UTF-8, or send its encoding.", "bad_file"
        )
    source.warn_unless_unicode([text])
    separator = max(_SEPARATORS, key=lambda candidate: header_score(_first_rows(text, candidate)))
    rows: list[list[str]] = []
    cell_count = 0
    try:
        for row in _reader(text, separator):
            cell_count = len(row)
            while row and not row[-1]:  # A spreadsheet writes separators as far as anything was ever formatted.
                row.pop()
            rows.append(row)
            if not len(rows) % 1024:
                check_extent(len(rows), len(row))
                progress.stop_if_cancelled()
    except csv.Error as error:
        raise SceneError(
            f"{source.name}, row {len(rows) + 1}: a quotation mark is not closed, or text follows it ({error}). "
            'Quote the whole cell and double each mark inside, as in "24"" screen". Nothing was applied.',
            "bad_file",
            row=len(rows) + 1,
        ) from None
    check_extent(len(rows), max(map(len, rows), default=0))
    return Grid(rows, source.name, separator, None if text.endswith(("\n", "\r")) else cell_count)


def _reader(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _first_rows(text: str, separator: str) -> Rows:
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):  # A wrong separator can make one endless cell of the file.
        rows.extend(itertools.islice(_reader(text[: 2**20], separator, strict=False), HEADER_WITHIN))
    return rows
