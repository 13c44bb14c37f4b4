"""Nodes as the web page takes them. viewer/src/protocol.ts declares the same shapes."""

from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from scenewright.core.material import Image, Material, Texture
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh

_COARSE_SEGMENTS = 12
_PART, _HIDDEN, _LOCKED, _DRIVEN = 1, 2, 4, 8

# The page draws all shapes of one mesh and one finish in a single call, whatever their colours.
_FINISH = [field.name for field in fields(Material) if field.name not in ("color", "name")]
_finish_of = attrgetter(*_FINISH)


def describe(store: Store, ids: Iterable[int]) -> dict[str, Any]:
    """A row for each node, in world space, with the tables that rows point into. Absent ids are `removed`."""
    rows, removed = [], []
    shapes: dict[Mesh, tuple[int, list[str]]] = {}
    finishes: dict[tuple[Any, ...], int] = {}
    for node_id in ids:
        node = store.nodes.get(node_id)
        if node is None:
            removed.append(node_id)
            continue
        matrix, look = store.world.matrix(node_id), None
        if node.has_shape:
            mesh = node.shape()
            if mesh not in shapes:
                shapes[mesh] = len(shapes), [form.digest for form in _forms(node)]
            finish = finishes.setdefault(_finish_of(node.material), len(finishes))
            matrix, look = transform.stretched(matrix, node.stretch), (shapes[mesh][0], finish, node.material.color)
        live = store.live.get(node_id)
        flags = _PART * node.part | _HIDDEN * (not node.visible) | _LOCKED * node.locked
        flags |= _DRIVEN * bool(live and live.position)
        rows.append((node_id, node.name, node.primitive, node.parent, flags, node.tags, matrix, look))
    return {
        "rows": rows,
        "removed": removed,
        "shapes": [names for _, names in shapes.values()],
        "finishes": [_finish_record(values) for values in finishes],
    }


def assets_of(node: Node) -> dict[str, Mesh | Image]:
    """All that the page needs to draw a node, by the names that `describe` gives."""
    if not node.has_shape:
        return {}
    assets: list[Mesh | Image] = [*_forms(node), *(texture.image for texture in node.material.textures)]
    return {asset.digest: asset for asset in assets}


def asset_bytes(asset: Mesh | Image) -> bytes:
    return asset.to_bytes() if isinstance(asset, Mesh) else asset.data


def _forms(node: Node) -> tuple[Mesh, Mesh]:
    """A shape, and what stands in for it where there are thousands."""
    return node.shape(), node.shape(_COARSE_SEGMENTS)


def _finish_record(values: tuple[Any, ...]) -> dict[str, Any]:
    finish = dict(zip(_FINISH, values, strict=True))
    return finish | {"textures": [_texture_record(texture) for texture in finish["textures"]]}


def _texture_record(texture: Texture) -> dict[str, Any]:
    return {field.name: getattr(texture, field.name) for field in fields(texture)} | {"image": texture.image.digest}
