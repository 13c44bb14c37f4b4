"""What all of SceneGraph's methods stand on: opening, locking, transactions and choosing objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from scenewright.core import names
from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.core.history import LOCAL_CLIENT
from scenewright.core.store import Store
from scenewright.graph.edit import Edit
from scenewright.graph.results import Edited, NodesByName, SceneObject
from scenewright.kinds.maker import Maker
from scenewright.kinds.registry import KindRegistry
from scenewright.query import select
from scenewright.query.select import Where
from scenewright.spatial.carrying import carried, loads_on
from scenewright.spatial.filters import narrow
from scenewright.storage import sources
from scenewright.storage.autosave import Autosave
from scenewright.storage.ledger import Ledger, Listener, Transaction
from scenewright.storage.workspace import PathLike, Workspace


class Targets(NamedTuple):
    """What an edit is aimed at."""

    store: Store
    ids: list[int]
    single: bool
    edit: Edit

    def result(self) -> Edited:
        return self.edit.object(self.ids[0]) if self.single else self.edit.selection(self.ids)

    def carrying(self, carry: bool) -> AbstractContextManager[None]:
        """A block in which what rests on them now goes along, if `carry`."""
        if not carry or not (loads := loads_on(self.store, self.ids)):
            return nullcontext()
        riders = [self.store.nodes[one].name for load in loads.values() for one in load]
        self.edit.maker.note(f"Carried along: {listed(riders, 10)}.")
        return carried(self.store, loads)


class GraphBase:
    def __init__(
        self,
        path: PathLike | None = None,
        *,
        workspace: PathLike | None = None,
        asset_dirs: Iterable[PathLike] = (),
        read_only: bool = False,
        lazy: bool = False,
    ) -> None:
        """A scene in memory, or with `path` one whose every edit is on disk before it returns.

        With `workspace`, files are written only there, and read only there and in `asset_dirs`.
        With `lazy`, the file is opened, and a damaged one reported, at first use.
        """
        self.ledger = Ledger(None if path is None else Path(path).resolve(), read_only)
        self.workspace = Workspace(self.ledger, None if workspace is None else Path(workspace), map(Path, asset_dirs))
        self.kinds = KindRegistry(partial(sources.read_file, self.workspace))
        if not lazy:
            try:
                self.refresh()
            except SceneError:
                self.ledger.close()
                raise
        self._autosave = None if path is None else Autosave(self.ledger)

    def close(self) -> None:
        """Refresh the snapshot and release the files. No edit depends on this being called."""
        if self._autosave:
            self._autosave.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def refresh(self) -> None:
        """Take in what other processes have done, and tell listeners. Every other method does this too."""
        with self.ledger.reading():
            pass

    @property
    def revision(self) -> int:
        """The number of the latest commit."""
        with self.ledger.reading():
            return self.ledger.head.revision

    @property
    def nodes(self) -> Mapping[str, SceneObject]:
        return NodesByName(self.ledger)

    def transaction(
        self, action: str = "transaction", *, dry_run: bool = False, client: str = LOCAL_CLIENT
    ) -> AbstractContextManager[Transaction]:
        """Make the edits in a `with` block one commit and one undo. An exception or `dry_run` takes them all back."""
        return self.ledger.transaction(action, client, keep=not dry_run)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each Commit, in order, whichever process made it. Returns a function that stops this.

        The listener runs with the scene locked, possibly on another thread: it may use the scene but should be quick.
        """
        with self.ledger.reading():
            self.ledger.listeners.append(listener)

        def unsubscribe() -> None:
            with self.ledger.lock:
                if listener in self.ledger.listeners:
                    self.ledger.listeners.remove(listener)

        return unsubscribe

    def _copy(self) -> Store:
        """The scene as it is now, for long work outside the lock."""
        with self.ledger.reading() as store:
            return store.copy()

    @staticmethod
    def _select(store: Store, pattern: str, where: Where | None = None, parts: bool = False) -> list[int]:
        ids = select.matching(store, pattern, parts)
        return narrow(store, select.filtered(store, ids, where), where) if where else ids

    @contextmanager
    def _making(self, action: str) -> Iterator[Edit]:
        """A transaction that kinds take part in."""
        with self.transaction(action) as transaction:
            edit = Edit(self.ledger.store, transaction, Maker(self.ledger.store, self.kinds))
            yield edit
            edit.finish()

    @contextmanager
    def _editing(self, action: str, name: str | None, where: Where | None, parts: bool = False) -> Iterator[Targets]:
        """A transaction on the objects that `name` and `where` choose, of which there must be at least one."""
        if name is None and all(value in (None, []) for key, value in (where or {}).items() if key != "within"):
            raise SceneError("name is missing. Send an object's name, a pattern such as 'chair*', or where filters.")
        with self._making(action) as edit:
            store = edit.store
            name = "*" if name is None else name
            exact = not names.is_pattern(name)
            ids = [store.require(name).id] if exact else []
            if where or not exact:
                ids = self._select(store, name, where, parts or exact)
            if not ids:
                raise SceneError(self._explain_no_match(store, name, where, parts), "not_found")
            first = store.nodes[ids[0]].name
            edit.transaction.summary = f"{action}: {first if len(ids) == 1 else counted(len(ids), 'object')}"
            yield Targets(store, ids, exact and not where, edit)

    def _explain_no_match(self, store: Store, pattern: str, where: Mapping[str, Any] | None, parts: bool) -> str:
        nothing = f"Nothing matches {shown(pattern)}" + (f" where {shown(dict(where), 200)}." if where else ".")
        if where and (unknown := select.unknown_property(store, where)):
            return nothing + unknown
        if not parts and store.parts and (hidden := self._select(store, pattern, where, parts=True)):
            return f"{nothing} {counted(len(hidden), 'part')} would: send parts=true to include parts."
        if where and (unfiltered := select.matching(store, pattern, parts)):
            return f"{nothing} Without where, {counted(len(unfiltered), 'object')} would."
        return nothing + store.nearest(names.lookup_key(pattern))
