"""A 60 × 40 mm L-bracket with a pattern of holes, for a 3D printer.

python examples/bracket.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

MM = 0.001


def shape(name, primitive, centre, dimensions, **more):
    x, y, z = (value * MM for value in centre)
    sized = {"x": x, "y": y, "z": z, "dimensions": [value * MM for value in dimensions]}
    return "add_primitive", {"name": name, "primitive": primitive, **sized, **more}


steps = [
    shape("base", "cube", (0, 2, 0), (60, 4, 40), color="steelblue"),
    shape("upright", "cube", (0, 15, -18), (60, 30, 4)),
    ("combine_objects", {"operation": "union", "names": ["base", "upright"], "name": "bracket"}),
    shape("hole_base", "cylinder", (-20, 2, -5), (5, 10, 5)),
    ("duplicate_object", {"name": "hole_base", "grid": [3, 1, 2], "spacing": [20 * MM, 0, 16 * MM]}),
    shape("hole_upright", "cylinder", (-15, 19, -18), (8, 10, 8), rotation=[90, 0, 0]),
    ("duplicate_object", {"name": "hole_upright", "mirror": "x"}),
    ("combine_objects", {"operation": "subtract", "names": ["bracket", "hole*"]}),
]

with launch(Path(sys.argv[1], "scene.json")) as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.
    server.call("run_batch", steps=[{"tool": tool, "arguments": arguments} for tool, arguments in steps])
    solid = server.call("measure_scene", kind="solid", name="bracket")
    assert solid["watertight"]
    print(f"One watertight solid of {solid['volume'] / MM**3:,.0f} mm³.")
    print(server.call("render_scene", view="sheet", path="bracket.png")["path"])
    print(server.call("export_scene", path="bracket.stl")["path"])
