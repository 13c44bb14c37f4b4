"""The one replica in a process that writes to the log."""

import os
import shutil
import sqlite3
import stat
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scenewright import progress
from scenewright.core.change import Change, Stored
from scenewright.core.history import Commit, Stacks
from scenewright.core.store import Store
from scenewright.formats.assets import Assets
from scenewright.storage.asset_folder import AssetFolder
from scenewright.storage.log import Head, Log, log_files, log_path
from scenewright.storage.replica import Replica, now

_SUMMARY_LENGTH = 300


class Writer(Replica):
    """Memory and log agree whenever no write is under way. Only `committed` may be called from another thread."""

    def __init__(self, scene_file: Path | None) -> None:
        super().__init__(Store(), Head(-1, Stacks(), 1, 0))
        self.scene_file = scene_file
        self.assets = AssetFolder(scene_file) if scene_file else Assets()
        self.unannounced: deque[Commit] = deque()
        self.is_writing = False
        self.unwritable = ""
        """Why the log could be opened only for reading."""
        self._private_copy: tempfile.TemporaryDirectory[str] | None = None
        self._committed: dict[int, Stored] = {}
        self._committed_head = self.head
        self._committing = threading.Lock()

    def open(self) -> None:
        if self.scene_file is None:
            self.open_log = Log(None, self.assets)
            self.head = self.log.head()
            return
        path = log_path(self.scene_file)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _unlock_side_files(path)
            self.open_log = Log(path, self.assets)
        except (OSError, sqlite3.OperationalError) as error:
            # Where nothing can be written, the scene can still be read, from a private copy of its log.
            self._private_copy = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            for file in filter(Path.is_file, log_files(path)[:2]):
                shutil.copyfile(file, Path(self._private_copy.name, file.name))
            self.open_log = Log(Path(self._private_copy.name, path.name), self.assets)
            self.unwritable = str(error)
            return
        # SQLite opens such a file read-only without a word, and stays so after the file is made writable.
        if barred := [file.name for file in log_files(path) if file.exists() and not os.access(file, os.W_OK)]:
            self.unwritable = f"{barred[0]} is read-only"

    def close(self) -> None:
        if self.open_log is not None and self.scene_file is not None:
            self.open_log.close()
            if self._private_copy is not None:
                self._private_copy.cleanup()
            self.open_log, self._private_copy, self.unwritable = None, None, ""
            self.head = self.head._replace(revision=-1)

    def pull(self) -> list[Commit]:
        before = self.head
        commits = super().pull()
        if self.head is not before:
            with self._committing:
                self._note_committed(*(commit.change for commit in commits))
            self.unannounced += commits
        return commits

    @contextmanager
    def writing(self, keep: bool = True) -> Iterator[None]:
        """Hold the write lock, caught up. Memory is rolled back whenever the log is, even if only COMMIT fails."""
        with self.log.transaction(keep=False), self.assets.adding():
            self.pull()
            head, announced = self.head, len(self.unannounced)
            self.is_writing, kept = True, False
            try:
                with self.store.recording(keep) as change:
                    yield
                    if keep:
                        self._commit(change)
                        kept = True
            finally:
                self.is_writing = False
                if not kept:
                    self.head = head
                    while len(self.unannounced) > announced:
                        self.unannounced.pop()

    def _commit(self, change: Change) -> None:
        self.log.trim(self.head)
        progress.stop_if_cancelled()  # The last moment at which a call can be stopped.
        self.assets.keep_added()
        with self._committing:
            self.log.commit()
            self._note_committed(change)

    def append(self, change: Change, action: str, client: str, summary: str, stacks: Stacks | None = None) -> Commit:
        """Log a change that is applied and final. Unless `stacks` says otherwise it is the next thing to undo."""
        revision = self.head.revision + 1
        commit = Commit(revision, now(), client, action, summary[:_SUMMARY_LENGTH], change)
        self.head = self.log.append(commit, stacks or Stacks(undo=revision), self.store.next_id, self.head)
        self.unannounced.append(commit)
        return commit

    def _note_committed(self, *changes: Change) -> None:
        committed = self._committed
        for change in changes if self.scene_file else ():
            for stored_id, (_, after) in change.items():
                if after is None:
                    del committed[stored_id]
                else:
                    committed[stored_id] = after
        self._committed_head = self.head

    def committed(self, unless_at: Head | None = None) -> tuple[Head, list[Stored]] | None:
        """The last commit's head and content, whatever is being done to `store`. None if that head is `unless_at`."""
        with self._committing:
            if unless_at is not None and unless_at.revision >= self._committed_head.revision:
                return None
            return self._committed_head, list(self._committed.values())


def _unlock_side_files(path: Path) -> None:
    """SQLite gave them the log's mode, which may have been read-only then, and nobody thinks of changing theirs."""
    for file in log_files(path)[1:]:
        if os.access(path, os.W_OK) and not os.access(file, os.W_OK):
            with suppress(OSError):
                file.chmod(file.stat().st_mode | stat.S_IWUSR)
