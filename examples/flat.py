"""A furnished flat for a wheelchair user, revised for its client and handed over.

python examples/flat.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch
from scenewright.serve.flat import WALKWAY, build

PRICES = {
    **{"sofa": 1290, "armchair": 490, "coffee_table": 210, "rug": 260, "cabinet": 380, "tv": 650, "shelf": 170},
    **{"plant": 45, "picture": 80, "curtain": 120, "lamp": 55, "bed": 850, "nightstand": 110, "wardrobe": 640},
    **{"desk": 290, "office_chair": 230, "table": 520, "chair": 95, "fridge": 780, "counter": 310, "sink": 420},
    **{"dishwasher": 540, "stove": 690, "wall_cabinet": 160, "toilet": 390, "basin": 240, "shower": 880, "mirror": 70},
    **{"door": 340, "sliding_door": 520, "doorway": 120, "window": 610, "hood": 350},
}
WHEELCHAIR = {"name": "entrance", "target": "*", "width": 0.9, "height": 1.4, "step": 0.02}


def hand_over(server):
    build(server)

    # The client wants the bedroom 40 cm wider. The second bedroom gives way, and is arranged again.
    server.call("transform_object", name="bedroom_wall_right", dx=0.4)
    server.call("arrange_room", room="second_bedroom", names=["*"], walkway=WALKWAY)
    server.call("scene_history", action="checkpoint", name="first option")
    server.call("arrange_room", room="living_room", names=["*"], walkway=WALKWAY, seed=1)
    server.call("render_scene", view="plan", compare="first option", width=1400, path="options.png")

    checked = server.call("check_scene", walkway=WALKWAY)
    assert (checked["problems"], checked["advice"]) == ([], []), checked
    ways = server.envelope("measure_scene", kind="route", **WHEELCHAIR)
    assert ways["data"]["reachable"], ways
    print(ways["message"])

    priced = ({"where": {"kind": kind}, "properties": {"price": price}} for kind, price in PRICES.items())
    server.call("run_batch", steps=[{"tool": "update_object", "arguments": one} for one in priced], brief=True)
    print(server.envelope("export_scene", path="schedule.csv", schedule=True)["message"])
    sheet = {"title": "Two-bedroom flat, second option", "route": WHEELCHAIR}
    for path in ("plan.pdf", "plan.dxf"):
        print(server.envelope("export_scene", path=path, **sheet)["message"])
    for room, lighting in (("living_room", "day"), ("bedroom", "night")):
        server.call("render_scene", room=room, lighting=lighting, overlays=False, path=f"{room}.png")


if __name__ == "__main__":
    with launch(Path(sys.argv[1], "scene.json")) as server:
        server.envelope("delete_object", name="*")  # So that a second run starts afresh.
        hand_over(server)
        print(f"Done in {server.calls} calls.")
