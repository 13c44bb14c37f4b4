"""Pipes, sweeps, conveyors and zones."""

import math
import random
import re

import pytest
import trimesh

from scenewright import SceneError

ELL = [[0, 1, 0], [4, 1, 0], [4, 1, 3]]
ELL_ZONE = [[0, 0], [6, 0], [6, 2], [2, 2], [2, 6], [0, 6]]


def solid(scene, name):
    store = scene.ledger.store
    mesh = store.require(name).mesh
    return trimesh.Trimesh(mesh.vertices, mesh.faces)


def record(scene, name):
    return scene.get(name).to_dict()


def problems(scene):
    return [(problem["kind"], *problem["objects"]) for problem in scene.check()["problems"]]


def test_a_pipe_has_the_length_and_volume_of_its_bends(scene):
    scene.add_object("pipe", parameters={"path": ELL, "diameter": 0.2, "bend_radius": 1})
    length = 3 + math.pi / 2 + 2
    assert record(scene, "pipe")["length"] == pytest.approx(length)
    assert solid(scene, "pipe").volume == pytest.approx(math.pi * 0.01 * length, rel=0.02)
    scene.update("pipe", parameters={"path": [[0, 0], [0, 0], [2, 0], [2, 0], [5, 0]]})
    assert record(scene, "pipe")["length"] == 5
    assert scene.get("pipe").bounds[0][1] == pytest.approx(0)
    scene.transform("pipe", scale=(2, 1, 1))
    assert record(scene, "pipe")["length"] == 10


@pytest.mark.parametrize("kind", ["pipe", "sweep"])
@pytest.mark.parametrize("bend_radius", [None, 0])
@pytest.mark.parametrize("loop", [False, True])
def test_any_path_gives_a_solid_of_an_even_section(scene, kind, bend_radius, loop):
    chance = random.Random(4)
    for number in range(4):
        path = [[0, 0, 0], [0, 5, 0], [5, 5, 0], [5, 5, 5]] if number == 0 else []
        path = path or [[9 * math.cos(i), chance.uniform(0, 5), 9 * math.sin(i)] for i in range(6)]
        name = scene.add_object(kind, parameters={"path": path + path[:loop], "bend_radius": bend_radius}).name
        mesh, section = solid(scene, name), 0.04 if kind == "sweep" else math.pi * 0.05**2
        assert mesh.is_watertight and mesh.is_winding_consistent
        assert mesh.volume == pytest.approx(section * record(scene, name)["length"], rel=0.1 if loop else 0.02)


def test_a_profile_keeps_its_right_and_its_up(scene):
    profile = [[0, 0], [0, 1], [0.1, 1], [0.1, 0.1], [0.5, 0.1], [0.5, 0]]
    made = scene.add_object("sweep", parameters={"path": [[0, 0, 0], [0, 0, -4]], "profile": profile})
    assert made.bounds == ((0, 0, -4), (0.5, 1, 0))
    assert solid(scene, "sweep").volume == pytest.approx(0.14 * 4)


@pytest.mark.parametrize(
    ("kind", "parameters", "key", "advice"),
    [
        ("pipe", {"path": ELL, "diameter": 0.5, "bend_radius": 0.1}, "bend_radius", r"at least ([\d.]+) m"),
        ("conveyor", {"path": ELL, "bend_radius": 0.1}, "bend_radius", r"at least ([\d.]+) m"),
        ("conveyor", {"path": ELL, "bend_radius": 9}, "bend_radius", r"at most ([\d.]+) m"),
        ("conveyor", {"path": [[0, 0], [2, 0], [2, 0.37], [0, 0.37]]}, "width", r"at most ([\d.]+) m"),
    ],
)
def test_a_refusal_gives_a_value_that_works(scene, kind, parameters, key, advice):
    with pytest.raises(SceneError) as refusal:
        scene.add_object(kind, parameters=parameters)
    assert not scene.ledger.store.nodes
    scene.add_object(kind, parameters=parameters | {key: float(re.search(advice, str(refusal.value))[1])})
    assert scene.ledger.store.require(kind).mesh.is_watertight


@pytest.mark.parametrize("path", [[], [1, 2, 3], [[1, 2, 3]], [[1, 2], [1, 2]]])
def test_a_path_needs_two_points(scene, path):
    with pytest.raises(SceneError, match="at least 2 different points, such as"):
        scene.add_object("pipe", parameters={"path": path})


def test_a_load_rests_on_the_belt_and_follows_it(scene):
    scene.add_object("conveyor", parameters={"path": [[0, 0], [6, 0], [6, 6]], "spacing": 1})
    legs = [node for node in scene.ledger.store.nodes.values() if "_leg" in node.name]
    assert len(legs) == 2 * 13
    load = scene.add_object("cube", parameters={"width": 0.4, "height": 0.3, "depth": 0.4}, on="conveyor")
    assert load.bounds[0][1] == pytest.approx(0.8)
    scene.update("conveyor", parameters={"height": 1.1})
    assert scene.get("cube").bounds[0][1] == pytest.approx(1.1)
    assert problems(scene) == []


def test_a_zone_holds_what_stands_within_its_outline(scene):
    scene.add_object("zone", parameters={"outline": ELL_ZONE}, position=(10, 0, 0))
    for name, position in {"in": (11, 0, 5), "notch": (15, 0, 5), "overhead": (14, 3, 1)}.items():
        scene.add_object("column", name, {"height": 6}, position, tags=["fixed"])
    assert record(scene, "zone")["area"] == 20
    assert [one.name for one in scene.query(where={"inside": "zone"})] == ["in"]
    assert problems(scene) == []
    scene.add_object("pallet")
    scene.place("pallet", "inside", "zone")
    assert scene.get("pallet").position[1] == 0
    assert {one.name for one in scene.query(where={"inside": "zone"})} == {"in", "pallet"}


@pytest.mark.parametrize("how", [{"parameters": {"keep_clear": True}}, {"add_tags": ["keep_clear"]}])
def test_a_zone_that_is_kept_clear_is_still_drawn(scene, how):
    scene.add_primitive("slab", position=(0, 0.05, 0), dimensions=(20, 0.1, 20), tags=["floor"])
    zone = scene.add_object("zone", "aisle", {"outline": ELL_ZONE})
    scene.add_object("pallet", "beside", position=(4, 0.1, 4))
    scene.add_object("pallet", position=(1, 0.1, 4))
    assert problems(scene) == []
    scene.update("aisle", **how)
    assert problems(scene) == [("blocked", "pallet", "aisle")]
    assert scene.ledger.store.require(zone.name).id not in scene.ledger.store.undrawn()


def test_what_is_added_on_a_floor_or_a_zone_keeps_its_position(scene):
    scene.add_primitive("slab", position=(0, 0.05, 0), dimensions=(30, 0.1, 30), tags=["floor"])
    assert scene.add_object("zone", position=(-9, 0, 5), on="slab").position == (-9, 0.1, 5)
    assert scene.add_object("conveyor", on="slab").position == (0, 0.1, 0)
    assert scene.add_object("pallet", on="zone").position == (-9, 0.1, 5)


def test_copies_along_a_conveyor_lie_on_its_belt(scene):
    scene.add_object("conveyor", parameters={"path": [[0, 0, 0], [4, 0, 0], [8, 1, 0], [9, 1, 0], [9, 1, 5]]})
    scene.add_primitive("box", position=(-3, 0.1, 0), dimensions=(0.3, 0.2, 0.4))
    boxes = [scene.get(name) for name in scene.duplicate("box", 7, along="conveyor").names]
    assert boxes[0].position[1:] == pytest.approx((0.9, 0)) and boxes[0].rotation == (0, 90, 0)
    assert boxes[-1].position[:2] == pytest.approx((9, 1.9)) and boxes[-1].rotation == (0, 0, 0)
    assert boxes[1].position[0] - boxes[0].position[0] == pytest.approx(record(scene, "conveyor")["length"] / 7, 1e-3)
    assert boxes[2].dimensions == (0.3, 0.2, 0.4) and boxes[2].rotation[0] == pytest.approx(-14.036, abs=1e-3)
    assert problems(scene) == []
    with pytest.raises(SceneError, match="at most 34"):
        scene.duplicate("box", 35, along="conveyor")
