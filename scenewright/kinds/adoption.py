"""Taking in the kinds that an imported file defines, without changing what a name means in the scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import orjson

from scenewright.components import Recipe
from scenewright.core import names
from scenewright.core.change import Definition
from scenewright.core.store import Store
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.definitions import taken_from
from scenewright.kinds.fitting import made_parts
from scenewright.kinds.template import look_hash


def adopt(
    store: Store, definitions: Sequence[Definition], imported: Sequence[int], warn: Callable[[str], None]
) -> None:
    """`imported` are the file's nodes, already in the scene. A kind whose name means something else gets a number."""
    new, census = set(imported), objects_by_kind(store)
    objects = {one.name: sorted(census.get(one.name, set()) & new) for one in definitions}
    bodies = {one.name: orjson.loads(one.body) for one in definitions}
    taken = {one.name for one in definitions if _clashes(store, one, census.get(one.name, set()) - new)}
    while outer := {name for name, body in bodies.items() if name not in taken and taken & _added_by(body)}:
        taken |= outer
    renamed: dict[str, str] = {}
    for name in sorted(taken):
        used = {*store.definitions, *census, *bodies, *renamed.values()}
        renamed[name] = next(free for n in range(2, len(used) + 3) if (free := names.numbered(name, n)) not in used)
        warn(f"The scene has another kind named {name!r}, so the file's is {renamed[name]!r}.")
    for definition in definitions:
        name, body, nodes = renamed.get(definition.name, definition.name), bodies[definition.name], definition.nodes
        if name in store.definitions:
            continue
        for arguments in _additions(body):
            arguments["kind"] = renamed.get(arguments["kind"], arguments["kind"])
        if not nodes and "steps" not in body:  # A GLB holds an object's shape once, in the objects themselves.
            if not objects[definition.name]:
                continue
            nodes = taken_from(store, min(objects[definition.name], key=lambda one: _departures(store, one)))[1]
        store.define(name, orjson.dumps(body), nodes)
        for node in (store.nodes[one] for one in objects[definition.name] if name != definition.name):
            store.put([node.carrying(replace(recipe, kind=name)) for recipe in filter(None, [node.get(Recipe)])])


def _clashes(store: Store, definition: Definition, present_objects: set[int]) -> bool:
    if (present := store.definitions.get(definition.name)) is None:
        return bool(present_objects)  # They are of a package's kind, which this one would hide.
    return present.body != definition.body or definition.nodes not in ((), present.nodes)


def _additions(body: dict[str, Any]) -> list[dict[str, Any]]:
    """The arguments of its add_object steps."""
    steps = body["steps"] if isinstance(body.get("steps"), list) else []
    given = (step.get("arguments") for step in steps if isinstance(step, dict) and step.get("tool") == "add_object")
    return [arguments for arguments in given if isinstance(arguments, dict) and isinstance(arguments.get("kind"), str)]


def _added_by(body: dict[str, Any]) -> set[str]:
    return {arguments["kind"] for arguments in _additions(body)}


def _departures(store: Store, object_id: int) -> tuple[int, int]:
    """How far an object is from its kind: its painted parts, and its own parameters."""
    recipe = store.nodes[object_id].get(Recipe)
    painted = sum(look_hash(node.material) != made.look for node, made in made_parts(store, object_id).values())
    return painted, len(recipe.own) if recipe else 0
