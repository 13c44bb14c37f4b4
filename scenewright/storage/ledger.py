"""Lets threads read and change one scene: its lock, its transactions, and telling listeners of commits."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scenewright import progress
from scenewright.core.change import Change
from scenewright.core.errors import SceneError
from scenewright.core.history import LOCAL_CLIENT, Commit, Stacks
from scenewright.core.store import Store, Watcher
from scenewright.storage.keeper import Draft, SnapshotKeeper
from scenewright.storage.log import Head, Log, log_path
from scenewright.storage.missing import MissingAssets
from scenewright.storage.replica import Replica
from scenewright.storage.standby import Standby
from scenewright.storage.writer import Writer

logger = logging.getLogger(__name__)

Listener = Callable[[Commit], object]

_COPY_SECONDS_A_NODE = 1e-6


@dataclass
class Transaction:
    """What has been done so far inside a `with` block, and how the history will describe it."""

    change: Change
    action: str
    client: str
    summary: str = ""
    travels: bool = False
    """Whether this goes through the history, where each step is a commit of its own, instead of editing."""


class _ThreadState(threading.local):
    copy: Replica | None = None
    depth_of_locks = 0


class Ledger:
    """Files are opened at first use, and again after a failure, so a mended file works without a restart.

    `store`, `head` and `log` are for use inside `reading` or `transaction`, and are those of the scene held there.
    """

    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        self.lock = threading.RLock()
        self.listeners: list[Listener] = []
        self.read_only = read_only
        self._writer = Writer(path)
        self.keeper = SnapshotKeeper(self._writer, path) if path else None
        self.snapshot = self.keeper.snapshot if self.keeper else None
        self.missing_assets = MissingAssets(self._writer.assets, self._writer.store.annotators)
        self._standby = Standby(self._writer)
        self._thread = _ThreadState()
        self._current: Transaction | None = None
        self._unsaved_notes: dict[str, object] = {}
        self._announcing = False

    @property
    def store(self) -> Store:
        return (self._thread.copy or self._writer).store

    @property
    def head(self) -> Head:
        return (self._thread.copy or self._writer).head

    @property
    def log(self) -> Log:
        return (self._thread.copy or self._writer).log

    @property
    def current(self) -> Transaction | None:
        """The outermost open transaction."""
        return None if self.is_reading_a_copy else self._current

    @property
    def watchers(self) -> list[Watcher]:
        """Those of the scene itself, and never of a copy."""
        return self._writer.store.watchers

    @property
    def is_open(self) -> bool:
        return self._writer.open_log is not None

    @property
    def is_writing(self) -> bool:
        """Whether what watchers hear may still be taken back."""
        return self._writer.is_writing

    @property
    def is_reading_a_copy(self) -> bool:
        return self._thread.copy is not None

    @property
    def is_locked_here(self) -> bool:
        """Whether this thread is inside `locked` or a transaction."""
        return self._thread.depth_of_locks > 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Have the scene itself, after a wait that can be cancelled."""
        while not self.lock.acquire(timeout=progress.POLL_SECONDS):
            progress.report(0, "Waiting for another call")
        copy, self._thread.copy = self._thread.copy, None
        self._thread.depth_of_locks += 1
        try:
            yield
        finally:
            self._thread.copy = copy
            self._thread.depth_of_locks -= 1
            self.lock.release()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """Hold the scene still, caught up with other processes and with edits of the file.

        While another thread keeps it for long, this gives a copy of the last committed scene instead.
        """
        if self._thread.copy:
            yield self._thread.copy.store
            return
        while not self.lock.acquire(timeout=0 if self._standby.idle else self._patience()):
            progress.stop_if_cancelled()
            with self._storage_errors((sqlite3.Error,)), self._standby.lent() as copy:
                if copy:
                    self._thread.copy = copy
                    try:
                        yield copy.store
                    finally:
                        self._thread.copy = None
                    return
            self._standby.idle.clear()
        try:
            if not self._writer.is_writing:
                with self._storage_errors():
                    self._catch_up()
                self._announce()
            yield self._writer.store
        finally:
            self.lock.release()

    def _patience(self) -> float:
        """Waiting as long as a copy would take to make at most doubles the cost."""
        return progress.POLL_SECONDS + _COPY_SECONDS_A_NODE * len(self._writer.store.nodes)

    @contextmanager
    def transaction(
        self, action: str, client: str = LOCAL_CLIENT, keep: bool = True, travels: bool = False
    ) -> Iterator[Transaction]:
        """All or nothing, and one commit. Inside another transaction it can fail alone, and commits with that one."""
        writer = self._writer
        with self.locked():
            if self._current is not None:
                if travels != self._current.travels:
                    raise SceneError("Undo, redo, checkpoints and restore cannot be part of a batch or transaction.")
                with writer.store.recording(keep) as change:
                    yield Transaction(change, action, self._current.client, travels=travels)
                return
            if self.read_only:
                raise SceneError("The scene is open read-only, so nothing can be changed.", "read_only")
            with self._storage_errors():
                self._catch_up(to_write=True)
            with self._storage_errors((sqlite3.Error,)), writer.writing(keep), writer.store.recording() as change:
                self._current = Transaction(change, action, client, travels=travels)
                try:
                    yield self._current
                    if change and keep and not travels:
                        with progress.stage(0.85, 1):
                            self.append(change, action, client, self._current.summary)
                finally:
                    self._current = None
            if writer.log.lost_files():  # Since it began, so this commit is not on disk yet.
                with self._storage_errors(), progress.unwatched():
                    self._catch_up()
            self._announce()

    def append(self, change: Change, action: str, client: str, summary: str, stacks: Stacks | None = None) -> Commit:
        with self._storage_errors():
            return self._writer.append(change, action, client, summary, stacks)

    def change_since(self, revision: int) -> Change | None:
        return (self._thread.copy or self._writer).change_since(revision)

    def note(self, key: str) -> Any:
        """A JSON value kept with the scene but outside its history, or None."""
        with self.reading():
            return unsaved if (unsaved := self._unsaved_notes.get(key)) is not None else self.log.note(key)

    def save_note(self, key: str, value: object) -> None:
        """A note does not wait for a long edit, but is saved after it."""
        with progress.unwatched(), self.reading(), self._storage_errors():
            if self.is_reading_a_copy:
                self._unsaved_notes[key] = value
            else:
                self._unsaved_notes.pop(key, None)
                self.log.save_note(key, value)

    def identity(self) -> str:
        """Text that no other scene has. It is drawn when first asked for, and kept in the log."""
        with self.reading():
            if known := self.note("identity"):
                return str(known)
            if self.snapshot and (self.read_only or self._writer.unwritable):
                return str(self.snapshot.path)
            self.save_note("identity", drawn := os.urandom(16).hex())
            return drawn

    def save(self, always: bool = False, draft: Draft | None = None, patient: bool = False) -> None:
        """Bring the snapshot up to date. Unless `always`, a scene that was never edited gets no file."""
        with self.locked(), self.reading(), self._storage_errors():
            if self.keeper is None or not self.needs_saving(always):
                return
            if self._writer.unwritable and not always:  # Opening the log anew is too slow to try at every idle moment.
                raise OSError(self._writer.unwritable)
            self._catch_up(to_write=True)
            with progress.unwatched(), self._writer.writing():
                if draft:
                    self.keeper.put_in_place(draft)
                else:
                    self.keeper.write(patient)

    def needs_saving(self, always: bool = False) -> bool:
        """For use inside `reading`."""
        may_write = not (self.read_only or self._writer.is_writing)
        return self.keeper is not None and may_write and self.keeper.is_behind(always)

    def close(self) -> None:
        with self.lock:
            self._standby.idle.clear()
            self._writer.close()
            if self.snapshot:
                self.snapshot.forget()

    def _catch_up(self, to_write: bool = False) -> None:
        writer, keeper = self._writer, self.keeper
        self._standby.idle.clear()
        if keeper and writer.open_log and writer.log.lost_files():
            self._rescue(keeper)
        if to_write and writer.unwritable:  # It may have become writable since.
            self.close()
        if writer.open_log is None:
            writer.open()
        if to_write and writer.unwritable:
            raise OSError(writer.unwritable)
        if keeper is None:
            return
        if writer.assets.recover():
            writer.head = writer.head._replace(revision=-1)
        if keeper.snapshot.may_have_changed():
            try:
                keeper.take_in()
            except (sqlite3.OperationalError, OSError):
                # On a full disk a reader can go on from the log, if that has ever held the scene.
                if to_write or keeper.noted()[0] is None:
                    raise
        while self._unsaved_notes and not writer.unwritable:
            writer.log.save_note(*self._unsaved_notes.popitem())
        if not to_write:
            writer.pull()

    def _rescue(self, keeper: SnapshotKeeper) -> None:
        """What is committed to a deleted file lasts only while we have it open, so write it all out anew."""
        writer = self._writer
        if not writer.unwritable:
            with progress.unwatched():
                if not self.read_only:
                    with writer.writing():
                        keeper.write()
                writer.log.restore_files()
        self.close()

    def _announce(self) -> None:
        """Tell listeners of commits in order, even where a listener edits the scene."""
        if self._announcing:
            return
        self._announcing = True
        try:
            while self._writer.unannounced:
                commit = self._writer.unannounced.popleft()
                for listener in list(self.listeners):
                    try:
                        with progress.unwatched():
                            listener(commit)
                    except Exception:
                        logger.exception("A scene listener failed at revision %d", commit.revision)
        finally:
            self._announcing = False

    @contextmanager
    def _storage_errors(self, kinds: tuple[type[Exception], ...] = (OSError, sqlite3.Error)) -> Iterator[None]:
        try:
            yield
        except kinds as error:
            path = self.snapshot.path if self.snapshot else Path("memory")
            if type(error) is sqlite3.DatabaseError:
                advice = f"Move it away, and the scene opens from {path.name} without its history."
                raise SceneError(f"The log {log_path(path)} is damaged ({error}). {advice}", "damaged_file") from error
            advice = "Nothing was changed. Check that the disk has space and that the folder can be written."
            raise SceneError(f"The scene could not be stored at {path}: {error}. {advice}", "storage_failed") from error
