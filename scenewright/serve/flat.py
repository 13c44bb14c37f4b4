"""The demo: a flat of 70 m² for a wheelchair user, built and furnished without a coordinate."""

from typing import Any

from scenewright.serve.client import Connection

WALKWAY = 0.9

ROOMS = [
    {"name": "Living room", "use": "living", "size": [4.8, 4.2]},
    {"name": "Kitchen", "use": "kitchen", "size": [3.6, 4.2], "beside": "living_room", "side": "right"}
    | {"open_to": ["living_room"]},
    {"name": "Hall", "use": "hall", "size": [8.4, 1.2], "beside": "living_room", "side": "back", "align": "left"},
    {"name": "Bedroom", "use": "bedroom", "size": [3.2, 3.4], "beside": "hall", "side": "back", "align": "left"},
    {"name": "Second bedroom", "use": "bedroom", "size": [3.0, 3.4], "beside": "bedroom", "side": "right"},
    {"name": "Bathroom", "use": "bathroom", "size": [1.96, 3.4], "beside": "second_bedroom", "side": "right"},
]

_WIDE = {"width": 1.05}
OPENINGS = [
    {"kind": "door", "name": "entrance", "room": "hall", "wall": "right", "opens_into": "outside", **_WIDE},
    {"kind": "doorway", "room": "living_room", "to": "hall", "width": 1.2, "offset": 1.7},
    {"kind": "sliding_door", "room": "bedroom", "to": "hall", "offset": 1.0, **_WIDE},
    {"kind": "door", "room": "second_bedroom", "to": "hall", "offset": 0.9, "hinge": "left", **_WIDE},
    {"kind": "sliding_door", "room": "bathroom", "to": "hall", "offset": -0.35, **_WIDE},
    {"kind": "window", "room": "living_room", "wall": "front", "width": 2.4, "height": 1.5, "sill": 0.75},
    {"kind": "window", "room": "kitchen", "wall": "front", "width": 1.8},
    {"kind": "window", "room": "bedroom", "wall": "back", "width": 1.5},
    {"kind": "window", "room": "second_bedroom", "wall": "back"},
    {"kind": "window", "room": "bathroom", "wall": "back", "width": 0.7, "height": 0.6, "sill": 1.5},
]


def _pieces(*kinds: str, **counts: int) -> list[dict[str, Any]]:
    return [{"kind": kind, "count": count} for kind, count in (dict.fromkeys(kinds, 1) | counts).items()]


def _accessible(*kinds: str) -> list[dict[str, Any]]:
    return [{"kind": kind, "parameters": {"accessible": True}} for kind in kinds]


FURNITURE = {
    "living_room": _pieces("sofa", "armchair", "coffee_table", "rug", "cabinet", "tv", "shelf", "plant", "picture")
    + _pieces("curtain")
    + [{"kind": "lamp", "name": "floor_lamp", "parameters": {"width": 0.4, "height": 1.6, "depth": 0.4}}],
    "kitchen": _accessible("sink")
    + _pieces("fridge", "counter", "dishwasher", "stove", "hood", "table", wall_cabinet=2, chair=4),
    "bedroom": _pieces("bed", nightstand=2, lamp=2),
    "second_bedroom": [
        {"kind": "bed", "name": "single_bed", "parameters": {"width": 0.9}},
        *_pieces("wardrobe", "desk", "office_chair"),
    ],
    "bathroom": _accessible("toilet", "basin", "shower") + _pieces("mirror"),
}


def build(server: Connection) -> dict[str, Any]:
    """Two calls. Returns the reply of the second, with any problems and advice."""
    server.call("add_building", name="flat", rooms=ROOMS, openings=OPENINGS)
    rooms = ({"room": room, "add": pieces, "walkway": WALKWAY} for room, pieces in FURNITURE.items())
    return server.call("run_batch", steps=[{"tool": "arrange_room", "arguments": one} for one in rooms], brief=True)
