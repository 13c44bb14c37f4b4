"""Undo, redo, checkpoints and restore."""

from typing import Any

from scenewright.core import values
from scenewright.core.history import Commit, describe
from scenewright.graph.base import GraphBase
from scenewright.storage import travel
from scenewright.storage.log import MAX_COMMITS


class HistoryMethods(GraphBase):
    """A past state is named by a revision number or by a checkpoint's name."""

    def undo(self, steps: int = 1, *, force: bool = False) -> list[Commit]:
        """Take back the latest commits and return them. Another client's are taken back only with `force`."""
        return self._step(steps, forward=False, force=force)

    def redo(self, steps: int = 1, *, force: bool = False) -> list[Commit]:
        """Bring back what was undone since the last edit."""
        return self._step(steps, forward=True, force=force)

    def _step(self, steps: int, *, forward: bool, force: bool) -> list[Commit]:
        steps = values.whole(steps, "steps", 1, MAX_COMMITS)
        with self.ledger.transaction("undo", travels=True) as transaction:
            return travel.step(self.ledger, steps, transaction.client, forward=forward, force=force)

    def checkpoint(self, name: str) -> str:
        """Keep the present scene under a name, which is returned in its normal form."""
        with self.ledger.transaction("checkpoint", travels=True):
            return travel.checkpoint(self.ledger, name)

    def restore(self, past: int | str) -> dict[str, Any]:
        """Make the scene what it was, as a new commit that can be undone. Returns what changed, as `diff` does."""
        with self.ledger.transaction("restore", travels=True) as transaction:
            return describe(travel.restore(self.ledger, past, transaction.client))

    def diff(self, past: int | str) -> dict[str, Any]:
        """The names `added`, `removed` and `changed` since then, which `fields` changed, and `counts`."""
        with self.ledger.reading():
            return describe(travel.change_since(self.ledger, past))

    def history(self, limit: int = 20, until: int | None = None) -> dict[str, Any]:
        """The latest `commits` up to revision `until`, newest first, and the `checkpoints`."""
        with self.ledger.reading():
            log, head = self.ledger.log, self.ledger.head
            oldest, last = log.oldest(), head.revision if until is None else min(until, head.revision)
            commits = log.commits(max(oldest, last - limit), last, changes=False)
            return {
                "commits": [commit.to_dict() for commit in reversed(commits)],
                "total": head.revision - oldest,
                "next_cursor": str(last - limit) if last - limit > oldest else None,
                "checkpoints": log.checkpoints(),
                "revision": head.revision,
                "oldest_revision": oldest,
                "can_undo": head.stacks.undo > oldest,
                "can_redo": head.stacks.redo > oldest,
            }
