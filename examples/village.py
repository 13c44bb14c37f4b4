"""A village on hills that a player can walk through, made steeper in one call, and exported for a game engine.

python examples/village.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

PLOTS = [(x, z) for x in (-33, -15, 3, 21) for z in (-10, 10)]
TOWER, GATE = (44, 0), (-52, 0)
PLAYER = {"width": 0.7, "height": 1.8, "step": 0.35}


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def on_the_land(kind, name, x=0, z=0, **parameters):
    return step("add_object", kind=kind, name=name, parameters=parameters, position=[x, 0, z], on="terrain")


def house(number, x, z):
    name, room = f"house_{number}", f"home_{number}"
    door = {"kind": "doorway", "room": room, "wall": "front" if z < 0 else "back", "width": 1.1}
    windows = [{"kind": "window", "room": room, "wall": wall} for wall in ("left", "right")]
    rooms = [{"name": room, "size": [6, 4.5]}]
    plan = {"rooms": rooms, "openings": [door, *windows], "roof": "gable"}
    return step("add_building", name=name, position=[x, 0, z], on="terrain", **plan)


def build(server):
    flats = [{"center": center, "radius": 5.5} for center in (*PLOTS, TOWER)]
    land = {"width": 130, "depth": 100, "height": 6, "seed": 3, "flats": flats}
    road = {"path": [[-64, 0], [-20, 1], [10, -1], [41, 0]], "surface": "gravel"}
    fence = {"path": [[-52, -2.9], [-52, -20], [54, -20], [54, 20], [-52, 20], [-52, 2.9]]}
    steps = [
        step("add_object", kind="terrain", parameters=land),
        step("add_object", kind="road", parameters=road),
        step("add_object", kind="fence", parameters=fence),
        step("add_object", kind="gate", position=[GATE[0], 0, GATE[1]], rotation=[0, 90, 0], on="terrain"),
        *(house(number, *plot) for number, plot in enumerate(PLOTS, 1)),
        on_the_land("cylinder", "tower", *TOWER, width=6, height=14, depth=6),
        step("set_material", name="tower", finish="stone"),
        step("set_material", name="house_?", role="outside", finish="brick"),
        on_the_land("tree", "oak", -30, 35, seed=1, height=6),
        on_the_land("tree", "fir", 30, -35, seed=2, height=8, type="conifer"),
        step("duplicate_object", where={"kind": "tree"}, count=149, on="terrain", avoid=["house_*"], gap=0.3),
    ]
    return server.call("run_batch", steps=steps, brief=True)


def hand_over(server):
    assert build(server)["problems"] == []
    assert server.call("update_object", name="terrain", parameters={"height": 10})["problems"] == []

    assert server.call("measure_scene", kind="route", name="gate", target="home_1", **PLAYER)["reachable"]
    route = {"name": "gate", "target": "tower", **PLAYER}
    print(server.envelope("render_scene", route=route, path="village.png")["message"])

    server.call("update_object", name="*", label="{name}-col")  # Godot gives each such mesh a collider.
    print(server.envelope("export_scene", path="village.glb", labels=True)["message"])


if __name__ == "__main__":
    with launch(Path(sys.argv[1], "scene.json")) as server:
        server.envelope("delete_object", name="*")  # So that a second run starts afresh.
        hand_over(server)
        print(f"Done in {server.calls} calls.")
