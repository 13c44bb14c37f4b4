"""The order in which rows are applied: each after those that it refers to, wherever they stand in the file."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from scenewright.core.errors import SceneError, listed
from scenewright.core.store import Store
from scenewright.formats.tables.fields import REFERENCES
from scenewright.formats.tables.matching import Match
from scenewright.formats.tables.table import Table


class References:
    """Looks up what a `parent`, `template` or `on` cell names: a row of the table, or else an object of the scene."""

    def __init__(self, store: Store, table: Table, matches: list[Match]) -> None:
        self._store = store
        self._table = table
        self._by_name = {match.name: match for match in reversed(matches)}
        self._by_name |= {match.given_name: match for match in matches}
        self._by_id = {match.id: match for match in matches if match.id is not None}

    def id_of(self, match: Match, field: str) -> int:
        """Only once the rows that `match` waits for have been applied."""
        name = match.row.fields[field]
        target = self._by_name.get(name)
        try:
            return target.id if target and target.id is not None else self._store.require(name).id
        except SceneError as error:
            raise self._table.refusal(match.row, error, field) from None

    def has_no_rows(self, ids: Iterable[int]) -> bool:
        return self._by_id.keys().isdisjoint(ids)

    def _awaited(self, match: Match) -> Iterator[Match]:
        fields = match.row.fields
        for field in REFERENCES:
            if field in fields and (match.is_new or field != "template"):
                if target := self._by_name.get(fields[field]):
                    yield target
                elif node := self._store.find(fields[field]):
                    yield from self._carrier(node.id)
        if "parent" not in fields and match.id is not None and not match.is_new:
            yield from self._carrier(self._store.nodes[match.id].parent)

    def _carrier(self, node_id: int | None) -> Iterator[Match]:
        """The nearest row that would move this node: its own, or that of one above it."""
        while node_id is not None and node_id not in self._by_id:
            node_id = self._store.nodes[node_id].parent
        if node_id is not None:
            yield self._by_id[node_id]

    def waves(self, matches: list[Match]) -> Iterator[list[Match]]:
        """Groups of rows that do not depend on one another."""
        sorter = TopologicalSorter({match: list(self._awaited(match)) for match in matches})
        try:
            sorter.prepare()
        except CycleError as cycle:
            raise self._refuse_cycle(cycle.args[1]) from None
        held: list[Match] = []
        while sorter.is_active():
            wave: list[Match] = []
            for match in sorter.get_ready():
                # These wait as long as they can, until a template or a support has all its pieces.
                (held if "template" in match.row.fields or "on" in match.row.fields else wave).append(match)
            if not wave:
                wave, held = held, []
            yield sorted(wave, key=lambda match: match.row.number)
            sorter.done(*wave)

    def _refuse_cycle(self, ring: list[Match]) -> SceneError:
        match, field = next((match, field) for match in ring for field in REFERENCES if field in match.row.fields)
        members = listed([member.name for member in ring[1:]])
        message = f"following parent, template and on leads in a circle through {members}. Empty one of those cells."
        return self._table.refusal(match.row, SceneError(message, "cycle"), field)
