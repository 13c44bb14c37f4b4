"""The thread that waits on the server and works out each change, so that Blender's own thread only applies it."""

import queue
import threading
import traceback
from typing import NamedTuple

from .feed import Feed, FeedError
from .replica import Replica
from .targets import Target, Targets

_RETRY_SECONDS = 0.5
_RETRY_SECONDS_WHEN_REFUSED = 3


class Update(NamedTuple):
    source: str
    title: str
    targets: dict[int, Target | None]
    is_whole: bool
    """Whatever it does not name is gone."""


class Follower:
    """Runs from the moment that it is made, and keeps trying through any failure until it is stopped."""

    def __init__(self, feed: Feed) -> None:
        self.updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self.trouble = "Connecting…"
        """Empty while all is well."""
        self._stopped = threading.Event()
        threading.Thread(target=self._run, args=(feed,), name="scenewright", daemon=True).start()

    def stop(self) -> None:
        """Returns at once. The thread ends with its present request."""
        self._stopped.set()

    def _run(self, feed: Feed) -> None:
        replica = Replica()
        targets = Targets(replica)
        while not self._stopped.is_set():
            try:
                if news := replica.advance(feed):
                    ids, is_whole = news
                    if ids or is_whole:
                        self.updates.put(Update(replica.source, replica.title, targets.of(ids), is_whole))
                    self.trouble = ""
            except FeedError as error:
                self.trouble = str(error)
                replica.start_over()
                self._stopped.wait(_RETRY_SECONDS if error.code == "unreachable" else _RETRY_SECONDS_WHEN_REFUSED)
            except Exception:
                traceback.print_exc()
                self.trouble = "The server's answer was not understood. Run `scenewright install blender` again."
                replica.start_over()
                self._stopped.wait(_RETRY_SECONDS_WHEN_REFUSED)
        feed.close()
