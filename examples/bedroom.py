"""Furnish a 4 × 5 m bedroom with a door, a window and ten things, without a coordinate.

python examples/bedroom.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.bedroom import furnish
from scenewright.serve.client import launch

with launch(Path(sys.argv[1], "scene.json")) as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.
    furnish(server)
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
