"""How long work says how far it is, and learns that it should stop. Without a watcher, all of this does nothing."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")
_REPORTS_PER_LOOP = 100
POLL_SECONDS = 0.05
"""How long any wait may last before it looks whether the caller has given up."""


class Cancelled(BaseException):
    """Not an Exception, so that code which tries something and catches its failure does not carry on."""


class _Watch(NamedTuple):
    hear: Callable[[float, str], None]
    is_cancelled: Callable[[], bool]
    start: float = 0.0
    end: float = 1.0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(hear: Callable[[float, str], None], is_cancelled: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Inside, `hear` is told the share that is done, from 0 to 1, and what is being done."""
    token = _watch.set(_Watch(hear, is_cancelled))
    try:
        yield
    finally:
        _watch.reset(token)


def unwatched() -> AbstractContextManager[None]:
    """For work that must be finished once it has begun, such as what follows a commit."""
    return watched(no_progress)


def no_progress(share: float, doing: str) -> None:
    """For callers that do not listen."""


@contextmanager
def overheard(hear: Callable[[float, str], None]) -> Iterator[None]:
    """`hear` listens too, from 0 to 1, while a watcher further out still hears and can still cancel."""
    outer = _watch.get() or _Watch(no_progress, lambda: False)

    def tell_both(share: float, doing: str) -> None:
        outer.hear(outer.start + share * (outer.end - outer.start), doing)
        hear(share, doing)

    with watched(tell_both, outer.is_cancelled):
        yield
    hear(1, "Done")  # The watcher further out may have more to do, such as the commit.


def stop_if_cancelled() -> None:
    """For a loop whose length is unknown."""
    if (watch := _watch.get()) and watch.is_cancelled():
        raise Cancelled


def report(share: float, doing: str) -> None:
    """Say how much of the present stage is done. Raises Cancelled if the caller has given up."""
    if watch := _watch.get():
        stop_if_cancelled()
        watch.hear(watch.start + share * (watch.end - watch.start), doing)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """What is reported inside covers only this part of the stage around it."""
    watch = _watch.get()
    if watch:
        length = watch.end - watch.start
        watch = watch._replace(start=watch.start + start * length, end=watch.start + end * length)
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)


def each(items: Collection[_T], doing: str, start: float = 0.0, end: float = 1.0) -> Iterator[_T]:
    """Go through `items`, reporting shares from `start` to `end` and stopping between any two."""
    watch = _watch.get()
    if watch is None:
        yield from items
        return
    total = len(items)
    step = max(1, total // _REPORTS_PER_LOOP)
    for done, item in enumerate(items):
        if watch.is_cancelled():
            raise Cancelled
        if done % step == 0:
            report(start + (end - start) * done / total, doing)
        yield item
