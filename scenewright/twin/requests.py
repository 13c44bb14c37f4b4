"""Requests for approval, in a SQLite file that all processes on a scene share."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from scenewright.core.errors import SceneError, shown
from scenewright.storage.log import log_path
from scenewright.twin.commands import Command
from scenewright.twin.devices import Device

VERSION = 1
MAX_PENDING = 100
MAX_KEPT = 10_000
_BUSY_SECONDS = 30

_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS requests (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, status TEXT, created REAL, expires REAL, client TEXT, object TEXT,
        kind TEXT, device TEXT, spelling TEXT, state BLOB, broker TEXT, topic TEXT, payload TEXT);
    CREATE INDEX IF NOT EXISTS by_device ON requests (kind, device, number);
    CREATE INDEX IF NOT EXISTS by_status ON requests (status);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class Status(StrEnum):
    """A request leaves PENDING once and never returns to it, which is why it cannot be sent twice."""

    PENDING = "pending"
    DECLINED = "declined"
    EXPIRED = "expired"
    UNCONFIRMED = "unconfirmed"
    """Approved and handed over for sending, with no word from the broker."""
    SENT = "sent"
    REFUSED = "refused"
    """By the broker."""
    UNDELIVERED = "undelivered"
    """The broker took it, but had no subscriber to give it to."""


class Request(NamedTuple):
    id: str
    status: Status
    created: float
    expires: float
    client: str
    object: str
    command: Command

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.expires - time.time())


class Requests:
    """Thread-safe. The file is made at the first request."""

    def __init__(self, scene_file: Path) -> None:
        log = log_path(scene_file)
        self.path = log.with_name(f"{log.name}.requests")  # No tool reads or writes a file that begins like the log.
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None

    def close(self) -> None:
        with self._lock:
            if self._db is not None:
                self._db.close()
                self._db = None

    def add(self, command: Command, object_name: str, client: str, lifetime: float) -> Request:
        """A new pending request or, for a retry, the one that already waits with the same message."""
        with self._using() as db, db:
            db.execute("BEGIN IMMEDIATE")
            waiting = self.pending()
            message = (command.broker, command.topic, command.payload)
            for request in waiting:
                if (request.command.broker, request.command.topic, request.command.payload) == message:
                    return request
            if len(waiting) >= MAX_PENDING:
                advice = "Wait until a person has decided some, or they have expired."
                raise SceneError(f"{MAX_PENDING} requests already wait for approval. {advice}", "limit_exceeded")
            # Random, so that an id noted down earlier means no other command if this file is started afresh.
            while self._select("id = ?", request_id := secrets.token_hex(4)):
                pass
            created = time.time()
            heading = (request_id, Status.PENDING, created, created + lifetime, client, object_name)
            row = (*heading, *command.device, command.spelling, orjson.dumps(command.state), *message)
            number = db.execute(f"INSERT INTO requests VALUES (NULL{', ?' * len(row)})", row).lastrowid or 0
            db.execute("DELETE FROM requests WHERE number <= ? AND status != 'pending'", (number - MAX_KEPT,))
            return Request(*heading, command)

    def get(self, request_id: str) -> Request:
        key = request_id.strip().lower()
        for request in self._select("id = ?", key) if key.isascii() else ():
            return request
        raise SceneError(f"There is no request {shown(request_id)} in {self.path}.", "not_found")

    def pending(self) -> list[Request]:
        return self._select("status = 'pending' AND expires > ? ORDER BY number", time.time())

    def latest(self, count: int) -> list[Request]:
        return self._select("1 ORDER BY number DESC LIMIT ?", count)[::-1]

    def last_for(self, device: Device) -> Request | None:
        return next(iter(self._select("kind = ? AND device = ? ORDER BY number DESC LIMIT 1", *device)), None)

    def claim(self, request_id: str, status: Status) -> bool:
        """Take a request out of pending, unless its time is up. True for one caller only, once that is on disk."""
        with self._using() as db, db:
            db.execute("BEGIN IMMEDIATE")  # The clock is read only once nobody else can be waited for.
            query = "UPDATE requests SET status = ? WHERE id = ? AND status = 'pending' AND expires > ?"
            return db.execute(query, (status, request_id, time.time())).rowcount == 1

    def settle(self, request_id: str, status: Status) -> None:
        """Note what the broker said to a claimed request."""
        with self._using() as db:
            db.execute("UPDATE requests SET status = ? WHERE id = ? AND status = 'unconfirmed'", (status, request_id))

    def expire(self) -> list[Request]:
        """Close the requests whose time is up. Each is returned to one caller only."""
        closed = []
        for request in self._select("status = 'pending' AND expires <= ?", time.time()):
            with self._using() as db:
                query = "UPDATE requests SET status = 'expired' WHERE id = ? AND status = 'pending'"
                if db.execute(query, (request.id,)).rowcount:
                    closed.append(request)
        return closed

    def _select(self, condition: str, *arguments: object) -> list[Request]:
        if self._db is None and not self.path.exists():
            return []
        with self._using() as db:
            return [_request(*row[1:]) for row in db.execute(f"SELECT * FROM requests WHERE {condition}", arguments)]

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._db = self._db or self._open()
                yield self._db
            except (OSError, sqlite3.Error) as error:
                self.close()
                raise SceneError(f"The requests in {self.path} cannot be used: {error}.", "storage_failed") from error

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise SceneError(f"{self.path} is from a newer Scenewright. Upgrade this one.", "newer_version")
            db.execute("PRAGMA synchronous = EXTRA")  # A claim must outlast a power cut, as the command's effect does.
            if version == 0:
                db.executescript(_SCHEMA)
        except BaseException:
            db.close()
            raise
        return db


def _request(
    request_id: str, status: str, created: float, expires: float, client: str, name: str, *rest: Any
) -> Request:
    kind, device, spelling, state, *message = rest
    overdue = status == Status.PENDING and expires <= time.time()
    command = Command(Device(kind, device), spelling, orjson.loads(state), *message)
    return Request(request_id, Status.EXPIRED if overdue else Status(status), created, expires, client, name, command)
