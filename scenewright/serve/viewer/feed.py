"""Follows the scene for all open pages, and hands out its changes, meshes and images in pieces."""

import asyncio
import base64
import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from typing_extensions import TypedDict

from scenewright.core.change import NodeChange
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.formats import page_data
from scenewright.graph import SceneGraph
from scenewright.serve.viewer.journal import Journal
from scenewright.spatial.rooms import Room, rooms_of

# Chat clients cap a result at 1 MB, and an edit waits while a piece is made.
ROWS_A_PIECE = 2_000
BYTES_A_PIECE = 600_000
MOST_REMOVED_KEPT = 100_000


class Wanted(TypedDict):
    name: str
    node: int
    """A node that uses the asset."""
    offset: int


class Feed:
    """Costs the scene nothing until a page first reads."""

    def __init__(self, scene: SceneGraph) -> None:
        self._scene = scene
        self._journal: Journal | None = None
        self._rooms: Mapping[int, Room] = {}
        self._following = contextlib.ExitStack()
        self._closed = False
        self._serving = threading.RLock()
        """Held by whoever uses the journal."""
        self._news: set[int] | None = None
        """What has changed for good and is not in the journal yet. Empty if only records have."""
        self._tentative: set[int] = set()
        """What the edit under way has touched, which pages must not be told before it is committed."""
        self._joined_at: int | None = None
        """The revision of the copy that the first page read. What was touched meanwhile went unheard."""
        self._news_lock = threading.Lock()
        self._waiters: set[Callable[[], object]] = set()
        self._waiters_lock = threading.Lock()
        self._unfinished = ("", b"")
        """The asset that is part sent, so that it is not packed again for each piece."""

    def close(self) -> None:
        with self._serving:
            self._closed = True
            self._following.close()
        self._wake()

    async def wait(self, cursor: str, seconds: float) -> None:
        """Until there is something after `cursor`, or the time is up."""
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def waiter() -> None:
            loop.call_soon_threadsafe(changed.set)

        with self._waiters_lock:
            self._waiters.add(waiter)
        try:
            if self._journal is not None and self._journal.cursor == cursor and self._news is None and not self._closed:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), seconds)
        finally:
            with self._waiters_lock:
                self._waiters.remove(waiter)

    def changes(self, cursor: str) -> dict[str, Any]:
        """The next piece of what has changed since `cursor`. With an unknown cursor, that is everything."""
        with self._serving:
            self._enter_news()  # First, so that a copy of the scene is at least as new as the journal.
            return self._piece(cursor)

    def _piece(self, cursor: str) -> dict[str, Any]:
        with self.reading() as store:
            if self._journal is None:
                self._follow()
            if not self._scene.ledger.is_reading_a_copy:
                self._enter_news()
            if self._joined_at not in (None, self._scene.ledger.head.revision):
                self._journal = self._joined_at = None
            if self._journal is None or len(self._journal) > len(store.nodes) + MOST_REMOVED_KEPT:
                self._journal, self._rooms = Journal(sorted(store.nodes)), rooms_of(store).by_id
            self._enter_rooms(store, self._journal)
            stretch = self._journal.read(cursor, ROWS_A_PIECE)
            head, oldest = self._scene.ledger.head, self._scene.ledger.log.oldest()
            return {
                "cursor": stretch.cursor,
                "more": stretch.more,
                "fresh": stretch.fresh,
                "total": len(store.nodes),
                "revision": head.revision,
                "can_undo": head.stacks.undo > oldest,
                "can_redo": head.stacks.redo > oldest,
                "nodes": page_data.describe(store, stretch.ids),
            }

    def assets(self, wanted: Iterable[Wanted]) -> list[dict[str, Any]]:
        """As much of the wanted assets, in order, as fits in one piece."""
        pieces, room = [], BYTES_A_PIECE
        for each in wanted:
            name, start = each["name"], max(0, each["offset"])
            data = self._bytes_of(name, each["node"])
            piece = data[start : start + room]
            done = start + len(piece) >= len(data)
            self._unfinished = ("", b"") if done else (name, data)
            pieces.append({"name": name, "data": base64.b64encode(piece).decode(), "done": done})
            if (room := room - len(piece)) == 0:
                break
        return pieces

    def _bytes_of(self, name: str, node_id: int) -> bytes:
        held, data = self._unfinished
        if held == name:
            return data
        with self.reading() as store:
            node = store.nodes.get(node_id)
        asset = page_data.assets_of(node).get(name) if node else None
        if asset is None:
            raise SceneError("That node no longer uses that asset. Read the changes again.", "stale")
        return page_data.asset_bytes(asset)

    @contextlib.contextmanager
    def reading(self) -> Iterator[Store]:
        """As the ledger's, but a page's last request cannot open the files of a closed scene again."""
        with self._serving:
            self.require_open()
            with self._scene.ledger.reading() as store:
                yield store

    def require_open(self) -> None:
        if self._closed:
            raise SceneError("The server is stopping.", "closed")

    def _enter_rooms(self, store: Store, journal: Journal) -> None:
        """A room changes with its walls, while its own node stays as it is."""
        before, self._rooms = self._rooms, rooms_of(store).by_id
        if before is not self._rooms:
            either = before.keys() | self._rooms.keys()
            if changed := [room for room in either if before.get(room) != self._rooms.get(room)]:
                journal.touch(changed)

    def _follow(self) -> None:
        # A watcher hears what devices report too. A listener makes the ledger look out for other processes.
        ledger = self._scene.ledger
        self._joined_at = ledger.head.revision if ledger.is_reading_a_copy else None
        ledger.watchers.append(self._touch)
        self._following.callback(ledger.watchers.remove, self._touch)
        self._following.callback(self._scene.subscribe(lambda commit: self._publish(())))

    def _touch(self, change: NodeChange, moved: set[int]) -> None:
        if self._scene.ledger.is_writing:
            self._tentative.update(change, moved)
        else:
            self._publish(change.keys() | moved)

    def _publish(self, ids: Iterable[int]) -> None:
        with self._news_lock:
            self._news = self._news or set()
            self._news.update(ids, self._tentative)
            self._tentative = set()
        self._wake()

    def _enter_news(self) -> None:
        with self._news_lock:
            news, self._news = self._news, None
        if news is not None and self._journal is not None:
            self._journal.touch(news)

    def _wake(self) -> None:
        with self._waiters_lock:
            for waiter in self._waiters:
                waiter()
