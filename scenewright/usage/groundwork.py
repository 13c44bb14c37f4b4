"""What the last routes worked out about sloping ground, kept for the next ones.

A key names all that its value was made from, each solid by its form and place. So nothing here goes stale: what an edit
changed is not asked for again, and the rest serves the edited scene and the copy that a picture is drawn from.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

_T = TypeVar("_T")
_CALLS_KEPT = 3


class Groundwork:
    def __init__(self) -> None:
        self._calls: deque[dict[Hashable, Any]] = deque([{}], _CALLS_KEPT)

    def begin(self) -> None:
        """Drops what none of the last calls used."""
        self._calls.appendleft({})

    def get(self, key: Hashable, make: Callable[[], _T]) -> _T:
        earlier = next((used for used in self._calls if key in used), None)
        value: _T = make() if earlier is None else earlier[key]
        self._calls[0][key] = value
        return value


_kept, _in_use = Groundwork(), Lock()


@contextmanager
def borrowed() -> Iterator[Groundwork]:
    """A second thread starts afresh, since two cannot share a prepared shape."""
    if not _in_use.acquire(blocking=False):
        yield Groundwork()
        return
    try:
        _kept.begin()
        yield _kept
    finally:
        _in_use.release()
