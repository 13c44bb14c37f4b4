"""Making objects from kinds, and finding and defining kinds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scenewright.components import Course, Label, Zone
from scenewright.core import names, values
from scenewright.core.errors import SceneError
from scenewright.core.node import EMPTY, Node
from scenewright.core.values import Triple
from scenewright.geometry.transform import ZERO
from scenewright.geometry.units import Units
from scenewright.graph.base import GraphBase
from scenewright.graph.edit import Edit
from scenewright.graph.results import SceneObject, Selection
from scenewright.kinds import definitions, search
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.maker import Maker
from scenewright.kinds.registry import of_kind
from scenewright.spatial.placement import place


def _set_on(edit: Edit, object_id: int, support: int, is_located: bool) -> SceneObject:
    for note in place(edit.store, [object_id], "on", support, align="keep" if is_located else None).notes:
        edit.maker.note(note)
    return edit.object(object_id)


class KindMethods(GraphBase):
    def add_object(
        self,
        kind: str,
        name: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        position: Triple | None = None,
        *,
        rotation: Triple = ZERO,
        on: str | None = None,
        parent: str | None = None,
        color: str | None = None,
        tags: Iterable[str] = (),
        properties: Mapping[str, Any] | None = None,
        label: str | None = None,
    ) -> SceneObject:
        """Make an object that remembers its kind and parameters. `color` paints its main parts.

        Without a `position` it stands at the origin, or hangs over it at its kind's usual elevation.
        """
        with self._making("add_object") as edit:
            store = edit.store
            found = self.kinds.require(store, kind)
            support = None if on is None else store.require(on, "on").id
            draft = Node(
                id=0,
                name=names.new_name(found.name if name is None else name),
                primitive="model",
                parent=store.require(parent, "parent").id if parent else None,
                position=(0.0, found.elevation, 0.0) if position is None else values.point(position),
                rotation=values.angles(rotation),
                tags=values.tags(tags),
                properties=values.properties(properties) if properties else EMPTY,
            )
            object_id = edit.maker.add(found, draft, parameters or EMPTY, color)
            if label:
                made = store.nodes[object_id]
                store.put([made.carrying(Label.for_object(label, made.name))])
            node = store.nodes[object_id]
            edit.transaction.summary = f"add_object: {node.name}"
            if support is None:
                return edit.object(object_id)
            is_located = any(draft.position[::2]) or node.get(Course) or node.get(Zone)
            if not found.follow:
                return _set_on(edit, object_id, support, bool(is_located))
            return self._complete_and_set_on(edit, object_id, support, bool(is_located))

    def _complete_and_set_on(self, edit: Edit, object_id: int, support: int, is_located: bool) -> SceneObject:
        """A building has no floor to stand on until its kind has followed the edit, so the move is a second edit."""
        made = edit.object(object_id)
        with self._making("place_object") as move:
            for note in made.notes:
                move.maker.note(note)
            return _set_on(move, object_id, support, is_located)

    def list_kinds(self, query: str = "") -> list[dict[str, str]]:
        """The `name` and `description` of each kind, or of those that the words of `query` find, best first."""
        with self.ledger.reading() as store:
            found = search.matching(self.kinds.all(store), query)
        return [{"name": kind.name, "description": kind.description} for kind in found]

    def describe_kind(self, name: str) -> dict[str, Any]:
        """One kind with its `parameters`, as list_kinds gives it. A kind of the scene's own has its `steps` too."""
        with self.ledger.reading() as store:
            self.kinds.offered(True)
            kind = self.kinds.require(store, name)
            try:
                roles = Maker(store, self.kinds).build(kind)[1].roles
            except SceneError:  # Some kinds cannot be made from their defaults alone.
                roles = []
            optional = {
                "roles": roles,
                "main": list(kind.main),
                "synonyms": list(kind.synonyms),
                "access": dict(kind.access),
                "elevation": kind.elevation,
                "steps": definitions.steps_of(store, kind.name),
            }
            return {
                "name": kind.name,
                "description": kind.description,
                "parameters": {key: parameter.to_dict(kind.units) for key, parameter in kind.parameters.items()},
                "units": kind.units,
                "origin": kind.origin,
                "objects": len(objects_by_kind(store).get(kind.name, ())),
                **{key: value for key, value in optional.items() if value},
            }

    def define_kind(
        self,
        name: str,
        description: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        steps: Sequence[Mapping[str, Any]] | None = None,
        *,
        units: Units | None = None,
        source: str | None = None,
    ) -> Selection:
        """Keep a recipe, or the look of the object `source`, in the scene. Returns the objects that were remade.

        Without `steps` or `source`, the scene's kind of that name keeps its own, and takes what else is given.
        """
        key = names.new_name(name)
        with self._making("define_kind") as edit:
            store = edit.store
            edit.transaction.summary = f"define_kind: {key}"
            given = {"description": description, "units": units, "parameters": parameters, "steps": steps}
            try:
                definitions.define(store, key, given, None if source is None else store.require(source, "source").id)
            except SceneError as error:
                raise of_kind(key, error) from None
            edit.maker.build(self.kinds.require(store, key))
            return edit.selection(edit.maker.remake_all(key))
