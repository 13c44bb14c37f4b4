"""The SQLite commit log. It holds the current nodes too, so opening replays nothing and trimming only deletes."""

import sqlite3
import time
import weakref
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import orjson

from scenewright import progress
from scenewright.core.change import Stored
from scenewright.core.errors import SceneError
from scenewright.core.history import Commit, Stacks
from scenewright.formats import scene_json, stored_json
from scenewright.formats.assets import Assets
from scenewright.storage.atomic import prepared, sync_folder

VERSION = 2
MAX_COMMITS = 10_000
MAX_HISTORY_BYTES = 256_000_000
MAX_REQUESTS = 10_000
_BUSY_SECONDS = 60
_FEW = 100
_NODES_A_BATCH = 499  # An older SQLite takes 999 values in a statement.
_WRITE_NODE = "INSERT OR REPLACE INTO nodes VALUES (?, ?)"
_T = TypeVar("_T")

_SCHEMA = (
    "CREATE TABLE nodes (id INTEGER PRIMARY KEY, line BLOB NOT NULL)",
    """CREATE TABLE commits (
        revision INTEGER PRIMARY KEY, time TEXT, client TEXT, action TEXT, summary TEXT,
        undo INTEGER, redo INTEGER, next_id INTEGER, bytes_so_far INTEGER, change BLOB)""",
    "INSERT INTO commits VALUES (0, '', '', 'start', '', 0, 0, 1, 0, NULL)",
    "CREATE TABLE checkpoints (name TEXT PRIMARY KEY, revision INTEGER, time TEXT, nodes BLOB)",
    "CREATE TABLE requests (id TEXT UNIQUE, fingerprint TEXT, reply BLOB)",
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value BLOB)",
    f"PRAGMA user_version = {VERSION}",
)


class Head(NamedTuple):
    revision: int
    stacks: Stacks
    next_id: int
    bytes_so_far: int


def log_path(scene_file: Path) -> Path:
    return scene_file.with_name(f"{scene_file.name}.db")


def log_files(path: Path) -> list[Path]:
    """The log, and the write-ahead file and its index that SQLite keeps beside it while it is open."""
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


class Log:
    """Not thread-safe. Without a path it lives in memory, which gives an unsaved scene the same history."""

    def __init__(self, path: Path | None, assets: Assets) -> None:
        self.path = path
        self._assets = assets
        self._db = sqlite3.connect(
            path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        if path is None:  # Nobody closes a scene that has no file.
            weakref.finalize(self, self._db.close)
        try:
            self._prepare()
            self._inodes = {file: _inode(file) for file in log_files(path)} if path else {}
        except BaseException:
            self._db.close()
            raise

    def _prepare(self) -> None:
        if (version := self._value("PRAGMA user_version")) > VERSION:
            message = f"The scene's log has format version {version}, and this Scenewright reads up to {VERSION}."
            raise SceneError(f"{message} Upgrade Scenewright.", "newer_version")
        self._execute_when_free("PRAGMA journal_mode = WAL")  # Here two first opens do not wait for each other.
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # On macOS, fsync alone leaves a commit in the drive's cache.
        self._db.execute("PRAGMA journal_size_limit = 16000000")
        self._was_older = version < VERSION
        if version == 0:
            with self.transaction():
                if self._value("PRAGMA user_version") == 0:
                    for statement in _SCHEMA:
                        self._db.execute(statement)

    @property
    def version(self) -> int:
        return int(self._value("PRAGMA user_version"))

    def _upgrade(self) -> None:
        """Version 2 only adds to what lines may hold, so the number is all that changes.

        SQLite writes it with the transaction under way, so a kill leaves the old log or the new, and never a mix.
        """
        if self._was_older and self.version < VERSION:
            self._db.execute(f"PRAGMA user_version = {VERSION}")

    def lost_files(self) -> list[Path]:
        """Those of its files that were deleted or replaced while open, as by `git clean`."""
        return [file for file, inode in self._inodes.items() if inode is not None and _inode(file) != inode]

    def restore_files(self) -> None:
        """After the loss of a side file, replace the log with all that this connection still sees. Then close it.

        A checkpoint would not do: other processes that have the old files open must notice, and open the new one.
        """
        with self.transaction(keep=False):
            if self.path is not None and self.path not in self.lost_files():
                with prepared(self.path, self._db.serialize()) as temporary:
                    for side_file in log_files(self.path)[1:]:
                        side_file.unlink(missing_ok=True)
                    temporary.replace(self.path)
                sync_folder(self.path.parent)

    def close(self) -> None:
        self._db.close()

    def _value(self, query: str, *arguments: object) -> Any:
        row = self._db.execute(query, arguments).fetchone()
        return row and row[0]

    @contextmanager
    def transaction(self, write: bool = True, keep: bool = True) -> Iterator[None]:
        """Hold the write lock, or a steady view. Inside another transaction it joins that one."""
        if self._db.in_transaction:
            yield
            return
        if write:
            self._begin_writing()
        else:
            self._db.execute("BEGIN")
        try:
            yield
            if keep:
                self.commit()
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")

    def _begin_writing(self) -> None:
        """Wait for another process in short spells, so that the call can be cancelled meanwhile."""
        self._db.execute(f"PRAGMA busy_timeout = {progress.POLL_SECONDS * 1000:.0f}")
        try:
            self._execute_when_free("BEGIN IMMEDIATE")
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _execute_when_free(self, statement: str) -> None:
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._db.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            progress.report(0, "Waiting for another process")
            time.sleep(0.001)

    def commit(self) -> None:
        self._db.execute("COMMIT")

    def head(self) -> Head:
        query = "SELECT revision, undo, redo, next_id, bytes_so_far FROM commits ORDER BY revision DESC LIMIT 1"
        revision, undo, redo, next_id, bytes_so_far = self._db.execute(query).fetchone()
        return Head(revision, Stacks(undo, redo), next_id, bytes_so_far)

    def oldest(self) -> int:
        """The earliest revision whose state can be rebuilt. Only the commits after it can be taken back."""
        return int(self._value("SELECT min(revision) FROM commits"))

    def stacks(self, revision: int) -> Stacks:
        return Stacks(*self._db.execute("SELECT undo, redo FROM commits WHERE revision = ?", (revision,)).fetchone())

    def lines(self) -> list[bytes]:
        return [line for (line,) in self._db.execute("SELECT line FROM nodes ORDER BY id")]

    def everything(self) -> list[Stored]:
        return self._decoded(self.lines())

    def _decoded(self, lines: list[bytes]) -> list[Stored]:
        with _intact():
            return scene_json.load_trusted(_reported(lines, "Reading the scene"), self._assets)

    def start_from(self, nodes: Iterable[Stored], next_id: int) -> None:
        """Give a new log the scene that it finds, as revision 0."""
        self._upgrade()
        rows = ((node.id, stored_json.encode(node, self._assets)) for node in nodes)
        self._db.executemany("INSERT INTO nodes VALUES (?, ?)", rows)
        self.reserve_ids(next_id)

    def reserve_ids(self, next_id: int) -> None:
        query = "UPDATE commits SET next_id = max(next_id, ?) WHERE revision = (SELECT max(revision) FROM commits)"
        self._db.execute(query, (next_id,))

    def append(self, commit: Commit, stacks: Stacks, next_id: int, previous: Head) -> Head:
        self._upgrade()
        packer, body, separator = zlib.compressobj(1), bytearray(), b""
        pairs = iter(_reported(commit.change.items(), "Saving", 0, 0.9))
        while batch := list(islice(pairs, _NODES_A_BATCH)):  # All of the text would be larger than the scene.
            body += packer.compress(separator + self._write_nodes(batch))
            separator = b"\n"
        body += packer.flush()
        head = Head(commit.revision, stacks, next_id, previous.bytes_so_far + len(body))
        about = (commit.revision, commit.time, commit.client, commit.action, commit.summary)
        row = (*about, *stacks, next_id, head.bytes_so_far, body)
        self._db.execute("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return head

    def _write_nodes(self, batch: list[tuple[int, tuple[Stored | None, Stored | None]]]) -> bytes:
        """Bring the table of nodes up to date, and return the lines for the history."""
        written, removed, pairs = [], [], []
        for node_id, (before, after) in batch:
            line = b"null" if after is None else stored_json.encode(after, self._assets)
            pairs.append(b"[%s,%s]" % (b"null" if before is None else stored_json.encode(before, self._assets), line))
            if after is None:
                removed.append((node_id,))
            else:
                written.append((node_id, line))
        if len(written) == _NODES_A_BATCH:  # One statement takes half the time of a statement for each.
            self._db.execute(_WRITE_NODE + ", (?, ?)" * (_NODES_A_BATCH - 1), list(chain.from_iterable(written)))
        elif written:
            self._db.executemany(_WRITE_NODE, written)
        if removed:
            self._db.executemany("DELETE FROM nodes WHERE id = ?", removed)
        return b"\n".join(pairs)

    def trim(self, head: Head) -> None:
        """The newest commit can always be undone, whatever its size."""
        if head.revision > MAX_COMMITS or head.bytes_so_far > MAX_HISTORY_BYTES:
            query = "SELECT revision FROM commits WHERE revision >= ? AND bytes_so_far >= ? ORDER BY revision LIMIT 1"
            floor = self._value(query, head.revision - MAX_COMMITS, head.bytes_so_far - MAX_HISTORY_BYTES)
            self._db.execute("DELETE FROM commits WHERE revision < ?", (min(floor, head.revision - 1),))

    def commits(self, after: int, until: int, changes: bool = True) -> list[Commit]:
        """The commits with after < revision <= until, oldest first."""
        columns = f"revision, time, client, action, summary, {'change' if changes else 'NULL'}"
        query = f"SELECT {columns} FROM commits WHERE revision > ? AND revision <= ? ORDER BY revision"
        decode = stored_json.decoder(self._assets)
        commits = []
        for *about, body in self._db.execute(query, (after, until)).fetchall():
            commit = Commit(*about)
            with _intact():
                for line in _reported(zlib.decompress(body).splitlines() if body else (), "Reading the history"):
                    old, new = orjson.loads(line)
                    commit.change[(old or new)["id"]] = (old and decode(old), new and decode(new))
            commits.append(commit)
        return commits

    def packed_size(self, revision: int) -> int:
        """The bytes of a commit's change, which tell how long it takes to read."""
        row = self._db.execute("SELECT length(change) FROM commits WHERE revision = ?", (revision,)).fetchone()
        return int(row[0] or 0) if row else 0

    def save_checkpoint(self, name: str, revision: int, now: str) -> None:
        """A checkpoint holds the whole scene, so that it outlives the commits around it."""
        body = zlib.compress(b"\n".join(self.lines()), 1)
        self._db.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", (name, revision, now, body))

    def checkpoints(self) -> list[dict[str, Any]]:
        rows = self._db.execute("SELECT name, revision, time FROM checkpoints ORDER BY rowid")
        return [{"name": name, "revision": revision, "time": when} for name, revision, when in rows]

    def checkpoint_content(self, name: str) -> list[Stored] | None:
        body = self._value("SELECT nodes FROM checkpoints WHERE name = ?", name)
        return None if body is None else self._decoded(zlib.decompress(body).splitlines())

    def request(self, request_id: str) -> tuple[str, bytes] | None:
        """The fingerprint and the reply of a request that was carried out."""
        query = "SELECT fingerprint, reply FROM requests WHERE id = ?"
        row: tuple[str, bytes] | None = self._db.execute(query, (request_id,)).fetchone()
        return row

    def save_request(self, request_id: str, fingerprint: str, reply: bytes) -> None:
        row = self._db.execute("INSERT INTO requests VALUES (?, ?, ?)", (request_id, fingerprint, reply)).lastrowid
        self._db.execute("DELETE FROM requests WHERE rowid <= ?", ((row or 0) - MAX_REQUESTS,))

    def note(self, key: str) -> Any:
        """A JSON value kept with the scene but outside its history, or None."""
        value = self._value("SELECT value FROM notes WHERE key = ?", key)
        return value and orjson.loads(value)

    def save_note(self, key: str, value: Any) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, orjson.dumps(value)))


def _reported(items: Collection[_T], doing: str, start: float = 0.0, end: float = 1.0) -> Iterable[_T]:
    """An ordinary edit says nothing of its commit."""
    return progress.each(items, doing, start, end) if len(items) > _FEW else items


@contextmanager
def _intact() -> Iterator[None]:
    try:
        yield
    except (ValueError, zlib.error) as error:
        raise SceneError(f"The scene cannot be read: {error}. Restore it from a backup.", "damaged_file") from None
