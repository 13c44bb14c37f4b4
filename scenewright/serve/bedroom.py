"""The demo: a bedroom furnished by relation alone, through a real client."""

from typing import Any

from scenewright.serve.client import Connection

ROOM = {
    "name": "bedroom",
    "width": 4,
    "depth": 5,
    "openings": [{"kind": "door", "wall": "front", "offset": 1.2}, {"kind": "window", "wall": "left", "offset": 0.9}],
}

# What to add, and then where it goes.
_FURNITURE: list[tuple[dict[str, Any], dict[str, Any]]] = [
    ({"kind": "bed"}, {"relation": "against", "target": "bedroom_wall_back", "offset": [-0.55, 0, 0]}),
    ({"kind": "nightstand"}, {"relation": "left_of", "target": "bed", "align": "back", "gap": 0.05}),
    ({"kind": "lamp"}, {"relation": "on", "target": "nightstand", "attach": True}),
    ({"kind": "wardrobe"}, {"relation": "against", "target": "bedroom_wall_back", "align": "right"}),
    ({"kind": "desk"}, {"relation": "against", "target": "bedroom_wall_left", "offset": [-0.9, 0, 0]}),
    ({"kind": "chair"}, {"relation": "in_front_of", "target": "desk", "facing": "desk"}),
    ({"kind": "cup", "color": "tomato"}, {"relation": "on", "target": "desk", "attach": True}),
    ({"kind": "shelf"}, {"relation": "against", "target": "bedroom_wall_left", "align": "left"}),
    ({"kind": "plant"}, {"relation": "right_of", "target": "desk", "align": "back", "gap": 0.0}),
    (
        {"kind": "sofa", "name": "armchair", "dimensions": [0.9, 0.85, 0.85], "color": "#c98a4b"},
        {"relation": "against", "target": "bedroom_wall_right"},
    ),
]


def furnish(server: Connection) -> dict[str, Any]:
    """Two calls. Returns the batch's reply, with any problems."""
    server.call("add_room", **ROOM)
    steps = []
    for piece, where in _FURNITURE:
        steps.append({"tool": "add_furniture", "arguments": piece})
        steps.append({"tool": "place_object", "arguments": {"name": piece.get("name", piece["kind"]), **where}})
    return server.call("run_batch", steps=steps)
