"""A case and lid for a circuit board, as kinds in millimetres. One change fits both to another board.

python examples/case.py FOLDER
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

SHARED = {"board_width": 85, "board_depth": 56, "wall": 2}
WIDTH, DEPTH = "board_width + 2 + 2 * wall", "board_depth + 2 + 2 * wall"  # 1 mm of air all round the board.
CORNER = {"x": "=3.5 - board_width / 2", "z": "=3.5 - board_depth / 2"}
VENTS = "floor((board_width - 16) / 5)"


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def box(name, inset, **parameters):
    sides = {"width": f"={WIDTH} - 2 * ({inset})", "depth": f"={DEPTH} - 2 * ({inset})", "radius": f"=5 - ({inset})"}
    return step("add_object", kind="rounded_box", name=name, parameters={**sides, "edges": "vertical", **parameters})


def at_each_hole(name, diameter, y, height):
    return [
        step("add_primitive", name=name, primitive="cylinder", y=y, dimensions=[diameter, height, diameter], **CORNER),
        step("duplicate_object", name=name, grid=[2, 1, 2], spacing=["=board_width - 7", 0, "=board_depth - 7"]),
    ]


base = [
    box("shell", 0, height="=height", wall="=wall"),
    *at_each_hole("standoff", 6.5, "=wall + 1.5", 5),
    step("combine_objects", operation="union", names=["shell", "standoff*"]),
    *at_each_hole("cut_screw", 2.2, "=wall + 3", 6),
    step("add_primitive", name="cut_port", y="=wall + 7.5", z=f"=({DEPTH}) / 2", dimensions=[11, 5, "=2 * wall + 1"]),
    step("combine_objects", operation="subtract", names=["shell", "cut*"]),
]

# It prints face down, so the name is cut into its underside, and its lip stands up.
name = {
    "text": "=name",
    "height": 8,
    "depth": 1.2,
    "anchor": "middle",
    "spacing": 0.6,
    "max_width": "=board_width - 10",
}
lid = [
    box("plate", 0, height="=wall"),
    box("lip", "wall + 0.2", height="=wall + 3", wall="=wall"),
    step("combine_objects", operation="union", names=["plate", "lip"]),
    step("add_object", kind="text", name="cut_name", parameters=name, position=[0, 0, 6], rotation=[90, 0, 0]),
    step("add_primitive", name="cut_vent", position=[f"=-2.5 * ({VENTS} - 1)", 0, -6], dimensions=[2, "=3 * wall", 9]),
    step("duplicate_object", name="cut_vent", count=f"={VENTS} - 1", offset=[5, 0, 0]),
    step("combine_objects", operation="subtract", names=["plate", "cut*"]),
]


def build(server):
    server.call("define_kind", name="base", parameters=SHARED | {"height": 22}, steps=base, units="mm")
    server.call("define_kind", name="lid", parameters=SHARED | {"name": "Probe 8"}, steps=lid, units="mm")
    server.call("add_object", kind="base", name="case_base", color="steelblue")
    server.call("add_object", kind="lid", name="case_lid", color="orange", position=[0, 0, 0.07])


def hand_over(server):
    build(server)
    print(server.call("render_scene", path="case_85x56.png")["path"])

    server.call("update_object", name="case_*", parameters={"board_width": 65, "board_depth": 30})
    for part in ("case_base", "case_lid"):
        check = server.envelope("measure_scene", kind="print", name=part)
        assert check["data"]["printable"], check["message"]
        print(f"{part}: {check['message']}")
    print(server.call("render_scene", view="sheet", path="case_65x30.png")["path"])
    print(server.call("export_scene", path="case.3mf", lay_flat=True)["path"])


if __name__ == "__main__":
    with launch(Path(sys.argv[1], "scene.json")) as server:
        server.envelope("delete_object", name="*")  # So that a second run starts afresh.
        hand_over(server)
