"""The background thread that refreshes the snapshot when the scene is idle, and follows other processes."""

import atexit
import logging
import threading
import time

from scenewright.core.errors import SceneError
from scenewright.storage.ledger import Ledger

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30.0
_LISTENER_POLL_SECONDS = 0.02


class Autosave:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._stopped = threading.Event()
        self._last_error = ""
        self._thread = threading.Thread(target=self._run, name="scenewright-autosave", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def stop(self) -> None:
        """Save once more and close the files."""
        atexit.unregister(self.stop)
        self._stopped.set()
        with self._ledger.lock:
            self._tend(save=True)
            self._ledger.close()

    def _run(self) -> None:
        ledger = self._ledger
        seen = ledger.head.revision
        changed_at = saved_at = time.monotonic()
        while not self._stopped.wait(_LISTENER_POLL_SECONDS if ledger.listeners else IDLE_SECONDS / 2):
            moment = time.monotonic()
            if ledger.head.revision != seen:
                seen, changed_at = ledger.head.revision, moment
            # Writing takes longer for a large scene, so that waits longer before it counts as idle.
            idle = moment - changed_at >= IDLE_SECONDS + len(ledger.store.nodes) / 50_000
            due = idle or moment - saved_at >= LONGEST_WAIT_SECONDS
            if due:
                saved_at = moment
            if due or ledger.listeners:
                with ledger.lock:
                    if not self._stopped.is_set():
                        self._tend(save=due)

    def _tend(self, save: bool) -> None:
        try:
            if self._ledger.is_open:
                with self._ledger.reading():
                    snapshot = self._ledger.snapshot
                    if save and (self._stopped.is_set() or not (snapshot and snapshot.is_being_written())):
                        self._ledger.save()
            self._last_error = ""
        except (
            SceneError,
            OSError,
        ) as error:  # The log has every edit, and the next call reports the cause to the user.
            if str(error) != self._last_error:
                logger.warning("The snapshot was not refreshed. %s", error)
            self._last_error = str(error)
