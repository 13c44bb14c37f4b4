"""add_building: SceneGraph.add_building, with a summary for the client."""

from collections.abc import Mapping
from typing import Any

from scenewright import SceneGraph, success_result
from scenewright.core.errors import counted, listed
from scenewright.tools.objects import name_note, noted


def add_building(scene: SceneGraph, name: str, **plan: Any) -> Mapping[str, Any]:
    building = scene.add_building(name, **plan)
    rooms = building["rooms"]
    areas = listed([f"{room['name']} ({room['area']:.2f} m²)" for room in rooms], 20)
    doors, windows = (
        [one.name for one in scene.query(where={"under": building.id, "tag": tag})] for tag in ("door", "window")
    )
    openings = f" Openings: {listed(doors + windows, 30)}." if doors or windows else ""
    message = f"Added building {building}, with {counted(len(rooms), 'room')}: {areas}.{openings}"
    return success_result(f"{message}{name_note(name, building.name)}{noted(building)}", context=building.to_dict())
