"""Finding a table's header among titles and notes, and what each of its columns sets."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from scenewright.formats.conventions import METRES
from scenewright.formats.tables.cells import Cell, as_text, tidy
from scenewright.formats.tables.fields import LENGTHS, READERS
from scenewright.formats.tables.grid import HEADER_WITHIN, MAX_COLUMNS, Rows

_WITH_UNIT = re.compile(rf"(\w+?)_?[(\[]({'|'.join(METRES)}|°|deg)[)\]]")
_OTHER_SPELLINGS = {"colour": "color"}


class Column(NamedTuple):
    position: int
    title: str
    """As the file spells it."""
    field: str | None
    """None for a property."""
    unit: float | None = None
    """In metres, where the title names one."""

    def is_named(self, key: str) -> bool:
        return folded(key) in (self.field, folded(self.title))


def folded(title: str) -> str:
    """Titles are the same whatever their case, and whether spaces, hyphens or underscores part their words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", title).casefold().strip())


def column_of(title: str, position: int = 0) -> Column:
    word, unit = folded(title), None
    if (match := _WITH_UNIT.fullmatch(word)) and match[1] in (LENGTHS if match[2] in METRES else ("rotation",)):
        word, unit = match[1], METRES.get(match[2])
    word = _OTHER_SPELLINGS.get(word, word)
    return Column(position, title, word if word in READERS else None, unit)


def columns_of(row: Sequence[Cell]) -> list[Column]:
    titles = (as_text(tidy(cell)) for cell in row[:MAX_COLUMNS])
    return [column_of(title, position) for position, title in enumerate(titles) if title]


class Header(NamedTuple):
    score: tuple[bool, int, int]
    """Whether it has the key, how many fields it names, and how many columns."""
    row: int
    columns: list[Column]

    @property
    def has_key(self) -> bool:
        return self.score[0]


def find_header(rows: Rows, key: str) -> Header:
    """The row that is most like one. Of equals, the first."""
    best = Header((False, 0, 0), 0, [])
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        columns = columns_of(row)
        fields = {column.field for column in columns if column.field}
        score = (any(column.is_named(key) for column in columns), len(fields), len(columns))
        if score > best.score:
            best = Header(score, index, columns)
    return best
