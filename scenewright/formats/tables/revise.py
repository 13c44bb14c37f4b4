"""What one row makes of one node. A value that only the table's rounding sets apart counts as the same."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from scenewright.components import Label
from scenewright.components.access import with_access
from scenewright.core import create, limits, pose, update, values
from scenewright.core.errors import SceneError
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.node import EMPTY, Node
from scenewright.core.record import main_material
from scenewright.core.store import Store
from scenewright.formats.conventions import SIDES
from scenewright.formats.tables.cells import spell_value
from scenewright.formats.tables.fields import ACCESS, FINISH, POSITION
from scenewright.formats.tables.table import Row
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS, primitive_mesh
from scenewright.geometry.transform import ONE, ZERO, Vec3

Fields = Mapping[str, Any]
Finish = tuple[tuple[str, Any], ...]

_SAME_WITHIN = 6e-7
_THINNEST_STAND_IN = 0.001
_POINTS = {"prism": "outline", "lathe": "profile"}
_SIZING = frozenset({"size", "dimensions", *SIDES})


def needs_stand_in(fields: Fields) -> bool:
    """Whether a row names a kind of object, such as an imported model, that its cells cannot build."""
    kind = fields.get("primitive", "cube")
    return kind not in create.PRIMITIVES or (kind in _POINTS and _POINTS[kind] not in fields) or "box_offset" in fields


def drafted(node_id: int, name: str, parent: int | None, row: Row) -> Node:
    """A new object, with its pose in world space."""
    fields = row.fields
    kind = fields.get("primitive", "cube")
    if needs_stand_in(fields):
        kind = "group" if kind in ("camera", "light") else "cube"
        fields = fields | {side: max(fields[side], _THINNEST_STAND_IN) for side in SIDES if side in fields}
    size = fields.get("size", 1.0)
    mesh, box = create.primitive_shape(kind, size, None, fields.get("outline"), fields.get("profile"))
    if not _SIZING.isdisjoint(fields):
        box = _sized(box, _overridden(box, fields), ONE, fields)
    if "box_offset" in fields and kind == "cube":
        kind, mesh = "mesh", _box_mesh(fields["box_offset"], box)
    node = Node(
        node_id,
        name,
        kind,
        parent,
        fields.get("part", False),
        _overridden_position(ZERO, fields),
        fields.get("rotation", ZERO),
        dimensions=box,
        mesh=mesh,
        material=_painted(DEFAULT_MATERIAL, _finish(fields)),
        tags=fields.get("tags", ()),
        properties=_merged(EMPTY, row),
    )
    return _annotated(node, fields)


def _annotated(node: Node, fields: Fields) -> Node:
    """With the row's label and its needs of free floor."""
    if "label" in fields and node.get(Label) != fields["label"]:
        node = node.carrying(fields["label"])
    if not fields.keys().isdisjoint(ACCESS):
        needs = {side: fields[field] for field, sides in ACCESS.items() if field in fields for side in sides}
        if (needing := with_access(node, needs)) != node:
            return needing
    return node


@lru_cache(maxsize=256)  # So that rows alike share one mesh.
def _box_mesh(middle: Vec3, sides: Vec3) -> Mesh:
    """Unlike a cube, it need not be centred on its position."""
    return primitive_mesh("cube", sides).transformed(transform.compose(middle, scale=sides))


def revised(store: Store, node: Node, row: Row, with_parts: bool) -> Node:
    """All that a row changes in the node itself. `with_parts` leaves size and finish to whoever reaches those."""
    fields = row.fields
    changes: dict[str, Any] = {}
    if (properties := _merged(node.properties, row)) is not node.properties:
        changes["properties"] = properties
    if fields.get("tags", node.tags) != node.tags:
        changes["tags"] = fields["tags"]
    if fields.get("part", node.part) != node.part:
        changes["part"] = fields["part"]
    reshaped = _reshaped(node, fields)
    if reshaped.has_shape and not (with_parts and node.id in store.parts):
        if reshaped is not node or not _SIZING.isdisjoint(fields):
            box = _resized(store, reshaped, fields)
            if box != reshaped.dimensions:
                changes["dimensions"] = box
        if finish := _differing(_finish(fields), node.material):
            changes["material"] = _painted(node.material, finish)
    if not fields.keys().isdisjoint(POSITION):
        present = store.world.position(node.id)
        if not _same(wanted := _overridden_position(present, fields), present):
            changes["position"] = pose.position_after(store, node, transform.subtract(wanted, present))
    node = _annotated(replace(reshaped, **changes) if changes else reshaped, fields)
    if "rotation" in fields:
        wanted, present = fields["rotation"], store.world.rotation(node.id)
        if wanted != present and not _same(transform.rotation_matrix(wanted), transform.rotation_matrix(present)):
            node = pose.turned_to(store, node, wanted)
    return node


def new_finish(store: Store, node: Node, fields: Fields) -> Finish:
    """Only what differs, so that an unchanged row leaves the other parts of an object their own colours."""
    if not (finish := _finish(fields)) or node.id not in store.parts:
        return finish
    return _differing(finish, main_material(store, node.id))


def _differing(finish: Finish, material: Material) -> Finish:
    return tuple((field, value) for field, value in finish if getattr(material, field) != value)


def new_dimensions(store: Store, node: Node, fields: Fields) -> Vec3 | None:
    """For an object with parts; None if it stays as it is."""
    if node.id not in store.parts or _SIZING.isdisjoint(fields):
        return None
    present = store.world.dimensions(node.id)
    wanted = _overridden(_evenly(present, fields), fields)
    return None if _same(wanted, present) else wanted


def _reshaped(node: Node, fields: Fields) -> Node:
    """The node as another primitive, or with another outline. It keeps its size as far as it had one."""
    kind, outline, profile = fields.get("primitive", node.primitive), fields.get("outline"), fields.get("profile")
    stands_in = needs_stand_in(fields if node.mesh else {"primitive": kind})
    if not (outline or profile) and (kind == node.primitive or stands_in):
        return node
    if node.primitive not in create.PRIMITIVES:
        raise SceneError(f"{node.name!r} is a {node.primitive}, and cannot become a {kind}.", column="primitive")
    mesh, box = create.primitive_shape(kind, fields.get("size", node.dimensions[1] or 1.0), None, outline, profile)
    if mesh:
        is_same = kind == node.primitive and node.mesh == mesh
        return node if is_same else replace(node, primitive=kind, mesh=mesh, dimensions=box)
    width, height, depth = (kept or max(node.dimensions) or 1.0 for kept in node.dimensions)
    box = create.primitive_dimensions(kind, 1.0, (width, height, depth))
    return replace(node, primitive=kind, mesh=None, dimensions=box)


def _resized(store: Store, node: Node, fields: Fields) -> Vec3:
    is_unscaled = node.parent is None and node.scale == ONE
    scale = ONE if is_unscaled else transform.axis_lengths(store.world.matrix(node.id))
    present = transform.times(node.dimensions, scale)
    if "size" in fields and node.primitive in PROPORTIONS:
        sized = create.primitive_dimensions(node.primitive, fields["size"], None)
    elif "size" in fields and node.primitive in _POINTS:
        sized = (present[0], fields["size"] if node.primitive == "prism" else present[1], present[2])
    else:
        sized = _evenly(present, fields)
    return _sized(node.dimensions, _overridden(sized, fields), scale, fields)


def _sized(box: Vec3, wanted: Vec3, scale: Vec3, fields: Fields) -> Vec3:
    """The node's own box that measures `wanted` under `scale`. A flat direction stays flat."""
    if wanted == box and scale == ONE:
        return box
    sides = []
    for side, own, length, factor in zip(SIDES, box, wanted, scale, strict=True):
        stays = not own or abs(length - own * factor) < _SAME_WITHIN
        if not stays and length < limits.MIN_SIZE:
            column = next((field for field in (side, "dimensions", "size") if field in fields), None)
            raise SceneError(
                f"the {side} must be at least {limits.MIN_SIZE:g} m; only a plane has none.", column=column
            )
        sides.append(own if stays else length if factor == 1 else round(length / factor, 12))
    return (sides[0], sides[1], sides[2])


def _evenly(box: Vec3, fields: Fields) -> Vec3:
    """`box` with `size` as the largest of the sides that have no cell of their own."""
    if "size" not in fields:
        return box
    largest = max((length for side, length in zip(SIDES, box, strict=True) if side not in fields), default=0.0)
    factor = fields["size"] / largest if largest else 1.0
    return transform.times(box, (factor, factor, factor))


def _overridden(box: Vec3, fields: Fields) -> Vec3:
    width, height, depth = fields.get("dimensions", box)
    return (fields.get("width", width), fields.get("height", height), fields.get("depth", depth))


def _overridden_position(position: Vec3, fields: Fields) -> Vec3:
    if "on" in fields:  # As in add_primitive, that decides the place.
        return position
    x, y, z = map(fields.get, POSITION, position)
    return (x, y, z)


def _same(a: Sequence[float], b: Sequence[float]) -> bool:
    return a == b or all(abs(p - q) < _SAME_WITHIN for p, q in zip(a, b, strict=True))


def _finish(fields: Fields) -> Finish:
    return tuple([(field, fields[field]) for field in FINISH if field in fields])


@lru_cache(maxsize=256)  # So that rows alike share one material.
def _painted(material: Material, finish: Finish) -> Material:
    return update.painted(material, dict(finish))


def _merged(present: Mapping[str, Any], row: Row) -> Mapping[str, Any]:
    """`present` itself if nothing changes. The text "12" is not made a number by a cell that says 12."""
    given = row.fields["properties"] | row.properties if "properties" in row.fields else row.properties
    changed = {
        key: value
        for key, value in given.items()
        if (value is not None if key not in present else not _is_same_value(present[key], value))
    }
    try:
        return (values.properties({**present, **changed}) or EMPTY) if changed else present
    except SceneError as error:
        longest = max(changed, key=lambda key: len(spell_value(changed[key])))
        raise SceneError(
            str(error), error.code, column=longest if longest in row.properties else "properties"
        ) from None


def _is_same_value(stored: Any, given: Any) -> bool:
    if type(stored) is type(given):
        return bool(stored == given)
    return given is not None and spell_value(stored) == spell_value(given)
