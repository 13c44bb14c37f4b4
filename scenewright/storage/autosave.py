"""The background thread that refreshes the snapshot when the scene is idle, and follows other processes."""

import atexit
import logging
import sqlite3
import threading
import time

from scenewright.core.errors import SceneError
from scenewright.storage.ledger import Ledger
from scenewright.storage.snapshot import is_being_written

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30.0
_LISTENER_POLL_SECONDS = 0.02
MOST_NODES_SAVED_UNDER_LOCK = 5_000
"""Edits and pages would wait noticeably for more."""


class Autosave:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._stopped = threading.Event()
        self._last_error = ""
        self._drafter: threading.Thread | None = None
        self._thread = threading.Thread(target=self._run, name="scenewright-autosave", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def stop(self) -> None:
        """Save once more and close the files."""
        atexit.unregister(self.stop)
        self._stopped.set()
        with self._ledger.lock:
            if self._drafter:
                self._drafter.join()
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
            overdue = moment - saved_at >= LONGEST_WAIT_SECONDS
            if idle or overdue or ledger.listeners:
                with ledger.lock:
                    # A draft that edits keep outdating would never be put in place.
                    is_large = len(ledger.store.nodes) > MOST_NODES_SAVED_UNDER_LOCK
                    aside = idle and is_large and not overdue
                    if not self._stopped.is_set() and self._tend(save=idle or overdue, aside=aside):
                        saved_at = moment

    def _tend(self, save: bool, aside: bool = False) -> bool:
        """Returns whether saving is dealt with for now."""
        ledger = self._ledger
        try:
            if ledger.is_open:
                with ledger.reading():
                    snapshot, patient = ledger.snapshot, not self._stopped.is_set()
                    if save and not (patient and snapshot and is_being_written(snapshot.signature())):
                        if aside and not self._last_error and ledger.needs_saving():
                            self._start_drafter()
                            return False
                        ledger.save(patient=patient)
            self._last_error = ""
        except (SceneError, OSError) as error:
            self._warn(error)
        return save

    def _start_drafter(self) -> None:
        if not (self._drafter and self._drafter.is_alive()):
            self._drafter = threading.Thread(target=self._save_aside, name="scenewright-draft", daemon=True)
            self._drafter.start()

    def _save_aside(self) -> None:
        """Holds the locks only to put the finished file in place."""
        ledger = self._ledger
        assert ledger.keeper
        try:
            with ledger.keeper.drafted() as draft:
                while not ledger.lock.acquire(timeout=_LISTENER_POLL_SECONDS):
                    if self._stopped.is_set():
                        return
                try:
                    ledger.save(draft=draft)
                finally:
                    ledger.lock.release()
        except (SceneError, OSError, sqlite3.Error) as error:
            self._warn(error)

    def _warn(self, error: Exception) -> None:
        """The log has every edit, and the next call reports the cause to the user."""
        if str(error) != self._last_error:
            logger.warning("The snapshot was not refreshed. %s", error)
        self._last_error = str(error)
