"""Machines in a hall, as a plant planner would set them."""

import math
from itertools import groupby

import pytest

from scenewright import SceneGraph
from tests.layout.plans import assert_usable, footprint, poses, rules

SIZES = {"Lathe": (2.6, 1.4), "Mill": (2.4, 2.1), "Saw": (2, 0.9)}
NAMES = [f"m{number}" for number in range(1, 13)]


def hall():
    scene = SceneGraph()
    scene.add_building(rooms=[{"name": "hall", "size": [24, 18]}], height=6, name="plant")
    scene.add_object("zone", "aisle", {"width": 24, "depth": 3, "keep_clear": True})
    scene.add_object("conveyor", parameters={"path": [[-10, 8], [11, 8], [11, 3]]})
    for number, name in enumerate(NAMES):
        sort, (width, depth) = list(SIZES.items())[number % 3]
        scene.add_object("machine", name, {"width": width, "depth": depth}, position=(40 + 4 * number, 0, 0))
        scene.update(name, label=f"{sort} {number // 3 + 1}")
    return scene


def front(scene, name):
    node = scene.nodes[name]
    return round(node.position[2] + math.cos(math.radians(node.rotation[1])) * node.dimensions[2] / 2, 2)


def test_types_stand_together_in_rows_and_a_revised_machine_keeps_its_place():
    scene = hall()
    scene.arrange_room("hall", names=["m*"])
    assert_usable(scene)
    for row in (NAMES[first::3] for first in range(3)):
        assert len({front(scene, name) for name in row}) == 1
        assert row == sorted(row, key=lambda name: scene.nodes[name].position[0])
    read = sorted(NAMES, key=lambda name: (front(scene, name), scene.nodes[name].position[0]))
    assert len(list(groupby(NAMES.index(name) % 3 for name in read))) == 3
    assert min(abs(front(scene, name)) for name in NAMES) >= 1.5 + 1  # The clearance is out of the aisle.
    assert {front(scene, name) > 0 for name in NAMES} == {True, False}
    assert all(scene.nodes[name].rotation[1] == 0 for name in NAMES if front(scene, name) < 0)

    before, line = poses(scene, NAMES), front(scene, "m4")
    scene.update("m4", parameters={"width": 3.2, "depth": 1.8})
    scene.arrange_room("hall", names=["m4", "m5"])
    assert_usable(scene)
    assert max(math.dist(old[0], new[0]) for old, new in zip(before, poses(scene, NAMES), strict=True)) < 0.25
    assert front(scene, "m4") == pytest.approx(line, abs=0.011)


def test_rules_choose_the_row_along_a_bent_conveyor():
    scene = hall()
    asked = rules("m1* next_to conveyor", "m1* facing conveyor", "m* aligned aisle")
    assert not scene.arrange_room("hall", names=["m*"], rules=asked).unmet
    for name in ("m1", "m10", "m11", "m12"):
        assert scene.nodes[name].rotation[1] == 0 and 6.3 < footprint(scene, name).bounds[3] < 6.8


def test_a_lane_is_left_between_two_gates():
    scene = SceneGraph()
    gates = [{"kind": "doorway", "room": "hall", "wall": side, "width": 3, "height": 4} for side in ("back", "front")]
    scene.add_building(rooms=[{"name": "hall", "size": [16, 14]}], openings=gates, height=6)
    for name in scene.arrange_room("hall", [{"kind": "machine", "count": 6}]).placed:
        x = scene.nodes[name].position[0]
        assert abs(x) > 3 and scene.nodes[name].rotation[1] == (-90 if x > 0 else 90)


def row_between_an_aisle_and_a_wall(behind):
    """Three machines 1.4 m deep with 1 m of clearance all round, and `behind` metres to spare at the wall."""
    scene, reach = SceneGraph(), 1.5 + 1 + 1.4 + 1 + behind
    scene.add_building(rooms=[{"name": "hall", "size": [13, 2 * reach]}], height=6)
    scene.add_object("zone", "aisle", {"width": 13, "depth": 3, "keep_clear": True})
    for side in (1, -1):
        for number, x in enumerate((-3.8, 0, 3.8)):
            name = f"{'n' if side < 0 else 's'}{number}"
            pose = {"position": (x, 0, side * 3.2), "rotation": (0, 180 * (side > 0), 0)}
            scene.add_object("machine", name, {"width": 2.6, "depth": 1.4}, **pose)
            scene.update(name, access=dict.fromkeys(("front", "back", "left", "right"), 1))
    return scene


def test_a_larger_clearance_is_taken_out_of_the_aisle_where_centimetres_decide():
    scene = row_between_an_aisle_and_a_wall(0.33)
    scene.update("n1", access={"front": 1.3})
    checked = scene.check()
    assert not checked["advice"] and "clearance of 'n1' reaches into an aisle" in checked["remark"]
    assert "remark" not in scene.check("n2")
    done = scene.arrange_room("hall", names=["n1", "n2"])
    assert "remark" not in scene.check()
    assert -1.5 - 1.33 <= front(scene, "n1") <= -1.5 - 1.3
    assert done.notes == ("'n1' moved 0.30 m, 'n2' stayed.",)


def test_a_clearance_that_must_reach_into_the_aisle_is_named():
    scene = row_between_an_aisle_and_a_wall(0.02)
    scene.update("n1", access={"front": 1.6})
    assert "clearance of 'n1' reaches into an aisle" in " ".join(scene.arrange_room("hall", names=["n1"]).notes)


def long_hall():
    """With room for one row on each side of the aisle, and a gate at each end."""
    scene = SceneGraph()
    gates = [{"kind": "doorway", "name": end, "room": "hall", "wall": end, "width": 3} for end in ("left", "right")]
    scene.add_building(rooms=[{"name": "hall", "size": [50, 12]}], openings=gates, height=6)
    scene.add_object("zone", "aisle", {"width": 50, "depth": 3, "keep_clear": True})
    added = [{"kind": "machine", "name": name, "count": count} for name, count in (("saw", 3), ("mill", 7))]
    return scene, added


@pytest.mark.parametrize("distance", [{"distance": 10}, {}])
def test_a_type_closes_up_to_be_near_its_gate(distance):
    scene, added = long_hall()
    near = [{"name": "saw_*", "rule": "near", "target": "left", **distance}]
    done = scene.arrange_room("hall", added, rules=near)
    assert not done.unmet and not done.notes
    assert len({front(scene, f"saw_{number}") for number in (1, 2, 3)}) == 1
    assert all(scene.nodes[f"saw_{number}"].position[0] < -8 for number in (1, 2, 3))
    assert_usable(scene)


def test_a_few_machines_follow_a_rule_along_the_rows_that_are_there():
    scene, added = long_hall()
    scene.arrange_room("hall", added)
    lines = {front(scene, f"mill_{number}") for number in range(1, 8)}
    for gate in ("right", "left"):
        near = [{"name": "saw_*", "rule": "near", "target": gate, "distance": 14}]
        done = scene.arrange_room("hall", names=["saw_*"], rules=near)
        (moves,) = done.notes
        assert not done.unmet and all(f"'saw_{number}'" in moves for number in (1, 2, 3))
        assert {front(scene, f"saw_{number}") for number in (1, 2, 3)} <= lines
        assert_usable(scene)


def test_an_edit_says_when_it_leaves_a_clearance_in_the_aisle(tools):
    tools.call("add_building", rooms=[{"name": "hall", "size": [13, 12]}], height=6)
    tools.call("add_object", kind="zone", name="aisle", parameters={"width": 13, "depth": 3, "keep_clear": True})
    tools.call("add_object", kind="machine", position=[0, 0, -3.6], parameters={"depth": 2})
    said = [tools.envelope("update_object", name="machine", access={"front": one})["message"] for one in (1, 1.5)]
    assert ["clearance of 'machine' reaches into an aisle" in message for message in said] == [False, True]


def test_machines_are_set_out_in_round_figures():
    scene = SceneGraph()
    scene.add_building(rooms=[{"name": "hall", "size": [46, 26]}], height=6)
    scene.add_object("zone", "aisle", {"width": 46, "depth": 4, "keep_clear": True})
    types = [
        {"kind": "machine", "name": name, "count": 7, "parameters": {"width": width, "depth": depth}}
        for name, (width, depth) in SIZES.items()
    ]
    for name in scene.arrange_room("hall", types).placed:
        centimetres = [100 * edge for edge in footprint(scene, name).bounds]
        assert centimetres == pytest.approx([round(one) for one in centimetres], abs=0.01)
