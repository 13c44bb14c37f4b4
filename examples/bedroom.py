"""Furnish a 4 × 5 m bedroom with a door, a window and ten things, without a coordinate.

python examples/bedroom.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

ROOM = {
    "name": "bedroom",
    "width": 5,
    "depth": 4,
    "openings": [{"kind": "door", "wall": "back", "offset": 1.95}, {"kind": "window", "wall": "left", "offset": 0.4}],
}

# What to add, and then where it goes.
FURNITURE = [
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

steps = []
for piece, where in FURNITURE:
    steps.append({"tool": "add_furniture", "arguments": piece})
    steps.append({"tool": "place_object", "arguments": {"name": piece.get("name", piece["kind"]), **where}})

with launch(Path(sys.argv[1], "scene.json")) as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.
    server.call("add_room", **ROOM)
    server.call("run_batch", steps=steps)
    server.call("render_scene", labels=True, path="bedroom.png")
    assert server.call("check_scene")["total"] == 0
    assert server.calls <= 6
    print(f"Furnished, drawn and checked in {server.calls} calls.")

    assert server.call("query_scene", where={"tag": "door"})["total"] == 1
    assert server.call("check_scene", kinds=["blocked"])["total"] == 0

    (lamp,) = server.call("query_scene", pattern="lamp")["objects"]
    server.call("transform_object", name="nightstand", dz=0.5)
    (moved,) = server.call("query_scene", pattern="lamp")["objects"]
    assert round(moved["position"][2] - lamp["position"][2], 6) == 0.5
    server.call("undo_last")
    print("The door is clear, and the lamp moves with its nightstand.")
