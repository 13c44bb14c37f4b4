"""Keeps the scene in memory, its log and its snapshot in step, between threads and between processes."""

import logging
import shutil
import sqlite3
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from scenewright import progress
from scenewright.core.change import Change, difference, merge
from scenewright.core.errors import SceneError
from scenewright.core.history import LOCAL_CLIENT, Commit, Stacks
from scenewright.core.store import Store
from scenewright.formats import scene_json
from scenewright.formats.assets import Assets
from scenewright.storage import hand_edit
from scenewright.storage.atomic import write_atomically
from scenewright.storage.log import Head, Log, log_path
from scenewright.storage.snapshot import AssetFolder, Snapshot, asset_folder, digest

logger = logging.getLogger(__name__)

Listener = Callable[[Commit], object]

_SNAPSHOT_NOTE = "snapshot"
_SUMMARY_LENGTH = 300


@dataclass
class Transaction:
    """What has been done so far inside a `with` block, and how the history will describe it."""

    change: Change
    action: str
    client: str
    summary: str = ""
    travels: bool = False
    """Whether this goes through the history, where each step is a commit of its own, instead of editing."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Ledger:
    """Files are opened at first use, and again after a failure, so a mended file works without a restart."""

    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        self.store = Store()
        self.lock = threading.RLock()
        self.listeners: list[Listener] = []
        self.snapshot = Snapshot(path) if path else None
        self.read_only = read_only
        self.head = Head(-1, Stacks(), 1, 0)
        self.current: Transaction | None = None
        """The outermost open transaction."""
        self._assets = AssetFolder(asset_folder(path)) if path else Assets()
        self._log: Log | None = None
        self._stand_in: tempfile.TemporaryDirectory[str] | None = None
        self._unwritable = ""
        self._busy = False
        self._unannounced: deque[Commit] = deque()
        self._announcing = False

    @property
    def log(self) -> Log:
        """For use inside `reading` or `transaction`."""
        assert self._log is not None
        return self._log

    @property
    def is_open(self) -> bool:
        return self._log is not None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold `lock`, after a wait that can be cancelled."""
        progress.acquire(self.lock, "Waiting for another call")
        try:
            yield
        finally:
            self.lock.release()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """Hold the scene still, caught up with other processes and with edits of the file."""
        with self.lock:
            if self._busy:
                yield self.store
                return
            with self._storage_errors():
                self._catch_up()
            self._announce()
            yield self.store

    @contextmanager
    def transaction(
        self, action: str, client: str = LOCAL_CLIENT, keep: bool = True, travels: bool = False
    ) -> Iterator[Transaction]:
        """All or nothing, and one commit. Inside another transaction it can fail alone, and commits with that one."""
        with self.lock:
            if self.current is not None:
                if travels != self.current.travels:
                    raise SceneError("Undo, redo, checkpoints and restore cannot be part of a batch or transaction.")
                with self.store.recording(keep) as change:
                    yield Transaction(change, action, self.current.client, travels=travels)
                return
            if self.read_only:
                raise SceneError("The scene is open read-only, so nothing can be changed.", "read_only")
            with self._storage_errors():
                if self._unwritable:  # The folder may have become writable since.
                    self.close()
                self._catch_up(to_write=True)
                if self._unwritable:
                    raise OSError(self._unwritable)
            with self._writing(keep), self.store.recording() as change:
                self.current = Transaction(change, action, client, travels=travels)
                try:
                    yield self.current
                    if change and keep and not travels:
                        with progress.stage(0.85, 1):
                            self.append(change, action, client, self.current.summary)
                    progress.stop_if_cancelled()
                finally:
                    self.current = None
            self._announce()

    def append(self, change: Change, action: str, client: str, summary: str, stacks: Stacks | None = None) -> Commit:
        """Log a change that has been applied. Unless `stacks` says otherwise it is the next thing to undo."""
        revision = self.head.revision + 1
        commit = Commit(revision, now(), client, action, summary[:_SUMMARY_LENGTH], dict(change))
        with self._storage_errors():
            self.head = self.log.append(commit, stacks or Stacks(undo=revision), self.store.next_id, self.head)
        self._unannounced.append(commit)
        return commit

    def change_since(self, revision: int) -> Change | None:
        """None if the history no longer reaches back that far."""
        with self.log.transaction(write=False):
            if revision < self.log.oldest():
                return None
            change: Change = {}
            for commit in self.log.commits(revision, self.head.revision):
                merge(change, commit.change)
            return change

    def save_note(self, key: str, value: object) -> None:
        with self.reading(), self._storage_errors():
            self.log.save_note(key, value)

    @contextmanager
    def _writing(self, keep: bool = True) -> Iterator[None]:
        """Hold the write lock, caught up. Memory is rolled back whenever the log is, even if only COMMIT fails."""
        with self._storage_errors((sqlite3.Error,)), self.log.transaction(keep=False):
            self._pull()
            head, announced = self.head, len(self._unannounced)
            self._busy, kept = True, False
            try:
                with self.store.recording(keep):
                    yield
                    if keep:
                        self.log.trim(self.head)
                        self.log.commit()
                        kept = True
            finally:
                self._busy = False
                if not kept:
                    self.head = head
                    while len(self._unannounced) > announced:
                        self._unannounced.pop()

    def _catch_up(self, to_write: bool = False) -> None:
        if self.snapshot and self._log and self._log.is_unlinked():
            # Commits to a deleted log would be lost. The snapshot carries the scene over to a new one.
            if not self.read_only:
                with self._writing():
                    self._write_snapshot(self.snapshot)
            self.close()
        if self._log is None:
            self._open()
        if self.snapshot is None:
            return
        if self.snapshot.may_have_changed():
            try:
                self._take_in_snapshot(self.snapshot)
            except (sqlite3.OperationalError, OSError):
                # On a full disk a reader can go on from the log, if that has ever held the scene.
                if to_write or self._snapshot_note()[0] is None:
                    raise
        if not to_write and self.log.head() != self.head:
            with self.log.transaction(write=False):
                self._pull()

    def _open(self) -> None:
        if self.snapshot is None:
            self._log = Log(None, self._assets)
            self.head = self.log.head()
            return
        path = log_path(self.snapshot.path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._log = Log(path, self._assets)
        except (OSError, sqlite3.OperationalError) as error:
            # Where nothing can be written, the scene can still be read, from a private copy of its log.
            self._stand_in = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            for file in (path, path.with_name(f"{path.name}-wal")):
                if file.is_file():
                    shutil.copyfile(file, Path(self._stand_in.name, file.name))
            self._log = Log(Path(self._stand_in.name, path.name), self._assets)
            self._unwritable = str(error)

    def close(self) -> None:
        with self.lock:
            if self._log is not None and self.snapshot is not None:
                self._log.close()
                if self._stand_in is not None:
                    self._stand_in.cleanup()
                self._log, self._stand_in, self._unwritable = None, None, ""
                self.head = self.head._replace(revision=-1)
                self.snapshot = Snapshot(self.snapshot.path)

    def _pull(self) -> None:
        """Apply what other processes have committed."""
        head, known = self.log.head(), self.head.revision
        if head == self.head:
            return
        if self.log.oldest() <= known < head.revision:
            commits = self.log.commits(known, head.revision)
        else:
            change = difference(self.store.everything(), {one.id: one for one in self.log.everything()})
            commits = [Commit(head.revision, now(), LOCAL_CLIENT, "open", "", change)] if change else []
        for commit in commits:
            self.store.apply(commit.change)
        self._unannounced += commits
        self.head, self.store.next_id = head, head.next_id

    def _take_in_snapshot(self, snapshot: Snapshot) -> None:
        """Take a file that we did not write last, edited by hand or by git, as one undoable commit."""
        signature, data = snapshot.signature(), snapshot.read()
        if data is not None and digest(data) != self._snapshot_note()[0]:
            with self._writing():
                # Under the write lock, no other process is between writing the file and noting it.
                signature, data = snapshot.signature(), snapshot.read()
                if data is not None and digest(data) != self._snapshot_note()[0]:
                    self._adopt(snapshot, data)
        snapshot.accept(signature)

    def _adopt(self, snapshot: Snapshot, data: bytes) -> None:
        noted, written_at = self._snapshot_note()
        unwritten = (noted and self.change_since(written_at)) or {}
        known_ids = {name: node_id for name, node_id in self.store.ids_by_name.items() if node_id not in unwritten}
        try:
            found = scene_json.load(data, self._assets, self.store.next_id, known_ids)
        except SceneError as error:
            advice = "" if error.code == "newer_version" else " Mend it, or move it away to go on from the last edit."
            raise SceneError(
                f"The scene file {snapshot.path} {error} It is left as it is.{advice}", error.code
            ) from None
        self.store.next_id = found.next_id
        change = hand_edit.reconcile(self.store.everything(), unwritten, found.everything)
        self.store.edit(change)
        if self.head.revision == 0 and noted is None:
            self.log.start_from(found.everything, found.next_id)
            self._unannounced.append(Commit(0, now(), LOCAL_CLIENT, "open", "", change))
        elif change:
            self.append(change, "file_edit", LOCAL_CLIENT, f"Took in an outside edit of {snapshot.path.name}.")
        self.log.reserve_ids(found.next_id)
        self.head = self.log.head()
        self.log.save_note(_SNAPSHOT_NOTE, [digest(data), self.head.revision])
        if unwritten and not self._unwritable:  # The file lacks those edits, and the note must not say otherwise.
            self._write_snapshot(snapshot)

    def _snapshot_note(self) -> tuple[str | None, int]:
        """The hash of the file as we last wrote or read it, and the revision that it showed."""
        noted, revision = self.log.note(_SNAPSHOT_NOTE) or (None, 0)
        return noted, revision

    def save(self, always: bool = False) -> None:
        """Bring the snapshot up to date. Unless `always`, a scene that was never edited gets no file."""
        with self.reading(), self._storage_errors():
            snapshot = self.snapshot
            if snapshot is None or self.read_only or self._busy:
                return
            noted, written_at = self._snapshot_note()
            missing = not (signature := snapshot.signature()) or not signature[1]
            if written_at == self.head.revision and not (missing and (always or noted)):
                return
            if self._unwritable:
                raise OSError(self._unwritable)
            with self._writing():
                self._write_snapshot(snapshot)

    def _write_snapshot(self, snapshot: Snapshot) -> None:
        """A crash before the note is committed is harmless: the file is then taken in, and changes nothing."""
        data = scene_json.assemble(self.log.lines(), self.head.next_id, version=self.log.version)
        present = snapshot.read()
        if present is None or digest(present) == self._snapshot_note()[0]:  # Else someone has just edited it.
            write_atomically(snapshot.path, data)
            self.log.save_note(_SNAPSHOT_NOTE, [digest(data), self.head.revision])

    def _announce(self) -> None:
        """Tell listeners of commits in order, even where a listener edits the scene."""
        if self._announcing:
            return
        self._announcing = True
        try:
            while self._unannounced:
                commit = self._unannounced.popleft()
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
