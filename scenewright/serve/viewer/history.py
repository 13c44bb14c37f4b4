"""The history as a person reads it: what each commit did, and who made it."""

from typing import Any

from scenewright.core.change import invert
from scenewright.core.history import LOCAL_CLIENT, Commit
from scenewright.serve.viewer.wording import first_sentence, in_words
from scenewright.storage.ledger import Ledger
from scenewright.tools.tool import Caller

COMMITS_A_PAGE = 20
MOST_REMEMBERED = 2_000
_MOST_BYTES_READ = 30_000
"""Of a packed change. A larger one is slow to read, and its summary has to do."""
_NOTE = "edits_by_hand"


class History:
    """A page edits under the name of the client that opened it, so it tells us which commits were the person's."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def claim(self, caller: Caller, revision: int) -> dict[str, Any] | None:
        """Note that a page made this commit, and return its entry."""
        with self._ledger.reading():
            commit = self._commit(revision)
            if commit is None or commit.client != caller.client:
                return None
            by_hand = [*self._by_hand(), revision][-MOST_REMEMBERED:]
            self._ledger.save_note(_NOTE, by_hand)
            return self._entry(commit, caller, by_hand)

    def page(self, caller: Caller, until: int | None) -> dict[str, Any]:
        """`commits` up to a revision, newest first, and how many are `earlier`."""
        with self._ledger.reading():
            log, head, by_hand = self._ledger.log, self._ledger.head, self._by_hand()
            last = head.revision if until is None else max(0, min(until, head.revision))
            before = max(log.oldest(), last - COMMITS_A_PAGE)
            commits = reversed(log.commits(before, last, changes=False))
            return {"commits": [self._entry(one, caller, by_hand) for one in commits], "earlier": before - log.oldest()}

    def next_to_undo(self, caller: Caller) -> dict[str, Any] | None:
        with self._ledger.reading():
            commit = self._commit(self._ledger.head.stacks.undo)
            return self._entry(commit, caller, self._by_hand()) if commit else None

    def _by_hand(self) -> list[int]:
        return self._ledger.note(_NOTE) or []

    def _commit(self, revision: int) -> Commit | None:
        log = self._ledger.log
        is_kept = log.oldest() < revision <= self._ledger.head.revision
        return log.commits(revision - 1, revision, changes=False)[0] if is_kept else None

    def _entry(self, commit: Commit, caller: Caller, by_hand: list[int]) -> dict[str, Any]:
        is_by_hand = commit.revision in by_hand
        return {
            "revision": commit.revision,
            "time": commit.time,
            "what": {"undo": "Undid: ", "redo": "Redid: "}.get(commit.action, "") + self._what(commit),
            "who": _who(commit, caller, is_by_hand),
            "is_own": is_by_hand and commit.client == caller.client,
        }

    def _what(self, commit: Commit) -> str:
        log, revision = self._ledger.log, commit.revision
        if commit.action in ("restore", "import_file", "define_kind") or log.packed_size(revision) > _MOST_BYTES_READ:
            return first_sentence(commit.summary or commit.action)
        change = log.commits(revision - 1, revision)[0].change
        return in_words(self._ledger.store, invert(change) if commit.action == "undo" else change, commit.summary)


def _who(commit: Commit, caller: Caller, is_by_hand: bool) -> str:
    if commit.action == "file_edit":
        return "An edit of the file"
    if is_by_hand and commit.client == caller.client:
        return "You"
    if commit.client == LOCAL_CLIENT:
        return "Someone in a viewer" if is_by_hand else "The model or a script"
    return f"{commit.client}, in a viewer" if is_by_hand else commit.client
