"""A room: a floor, four walls, and the doors and windows in them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenewright import SceneGraph, SceneObject, success_result
from scenewright.tools.objects import name_note

from .layout import Span, blocks, lay_out

WALL = 0.12
FLOOR = 0.1
FRAME = 0.05

YAWS = {"back": 0, "front": 180, "left": 90, "right": -90}
"""Each turns a wall's +Z inward."""

PLASTER: dict[str, Any] = {"color": "#ece6da", "roughness": 0.9}
BOARDS: dict[str, Any] = {"color": "#dccbb0", "roughness": 0.7}
TRIM: dict[str, Any] = {"color": "#fafaf7"}
LEAF: dict[str, Any] = {"color": "#9a6b43"}
BRASS: dict[str, Any] = {"color": "#d4b668", "metallic": 1, "roughness": 0.35}
GLASS: dict[str, Any] = {"color": "#a9d3ea", "opacity": 0.35, "roughness": 0.1}


def _within_frame(kind: str, hole: Span) -> Span:
    clear = hole.inset(FRAME)
    return clear._replace(bottom=hole.bottom) if kind == "door" else clear


@dataclass(frozen=True)
class Side:
    """Builds in one wall's plane. Everything in a wall stays within its thickness, so furniture can stand flush."""

    scene: SceneGraph
    room: SceneObject
    yaw: float
    reach: float
    """From the middle of the room to the wall's inner face."""

    def add(
        self,
        name: str,
        span: Span,
        thickness: float = WALL,
        inward: float = 0.0,
        *,
        primitive: str = "cube",
        parent: SceneObject | None = None,
        **more: Any,
    ) -> SceneObject:
        along, across = (span.left + span.right) / 2, inward - self.reach - WALL / 2
        sin, cos = round(math.sin(math.radians(self.yaw))), round(math.cos(math.radians(self.yaw)))
        x, y, z = self.room.position
        return self.scene.add_primitive(
            f"{(parent or self.room).name}_{name}",
            primitive,
            (x + along * cos + across * sin, y + (span.bottom + span.top) / 2, z - along * sin + across * cos),
            dimensions=(span.right - span.left, span.top - span.bottom, thickness),
            rotation=(0, self.yaw, 0),
            parent=(parent or self.room).id,
            **more,
        )

    def wall(self, name: str, whole: Span, holes: Sequence[Span]) -> SceneObject:
        if not holes:
            return self.add(name, whole, tags=["wall"], **PLASTER)
        wall = self.add(name, whole, primitive="model", tags=["wall"])
        for number, block in enumerate(blocks(whole, holes), 1):
            self.add(f"block_{number}", block, parent=wall, part=True, **PLASTER)
        return wall

    def framed(self, name: str, kind: str, hole: Span) -> SceneObject:
        """An object that lines the hole."""
        model = self.add(name, hole, primitive="model", tags=[kind])
        for number, block in enumerate(blocks(hole, [_within_frame(kind, hole)]), 1):
            self.add(f"frame_{number}", block, parent=model, part=True, **TRIM)
        return model

    def doorway(self, name: str, hole: Span) -> SceneObject:
        """A door without its leaf."""
        doorway = self.framed(name, "door", hole)
        swing = min(hole.right - hole.left, 2 * self.reach)
        self.add("swing", hole, swing, (WALL + swing) / 2, parent=doorway, tags=["keep_clear"])
        return doorway

    def door(self, name: str, hole: Span) -> SceneObject:
        door, clear = self.doorway(name, hole), _within_frame("door", hole)
        self.add("leaf", clear, 0.04, parent=door, part=True, **LEAF)
        width, level = clear.right - clear.left, clear.bottom + (clear.top - clear.bottom) / 2
        handle = Span(clear.right - 0.22 * width, clear.right - 0.06 * width, level - 0.012, level + 0.012)
        self.add("handle", handle, WALL - 0.01, parent=door, part=True, **BRASS)
        return door

    def window(self, name: str, hole: Span) -> SceneObject:
        window, clear = self.framed(name, "window", hole), _within_frame("window", hole)
        self.add("glass", clear, 0.01, parent=window, part=True, **GLASS)
        width = clear.right - clear.left
        panes = min(max(1, round(width / 0.65)), 12)
        for number in range(1, panes):
            middle = clear.left + width * number / panes
            bar = clear._replace(left=middle - 0.02, right=middle + 0.02)
            self.add(f"bar_{number}", bar, 0.05, parent=window, part=True, **TRIM)
        return window


def add_room(
    scene: SceneGraph,
    name: str,
    width: float,
    depth: float,
    height: float,
    position: Sequence[float],
    openings: Sequence[Mapping[str, Any]] = (),
) -> Mapping[str, Any]:
    lengths = {"back": width, "front": width, "left": depth, "right": depth}
    laid_out = lay_out(openings, lengths, height)
    room = scene.add_primitive(name, "group", position, tags=["room"])
    x, y, z = room.position
    slab = (width + 2 * WALL, FLOOR, depth + 2 * WALL)
    floor = scene.add_primitive(
        f"{room.name}_floor",
        "cube",
        (x, y - FLOOR / 2, z),
        dimensions=slab,
        parent=room.id,
        tags=["floor", "fixed"],
        **BOARDS,
    )
    sides = {wall: Side(scene, room, yaw, (width if yaw % 180 else depth) / 2) for wall, yaw in YAWS.items()}
    # Offsets run along the world's axes, which two of the walls see from behind.
    holes = [o.span.mirrored() if o.wall in ("front", "left") else o.span for o in laid_out]
    members = [floor]
    for wall, side in sides.items():
        half = lengths[wall] / 2 + (WALL if wall in ("back", "front") else 0)
        own = [hole for hole, opening in zip(holes, laid_out, strict=True) if opening.wall == wall]
        members.append(side.wall(f"wall_{wall}", Span(-half, half, 0, height), own))
    counts: Counter[str] = Counter()
    for hole, (kind, wall, _) in zip(holes, laid_out, strict=True):
        counts[kind] += 1
        build = {"door": sides[wall].door, "doorway": sides[wall].doorway, "window": sides[wall].window}[kind]
        members.append(build(f"{kind}_{counts[kind]}", hole))
    message = f"Added room {room}, {width:g} × {depth:g} m inside and {height:g} m high.{name_note(name, room.name)}"
    names = ", ".join(member.name for member in members)
    return success_result(f"{message} It holds {names}.", context=scene.get(room.id).to_dict())
