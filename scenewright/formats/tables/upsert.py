"""Applying a table to a scene: rows that match an object update it, and the others add one."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from scenewright import progress
from scenewright.components import Made, Recipe
from scenewright.core import names, pose, update
from scenewright.core.change import Change, of_nodes
from scenewright.core.errors import SceneError, counted, listed
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.formats.source import Warnings
from scenewright.formats.tables import recipes, revise, staging, standing
from scenewright.formats.tables.differences import differences
from scenewright.formats.tables.matching import Match, first_free, give_names, match_rows
from scenewright.formats.tables.order import References
from scenewright.formats.tables.table import Table, TableImport
from scenewright.geometry import transform
from scenewright.geometry.transform import Vec3
from scenewright.kinds.maker import Maker
from scenewright.spatial.filters import narrow
from scenewright.spatial.placement import place

_T = TypeVar("_T")
_MOST_COMPARED = 20


def upsert(maker: Maker, table: Table, create: bool, warnings: Warnings) -> TableImport:
    """All of the table or, with a SceneError that names a cell, none of it."""
    store = maker.store
    with _stored_poses(store), store.recording() as change:
        matches = match_rows(store, table)
        skipped = [] if create else [match.row.key for match in matches if match.is_new]
        matches = [match for match in matches if create or not match.is_new]
        displaced = give_names(store, table, matches)
        _Upsert(maker, table, matches).run()
        waiting = staging.set_out(maker, matches)
    warnings.extend(maker.notes)
    if skipped:
        warnings.add(
            f"{counted(len(skipped), 'row')} matched no object and added none, as create is false: {listed(skipped)}."
        )
    if displaced:
        warnings.add(f"Some names were taken: {listed([f'{m.name} is {m.given_name}' for m in displaced])}.")
    if plain := [m.given_name for m in matches if _is_drafted(m) and revise.needs_stand_in(m.row.fields)]:
        warnings.add(
            f"A table holds no meshes, so boxes or empty groups stand in for {listed(plain)}. Use template for shapes."
        )
    drafted = (match for match in matches if _is_drafted(match) and (table.up == "y" or "y" in match.row.fields))
    if buried := [match.given_name for match in drafted if standing.is_half_buried(match.row)]:
        warnings.add(
            f"A position is an object's middle, so these are half below the ground: {listed(buried)}. To stand them "
            f"on it, undo and give a column 'elevation' of 0 in place of {table.up!r}."
        )
    changed = _changed_objects(store, change, {match.id for match in matches if not match.is_new})
    nodes = of_nodes(change)
    pairs = (nodes.get(match.id or 0, (None, None)) for match in matches if match.id in changed)
    return TableImport(
        created=[match.given_name for match in matches if match.is_new],
        updated=[match.given_name for match in matches if match.id in changed],
        unchanged=[match.given_name for match in matches if not match.is_new and match.id not in changed],
        skipped=skipped,
        properties=_kept_properties(table),
        warnings=warnings.to_list(),
        unplaced=waiting,
        changes={
            new.name: differences(old, new) for old, new in itertools.islice(pairs, _MOST_COMPARED) if old and new
        },
    )


def _is_drafted(match: Match) -> bool:
    return match.is_new and "template" not in match.row.fields and "kind" not in match.row.fields


def _is_copied(match: Match) -> bool:
    return match.is_new and "template" in match.row.fields


def _kept_properties(table: Table) -> list[str]:
    """Without the columns that set a parameter in every row."""
    offered = {key for row in table.rows for key in row.fields.get("parameters", ())}
    return [key for key in table.properties if key not in offered or any(key in row.properties for row in table.rows)]


def _changed_objects(store: Store, change: Change, ids: set[int | None]) -> set[int]:
    remaining = change.keys() & store.nodes.keys()  # Remaking may remove parts.
    return {found for node_id in remaining for found in (node_id, store.owner(node_id)) if found in ids}


@contextmanager
def _stored_poses(store: Store) -> Iterator[None]:
    """A table is about where objects were put, so what devices report of their places is lifted meanwhile."""
    moving = {node_id: live for node_id, live in store.live.items() if live.position or live.rotation}
    store.set_live(dict.fromkeys(moving))
    try:
        yield
    finally:
        store.set_live(moving)


class _Upsert:
    """Each step takes a whole wave of rows and hands the store one change."""

    def __init__(self, maker: Maker, table: Table, matches: list[Match]) -> None:
        self._maker = maker
        self._store = store = maker.store
        self._table = table
        self._matches = matches
        self._references = References(store, table, matches)
        self._reserved = {match.given_name for match in matches}
        self._awaited_names = {match.given_name for match in matches if match.is_new}
        """No part that a kind makes meanwhile may take one of these."""
        self._last_number: dict[str, int] = {}

    def run(self) -> None:
        self._rename([match for match in self._matches if not match.is_new])
        new = [match for match in self._matches if match.is_new]
        for match, node_id in zip(new, self._store.new_ids(len(new)), strict=True):  # So that they list in row order.
            match.id = node_id
        done = 0
        for wave in self._references.waves(self._matches):
            progress.report(done / len(self._matches), "Applying rows")
            done += len(wave)
            self._store.put(self._each(filter(_is_drafted, wave), self._drafted))
            self._copy(list(filter(_is_copied, wave)))
            present = [match for match in wave if not _is_drafted(match)]
            self._each((match for match in present if recipes.speaks_of_a_kind(match.row)), self._make)
            undersides = {match: self._wanted_underside(match) for match in wave}
            self._reparent([match for match in present if "parent" in match.row.fields])
            self._revise(present)
            self._stand({match: height for match, height in undersides.items() if height is not None})
            self._each((match for match in wave if match.is_new), self._check)
            self._each((match for match in wave if "on" in match.row.fields), self._rest, "on")

    def _each(self, matches: Iterable[Match], step: Callable[[Match], _T], field: str | None = None) -> list[_T]:
        """`step` for each, with the row added to an error."""
        results = []
        for match in matches:
            progress.stop_if_cancelled()
            try:
                results.append(step(match))
            except SceneError as error:
                if "row" in error.details:
                    raise
                raise self._table.refusal(match.row, error, field) from None
        return results

    def _together(self, matches: list[Match], edit: Callable[[list[int]], None], field: str | None = None) -> None:
        """One edit of all their objects. If it is refused, it is repeated for each, which shows the row at fault."""
        try:
            with self._store.recording():
                edit([self._node(match).id for match in matches])
        except SceneError:
            self._each(matches, lambda match: edit([self._node(match).id]), field)

    def _node(self, match: Match) -> Node:
        if (node := self._store.nodes.get(match.id or 0)) is None:
            error = SceneError("another row remakes the object that this is a part of, without it. Delete this row.")
            raise self._table.refusal(match.row, error)
        return node

    def _check_unlocked(self, match: Match) -> None:
        self._store.check_unlocked([self._node(match).id])

    def _rename(self, matches: list[Match]) -> None:
        renamed = [match for match in matches if self._node(match).name != match.given_name]
        self._each(renamed, self._check_unlocked, "name")
        self._store.put([replace(self._node(match), name=match.given_name) for match in renamed])

    def _make(self, match: Match) -> None:
        store = self._store
        if _is_copied(match) or not match.is_new:
            recipes.revise(self._maker, self._node(match).id, match.row)
        else:
            match.id = recipes.add(self._maker, match.given_name, match.row)
        below = (store.nodes[member] for member in store.subtree(self._node(match).id))
        if usurpers := [node for node in below if node.name in self._awaited_names and node.id != match.id]:
            store.put([replace(node, name=self._free_name(node.name)) for node in usurpers if node.get(Made)])

    def _drafted(self, match: Match) -> Node:
        recipes.check_without_kind(match.row)
        parent = self._references.id_of(match, "parent") if "parent" in match.row.fields else None
        node = revise.drafted(match.id or 0, match.given_name, parent, match.row)
        return (
            node if parent is None else pose.posed(self._store, node, transform.compose(node.position, node.rotation))
        )

    def _copy(self, matches: list[Match]) -> None:
        """Each starts where its template stands, with all below that, visible and unlocked."""
        store = self._store
        templates = [self._references.id_of(match, "template") for match in matches]
        families = {top: [store.nodes[member] for member in store.subtree(top)] for top in set(templates)}
        fresh_ids = iter(store.new_ids(sum(len(families[top]) for top in templates) - len(templates)))
        added = []
        for match, template in zip(matches, templates, strict=True):
            top, *below = families[template]
            new_id = {top.id: match.id or 0} | {node.id: next(fresh_ids) for node in below}
            added.append(replace(top, id=new_id[top.id], name=match.given_name, part=False, visible=True, locked=False))
            for node in below:
                name = self._free_name(f"{match.given_name}_{node.name.removeprefix(f'{top.name}_')}")
                added.append(
                    replace(node, id=new_id[node.id], name=name, parent=new_id[node.parent or 0], locked=False)
                )
        store.put(added)

    def _free_name(self, wanted: str) -> str:
        in_scene, reserved = self._store.ids_by_name, self._reserved
        wanted = names.usable_name(wanted, "part")
        name = first_free(wanted, lambda name: name in reserved or name in in_scene, self._last_number)
        reserved.add(name)
        return name

    def _reparent(self, matches: list[Match]) -> None:
        store = self._store
        moves: dict[int, list[Match]] = {}
        for match in matches:
            parent, present = self._references.id_of(match, "parent"), self._node(match).parent
            # An inventory names the object, also where a child hangs from one of its parts.
            if present is None or parent not in (present, store.owner(present)):
                moves.setdefault(parent, []).append(match)
        for parent, children in moves.items():
            self._each(children, self._check_unlocked, "parent")
            self._together(children, partial(self._adopt, parent), "parent")

    def _adopt(self, parent: int, ids: list[int]) -> None:
        """`reparent` passes over a node that lies below another of `ids`, so that one goes in a later round."""
        while waiting := [node_id for node_id in ids if self._store.nodes[node_id].parent != parent]:
            pose.reparent(self._store, waiting, parent)

    def _revise(self, matches: list[Match]) -> None:
        store = self._store
        wholes = {match.id for match in matches if self._speaks_for_parts(self._node(match))}
        revised = self._each(
            matches, lambda match: revise.revised(store, self._node(match), match.row, match.id in wholes)
        )
        changed = {match: node for match, node in zip(matches, revised, strict=True) if node is not self._node(match)}
        moved = {match for match, node in changed.items() if differ_in_space(self._node(match), node)}
        self._each(
            changed, lambda m: store.check_unlocked(store.subtree(changed[m].id) if m in moved else [changed[m].id])
        )
        store.put(changed.values())
        composites = [match for match in matches if match.id in wholes]
        moved.update(itertools.compress(composites, self._each(composites, self._resize)))
        self._each((match for match in matches if match in moved and not match.is_new), self._check)
        self._paint(composites)

    def _wanted_underside(self, match: Match) -> float | None:
        return standing.wanted_underside(
            self._store, None if _is_drafted(match) else match.id, match.row, self._table.up
        )

    def _stand(self, undersides: dict[Match, float]) -> None:
        store = self._store
        stood = {match: standing.stood(store, self._node(match), height) for match, height in undersides.items()}
        moved = {match: node for match, node in stood.items() if node is not self._node(match)}
        self._each(moved, lambda match: store.check_unlocked(store.subtree(moved[match].id)))
        store.put(moved.values())

    def _speaks_for_parts(self, node: Node) -> bool:
        """Whether a row's size and finish reach below its node. They do not where the parts have rows of their own."""
        parts = self._store.parts.get(node.id)
        return self._references.has_no_rows(parts) if parts else not node.has_shape

    def _resize(self, match: Match) -> bool:
        node = self._node(match)
        if dimensions := revise.new_dimensions(self._store, node, match.row.fields):
            self._store.check_unlocked(self._store.with_parts(node.id))
            self._resize_whole(node, dimensions)
        return dimensions is not None

    def _resize_whole(self, node: Node, dimensions: Vec3) -> None:
        if node.get(Recipe):
            self._maker.set_dimensions([node.id], dimensions)
        else:
            pose.resize(self._store, node.id, dimensions)

    def _paint(self, matches: list[Match]) -> None:
        store = self._store
        by_finish: dict[revise.Finish, list[Match]] = {}
        for match in matches:
            if finish := revise.new_finish(store, self._node(match), match.row.fields):
                by_finish.setdefault(finish, []).append(match)
        for finish, alike in by_finish.items():
            self._together(alike, partial(update.paint, store, fields=dict(finish)))

    def _check(self, match: Match) -> None:
        store, node = self._store, self._node(match)
        if node.part:
            if node.parent is None:
                error = SceneError("part needs a parent: the object that this is a part of.")
                raise self._table.refusal(match.row, error, "part")
            store.check_unlocked([node.parent])
        if node.parent is not None:
            pose.check_depth(store, node.id)
        pose.check_in_range(store, store.subtree(node.id) if node.id in store.children else [node.id])

    def _rest(self, match: Match) -> None:
        store, node_id, support = self._store, self._node(match).id, self._references.id_of(match, "on")
        if match.is_new or not narrow(store, [node_id], {"on": names.format_id(support)}):
            place(store, [node_id], "on", support)
