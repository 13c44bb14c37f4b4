"""A factory hall laid out from a list of 30 machines, revised from a second list, and handed over with its data.

python examples/hall.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

SIZES = {"Lathe": (2600, 1400, 1800), "Mill": (2400, 2100, 2500), "Grinder": (1800, 1200, 1600)}
COLUMNS = {"Asset": "name", "Designation": "label", "Service": "access"}
FORKLIFT = {"name": "dock", "target": "store", "width": 2.5, "height": 3, "step": 0.02}


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def write_list(path, changed=None):
    """As a planner's spreadsheet saves it."""
    lines = ["Asset;Designation;Length (mm);Width (mm);Height (mm);Service (mm);Power (kW)"]
    for number in range(1, 31):
        sort = list(SIZES)[number % 3]
        length, width, height = (changed or {}).get(number, SIZES[sort])
        lines.append(f"M-{number:02};{sort}-{number:02} (Hall B);{length};{width};{height};800;{5 + number % 4},5")
    path.write_text("\n".join(lines), encoding="utf-8")


def build(server, folder):
    write_list(folder / "machines.csv")
    rooms = [
        {"name": "hall", "use": "workshop", "size": [42, 26]},
        {"name": "dock", "use": "workshop", "size": [6, 10], "beside": "hall", "side": "left", "align": "center"},
        {"name": "store", "use": "workshop", "size": [8, 10], "beside": "hall", "side": "right", "align": "center"},
    ]
    gate = {"kind": "doorway", "width": 3.5, "height": 4}
    gates = [gate | {"room": "dock", "wall": "left"}, *(gate | {"room": "hall", "to": to} for to in ("dock", "store"))]
    steps = [
        step("add_building", name="plant", rooms=rooms, openings=gates, height=6, wall_thickness=0.25),
        step("add_object", kind="zone", name="aisle", parameters={"width": 42, "depth": 3, "keep_clear": True}),
        step("add_object", kind="conveyor", parameters={"path": [[-18, 11.5], [19.5, 11.5], [19.5, 4]]}),
        step("import_file", path="machines.csv", kind="machine", columns=COLUMNS),
        step("arrange_room", room="hall", names=["m_*"]),
        step("arrange_room", room="store", add=[{"kind": "rack", "count": 5}]),
    ]
    return server.call("run_batch", steps=steps, brief=True)


def hand_over(server, folder):
    assert build(server, folder)["problems"] == []

    write_list(folder / "revised.csv", {6: (3400, 1400, 1800), 19: (3000, 2500, 2700)})
    revised = server.call("import_file", path="revised.csv", kind="machine", columns=COLUMNS)
    assert revised["names"] == ["m_06", "m_19"]
    if revised["problems"] or revised.get("advice"):
        server.call("arrange_room", room="hall", names=revised["names"])

    checked = server.call("check_scene")
    assert (checked["problems"], checked["advice"]) == ([], []), checked
    way = server.envelope("measure_scene", kind="route", **FORKLIFT)
    assert way["data"]["reachable"]
    print(way["message"])
    sheet = {"labels": True, "route": FORKLIFT}
    server.call("render_scene", view="plan", width=1600, height=900, path="hall.png", **sheet)
    print(server.envelope("export_scene", path="hall.pdf", title="Hall B, revised list", **sheet)["message"])
    print(server.envelope("export_scene", path="hall.usda")["message"])


if __name__ == "__main__":
    with launch(Path(sys.argv[1], "scene.json")) as server:
        server.envelope("delete_object", name="*")  # So that a second run starts afresh.
        hand_over(server, Path(sys.argv[1]))
        print(f"Done in {server.calls} calls.")
