"""Copies of the last committed scene, for those who want to read while another thread has the scene itself."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from scenewright.core.change import Definition
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.storage.log import Log
from scenewright.storage.replica import Replica
from scenewright.storage.writer import Writer

MOST_COPIES = 2


class Standby:
    """A copy shares the frozen nodes and is made by the reader who needs it, so an edit pays nothing for it."""

    def __init__(self, writer: Writer) -> None:
        self.idle: list[Replica] = []
        """Kept for the next reader while the long work lasts."""
        self._writer = writer
        self._places = threading.Semaphore(MOST_COPIES)

    @contextmanager
    def lent(self) -> Iterator[Replica | None]:
        """None if all copies are in use, or there is no sound log on disk to follow."""
        writer, log = self._writer, self._writer.open_log
        is_ready = log and writer.head.revision >= 0 and not log.lost_files()
        if not (is_ready and log and log.path and self._places.acquire(blocking=False)):
            yield None
            return
        try:
            replica = self._replica()
            with closing(Log(log.path, writer.assets)) as replica.open_log:
                replica.pull()  # Another process may have committed during a long read of ours.
                live = dict(writer.store.live)
                if live != replica.store.live:
                    replica.store.set_live({**dict.fromkeys(replica.store.live), **live})
                yield replica
            self.idle.append(replica)
        finally:
            self._places.release()

    def _replica(self) -> Replica:
        try:
            kept = self.idle.pop()
        except IndexError:
            kept = None
        committed = self._writer.committed(unless_at=kept.head if kept else None)
        if committed is None:
            assert kept is not None
            return kept
        head, content = committed
        store = Store(
            (one for one in content if isinstance(one, Node)), (one for one in content if isinstance(one, Definition))
        )
        store.next_id, store.annotators = head.next_id, self._writer.store.annotators
        return Replica(store, head)
