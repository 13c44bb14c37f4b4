"""The kinds that a scene holds itself: written as steps, or taken from an object."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import orjson

from scenewright.components import Label, Made
from scenewright.core import limits, names, pose, values
from scenewright.core.change import Definition
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import EMPTY, Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.transform import ZERO
from scenewright.geometry.units import METRES, SIDES
from scenewright.kinds.kind import Kind, RunSteps
from scenewright.kinds.limits import MAX_DESCRIPTION_LENGTH, MAX_PARAMETER_BYTES, MAX_PARTS
from scenewright.kinds.parameters import Values, declared
from scenewright.kinds.steps import StepRecipe
from scenewright.kinds.template import TOP, nodes_as_parts


def define(store: Store, name: str, given: Mapping[str, Any], source_id: int | None) -> None:
    """Store a kind, from its `description`, `units`, `parameters` and `steps`, of which None means not given."""
    old = store.definitions.get(name)
    before = orjson.loads(old.body) if old else {}
    body = {key: value for key, value in given.items() if value is not None}
    nodes: tuple[Node, ...] = ()
    if source_id is not None:
        if stray := [key for key in body if key != "description" and body[key]]:
            raise SceneError(f"{stray[0]} does not go with source, whose parameters are its size in metres.")
        body["parameters"], nodes = taken_from(store, source_id)
    elif "steps" not in body:
        if old is None:
            raise SceneError("send steps that make it, or source, an object that it should look like.")
        changed = body.get("parameters", {})
        declared(changed)
        body = before | body | {"parameters": _with_defaults(before.get("parameters", {}), changed)}
        nodes = old.nodes
    body = {"description": before.get("description", "")} | body
    ordered: dict[str, Any] = {key: body[key] for key in ("description", "units", "parameters", "steps") if key in body}
    kind_from(name, ordered, nodes)
    store.define(name, orjson.dumps(values.properties(ordered, "its definition", MAX_PARAMETER_BYTES)), nodes)


def _with_defaults(specs: Mapping[str, Any], changed: Mapping[str, Any]) -> dict[str, Any]:
    """A bare value changes only a parameter's default, and keeps its range."""
    return dict(specs) | {
        key: {**specs[key], "default": new} if isinstance(specs.get(key), dict) and not isinstance(new, dict) else new
        for key, new in changed.items()
    }


def steps_of(store: Store, name: str) -> list[Any] | None:
    steps: list[Any] | None = orjson.loads(found.body).get("steps") if (found := store.definitions.get(name)) else None
    return steps


def kind_of(definition: Definition) -> Kind:
    """Raises SceneError."""
    return kind_from(definition.name, orjson.loads(definition.body), definition.nodes)


def kind_from(name: str, body: Mapping[str, Any], nodes: Sequence[Node] = ()) -> Kind:
    """From `description`, `units`, `parameters`, and either `steps` or the `nodes` of an object."""
    units = checked_units(body.get("units", "m"))
    parameters = declared(body.get("parameters", {}))
    description = str(body.get("description", ""))[:MAX_DESCRIPTION_LENGTH]
    if nodes:
        return Kind(name, description, parameters, partial(_stretched, nodes), tags=nodes[0].tags)
    recipe = StepRecipe(body.get("steps"), parameters)
    return Kind(name, description, parameters, recipe, units, contains=recipe.contains)


def checked_units(units: object) -> str:
    if units not in list(METRES):
        raise SceneError(f"units must be one of {', '.join(METRES)}, not {shown(units)}.")
    return str(units)


def taken_from(store: Store, source_id: int) -> tuple[dict[str, Any], tuple[Node, ...]]:
    """The size parameters and the nodes of a kind whose objects look like this one, standing on their position."""
    source, world = store.nodes[source_id], store.world
    members = store.subtree(source_id) if source.primitive == "group" else store.with_parts(source_id)
    if len(members) > MAX_PARTS:
        raise SceneError(f"{source.name!r} has {len(members):,} parts; the most is {MAX_PARTS:,}.", "limit_exceeded")
    # Its heading is where it was put, while a tilt, such as a wheel's, is part of what it is.
    frame = transform.compose(world.position(source_id), (0.0, world.rotation(source_id)[1], 0.0))
    box = world.bounds_in(frame, [member for member in members if store.nodes[member].has_shape])
    if box is None:
        raise SceneError(f"{source.name!r} has no shape to make a kind of.")
    x, _, z = centre(box)
    inward = transform.invert(transform.multiply(frame, transform.compose((x, box[1], z))))
    whole = transform.decompose(transform.multiply(inward, world.matrix(source_id)), source.scale)
    _, body, *below = nodes_as_parts(store, members, _part_names(store, members))
    body = replace(body.without(Label), **whole._asdict(), tags=(), properties=EMPTY, visible=True)
    top = replace(TOP, tags=source.tags, properties=source.properties)
    if not body.has_shape and (whole.rotation, whole.scale) == (ZERO, transform.ONE):  # It only held the others.
        top = replace(top, components=body.without(Made).components)
        below = [_moved_up(node, whole.position) if node.parent == body.id else node for node in below]
    else:
        below.insert(0, body)
    limit = {"min": limits.MIN_SIZE, "max": limits.MAX_SIZE}
    sides = zip(SIDES, transform.tidy(extent(box)), strict=True)
    return {side: {"default": length, **limit} for side, length in sides if length >= limits.MIN_SIZE}, (top, *below)


def _moved_up(node: Node, offset: transform.Vec3) -> Node:
    return replace(node, parent=TOP.id, position=transform.tidy(transform.add(node.position, offset)))


def _part_names(store: Store, members: Sequence[int]) -> dict[int, str]:
    """Without the source's own name in front, since each copy puts its own there."""
    prefix = f"{store.nodes[members[0]].name}_"
    taken: dict[str, int] = {}
    for member in (*members[1:], members[0]):
        node = store.nodes[member]
        wanted = "body" if member == members[0] else node.name.removeprefix(prefix)
        name, number = names.usable_name(wanted, "part"), 1
        while name in taken:
            number += 1
            name = names.numbered(wanted, number)
        taken[name] = member
    return {member: name for name, member in taken.items()}


def _stretched(nodes: Sequence[Node], parameters: Values, run: RunSteps) -> Sequence[Node]:
    store = Store(nodes)
    natural = store.world.dimensions(nodes[0].id)
    width, height, depth = (float(parameters.get(side, length)) for side, length in zip(SIDES, natural, strict=True))
    if (width, height, depth) == transform.tidy(natural):
        return nodes
    pose.resize(store, nodes[0].id, (width, height, depth))
    return [store.nodes[node_id] for node_id in store.subtree(nodes[0].id)]
