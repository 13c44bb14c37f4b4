"""Lights and cameras, and keeping them aimed."""

import math
from typing import Any

from scenewright.components import Camera, Light, Recipe
from scenewright.core import pose
from scenewright.core.change import NodeChange
from scenewright.core.color import to_linear
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import centre
from scenewright.geometry.transform import ZERO, Vec3
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.kind import Part
from scenewright.kinds.maker import Maker

_DOWN, _SLANTING = (-90.0, 0.0, 0.0), (-50.0, -35.0, 0.0)
_CORE_OF_A_SPOT = 0.7


def light(type: str, color: str, lumens: float, angle: float, size: float, look_at: Any) -> list[Part]:
    linear, outer = to_linear(color), math.radians(angle) / 2
    if type == "spot":
        # The cone that is filled evenly by as much light as the real one, which fades toward its edge.
        solid_angle = 2 * math.pi * (1 - math.cos(outer * (1 + _CORE_OF_A_SPOT) / 2))
        source = Light("spot", linear, lumens / solid_angle, None, outer * _CORE_OF_A_SPOT, outer)
    elif type == "area":
        source = Light("spot", linear, lumens / math.pi, None, 0.0, math.pi / 2, size)
    else:
        source = Light("directional", linear, lumens) if type == "sun" else Light("point", linear, lumens / 4 / math.pi)
    return [Part("", "light", color=color, components=[source])]


def camera(fov: float, look_at: Any) -> list[Part]:
    return [Part("", "camera", components=[Camera(znear=0.05, yfov=math.radians(fov))])]


def keep_aimed(maker: Maker, change: NodeChange) -> None:
    store, census = maker.store, objects_by_kind(maker.store)
    for node_id in sorted({*census.get("light", ()), *census.get("camera", ())}):
        node = store.nodes[node_id]
        before = change[node_id][0] if node_id in change else node
        now, was = _parameters(node), _parameters(before)
        if node.locked or "look_at" not in now:
            continue
        is_painted = before and node.material.color not in (before.material.color, now.get("color"))
        if is_painted and "color" in now:
            maker.set_parameters([node_id], {"color": node.material.color})
        if now["look_at"] is None:
            if before is not node and node.rotation == ZERO and was.get("type", "point") == "point":
                _turn(store, node_id, {"spot": _DOWN, "area": _DOWN, "sun": _SLANTING}.get(now.get("type", "")))
            continue
        is_new = now["look_at"] != was.get("look_at")
        rotation = _aim(store, node, now["look_at"], strict=is_new)
        if before and not is_new and before.parent == node.parent and before.rotation != node.rotation:
            if not _has_rotation(store, node_id, rotation):
                maker.set_parameters([node_id], {"look_at": None})
        else:
            _turn(store, node_id, rotation)


def _parameters(node: Node | None) -> dict[str, Any]:
    return recipe.parameters if node and (recipe := node.get(Recipe)) else {}


def _aim(store: Store, node: Node, look_at: Any, strict: bool) -> Vec3 | None:
    """The level rotation that looks there. Unless `strict`, None where the target has gone or been reached."""
    if isinstance(look_at, str):
        target = store.require(look_at, "look_at") if strict else store.find(look_at)
        if target is None or node.id in store.ancestors(target.id):
            return None
        box = store.world.bounds(target.id)
        look_at = centre(box) if box else store.world.position(target.id)
    x, y, z = transform.subtract(look_at, store.world.position(node.id))
    if math.hypot(x, y, z) > 1e-9:
        return transform.tidy((math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(-x, 0.0 - z)), 0))
    if strict:
        raise SceneError(f"look_at {shown(list(look_at))} is where {node.name!r} is. Send another point or position.")
    return None


def _has_rotation(store: Store, node_id: int, rotation: Vec3 | None) -> bool:
    if rotation is None:
        return False
    return math.dist(*map(transform.rotation_matrix, (store.world.rotation(node_id), rotation))) < 1e-5


def _turn(store: Store, node_id: int, rotation: Vec3 | None) -> None:
    if rotation is not None and not _has_rotation(store, node_id, rotation):
        store.put([pose.turned_to(store, store.nodes[node_id], rotation)])
