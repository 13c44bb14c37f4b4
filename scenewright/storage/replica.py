"""A scene in memory that follows a commit log."""

from datetime import UTC, datetime

from scenewright import progress
from scenewright.core.change import Change, difference, merge
from scenewright.core.history import LOCAL_CLIENT, Commit
from scenewright.core.store import Store
from scenewright.storage.log import Head, Log


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Replica:
    """Not thread-safe. A revision of -1 means that `store` must be compared with the whole log."""

    def __init__(self, store: Store, head: Head) -> None:
        self.store = store
        self.head = head
        self.open_log: Log | None = None

    @property
    def log(self) -> Log:
        assert self.open_log is not None
        return self.open_log

    def pull(self) -> list[Commit]:
        """Apply what others have committed."""
        if self.log.head() == self.head:
            return []
        with self.log.transaction(write=False), progress.stage(0, 0):
            head, known = self.log.head(), self.head.revision
            if self.log.oldest() <= known < head.revision:
                commits = self.log.commits(known, head.revision)
            else:
                change = difference(self.store.everything(), {one.id: one for one in self.log.everything()})
                commits = [Commit(head.revision, now(), LOCAL_CLIENT, "open", "", change)] if change else []
        for commit in commits:
            self.store.apply(commit.change)
        self.head, self.store.next_id = head, head.next_id
        return commits

    def change_since(self, revision: int) -> Change | None:
        """None if the history no longer reaches back that far."""
        with self.log.transaction(write=False):
            if revision < self.log.oldest():
                return None
            change: Change = {}
            for commit in self.log.commits(revision, self.head.revision):
                merge(change, commit.change)
            return change
