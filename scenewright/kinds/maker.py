"""Making objects from kinds, and making them again in place."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scenewright import progress
from scenewright.components import Made, Recipe
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core import create, pose, update, values
from scenewright.core.change import NodeChange
from scenewright.core.errors import SceneError, listed
from scenewright.core.node import EMPTY, Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.transform import Vec3
from scenewright.geometry.units import METRES, SIDES
from scenewright.kinds import parameters
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.fitting import fit, made_parts, successor
from scenewright.kinds.kind import Kind, Part
from scenewright.kinds.parameters import Values
from scenewright.kinds.registry import KindRegistry, of_kind
from scenewright.kinds.riders import Riders
from scenewright.kinds.template import Template, look_hash, nodes_of_parts

_SIZE_TOLERANCE = 1e-6


class Maker:
    """Serves one edit, inside its transaction."""

    def __init__(self, store: Store, registry: KindRegistry) -> None:
        self.store = store
        self.registry = registry
        self._notes: list[str] = []
        self._edited: list[str] = []
        self._restored: list[str] = []
        self._carried: list[str] = []

    def note(self, sentence: str) -> None:
        """Tell the caller of something that was done besides what they asked for."""
        self._notes.append(sentence)

    @property
    def notes(self) -> tuple[str, ...]:
        edited = [f"Remaking discarded the edits made by hand to {listed(self._edited)}."] if self._edited else []
        deleted = f"Remaking discarded the deletion of parts, and brought back {listed(self._restored)}."
        carried = [f"What rests on it followed: {listed(list(dict.fromkeys(self._carried)))}."] if self._carried else []
        return (*edited, *([deleted] if self._restored else []), *carried, *dict.fromkeys(self._notes))

    def kind_of(self, node_id: int) -> Kind | None:
        """None for an object that has no kind, or whose package is missing."""
        recipe = self.store.nodes[node_id].get(Recipe)
        return None if recipe is None else self.registry.get(self.store, recipe.kind)

    def build(self, kind: Kind, given: Values = EMPTY, own: Values = EMPTY) -> tuple[Recipe, Template]:
        """What an object would be, with `given` over its `own` parameters. The scene is not touched."""
        try:
            own = parameters.merged(kind.parameters, own, given)
            full = {key: own.get(key, parameter.default) for key, parameter in kind.parameters.items()}
            template = self.registry.template(self.store, kind, full)
        except SceneError as error:
            raise of_kind(kind.name, error) from None
        return Recipe(kind.name, full, tuple(own), len(template.parts)), template

    def add(self, kind: Kind, draft: Node, given: Values = EMPTY, color: str | None = None) -> int:
        """Make an object with the name, parent, world pose, tags and properties of `draft`."""
        if color is not None and "color" in kind.parameters and isinstance(given, Mapping):
            given, color = {"color": color, **given}, None
        recipe, template = self.build(kind, self._in_units_of(kind, given))
        self.store.check_room_for(1 + len(template.parts))
        draft = replace(draft, tags=values.tags((*kind.tags, *draft.tags)))
        object_id = create.add_node(self.store, _top(draft, template, recipe))
        fit(self.store, object_id, template)
        self._check(object_id)
        if color is not None:
            main = [node.id for node, made in made_parts(self.store, object_id).values() if made.role == MAIN_ROLE]
            update.paint(self.store, main or [object_id], update.material_fields(color))
        return object_id

    def set_parameters(self, ids: Sequence[int], given: Values) -> None:
        """Remake objects. What rests on them follows."""
        for object_id in self._each(ids):
            with self._naming(object_id):
                kind = self._require_kind(object_id)
                self._remake(object_id, kind, self._in_units_of(kind, given))

    def set_dimensions(self, ids: Sequence[int], dimensions: Vec3) -> None:
        """Through the parameters for its sides where an object has them, and else by stretching it."""
        store = self.store
        store.check_unlocked(member for top in store.outermost(ids) for member in store.subtree(top))
        for node_id in self._each(ids):  # Children do not inherit dimensions, so each takes them itself.
            if not self._remake_at(node_id, dimensions):
                pose.resize(store, node_id, dimensions)

    def _remake_at(self, object_id: int, dimensions: Vec3) -> bool:
        """False if it has no parameters for its sides, or they do not reach `dimensions`."""
        kind, recipe = self.kind_of(object_id), self.store.nodes[object_id].get(Recipe)
        if kind is None or recipe is None:
            return False
        axes = {side: axis for axis, side in enumerate(SIDES) if _is_length(kind, side)}
        if "path" in kind.parameters:  # Its width is across the path, and no side of its bounds.
            axes.pop("width", None)
        if not axes:
            return False
        scale = transform.axis_lengths(self.store.world.matrix(object_id))
        wanted = [length / factor for length, factor in zip(dimensions, scale, strict=True)]
        per_unit = self.registry.unit / METRES[kind.units]
        given = {side: parameters.rescaled(wanted[axis], per_unit) for side, axis in axes.items()}
        with self._naming(object_id):
            reached = self.build(kind, given, recipe.own_parameters)[1].dimensions
            if not any(reached):  # It is a group, as a room is.
                return False
            for side, axis in axes.items():  # A handle or a rim may stand out beyond the side that is named.
                if reached[axis] > 1.9 * wanted[axis]:  # Too far for that: it is a multiple, as with lines of text.
                    given[side] = parameters.rescaled(wanted[axis] ** 2 / reached[axis], per_unit)
                elif abs(wanted[axis] - reached[axis]) > _SIZE_TOLERANCE:
                    given[side] = parameters.rescaled(2 * wanted[axis] - reached[axis], per_unit)
            changed = {side: length for side, length in given.items() if length != recipe.parameters.get(side)}
            reached = self._remake(object_id, kind, changed).dimensions
        return all(not got or abs(got - want) <= _SIZE_TOLERANCE for got, want in zip(reached, wanted, strict=True))

    def remake_all(self, name: str) -> list[int]:
        """Remake the objects of a kind, and of the kinds that contain it, and return them."""
        store = self.store
        census = objects_by_kind(store)
        ids = sorted(one for used in census if used == name or self._contains(used, name) for one in census[used])
        growth = 0
        dropped: dict[str, None] = {}
        for object_id in ids:  # Before any work, so that too many parts in all are refused at once.
            kind, recipe = self._require_kind(object_id), store.nodes[object_id].get(Recipe)
            assert recipe is not None
            dropped |= dict.fromkeys(key for key in recipe.own if key not in kind.parameters)
            if not recipe.own:
                with self._naming(object_id):
                    growth += len(self.build(kind)[1].parts) - recipe.parts
        store.check_room_for(growth)
        if dropped:
            self.note(f"The kind no longer has {listed(list(dropped))}, so the objects' own values for that are gone.")
        self.set_parameters(ids, EMPTY)
        return ids

    def _contains(self, outer: str, inner: str) -> bool:
        with contextlib.suppress(SceneError):  # A kind that is missing or broken cannot be remade anyway.
            if kind := self.registry.get(self.store, outer):
                return any(one.name == inner for one in self.registry.contained(self.store, kind))
        return False

    def follow(self, change: NodeChange) -> None:
        """Let the kinds in the scene keep their objects true after an edit."""
        store = self.store
        gone = (before.get(Recipe) for before, after in change.values() if before and not after and before.components)
        used = {*objects_by_kind(store), *(recipe.kind for recipe in gone if recipe)} - store.definitions.keys()
        kinds = (self.registry.get(store, name) for name in sorted(used))
        for follow in dict.fromkeys(kind.follow for kind in kinds if kind and kind.follow):
            follow(self, change)

    def _each(self, ids: Sequence[int]) -> Iterator[int]:
        """From the ground up, so that a stack of them is still a stack."""
        world = self.store.world
        order = sorted(ids, key=lambda one: (world.position(one)[1], one))
        return (one for one in progress.each(order, "Remaking objects") if one in self.store.nodes)

    def _remake(self, object_id: int, kind: Kind, given: Values) -> Template:
        store = self.store
        was = store.nodes[object_id]
        old = was.get(Recipe)
        assert old is not None
        store.check_unlocked([object_id])
        recipe, template = self.build(kind, given, old.own_parameters)
        riders = Riders(store, object_id)
        template = self._replace(was, old, recipe, template)
        self._carried += riders.follow()
        return template

    def refit(self, object_id: int, parts: Iterable[Part]) -> None:
        """For a `follow` function: give an object parts that depend on the scene as well as on its parameters.

        Nothing is taken along, since the shape that it had until now was only provisional.
        """
        was = self.store.nodes[object_id]
        old, template = was.get(Recipe), Template.of(nodes_of_parts(parts))
        assert old is not None
        self._replace(was, old, replace(old, parts=len(template.parts), flipped=False), template)

    def _replace(self, was: Node, old: Recipe, recipe: Recipe, template: Template) -> Template:
        store, object_id = self.store, was.id
        if old.flipped:
            recipe, template = recipe.mirrored(), template.flipped
        top = _top(was, template, recipe)
        if was.has_shape and old.look != look_hash(was.material):
            top = replace(top, material=was.material)
        store.put([top])
        discarded = fit(store, object_id, template, old.parts)
        self._edited += discarded.edited
        self._restored += discarded.restored
        self._check(object_id)
        return template

    def _check(self, object_id: int) -> None:
        pose.check_depth(self.store, object_id)
        pose.check_in_range(self.store, self.store.subtree(object_id))

    def _require_kind(self, object_id: int) -> Kind:
        node = self.store.nodes[object_id]
        if recipe := node.get(Recipe):
            return self.registry.require(self.store, recipe.kind)
        above = (self.store.nodes[one] for one in self.store.ancestors(object_id))
        owner = next((one for one in above if one.get(Recipe)), None) if node.get(Made) else None
        advice = f"Send them to {owner.name!r}, which it belongs to." if owner else "Resize it with transform_object."
        raise SceneError(f"It was not made from a kind, so it has no parameters. {advice}")

    @contextlib.contextmanager
    def _naming(self, object_id: int) -> Iterator[None]:
        name = self.store.nodes[object_id].name
        try:
            yield
        except SceneError as error:
            raise SceneError(
                f"{name!r} cannot be remade. {error}", error.code, **error.details | {"name": name}
            ) from None

    def _in_units_of(self, kind: Kind, given: Any) -> Any:
        """Within a recipe, lengths are in the recipe's unit, also those handed to another kind."""
        factor = self.registry.unit / METRES[kind.units]
        if not self.registry.within or factor == 1 or not isinstance(given, Mapping):
            return given
        lengths = {key for key, parameter in kind.parameters.items() if parameter.is_length}
        return {key: parameters.rescaled(value, factor) if key in lengths else value for key, value in given.items()}


def _is_length(kind: Kind, key: str) -> bool:
    return key in kind.parameters and kind.parameters[key].type == "length"


def _top(was: Node, template: Template, recipe: Recipe) -> Node:
    """The object's own node: its shape is the template's, and its identity and pose are those of `was`."""
    top = template.top
    kept: dict[str, Any] = {
        "id": was.id,
        "name": was.name,
        "parent": was.parent,
        "part": was.part,
        "locked": was.locked,
    }
    node = successor(was, replace(top, **kept, position=was.position, rotation=was.rotation, scale=was.scale))
    recipe = replace(recipe, look=look_hash(top.material)) if top.has_shape else recipe
    return node.carrying(recipe, *filter(None, [was.get(Made)]))
