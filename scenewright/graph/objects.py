"""Adding, reading, changing and deleting objects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenewright.components import Label
from scenewright.components.access import with_access
from scenewright.core import create, names, pose, update, values
from scenewright.core.errors import shown
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.node import EMPTY, Node
from scenewright.core.record import bounds_record
from scenewright.core.values import Triple
from scenewright.geometry.transform import ZERO
from scenewright.graph.base import GraphBase
from scenewright.graph.results import Edited, SceneObject, Selection
from scenewright.query import listing, select
from scenewright.query.select import Where
from scenewright.spatial.duplicate import duplicate
from scenewright.spatial.placement import place

MAX_PAGE = 1000


class ObjectMethods(GraphBase):
    """In an edit, `name` is a name, an id or a pattern, `where` narrows it, and None leaves a value alone."""

    def add_primitive(
        self,
        name: str | None = None,
        primitive: str = "cube",
        position: Triple = ZERO,
        size: float = 1.0,
        color: str = DEFAULT_MATERIAL.color,
        *,
        dimensions: Triple | None = None,
        rotation: Triple = ZERO,
        parent: str | None = None,
        part: bool = False,
        tags: Iterable[str] = (),
        properties: Mapping[str, Any] | None = None,
        roughness: float | None = None,
        metallic: float | None = None,
        opacity: float | None = None,
        emissive: str | None = None,
        on: str | None = None,
        outline: Sequence[Sequence[float]] | None = None,
        profile: Sequence[Sequence[float]] | None = None,
    ) -> SceneObject:
        """Add a shape centred on `position`, or resting `on` another object. A taken name gets a number."""
        kind = create.primitive_kind(primitive)
        box = None if dimensions is None else values.lengths(dimensions)
        mesh, box = create.primitive_shape(kind, values.length(size), box, outline, profile)
        with self.transaction("add_primitive") as transaction:
            store = self.ledger.store
            support = None if on is None else store.require(on, "on").id
            draft = Node(
                id=0,
                name=names.new_name(kind if name is None else name),
                primitive=kind,
                parent=store.require(parent, "parent").id if parent else None,
                part=bool(part),
                position=values.point(position),
                rotation=values.angles(rotation),
                dimensions=box,
                mesh=mesh,
                material=_new_material(**update.material_fields(color, roughness, metallic, opacity, emissive)),
                tags=values.tags(tags),
                properties=values.properties(properties) if properties else EMPTY,
            )
            node_id = create.add_node(store, draft)
            if support is not None:
                place(store, [node_id], "on", support)
            transaction.summary = f"add_primitive: {store.nodes[node_id].name}"
            return SceneObject.of(store, node_id)

    def exists(self, name: str) -> bool:
        return name in self.nodes

    def get(self, name: str) -> SceneObject:
        """The object or part with this name or id. The error for a wrong name offers the nearest ones."""
        with self.ledger.reading() as store:
            return SceneObject.of(store, store.require(name).id)

    def mesh(self, name: str) -> tuple[NDArray[np.float64], NDArray[np.int32]] | None:
        """The world vertices and the triangles of one node's own shape, without its parts. None if it has no shape."""
        with self.ledger.reading() as store:
            node = store.require(name)
            if not node.has_shape:
                return None
            placed = node.shape().transformed(store.world.shape_matrix(node.id))
            return placed.vertices, placed.faces

    def query(self, pattern: str = "*", where: Where | None = None, parts: bool = False) -> list[SceneObject]:
        """Every match, in the order of creation."""
        with self.ledger.reading() as store:
            return [SceneObject.of(store, node_id) for node_id in self._select(store, pattern, where, parts)]

    def page(
        self,
        pattern: str = "*",
        where: Where | None = None,
        parts: bool = False,
        *,
        limit: int = 50,
        cursor: str | None = None,
        fields: Sequence[str] | None = None,
        sort_by: str | None = None,
        group_by: str | None = None,
    ) -> dict[str, Any]:
        """A small answer about many matches, as query_scene gives it. With `group_by` it holds counts, not records."""
        limit = values.whole(limit, "limit", 0, MAX_PAGE)
        with self.ledger.reading() as store:
            ids = self._select(store, pattern, where, parts)
            return {
                **listing.page(store, ids, 0 if group_by else limit, cursor, sort_by, fields),
                **(listing.groups(store, ids, group_by) if group_by else {}),
                "total": len(ids),
                "revision": self.ledger.head.revision,
                "bounds": bounds_record(store.world.bounds_of(ids)),
                **({} if ids else {"hint": self._explain_no_match(store, pattern, where, parts)}),
            }

    def move(self, name: str, dx: float = 0.0, dy: float = 0.0, dz: float = 0.0) -> Edited:
        return self.transform(name, dx=dx, dy=dy, dz=dz)

    def transform(
        self,
        name: str | None = None,
        *,
        dx: float = 0.0,
        dy: float = 0.0,
        dz: float = 0.0,
        position: Triple | None = None,
        rotation: Triple | None = None,
        rotate: Triple | None = None,
        dimensions: Triple | None = None,
        scale: float | Triple | None = None,
        where: Where | None = None,
        parts: bool = False,
        carry: bool = False,
    ) -> Edited:
        """Set the absolute values, then turn by `rotate` and move by `dx`, `dy` and `dz`, all in world space.

        With `carry`, what rests on the objects moves and turns with them.
        """
        with self._editing("transform", name, where, parts) as targets:
            carrying = targets.carrying(carry)
            if scale is not None:
                pose.transform_nodes(targets.store, targets.ids, scale=values.factors(scale))
            if dimensions is not None:
                targets.edit.maker.set_dimensions(targets.ids, values.lengths(dimensions))
            with carrying:
                pose.transform_nodes(
                    targets.store,
                    targets.ids,
                    offset=values.point((dx, dy, dz), "dx, dy and dz each"),
                    position=None if position is None else values.point(position),
                    rotation=None if rotation is None else values.angles(rotation),
                    rotate=None if rotate is None else values.angles(rotate, "rotate"),
                )
            return targets.result()

    def update(
        self,
        name: str | None = None,
        *,
        new_name: str | None = None,
        parent: str | None = None,
        part: bool | None = None,
        add_tags: Iterable[str] = (),
        remove_tags: Iterable[str] = (),
        properties: Mapping[str, Any] | None = None,
        visible: bool | None = None,
        locked: bool | None = None,
        where: Where | None = None,
        parts: bool = False,
        parameters: Mapping[str, Any] | None = None,
        label: str | None = None,
        access: Mapping[str, float | None] | None = None,
    ) -> Edited:
        """Rename, reparent (`""` is the top; the world pose stays), tag, label, merge properties, hide or lock.

        `parameters` are merged too, and the object is remade from its kind. So is `access`, the metres of free floor
        that it needs at its `front`, `back`, `left` and `right`.
        """
        with self._editing("update", name, where, parts) as targets:
            store, ids = targets.store, targets.ids
            if locked is not None:  # Whoever names the lock may pass it, whether to lift it or to set it anew.
                update.set_flag(store, ids, "locked", False)
            store.check_unlocked(ids)
            if parent is not None:
                adopter = store.require(parent, "parent").id if parent else None
                pose.reparent(store, ids if targets.single else [i for i in ids if i != adopter], adopter)
            if part is not None:
                update.set_part(store, ids, bool(part))
            if new_name is not None:
                update.rename(store, ids, new_name)
            if parameters is not None:
                targets.edit.maker.set_parameters(ids, parameters)
            if label is not None:
                nodes = (store.nodes[node_id] for node_id in ids)
                store.put([n.carrying(Label.for_object(label, n.name)) if label else n.without(Label) for n in nodes])
            if access is not None:
                store.put([with_access(store.nodes[node_id], access) for node_id in ids])
            if add_tags or remove_tags:
                update.retag(store, ids, add_tags, remove_tags)
            if properties is not None:
                update.merge_properties(store, ids, properties)
            for flag, value in (("visible", visible), ("locked", locked)):
                if value is not None:
                    update.set_flag(store, ids, flag, value)
            return targets.result()

    def duplicate(
        self,
        name: str | None = None,
        count: int | None = None,
        offset: Triple | None = None,
        *,
        center: Triple | None = None,
        grid: Sequence[int] | None = None,
        spacing: Triple | None = None,
        mirror: str | None = None,
        on: str | None = None,
        along: str | None = None,
        avoid: str | Iterable[str] | None = None,
        gap: float | None = None,
        seed: int | None = None,
        where: Where | None = None,
        parts: bool = False,
    ) -> Selection:
        """Copy objects with all below them, in a row, a ring about `center`, a `grid` or a `mirror`.

        `on` scatters them over an object, `gap` clear of all else, and `along` spreads them along an object's path.
        """
        with self._editing("duplicate", name, where, parts) as (store, ids, _, edit):
            avoided: list[int] = []
            for pattern in [avoid] if isinstance(avoid, str) else avoid or ():
                if names.is_pattern(pattern) and not select.matching(store, pattern, parts=True):
                    edit.maker.note(f"Nothing matches {shown(pattern)} in avoid.")
                else:
                    avoided += select.targets_named(store, pattern, "avoid")
            copies = duplicate(
                store,
                ids,
                count=count,
                offset=offset,
                center=center,
                grid=grid,
                spacing=spacing,
                mirror=mirror,
                on=None if on is None else store.require(on, "on").id,
                along=None if along is None else store.require(along, "along").id,
                avoid=avoided or None,
                gap=gap,
                seed=seed,
            )
            return edit.selection(copies)

    def delete(self, name: str | None = None, *, where: Where | None = None, parts: bool = False) -> Edited:
        """Delete objects with all below them, and return them as they were."""
        with self._editing("delete", name, where, parts) as targets:
            store, ids = targets.store, targets.ids
            deleted = SceneObject.of(store, ids[0]) if targets.single else Selection.of(store, ids)
            update.delete(store, ids)
            targets.edit.finish()
            return replace(deleted, notes=targets.edit.maker.notes)


@lru_cache(maxsize=1024)
def _new_material(**fields: Any) -> Material:
    """Objects that look alike share one, which saves memory, and spares an export from comparing them."""
    return update.painted(DEFAULT_MATERIAL, fields)
