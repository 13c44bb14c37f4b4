"""What people have selected in their viewers, so that "move this" means something to the model."""

import contextlib
import time
from typing import Any

from scenewright.core.errors import SceneError
from scenewright.storage.ledger import Ledger
from scenewright.tools.tool import Caller

MAX_SELECTED = 100
LIFETIME_SECONDS = 2 * 3600
"""A page takes its selection back when it closes. This ends that of one which could not."""

_NOTE = "selections"


class Selections:
    """One for each client. They are kept beside the history, since `scenewright view` is a process of its own."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._pages: dict[Caller, str] = {}
        """Those of this process that hold a selection."""

    def set(self, caller: Caller, page: str, ids: list[int], take_over: bool = False) -> None:
        """A page that closes clears only its own selection. One in use takes over from all others of its client."""
        with self._ledger.reading():
            kept, key = self._current(), _key(caller)
            if ids:
                self._pages[caller] = page
                kept[key] = {"page": page, "ids": ids, "time": time.time()}
            elif key in kept and (take_over or kept[key]["page"] == page):
                del kept[key]
                self._pages.pop(caller, None)
            else:
                return
            self._ledger.save_note(_NOTE, kept)

    def close(self) -> None:
        """Our pages are about to lose their server, and could then no longer take their selections back."""
        with self._ledger.lock, contextlib.suppress(SceneError):
            while self._pages:
                self.set(*self._pages.popitem(), [])

    def query_extra(self, caller: Caller) -> dict[str, Any]:
        names = self.names(caller)
        return {"selected": names} if names else {}

    def names(self, caller: Caller) -> list[str]:
        """What is selected in the caller's own viewer, or else in one opened on the server's machine."""
        with self._ledger.reading() as store:
            kept = self._current()
            ids = (kept.get(_key(caller)) or kept.get(_key(Caller())) or {}).get("ids", ())
            return [store.nodes[node_id].name for node_id in ids if node_id in store.nodes]

    def _current(self) -> dict[str, Any]:
        kept, oldest = self._ledger.note(_NOTE) or {}, time.time() - LIFETIME_SECONDS
        return {key: selection for key, selection in kept.items() if selection["time"] > oldest}


def _key(caller: Caller) -> str:
    """Clients choose their own names, so one that may only read must not steer its namesake that may edit."""
    return f"{'read' if caller.read_only else 'full'} {caller.client}"
