"""A fix is what a careful person would do, since a model runs it without looking."""

import math

import numpy as np
import pytest

from scenewright.spatial.rooms import rooms_of
from tests.spatial.shapes import add_hills, box, kinds_and_names, near, run_fix

STRUCTURE = {"floor", "wall", "door", "window", "room", "keep_clear"}
ON_TOP = {"lamp", "cup", "picture"}


def furnish(tools, yaw=0, y=0):
    openings = [{"kind": "door", "offset": 1.2}, {"kind": "window", "offset": 1.3}]
    tools.call("add_room", name="bedroom", width=4.6, depth=4.4, openings=openings)
    tools.call("add_room", name="study", width=3.5, depth=4.4, position=[4.29, 0, 0])
    tools.call("transform_object", name="bedroom", rotation=[0, yaw, 0], dy=y)
    if yaw:
        tools.call("transform_object", name="study", dx=4)
    for kind, *placement in (
        ("bed", "against", "bedroom_wall_back"),
        ("wardrobe", "against", "bedroom_wall_right"),
        ("nightstand", "against", "bedroom_wall_back"),
        ("lamp", "on", "nightstand"),
        ("chair", "against", "bedroom_wall_front"),
        ("desk", "against", "study_wall_left"),
        ("cup", "on", "desk"),
    ):
        tools.call("add_furniture", kind=kind, position=[30, 0, 0])
        tools.scene.place(kind, *placement)
    box(tools, "rug", (2, 0.01, 1.6), (30, 0, 0))
    tools.scene.place("rug", "inside", "bedroom")
    box(tools, "picture", (0.8, 0.5, 0.03), (30, 0, 0))
    tools.scene.place("picture", "against", "bedroom_wall_left", elevation=1.4)
    return ["bed", "wardrobe", "nightstand", "lamp", "chair", "desk", "cup", "rug", "picture"]


def build_village(tools):
    add_hills(tools.scene, "land", 60)
    for number, (x, z) in enumerate([(-8, -6), (-2, -6), (4, -5), (-7, 3), (2, 4)]):
        box(tools, f"house_{number}", (5, 3, 4), (x, 9, z), rotation=[0, 10 * number, 0])
        box(tools, f"roof_{number}", (5, 1.5, 4), (x, 12, z), primitive="wedge", rotation=[0, 10 * number, 0])
        box(tools, f"tree_{number}", (1.5, 4, 1.5), (x + 1, 9, z + 4.2), primitive="cone")
    tools.scene.place("*", "ground", "land")
    return [f"{kind}_{number}" for kind in ("house", "tree") for number in range(5)]


def room_of(tools, name):
    store = tools.scene.ledger.store
    room = rooms_of(store).around(store.require(name).id)
    return room and room.name


def disturb_and_mend(tools, rng, names, reach):
    """Returns how many problems there were, and how many of them got a move."""
    assert tools.call("check_scene")["problems"] == []
    places = {node.name: node for node in tools.scene.query()}
    seen = mended = 0
    for name in map(str, rng.permutation(names)):
        dx, dy, dz = rng.uniform(-reach, reach, 3) * (1, rng.choice([0, 0, 0.5]), 1)
        with tools.scene.transaction(dry_run=True):
            tools.scene.move(name, dx, dy, dz)
            before = {node.name: (node, room_of(tools, node.name)) for node in tools.scene.query()}
            found = tools.scene.check()
            for problem in found["problems"]:
                run_fix(tools, problem)
                assert set(kinds_and_names(tools.scene.check())) <= set(kinds_and_names(found)), (name, problem)
            left = set(kinds_and_names(tools.scene.check()))
            assert left <= set(kinds_and_names({"problems": [p for p in found["problems"] if p.get("manual")]}))
            seen, mended = seen + found["total"], mended + found["total"] - len(left)
            for node in tools.scene.query():
                old, room = before[node.name]
                moved = math.dist(node.position[::2], old.position[::2])
                assert node.tags == old.tags
                if STRUCTURE & set(node.tags) or node.name == "land":
                    assert node.position == old.position
                assert room is None or room_of(tools, node.name) == room, (name, node.name)
                assert moved <= 2 * math.hypot(dx, dy, dz) + 0.5, (name, node.name, dx, dy, dz)
                if room and node.name not in ON_TOP:
                    assert node.bounds[0][1] <= max(old.bounds[0][1], places[node.name].bounds[0][1]) + 0.011
    return seen, mended


@pytest.mark.parametrize(("seed", "yaw", "y"), [(0, 0, 0), (1, 30, 3)])
def test_fixes_in_furnished_rooms_do_no_harm(tools, seed, yaw, y):
    seen, mended = disturb_and_mend(tools, np.random.default_rng(seed), furnish(tools, yaw, y), 0.5)
    assert mended >= 0.9 * seen > 4


def test_fixes_in_a_village_do_no_harm(tools):
    seen, mended = disturb_and_mend(tools, np.random.default_rng(1), build_village(tools)[::2], 1.5)
    assert mended >= 0.9 * seen > 3


@pytest.mark.parametrize(
    ("name", "move"), [("bedroom_floor", {"dy": 0.05}), ("bedroom_wall_left", {"dy": -0.05}), ("bedroom", {"dx": 0.05})]
)
def test_structure_that_collides_asks_for_a_decision(tools, name, move):
    tools.call("add_room", name="bedroom", width=4, depth=4)
    tools.call("add_room", name="study", width=4, depth=4, position=[4.24, 0, 0])
    reply = tools.envelope("transform_object", name=name, **move)
    for problem in reply["data"]["problems"]:
        assert (problem["manual"], problem["fix"]["tool"]) == (True, "check_scene")
        assert run_fix(tools, problem)["total"]
    assert "decide which" in reply["message"]


def test_what_stands_on_raised_or_lowered_land_follows_it(tools):
    add_hills(tools.scene, "land", 40)
    box(tools, "hut", (3, 2, 3), (3, 9, 2))
    start = tools.scene.place("hut", "ground").position
    for dy in (0.6, -0.9):
        (problem,) = tools.call("transform_object", name="land", dy=dy)["problems"]
        run_fix(tools, problem)
    assert tools.scene.get("hut").position == near((3, start[1] - 0.3, 2))


def test_a_chair_comes_out_of_a_bed_sideways_and_a_nightstand_takes_its_lamp(tools):
    tools.call("add_room", name="den", width=5, depth=5)
    tools.call("add_furniture", kind="bed")
    for y in (0, 0.3, 1.2):
        problem = tools.call("add_furniture", kind="chair", position=[0.3, y, 0.3])["problems"][0]
        run_fix(tools, problem)
        assert tools.scene.get("chair").position[1] == 0
        assert tools.call("check_scene")["total"] == 0
        tools.call("delete_object", name="chair")
    tools.call("add_furniture", kind="nightstand", position=[-0.7, 0, 0.5])
    tools.call("add_furniture", kind="lamp", position=[-0.7, 0.55, 0.5])
    run_fix(tools, tools.call("check_scene")["problems"][0])
    assert tools.scene.get("lamp").position[::2] == tools.scene.get("nightstand").position[::2] != (-0.7, 0.5)
    assert (tools.scene.get("bed").position, tools.call("check_scene")["total"]) == ((0, 0, 0), 0)


def test_what_is_pushed_through_a_wall_comes_back_and_a_picture_returns_to_its_wall(tools):
    tools.call("add_room", name="den", width=4, depth=4)
    (problem,) = tools.call("add_furniture", kind="wardrobe", position=[0, 0, -2.2])["problems"]
    assert problem["fix"]["arguments"] == {"name": "wardrobe", "position": [0, 0, -1.7]}
    (problem,) = box(tools, "picture", (0.6, 0.4, 0.02), (0, 1.4, 1.9))["problems"]
    assert problem["fix"]["arguments"] == {"name": "picture", "position": [0, 1.6, 1.99]}


def test_a_rug_too_large_for_its_room_is_not_pushed_out(tools):
    tools.call("add_room", name="den", width=3, depth=3)
    problems = box(tools, "rug", (3.1, 0.01, 2))["problems"]
    assert [problem["manual"] for problem in problems] == [True, True]
