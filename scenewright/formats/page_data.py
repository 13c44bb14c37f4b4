"""Nodes as the web page takes them. viewer/src/protocol.ts declares the same shapes."""

from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from scenewright.components import Camera, Label, Light, Recipe
from scenewright.core.material import Image, Material, Texture
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.finishes import projection_of, with_images
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.spatial.rooms import Room, rooms_of

_COARSE_SEGMENTS = 12
_PART, _HIDDEN, _LOCKED, _DRIVEN, _ALWAYS_DRAWN = 1, 2, 4, 8, 16

# The page draws all shapes of one mesh and one finish in a single call, whatever their colours.
_FINISH = [field.name for field in fields(Material) if field.name not in ("color", "name")]
_finish_of = attrgetter(*_FINISH)


def describe(store: Store, ids: Iterable[int]) -> dict[str, Any]:
    """A row for each node, in world space, with the tables that rows point into. Absent ids are `removed`.

    What only some nodes have is in `details`, by id.
    """
    rows, removed, details, rooms = [], [], {}, rooms_of(store).by_id
    shapes: dict[Mesh, tuple[int, list[str]]] = {}
    finishes: dict[tuple[Any, ...], int] = {}
    for node_id in ids:
        node = store.nodes.get(node_id)
        if node is None:
            removed.append(node_id)
            continue
        matrix, look = store.world.matrix(node_id), None
        own = _from_components(node) if node.components else {}
        if node.has_shape:
            mesh = node.shape()
            if mesh not in shapes:
                shapes[mesh] = len(shapes), [form.digest for form in _forms(node)]
            pattern: tuple[Texture, ...] = ()
            if node.material.tile_size and (pattern := (textured := with_images(node.material)).textures):
                # The page works out the coordinates, or no two sizes of a shape could share a mesh and a draw call.
                own |= {"tint": textured.color, "projection": projection_of(store, node).row()[3:]}
            finish = finishes.setdefault((_finish_of(node.material), pattern), len(finishes))
            matrix, look = transform.stretched(matrix, node.stretch), (shapes[mesh][0], finish, node.material.color)
        live = store.live.get(node_id)
        flags = _PART * node.part | _HIDDEN * (not node.visible) | _LOCKED * node.locked
        flags |= _DRIVEN * bool(live and live.position)
        if node.components:
            flags |= _ALWAYS_DRAWN * any(component.always_drawn for component in node.components)
        if node_id in rooms:
            own["room"] = _room_record(rooms[node_id])
        if own:
            details[str(node_id)] = own
        rows.append((node_id, node.name, node.primitive, node.parent, flags, node.tags, matrix, look))
    return {
        "rows": rows,
        "removed": removed,
        "shapes": [names for _, names in shapes.values()],
        "finishes": [_finish_record(*key) for key in finishes],
        "details": details,
    }


def assets_of(node: Node) -> dict[str, Mesh | Image]:
    """All that the page needs to draw a node, by the names that `describe` gives."""
    if not node.has_shape:
        return {}
    assets: list[Mesh | Image] = [*_forms(node), *(texture.image for texture in with_images(node.material).textures)]
    assets += (texture.image for texture in node.material.textures)
    return {asset.digest: asset for asset in assets}


def asset_bytes(asset: Mesh | Image) -> bytes:
    return asset.to_bytes() if isinstance(asset, Mesh) else asset.data


def _forms(node: Node) -> tuple[Mesh, Mesh]:
    """A shape, and what stands in for it where there are thousands."""
    return node.shape(), node.shape(_COARSE_SEGMENTS)


def _from_components(node: Node) -> dict[str, Any]:
    details: dict[str, Any] = {}
    for component in node.components:
        if isinstance(component, Recipe):
            details["kind"] = component.kind
        elif isinstance(component, Label):
            details["label"] = component.text
        elif isinstance(component, Light | Camera):
            details[component.key] = component.to_json()
    return details


def _room_record(room: Room) -> dict[str, Any]:
    return {
        "name": room.name,
        "level": room.storey,
        "floor": room.floor_height,
        "ceiling": room.ceiling_height,
        "area": room.area,
        "outline": room.outline,
        "faces": [(face.wall, face.start, face.end) for face in room.faces],
        "openings": [(opening.id, opening.wall, opening.along) for opening in room.openings],
        "swings": [(door.hinge, door.centre, door.swing) for door in room.openings if door.hinge and door.swing],
    }


def _finish_record(values: tuple[Any, ...], pattern: tuple[Texture, ...]) -> dict[str, Any]:
    """A `pattern` takes the place of `textures`, and is laid by a node's projection and coloured by its tint."""
    finish = dict(zip(_FINISH, values, strict=True))
    uses = {"textures": finish["textures"], "pattern": pattern}
    return finish | {key: [_texture_record(texture) for texture in textures] for key, textures in uses.items()}


def _texture_record(texture: Texture) -> dict[str, Any]:
    return {field.name: getattr(texture, field.name) for field in fields(texture)} | {"image": texture.image.digest}
