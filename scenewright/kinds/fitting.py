"""Giving an object the parts of a template, while keeping what its user did to the old ones."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from scenewright.components import Made, Recipe
from scenewright.core import names, pose, update
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.kinds.template import ROLES_BY_SIZE, Template, look_hash, shape_hash


class Discarded(NamedTuple):
    edited: list[str]
    """The parts that had been moved or resized by hand."""
    restored: list[str]
    """The parts that are there again, after some had been deleted."""


def made_parts(store: Store, object_id: int) -> dict[str, tuple[Node, Made]]:
    """The parts that its kind gave an object, by their names within the kind. Other objects below it are passed by."""
    found = {}
    pending = [object_id]
    for parent in pending:
        for node in (store.nodes[child] for child in sorted(store.children.get(parent, ()))):
            if made := node.get(Made):
                found[made.part] = (node, made)
            if node.id in store.children and (made or (node.part and not node.get(Recipe))):
                pending.append(node.id)
    return found


def fit(store: Store, object_id: int, template: Template, expected: int = 0) -> Discarded:
    """Replace an object's made parts, of which there were `expected`. A part that is made again keeps its id."""
    owner = store.nodes[object_id]
    old = made_parts(store, object_id)
    paint = _Paint(old.values())
    roles = _roles_by_look(made for _, made in old.values())
    fresh_ids = iter(store.new_ids(sum(part.name not in old for part in template.parts)))
    edited = [node.name for node, made in old.values() if shape_hash(node) != made.shape]
    were_deleted, holders = len(old) < expected, {node.parent for node, _ in old.values()} - {object_id}
    stale = [node for key, (node, _) in old.items() if key not in template.names]
    ids: dict[int | None, int] = {template.top.id: object_id}
    fitted = []
    added: dict[str, Node] = {}
    for part in template.parts:
        made = part.get(Made)
        assert made is not None
        if part.name in old:
            was = old[part.name][0]
            node = successor(was, part.placed(was.id, was.name, ids[part.parent], part.position, was.locked))
        else:
            name = _free_name(store, made.name_within(owner.name) or made.part, added)
            node = added[name] = part.placed(next(fresh_ids), name, ids[part.parent], part.position, False)
        if material := paint.of(made):
            node = replace(node, material=material)
        if made.role in ROLES_BY_SIZE and (role := roles.get(made.look, made.role)) != made.role:
            node = node.carrying(replace(made, role=role))
        ids[part.id] = node.id
        fitted.append(node)
    store.put(fitted)
    _remove(store, object_id, {node.id for node in stale}, holders - set(ids.values()))
    return Discarded(edited, list(added) if were_deleted else [])


def _roles_by_look(old: Iterable[Made]) -> dict[str, str]:
    """What was `main` stays so, even if new parameters make another part the largest."""
    found: dict[str, set[str]] = {}
    for made in old:
        found.setdefault(made.look, set()).add(made.role)
    return {look: roles.pop() for look, roles in found.items() if len(roles) == 1 and roles <= ROLES_BY_SIZE}


def successor(was: Node, node: Node) -> Node:
    """`node` with the tags, properties, visibility and notes that the one before it had."""
    kept = [one for one in was.components if not one.built]
    if not kept and (was.tags, was.properties, was.visible) == (node.tags, node.properties, node.visible):
        return node
    return replace(
        node,
        tags=tuple(dict.fromkeys((*was.tags, *node.tags))),
        properties={**node.properties, **was.properties} if node.properties else was.properties,
        visible=was.visible,
    ).carrying(*kept)


def _free_name(store: Store, wanted: str, added: Mapping[str, Node]) -> str:
    wanted = names.shortened(wanted)
    name, number = wanted if names.parse_id(wanted) is None else f"{wanted}_part", 1
    while name in store.ids_by_name or name in added:
        number = max(number + 1, store.first_free_number(wanted))
        name = names.numbered(wanted, number)
    store.outlook.note_claim(wanted, name)
    return name


def _remove(store: Store, object_id: int, stale: set[int], holders: Iterable[int | None]) -> None:
    """What the user hung on a part that goes stays with the object. `holders` go too if they are left empty."""
    if orphans := [child for part in stale for child in store.children.get(part, ()) if child not in stale]:
        pose.reparent(store, orphans, object_id)
    if stale:
        store.remove(stale)
    empty = [i for i in holders if i in store.nodes and i not in store.children and not store.nodes[i].has_shape]
    if empty:
        update.delete(store, empty)


class _Paint:
    """The materials that the user set. A new part gets one if all the parts that looked like it have it."""

    def __init__(self, old: Iterable[tuple[Node, Made]]) -> None:
        self._by_part: dict[str, Material | None] = {}
        self._by_look: dict[str, set[Material | None]] = {}
        for node, made in old:
            if node.has_shape:
                material = self._by_part[made.part] = None if look_hash(node.material) == made.look else node.material
                self._by_look.setdefault(made.look, set()).add(material)

    def of(self, made: Made) -> Material | None:
        if made.part in self._by_part:
            return self._by_part[made.part]
        # A look that is new follows only a colour that the whole object was given.
        alike = self._by_look.get(made.look) or set().union(*self._by_look.values())
        colors = {material and material.color for material in alike}
        return min(alike, key=repr) if len(colors) == 1 else None
