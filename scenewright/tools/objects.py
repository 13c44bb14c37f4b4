"""The tools that add, read, change and delete objects."""

import re
from typing import Annotated, Any, Literal

from pydantic import WithJsonSchema

from scenewright.core import limits, names
from scenewright.core.change import of_nodes
from scenewright.core.create import PRIMITIVES
from scenewright.core.errors import SceneError, counted
from scenewright.core.record import bounds_record
from scenewright.finishes import FINISHES
from scenewright.graph.objects import MAX_PAGE
from scenewright.graph.results import Edited, SceneObject, Selection
from scenewright.spatial.lengths import is_small, position_text, size_text
from scenewright.tools.arguments import Carry, Filters, Fraction, Parts, Points, Target, Triple, Where, doc
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Effect

# As in a game engine's terrain-col, SM_Rock and Rock_LOD1, or a code such as CNC-03.
_SPELLING_MATTERS = re.compile(r"\w[-$]\w|^[A-Z]{2,}_|_LOD\d")
_FAR = limits.MAX_COORDINATE
_REACH = {"ge": -_FAR, "le": _FAR}
_AXIS = _REACH | {"json_schema_extra": {"default": 0}}  # None only tells that it was not sent.

Roughness = Annotated[Fraction | None, doc("0 is glossy, 1 matte.")]
Metallic = Annotated[Fraction | None, doc("1 for metal, else 0.")]
Opacity = Annotated[Fraction | None, doc("1 is solid, 0.3 like glass.")]
Emissive = Annotated[str | None, doc("Colour that it glows in; 'black' for none.")]


def numbers(values: Any) -> str:
    return ", ".join(f"{round(value, 6) + 0:.12g}" for value in values)


def name_note(wanted: str | None, given: str) -> str:
    """Tells the model when an object did not get the name that it asked for."""
    if wanted is None:
        return ""
    note = (
        ""
        if (key := names.lookup_key(wanted)) == given
        else f" The name {key!r} was taken, so use {given!r} from now on."
    )
    if _SPELLING_MATTERS.search(wanted):
        note += f" Names are lower case with _. To keep {wanted!r}, set it as label, and export with labels=true."
    return note


def noted(edited: Edited) -> str:
    return "".join(f" {note}" for note in edited.notes)


def _require_any(**arguments: object) -> None:
    if all(value is None for value in arguments.values()):
        raise SceneError(f"There is nothing to change. Send at least one of {', '.join(arguments)}.")


def _reply(verb: str, edited: Edited, detail: str = "") -> Reply:
    return Reply(f"{verb} {edited}.{detail}{noted(edited)}", edited.to_dict())


@tool(Effect.EDIT)
def add_primitive(
    call: Call,
    name: Annotated[str | None, doc("Such as 'red_cube'. A taken name gets _2, _3.")] = None,
    primitive: Annotated[
        str,
        WithJsonSchema({"type": "string", "enum": ["cube", "box", *PRIMITIVES[1:]]}),
        doc("A plane lies flat. A wedge is a ramp, low at +Z. A group has no shape and holds others."),
    ] = "cube",
    x: Annotated[float | None, doc("Centre in metres; right is positive.", **_AXIS)] = None,
    y: Annotated[float | None, doc("Centre; up is positive. Half its height stands it on the ground.", **_AXIS)] = None,
    z: Annotated[float | None, doc("Centre; toward the viewer is positive.", **_AXIS)] = None,
    position: Annotated[Triple | None, doc("[x, y, z], instead of those three.")] = None,
    size: Annotated[float, doc("Edge, or diameter and height, in metres.", ge=limits.MIN_SIZE, le=limits.MAX_SIZE)] = 1,
    color: Annotated[str, doc("'#ff8800', a CSS name or a Chinese colour word.")] = "#cccccc",
    dimensions: Annotated[Triple | None, doc("[width, height, depth] in metres; overrides size.")] = None,
    rotation: Annotated[Triple | None, doc("[x, y, z] degrees. [0,90,0] turns its front (+Z) to +X.")] = None,
    on: Annotated[str | None, doc("Rest it on this object, at a free spot.")] = None,
    parent: Annotated[str | None, doc("It moves with this. Coordinates stay world ones.")] = None,
    part: Annotated[bool, doc("It is a piece of its parent, like a table's leg.")] = False,
    tags: Annotated[list[str] | None, doc("Labels. 'fixed': may hang in the air. 'marker': not solid.")] = None,
    properties: Annotated[dict[str, Any] | None, doc('Your own data, e.g. {"price": 40}.')] = None,
    roughness: Roughness = None,
    metallic: Metallic = None,
    opacity: Opacity = None,
    emissive: Emissive = None,
    outline: Annotated[
        Points | None, doc("For a prism: corners [[x,z],...] about its centre; size is its height.")
    ] = None,
    profile: Annotated[Points | None, doc("For a lathe: [[radius,y],...], spun about Y, e.g. a vase.")] = None,
) -> Reply:
    """Add a shape to the 3D scene. X is right, Y up and Z toward the viewer, in metres and degrees; the ground is y=0
    and the middle of the scene is 0,0,0. To put it on something, send `on` rather than coordinates."""
    if position is not None and (x, y, z) != (None, None, None):
        raise SceneError("Send position, or x, y and z, but not both.")
    added = call.scene.add_primitive(
        name,
        primitive,
        position or (x or 0, y or 0, z or 0),
        size,
        color,
        dimensions=dimensions,
        rotation=rotation or (0, 0, 0),
        parent=parent,
        part=part,
        tags=tags or (),
        properties=properties,
        roughness=roughness,
        metallic=metallic,
        opacity=opacity,
        emissive=emissive,
        on=on,
        outline=outline,
        profile=profile,
    )
    note = name_note(name or added.primitive, added.name)
    sides = f", {size_text(added.dimensions)}" if is_small(added.dimensions) else ""
    place = position_text(added.position, added.dimensions)
    return Reply(f"Added {added.primitive} {added} at {place}{sides}.{note}", added.to_dict())


@tool(Effect.EDIT, destructive=True)
def transform_object(
    call: Call,
    name: Target = None,
    dx: Annotated[float | None, doc("Metres to the right.", **_REACH)] = None,
    dy: Annotated[float | None, doc("Metres up.", **_REACH)] = None,
    dz: Annotated[float | None, doc("Metres toward the viewer.", **_REACH)] = None,
    position: Annotated[Triple | None, doc("[x, y, z] of its centre or origin.")] = None,
    rotation: Annotated[Triple | None, doc("Absolute [x, y, z] degrees, applied Z, X, then Y.")] = None,
    rotate: Annotated[Triple | None, doc("Turn further by [x, y, z] degrees; +y is anticlockwise from above.")] = None,
    dimensions: Annotated[Triple | None, doc("New [width, height, depth] in metres, about its position.")] = None,
    scale: Annotated[
        list[float] | None, doc("Absolute factor, [s] or [x, y, z]; children inherit it.", min_length=1, max_length=3)
    ] = None,
    where: Where = None,
    parts: Parts = False,
    carry: Carry = False,
) -> Reply:
    """Move, turn or resize objects, in world space; children follow. dx, dy, dz is "move it by" (left is a negative dx)
    and position "move it to". For "on", "beside" or "against", use place_object."""
    absolute: dict[str, Any] = {"position": position, "rotation": rotation, "dimensions": dimensions, "scale": scale}
    _require_any(dx=dx, dy=dy, dz=dz, rotate=rotate, **absolute)
    edited = call.scene.transform(
        name, dx=dx or 0, dy=dy or 0, dz=dz or 0, rotate=rotate, where=where, parts=parts, carry=carry, **absolute
    )
    return _reply(
        "Transformed",
        edited,
        f" It is at {position_text(edited.position, edited.dimensions)}." if type(edited) is SceneObject else "",
    )


@tool(Effect.EDIT, destructive=True, idempotent=True)
def set_material(
    call: Call,
    name: Target = None,
    color: Annotated[str | None, doc("'#ff8800', a CSS name or a Chinese colour word.")] = None,
    roughness: Roughness = None,
    metallic: Metallic = None,
    opacity: Opacity = None,
    emissive: Emissive = None,
    where: Where = None,
    parts: Parts = False,
    finish: Annotated[str | None, doc(f"{', '.join(FINISHES)} or none.")] = None,
    texture: Annotated[str | None, doc("An image file.")] = None,
    tile_size: Annotated[float | None, doc("Metres per repeat.")] = None,
    role: Annotated[str | None, doc("Only these parts: main, outside, roof, or see list_kinds.")] = None,
) -> Reply:
    """Recolour objects or change their finish, parts included. What you omit stays as it is. The colour tints a finish
    or texture. "Make all red things blue" is one call: where={"color":"red"}, color="blue"."""
    looks: dict[str, Any] = {"metallic": metallic, "opacity": opacity, "emissive": emissive}
    looks |= {"finish": finish, "texture": texture, "tile_size": tile_size}
    _require_any(color=color, roughness=roughness, **looks)
    edited = call.scene.set_material(name, color, roughness, where=where, parts=parts, role=role, **looks)
    return _reply("Set the material of", edited)


@tool(Effect.READ)
def query_scene(
    call: Call,
    pattern: Annotated[str, doc("A name, or a glob over whole names: '*lamp*'.")] = "*",
    where: Annotated[Filters | None, doc("Filters that must all hold.")] = None,
    limit: Annotated[int, doc("Most objects to return.", ge=0, le=MAX_PAGE)] = 50,
    cursor: Annotated[str | None, doc("The previous next_cursor.")] = None,
    fields: Annotated[list[str] | None, doc('Only these fields or properties, e.g. ["position","temp"].')] = None,
    sort_by: Annotated[str | None, doc("A field, x, y, z, height or a property; '-size' is largest first.")] = None,
    group_by: Annotated[str | None, doc("Only count, by e.g. primitive, color, tag, parent or a property.")] = None,
    parts: Annotated[bool, doc("Include parts, such as legs.")] = False,
) -> Reply:
    """Start here for any question about the scene: what is there, where, how big, what colour, how many, what is on or
    near something. Do not answer from memory, as others may have edited it. In world metres: X right, Y up, Z toward
    the viewer."""
    data = call.scene.page(
        pattern or "*", where, parts, limit=limit, cursor=cursor, fields=fields, sort_by=sort_by, group_by=group_by
    )
    message = data.pop("hint", None) or f"Found {counted(data['total'], 'object')}."
    if data["next_cursor"]:
        message += f" This page has {len(data['objects'])}; send next_cursor as cursor for more, or narrow the query."
    for extra in call.dispatcher.query_extras:
        data |= extra(call.caller)
        message += f" {data.pop('note')}" if "note" in data else ""
    return Reply(message, data)


@tool(Effect.EDIT, destructive=True, idempotent=True)
def delete_object(call: Call, name: Target = None, where: Where = None, parts: Parts = False) -> Reply:
    """Delete objects, with their parts and children. name="*" clears the scene. undo_last brings them back."""
    with call.scene.transaction() as transaction:
        aimed_at = call.scene.delete(name, where=where, parts=parts)
    matched = set(aimed_at.names)
    gone = (
        node for node, _ in of_nodes(transaction.change).values() if node and (not node.part or node.name in matched)
    )
    deleted = Selection(tuple(node.name for node in gone))
    return Reply(f"Deleted {deleted}.{noted(aimed_at)}", aimed_at.to_dict() | deleted.to_dict())


@tool(Effect.EDIT, destructive=True)
def update_object(
    call: Call,
    name: Target = None,
    new_name: Annotated[str | None, doc("Rename to this.")] = None,
    parent: Annotated[str | None, doc("New parent, or '' for none. It stays where it is.")] = None,
    part: Annotated[bool | None, doc("A piece of its parent.")] = None,
    add_tags: Annotated[list[str] | None, doc("Tags to add.")] = None,
    remove_tags: Annotated[list[str] | None, doc("Tags to remove.")] = None,
    properties: Annotated[dict[str, Any] | None, doc("Merged into its own data; null removes a key.")] = None,
    visible: Annotated[bool | None, doc("false hides it and its children.")] = None,
    locked: Annotated[bool | None, doc("true makes it refuse edits.")] = None,
    parameters: Annotated[
        dict[str, Any] | None, doc('Remake it from its kind with these, e.g. {"width": 2}; null resets one.')
    ] = None,
    label: Annotated[str | None, doc("Text for plans and exported node names: '{name}-col' reaches parts too.")] = None,
    access: Annotated[
        dict[str, Any] | None, doc('Metres of free floor it needs at its front, back, left, right: {"front": 0.8}.')
    ] = None,
    where: Where = None,
    parts: Parts = False,
) -> Reply:
    """Change objects' parameters, or rename, group, tag, annotate, hide or lock them. To group them, add a primitive
    'group' as their parent."""
    changes: dict[str, Any] = {"new_name": new_name, "parent": parent, "part": part, "properties": properties}
    changes |= {"visible": visible, "locked": locked, "parameters": parameters, "label": label, "access": access}
    _require_any(add_tags=add_tags, remove_tags=remove_tags, **changes)
    edited = call.scene.update(
        name, add_tags=add_tags or (), remove_tags=remove_tags or (), where=where, parts=parts, **changes
    )
    return _reply("Updated", edited, name_note(new_name, edited.names[0]))


@tool(Effect.EDIT)
def duplicate_object(
    call: Call,
    name: Target = None,
    count: Annotated[int | None, doc("Copies besides the original. Default 1.", ge=1, le=limits.MAX_NODES)] = None,
    offset: Annotated[Triple | None, doc("[dx, dy, dz] metres from each copy to the next.")] = None,
    center: Annotated[Triple | None, doc("[x, y, z] that the ring turns about, or the mirror passes through.")] = None,
    grid: Annotated[
        list[int] | None, doc("[nx, ny, nz] cells, the original in the first.", min_length=3, max_length=3)
    ] = None,
    spacing: Annotated[Triple | None, doc("[x, y, z] metres between grid cells, centre to centre.")] = None,
    mirror: Annotated[Literal["x", "y", "z"] | None, doc("Make one mirror image; 'x' swaps left and right.")] = None,
    on: Annotated[str | None, doc("Scatter over this terrain, floor or zone, clear of all solids.")] = None,
    avoid: Annotated[list[str] | None, doc("With on: names or patterns to keep off.")] = None,
    gap: Annotated[float | None, doc("Least metres around each copy.", ge=0)] = None,
    seed: Annotated[int | None, doc("Of the scatter.")] = None,
    along: Annotated[str | None, doc("Spread along this object's path; offset is then [right, up, ahead].")] = None,
    where: Where = None,
    parts: Parts = False,
) -> Reply:
    """Copy objects with all below them. A row: count and offset. A ring: count and center. A grid: grid and spacing. A
    mirror image: mirror and center. A scatter: count and on. Copies are named name_2, name_3, X running fastest."""
    copies = call.scene.duplicate(
        name,
        count,
        offset,
        center=center,
        grid=grid,
        spacing=spacing,
        mirror=mirror,
        on=on,
        along=along,
        avoid=avoid,
        gap=gap,
        seed=seed,
        where=where,
        parts=parts,
    )
    span = f", {copies.names[0]!r} to {copies.names[-1]!r}" if copies.count > 1 else ""
    store = call.scene.ledger.store
    members = (member for name in copies.names for member in store.subtree(store.ids_by_name[name]))
    bounds = bounds_record(store.world.bounds_of(member for member in members if not store.nodes[member].part))
    return Reply(f"Copied to {copies}{span}.{noted(copies)}", copies.to_dict() | {"bounds": bounds})
