"""add_room: a room that stands in no building."""

from collections.abc import Mapping, Sequence
from typing import Any

from scenewright import SceneGraph, success_result
from scenewright.tools.objects import name_note, noted


def add_room(
    scene: SceneGraph,
    name: str,
    width: float,
    depth: float,
    height: float,
    position: Sequence[float],
    openings: Sequence[Mapping[str, Any]] = (),
) -> Mapping[str, Any]:
    parameters = {"size": [width, depth], "height": height, "openings": list(openings)}
    room = scene.add_object("room", name, parameters, position)
    width, depth = room["parameters"]["size"]
    message = f"Added room {room}, {width:g} × {depth:g} m inside and {height:g} m high.{name_note(name, room.name)}"
    return success_result(f"{message} It holds {', '.join(room.children)}.{noted(room)}", context=room.to_dict())
