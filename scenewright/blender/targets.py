"""What each node should be in Blender, in Blender's own terms."""

import hashlib
import json
import math
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from .geometry import Z_UP, Array, Geometry, geometry_of, split
from .replica import Asset, Look, Node, Replica

# Not the 683 of physics: lamps and sun are both to look right at the exposure that Blender starts with.
LUMENS_PER_WATT = 15
STRONGEST_SUN = 5.0
_LUX_PER_SUN_WATT = 683
_BULB_RADIUS = 0.03
_SENSOR_MM = 24
_SHADE_GLOW = 1.5


class Paint(NamedTuple):
    key: str
    name: str
    mean_color: str
    finish: dict[str, Any]
    """As the feed gives it, with `color`, `has_vertex_colors` and the `textures` that apply."""
    images: dict[str, Asset]


class Target(NamedTuple):
    id: int
    name: str
    type: str
    """MESH, LIGHT, CAMERA or EMPTY."""
    parent: int | None
    depth: int
    matrix: Array
    """In the world, 4 by 4, without shear."""
    is_drawn: bool
    geometry: Geometry | None = None
    surface: Paint | None = None
    casts_shadow: bool = True
    settings: dict[str, Any] | None = None
    """The properties of a light or a camera, with `type` first."""


def key_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


class Targets:
    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self._geometries: WeakValueDictionary[str, Geometry] = WeakValueDictionary()
        self._bulbs: dict[int, list[Array]] = {}

    def of(self, ids: set[int]) -> dict[int, Target | None]:
        """None for a node that is gone."""
        self._bulbs, nodes = {}, self._replica.nodes
        return {node_id: self._target(nodes[node_id]) if node_id in nodes else None for node_id in ids}

    def _target(self, node: Node) -> Target:
        rows = np.reshape(node.matrix, (3, 4))
        rotation, stretch = _split(tuple(rows[:, :3].flat))
        matrix = np.identity(4)
        matrix[:3, :3], matrix[:3, 3] = Z_UP @ rotation @ Z_UP.T, Z_UP @ rows[:, 3]
        depth = sum(1 for _ in self._replica.lineage(node))
        empty = Target(node.id, node.name, "EMPTY", node.parent, depth, matrix, self._replica.is_drawn(node))
        if node.look:
            projection, scale = node.details.get("projection"), np.diag(stretch)
            if node.primitive == "mesh" and not projection and scale.all() and (np.diag(scale) == stretch).all():
                matrix[:3, :3] *= scale[[0, 2, 1]]  # A model may be large, so all its sizes share one mesh.
                stretch = np.identity(3)
            geometry = self._geometry(node.assets[node.look.shape], stretch, projection)
            is_shade = self._is_shade(node, rows)
            surface = _surface(node, node.look, geometry, is_shade)
            return empty._replace(type="MESH", geometry=geometry, surface=surface, casts_shadow=not is_shade)
        for kind, settings_of in (("light", _light), ("camera", _camera)):
            if kind in node.details:
                matrix[:3, :3] = Z_UP @ rotation  # They look along their own -Z in both programs.
                return empty._replace(type=kind.upper(), settings=settings_of(node.details[kind]))
        return empty

    def _geometry(self, shape: Asset, stretch: Array, projection: list[float] | None) -> Geometry:
        key = key_of((shape.name, stretch.tolist(), projection))
        if (geometry := self._geometries.get(key)) is None:
            geometry = self._geometries[key] = geometry_of(key, shape.data, stretch, projection)
        return geometry

    def _is_shade(self, node: Node, rows: Array) -> bool:
        """Whether it is a part that lies around a bulb of its object, whose light it would shut in."""
        if not node.is_part or node.parent is None or node.look is None:
            return False
        if node.parent not in self._bulbs:
            parts = (part for part in self._replica.children(node.parent) if part.is_part)
            lit = (part for part in parts if part.details.get("light", {}).get("intensity"))
            self._bulbs[node.parent] = [np.array(part.matrix[3::4]) for part in lit]
        if not self._bulbs[node.parent]:
            return False
        points = self._geometry(node.assets[node.look.shape], np.identity(3), None).vertices @ Z_UP
        bulbs = (np.array(self._bulbs[node.parent]) - rows[:, 3]) @ np.linalg.pinv(rows[:, :3]).T
        return bool(len(points) and ((points.min(axis=0) <= bulbs) & (bulbs <= points.max(axis=0))).all(axis=1).any())


@lru_cache(maxsize=4096)
def _split(linear: tuple[float, ...]) -> tuple[Array, Array]:
    return split(np.reshape(linear, (3, 3)))


def _surface(node: Node, look: Look, geometry: Geometry, glows: bool) -> Paint:
    finish = look.finish | {"color": node.details.get("tint", look.color), "textures": look.textures, "pattern": []}
    finish["has_vertex_colors"] = geometry.colors is not None
    if glows:
        finish |= {"emissive": look.color, "emissive_strength": _SHADE_GLOW}
    images = {texture["image"]: node.assets[texture["image"]] for texture in look.textures}
    return Paint(key_of(finish), f"{finish['finish']} {look.color}".strip(), look.color, finish, images)


def _light(light: dict[str, Any]) -> dict[str, Any]:
    color, intensity = light["color"], light["intensity"]
    if light["type"] == "directional":
        return {"type": "SUN", "color": color, "energy": min(intensity / _LUX_PER_SUN_WATT, STRONGEST_SUN)}
    if size := light.get("extras", {}).get("size"):
        return {"type": "AREA", "color": color, "energy": intensity * math.pi / LUMENS_PER_WATT, "size": size}
    # Blender rates a spot light as the point light that it is cut from.
    bulb = {"color": color, "energy": intensity * 4 * math.pi / LUMENS_PER_WATT, "shadow_soft_size": _BULB_RADIUS}
    if light["type"] == "point":
        return {"type": "POINT", **bulb}
    inner, outer = light["spot"]["innerConeAngle"], light["spot"]["outerConeAngle"]
    return {"type": "SPOT", **bulb, "spot_size": 2 * outer, "spot_blend": 1 - inner / outer}


def _camera(camera: dict[str, Any]) -> dict[str, Any]:
    lens = camera[camera["type"]]
    common = {"sensor_fit": "VERTICAL", "clip_start": lens["znear"], "clip_end": lens.get("zfar", 10_000)}
    if camera["type"] == "orthographic":
        return {"type": "ORTHO", **common, "ortho_scale": 2 * lens["ymag"]}
    return {"type": "PERSP", **common, "sensor_height": _SENSOR_MM, "lens": _SENSOR_MM / 2 / math.tan(lens["yfov"] / 2)}
