"""Which nodes have changed since any earlier moment, without keeping anything for each reader."""

import secrets
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

_SLACK = 10_000


class Stretch(NamedTuple):
    ids: list[int]
    cursor: str
    """Where the next read goes on from."""
    more: bool
    fresh: bool
    """The cursor was not one of this journal's, so these are the first of all the nodes."""


class Journal:
    """Each touch gives a node the next stamp, and a cursor is a stamp. So a first load and an update are one read.

    Not thread-safe, but for `cursor`.
    """

    def __init__(self, ids: Iterable[int]) -> None:
        self._name = secrets.token_hex(6)
        self._last = 0
        self._stamps: dict[int, int] = {}
        self._entries: list[tuple[int, int]] = []
        self.touch(ids)

    def __len__(self) -> int:
        """Nodes ever touched, the removed ones too."""
        return len(self._stamps)

    @property
    def cursor(self) -> str:
        return f"{self._name}.{self._last}"

    def touch(self, ids: Iterable[int]) -> None:
        """The cursor moves on even with no ids, since a node's record can change while its row does not."""
        entries = list(enumerate(ids, self._last + 1))
        self._entries += entries
        self._stamps.update((node_id, stamp) for stamp, node_id in entries)
        self._last += len(entries) or 1
        if len(self._entries) > 2 * len(self._stamps) + _SLACK:
            self._entries = [entry for entry in self._entries if self._stamps[entry[1]] == entry[0]]

    def read(self, cursor: str, limit: int) -> Stretch:
        name, _, digits = cursor.partition(".")
        fresh = name != self._name or not digits.isdecimal()
        first = 0 if fresh else bisect_right(self._entries, int(digits), key=lambda entry: entry[0])
        ids: list[int] = []
        for index in range(first, len(self._entries)):
            stamp, node_id = self._entries[index]
            if self._stamps[node_id] == stamp:
                if len(ids) == limit:
                    return Stretch(ids, f"{self._name}.{stamp - 1}", True, fresh)
                ids.append(node_id)
        return Stretch(ids, self.cursor, False, fresh)
