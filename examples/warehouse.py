"""A warehouse of 5,000 racks, with temperatures from a table.

python examples/warehouse.py FOLDER
"""

import csv
import math
import sys
from pathlib import Path

from scenewright.serve.client import launch

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
ACROSS, DEEP = 100, 50

# The user's table: 18° throughout, but hot around one spot by the docks.
with (folder / "temperatures.csv").open("w", encoding="utf-8", newline="") as file:
    table = csv.writer(file)
    table.writerow(["Name", "temperature"])
    for index in range(ACROSS * DEEP):
        away = math.hypot(index % ACROSS - 52, (index // ACROSS - 49) * 1.5)
        table.writerow([f"Rack {index + 1}", round(18 + 20 * math.exp(-away / 6) + 6 * math.exp(-away / 30), 1)])

with launch(folder / "scene.json") as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.
    dock = {"name": "dock_1", "x": 15, "y": 0.6, "z": 175.5, "dimensions": [4, 1.2, 3], "color": "dimgray"}
    steps = [
        ("add_furniture", {"kind": "rack", "name": "rack_1"}),
        ("duplicate_object", {"name": "rack_1", "grid": [ACROSS, 1, DEEP], "spacing": [2.2, 0, 3.5]}),
        ("add_primitive", dock),
        ("duplicate_object", {"name": "dock_1", "count": 3, "offset": [48, 0, 0]}),
    ]
    server.call("run_batch", steps=[{"tool": tool, "arguments": arguments} for tool, arguments in steps])
    assert server.call("import_file", path="temperatures.csv", create=False)["updated"] == ACROSS * DEEP

    where = {"near": "dock 3", "within": 5, "property": [{"key": "temperature", "op": "gt", "value": 30}]}
    hot = server.call("query_scene", pattern="rack*", where=where, sort_by="-temperature", fields=["temperature"])
    assert hot["total"] > 0
    for rack in hot["objects"]:
        assert rack["temperature"] > 30
        assert server.call("measure_scene", kind="distance", name=rack["name"], target="dock_3")["distance"] <= 5
    print(f"{hot['total']} racks are over 30° within 5 m of dock 3. The hottest: {hot['objects'][0]}")

    print(server.call("render_scene", view="top", color_by="temperature", path="heat_map.png")["path"])
    print(server.call("export_scene", path="warehouse.glb")["path"])
