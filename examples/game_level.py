"""A game level's blockout: stairs, a mirrored wing, spawn markers, a sight line and two variants.

python examples/game_level.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

WING = {"parent": "wing"}
SPAWN = {"primitive": "capsule", "dimensions": [0.6, 1.8, 0.6], "tags": ["marker", "spawn"]}

steps = [
    ("add_primitive", {"name": "arena", "y": -0.1, "dimensions": [34, 0.2, 20], "color": "lightslategray"}),
    ("add_primitive", {"name": "wing", "primitive": "group"}),
    ("add_primitive", {"name": "platform", "x": -12, "y": 1.5, "z": -5, "dimensions": [8, 3, 6], **WING}),
    ("add_furniture", {"kind": "stairs", "dimensions": [2, 3, 5], "color": "orange"}),
    ("place_object", {"name": "stairs", "relation": "in_front_of", "target": "platform", "attach": True}),
    ("add_primitive", {"name": "crate", "x": -5, "y": 0.75, "z": 4, "size": 1.5, "color": "peru", **WING}),
    (
        "add_primitive",
        {"name": "spawn", "on": "platform", "color": "red", "properties": {"team": "red"}, **SPAWN, **WING},
    ),
    ("duplicate_object", {"name": "wing", "mirror": "x"}),
    ("set_material", {"name": "spawn_2", "color": "blue"}),
    ("update_object", {"name": "spawn_2", "properties": {"team": "blue"}}),
]

with launch(Path(sys.argv[1], "scene.json")) as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.

    def sight_line():
        return server.call("measure_scene", kind="ray", name="spawn", target="spawn_2")

    built = server.call("run_batch", steps=[{"tool": tool, "arguments": arguments} for tool, arguments in steps])
    assert built["problems"] == []
    assert sight_line()["clear"]
    server.call("scene_history", action="checkpoint", name="open")

    server.call("add_primitive", name="tower", primitive="cylinder", y=3, z=-5, dimensions=[4, 6, 4])
    blocked = sight_line()
    assert blocked["name"] == "tower"
    print(f"The spawns see each other until the tower stands between them, {blocked['distance']:.1f} m away.")
    server.call("scene_history", action="checkpoint", name="tower")

    for variant in ("open", "tower"):
        server.call("scene_history", action="restore", name=variant)
        assert sight_line()["clear"] == (variant == "open")
        print(server.call("export_scene", path=f"level_{variant}.glb")["path"])
    print(server.call("render_scene", labels=True, path="level.png")["path"])
