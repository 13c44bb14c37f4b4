"""The demo: a bedroom furnished by relation alone, through a real client."""

from typing import Any

from scenewright.serve.client import Connection

ROOM = {
    "name": "bedroom",
    "width": 5,
    "depth": 4,
    "openings": [{"kind": "door", "wall": "back", "offset": 1.95}, {"kind": "window", "wall": "left", "offset": 0.4}],
}

# What to add, and then where it goes.
_FURNITURE: list[tuple[dict[str, Any], dict[str, Any]]] = [
    ({"kind": "bed"}, {"relation": "against", "target": "bedroom_wall_back"}),
    ({"kind": "nightstand"}, {"relation": "right_of", "target": "bed", "align": "back", "gap": 0.05}),
    ({"kind": "lamp"}, {"relation": "on", "target": "nightstand", "attach": True}),
    ({"kind": "wardrobe"}, {"relation": "against", "target": "bedroom_wall_back", "align": "left"}),
    ({"kind": "desk"}, {"relation": "against", "target": "bedroom_window_1"}),
    ({"kind": "chair"}, {"relation": "in_front_of", "target": "desk", "facing": "desk"}),
    ({"kind": "cup", "color": "tomato"}, {"relation": "on", "target": "desk", "attach": True}),
    ({"kind": "plant"}, {"relation": "left_of", "target": "desk", "align": "back", "gap": 0.1}),
    (
        {"kind": "shelf", "dimensions": [1.2, 0.45, 0.35]},
        {"relation": "in_front_of", "target": "bed", "gap": 0.05},
    ),
    (
        {"kind": "sofa", "name": "armchair", "dimensions": [0.95, 0.85, 0.85], "color": "#c9704b"},
        {"relation": "against", "target": "bedroom_wall_right", "align": "right"},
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
