"""Terrain, what lies and stands on it, and scattering. Heights are measured by trimesh."""

import itertools
import json
import math
import re

import numpy as np
import PIL.Image
import pytest
import trimesh

from scenewright import SceneError, SceneGraph
from scenewright.geometry import relief
from scenewright.spatial import bodies

LAND = {"width": 60, "depth": 50, "height": 6, "seed": 2, "cells": 40, "flats": [{"center": [-15, 12], "radius": 6}]}
ROAD = [[-30, -5], [0, 0], [28, -12]]


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return SceneGraph()


@pytest.fixture
def hills(scene):
    scene.add_object("terrain", parameters=LAND)
    return scene


def shape(scene, name):
    store = scene.ledger.store
    return bodies.shape_of(store, store.require(name).id)


def solid(scene, name):
    corners = shape(scene, name).pieces[0].facets().transpose(2, 1, 0)
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners))


def ground(scene, points):
    """The height of the terrain under [x, z] points."""
    land = solid(scene, "terrain")
    tops, found = land.triangles[land.face_normals[:, 1] > 1e-6], []
    across, along = tops[:, 0, ::2].T.copy()
    for x, z in points:
        near = tops[(np.abs(across - x) < 5) & (np.abs(along - z) < 5)]
        weights = trimesh.triangles.points_to_barycentric(near * (1, 0, 1), np.tile((x, 0, z), (len(near), 1)))
        best = weights.min(axis=1).argmax()
        found.append(weights[best] @ near[best, :, 1])
    return np.array(found)


def clearances(scene, name):
    points = solid(scene, name).vertices[::7]
    points = points[np.abs(points[:, 0]) < 30]
    return points[:, 1] - ground(scene, points[:, ::2])


def problems(scene):
    return [(problem["kind"], *problem["objects"]) for problem in scene.check()["problems"]]


def test_terrain_is_a_solid_that_depends_only_on_its_parameters(hills):
    land = solid(hills, "terrain")
    assert land.is_watertight and land.volume > 0
    assert land.extents == pytest.approx((60, 6, 50), abs=0.01)
    assert SceneGraph().add_object("terrain", parameters=LAND)["bounds"] == hills.get("terrain")["bounds"]
    rim = [(-15 + 6 * math.cos(turn), 12 + 6 * math.sin(turn)) for turn in range(20)]
    assert np.ptp(ground(hills, [(-15, 12), *rim])) < 1e-9
    hills.update("terrain", parameters={"seed": 3})
    assert solid(hills, "terrain").volume != pytest.approx(land.volume)


def test_heights_agree_with_trimesh_on_turned_and_mirrored_land(hills):
    hills.transform("terrain", position=(3, 1, -2), rotation=(0, 30, 0), scale=(-1, 2, 1))
    points = np.random.default_rng(0).uniform(-15, 15, (30, 2))
    assert relief.heights(shape(hills, "terrain"), *points.T) == pytest.approx(ground(hills, points))
    assert relief.heights(shape(hills, "terrain"), np.array([99.0]), np.array([0.0])) == -np.inf


@pytest.mark.parametrize(
    ("file", "depth", "white"), [("a.png", np.uint8, 255), ("a.png", np.uint16, 65535), ("a.tif", np.uint16, 65535)]
)
def test_a_heightmap_keeps_its_steps_and_has_north_at_the_top(scene, tmp_path, file, depth, white):
    PIL.Image.fromarray(np.array([[0, 1, white], [0, 0, 0], [100, 0, 0]], depth)).save(tmp_path / file)
    scene.add_object("terrain", parameters={"heightmap": file, "width": 20, "depth": 20, "height": 50})
    expected = [50 / white, 50, 5000 / white, 0]
    assert ground(scene, [(0, -10), (10, -10), (-10, 10), (10, 10)]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"flats": [{"center": [90, 0], "radius": 5}]}, "x from -50 to 50"),
        ({"flats": [[0, 0, 5]]}, 'such as {"center"'),
        ({"flats": [{"center": [x, 0], "radius": 5, "height": x} for x in (1, 2)]}, "one height"),
        ({"heightmap": "notes.png"}, "damaged"),
    ],
)
def test_bad_terrain_is_refused(scene, tmp_path, parameters, message):
    (tmp_path / "notes.png").write_text("not a picture", encoding="utf-8")
    with pytest.raises(SceneError, match=message):
        scene.add_object("terrain", parameters=parameters)


@pytest.mark.parametrize("path", [ROAD, [[-9, -9], [9, -9], [9, 4], [-9, 4], [-9, -9]]])
@pytest.mark.parametrize("bend_radius", [None, 0])
def test_a_road_stays_on_the_terrain_when_either_changes(scene, path, bend_radius):
    scene.add_object("road", parameters={"path": path, "bend_radius": bend_radius})
    for edit in (
        lambda: scene.add_object("terrain", parameters=LAND),
        lambda: scene.update("terrain", parameters={"height": 12}),
        lambda: scene.update("road", parameters={"width": 3}),
        lambda: scene.move("road", dz=3),
        lambda: scene.move("terrain", dy=-2),
    ):
        edit()
        gaps = clearances(scene, "road")
        assert -0.051 < gaps.min() < 0 and 0.059 < gaps.max() < 0.15
    assert solid(scene, "road").is_watertight and solid(scene, "road").volume > 0
    assert problems(scene) == []
    scene.delete("terrain")
    assert scene.get("road").dimensions[1] == 0.06


def test_a_fence_follows_the_ground_unless_it_stands_on_a_floor(hills):
    hills.add_object("fence", parameters={"path": [[0, 0], [10, 0], [10, 5]], "style": "pickets"})
    posts = hills.query("fence_post*", parts=True)
    assert len(posts) == 5 + 3 + 1
    tops = [post.bounds[1][1] for post in posts]
    assert tops == pytest.approx(ground(hills, [post.position[::2] for post in posts]) + 1.2)
    hills.add_primitive("deck", position=(0, 19.9, 0), dimensions=(30, 0.2, 30), tags=["fixed"])
    assert hills.add_object("fence", "railing", position=(0, 20, 0)).bounds[0][1] == 20
    assert problems(hills) == []


@pytest.mark.parametrize("parameters", [{"type": "broadleaf"}, {"type": "conifer"}, {"type": "bush"}, {}])
def test_trees_and_rocks_vary_by_seed_and_keep_their_height(scene, parameters):
    kind = "tree" if parameters else "rock"
    made = [scene.add_object(kind, parameters=parameters | {"height": 3, "seed": seed}) for seed in (1, 2, 1)]
    assert all((one.bounds[0][1], one.bounds[1][1]) == (0, 3) for one in made)
    assert made[0].dimensions == made[2].dimensions != made[1].dimensions


def test_scattered_copies_stand_clear_of_roads_and_one_another(hills):
    hills.add_object("road", parameters={"path": [[-30, 0], [30, 0]]})
    hills.add_object("zone", "field", {"width": 20, "depth": 10}, (15, 0, 15))
    hills.add_object("tree", parameters={"height": 4}, position=(0, 0, 10), on="terrain")
    names = hills.duplicate("tree", 60, on="terrain", avoid=["fie*"], gap=1, seed=5).names
    trees = [hills.get(name) for name in names]
    spots = np.array([tree.position for tree in trees])
    sunk = ground(hills, spots[:, ::2]) - spots[:, 1]
    assert len(trees) == 60 and sunk.min() > -1e-3 and sunk.max() < 0.2
    assert np.abs(spots[:, 2]).min() > 2 + 1 + 1
    assert not ((np.abs(spots[:, 0] - 15) < 11) & (np.abs(spots[:, 2] - 15) < 6)).any()
    assert min(itertools.starmap(math.dist, itertools.combinations(spots[:, ::2], 2))) > 2 + 1
    assert len({tree.rotation for tree in trees}) == 60
    assert problems(hills) == []
    assert len(hills.query("tree*", where={"on": "terrain"})) == 61
    hills.undo()
    again = hills.duplicate("tree", 3, on="terrain", avoid="field", gap=1, seed=5).names
    assert [hills.get(name).position for name in again] == [tree.position for tree in trees[:3]]


def test_more_copies_than_fit_gives_a_count_that_does(scene):
    scene.add_object("table")
    scene.add_object("cup", on="table")
    with pytest.raises(SceneError) as refusal:
        scene.duplicate("cup", 100_000, on="table", gap=0.05)
    most = int(re.search(r"at most (\d+)", str(refusal.value))[1])
    assert len(scene.query("cup*")) == 1 and most > 35
    scene.duplicate("cup", most, on="table", gap=0.05)
    assert {cup.position[1] for cup in scene.query("cup*")} == {0.75}
    assert problems(scene) == []


@pytest.mark.parametrize("cells", [20, 64])
def test_copies_on_a_mesh_that_is_not_terrain_touch_it_exactly(hills, cells):
    hills.update("terrain", parameters={"cells": cells}, remove_tags=["terrain"])
    hills.add_primitive("crate", position=(50, 0.5, 0))
    hills.duplicate("crate", 5, on="terrain")
    assert problems(hills) == []
    hills.move("crate_2", dy=-0.02)
    hills.move("crate_3", dy=0.02)
    assert problems(hills) == [("overlap", "crate_2", "terrain"), ("floating", "crate_3")]


def test_higher_hills_leave_a_village_without_problems(tools):
    tools.call("add_object", kind="terrain", parameters=LAND)
    tools.call("add_object", kind="road", parameters={"path": ROAD})
    buried = tools.call("add_room", name="house", width=5, depth=4, position=[-15, 0, 12])["problems"][0]["fix"]
    tools.call(buried["tool"], **buried["arguments"])
    tools.call("add_object", kind="table", on="house")
    tools.call("add_object", kind="cup", on="table")
    tools.call("add_object", kind="cube", name="cart", position=[-20, 0, 20], on="terrain")
    tools.call("duplicate_object", name="cart", count=2, along="road")
    tools.call("add_object", kind="rock", position=[10, 0, 10], on="terrain")
    tools.call("duplicate_object", name="rock", count=30, on="terrain", avoid=["house"])
    assert tools.call("check_scene")["problems"] == []

    def height(name):
        return tools.call("query_scene", pattern=name)["objects"][0]["position"][1]

    house, cup = height("house"), height("cup")
    steps = [{"tool": "update_object", "arguments": {"name": "terrain", "parameters": {"height": h}}} for h in (3, 12)]
    assert tools.call("run_batch", steps=steps)["problems"] == []
    assert height("house") - 0.1 == pytest.approx(2 * (house - 0.1), abs=0.01)
    assert height("cup") - height("house") == pytest.approx(cup - house)
    tools.call("transform_object", name="terrain", scale=[1, 0.5, 1])
    assert height("house") == pytest.approx(house, abs=0.01)
    assert tools.call("check_scene")["problems"] == []


def test_a_tree_that_is_buried_or_in_the_air_is_a_problem(hills):
    hills.add_object("tree", position=(-15, 0, 12), on="terrain")
    hills.move("tree", dy=0.5)
    assert problems(hills) == [("floating", "tree")]
    hills.move("tree", dy=-1.5)
    assert problems(hills) == [("overlap", "tree", "terrain")]


def test_what_the_land_leaves_is_set_down_and_rises_when_it_is_back(hills):
    before = hills.add_object("tree", position=(25, 0, 0), on="terrain").position
    assert "no longer reaches under tree" in hills.update("terrain", parameters={"width": 30}).notes[1]
    assert hills.get("tree").position == (25, 0, 0)
    hills.update("terrain", parameters={"width": 60})
    assert hills.get("tree").position == pytest.approx(before)


def test_a_house_set_into_its_pad_keeps_its_furniture_and_its_lamp(hills):
    level = float(ground(hills, [(-15, 12)])[0])
    hills.add_building("house", rooms=[{"name": "hall", "size": [4, 4]}], roof="gable", position=(-15, level, 12))
    hills.add_object("table", on="hall")
    hills.add_object("light", position=(-15, level + 2, 12))
    assert problems(hills) == []
    hills.update("terrain", parameters={"height": 14, "flats": []})
    floor = hills.get("house").position[1]
    assert floor > level + 1
    assert [hills.get(name).position[1] for name in ("table", "light")] == pytest.approx([floor, floor + 2])
    assert problems(hills) == []


@pytest.mark.parametrize("order", [("road", "path"), ("path", "road")])
@pytest.mark.parametrize("is_hilly", [True, False])
def test_at_a_junction_the_narrower_road_passes_under_the_wider(scene, order, is_hilly):
    if is_hilly:
        scene.add_object("terrain", parameters=LAND)
    given = {"road": {"path": [[-10, 0], [10, 0]]}, "path": {"path": [[0, -9], [0, 9]], "width": 2}}
    for name in order:
        scene.add_object("road", name, given[name] | {"surface": "gravel"})
    x, z = np.mgrid[-0.9:0.9:9j, -1.4:1.4:15j]
    assert (relief.heights(shape(scene, "road"), x, z) - relief.heights(shape(scene, "path"), x, z)).min() > 0.003
    if is_hilly:
        scene.delete("road")
        assert (relief.heights(shape(scene, "path"), x, z) - relief.heights(shape(scene, "terrain"), x, z)).min() > 0.02


def test_a_house_on_a_slope_is_told_the_flat_that_levels_it(hills):
    hills.add_building("hut", [{"name": "room", "size": [5, 6]}], position=(12, 9, 5))
    notes = []
    hills.place("hut", "ground", notes=notes)
    flat = json.loads(re.search(r"\{.*\}", notes.pop())[0])
    hills.update("terrain", parameters={"flats": [flat]})
    hills.place("hut", "ground", notes=notes)
    assert not notes


def test_a_house_is_built_on_the_land_in_one_call(tools):
    tools.call("add_object", kind="terrain", parameters=LAND)
    plan = {"rooms": [{"name": "room", "size": [4, 4]}], "roof": "gable", "on": "terrain"}
    built = tools.call("add_building", name="house", position=[-15, 0, 12], **plan)
    level = float(ground(tools.scene, [(-15, 12)])[0])
    assert level > 1 and built["problems"] == []
    assert built["position"] == pytest.approx([-15, level + 0.1, 12], abs=0.01)
    on_a_slope = tools.envelope("add_building", name="hut", position=[12, 0, 5], **plan)
    assert '"radius"' in on_a_slope["message"] and on_a_slope["data"]["problems"] == []
    assert tools.envelope("undo_last")["message"].startswith("Undid: Added building")
    assert not tools.scene.query("hut")
    for kind, z, parameters in (("building", -8, {"rooms": plan["rooms"]}), ("room", 0, {"size": [3, 3]})):
        made = tools.call("add_object", kind=kind, parameters=parameters, position=[-8, 0, z], on="terrain")
        assert made["problems"] == [] and made["position"][1] > 1


def test_kinds_are_found_by_their_package_s_tags(scene):
    assert {"terrain", "tree", "road", "fence"} <= {kind["name"] for kind in scene.list_kinds("landscape")}
    assert scene.list_kinds("tower")[0]["name"] == "building"


def test_a_gate_stays_astride_a_road_in_the_gap_of_a_fence(hills):
    hills.add_object("road", parameters={"path": [[5, -5], [5, 8]], "width": 5})
    hills.add_object("fence", parameters={"path": [[7.6, 5], [15, 5]]})
    gate = hills.add_object("gate", position=(5, 0, 5), on="terrain")
    hills.transform("gate", dy=9)
    assert gate.position[::2] == (5, 5) and hills.place("gate", "ground").position == pytest.approx(gate.position)
    hills.add_object("rock", position=(5, 0, 12), on="terrain")
    assert hills.check()["total"] == 0
    assert hills.measure_route("gate", "rock", width=2, height=2.2)["reachable"]


@pytest.fixture
def slope(scene, tmp_path):
    """An imported sheet that rises from y = 1 to 5, as surveyed land does."""
    lines = [f"v {x} {3 + x / 10} {z}" for z in range(-20, 21) for x in range(-20, 21)]
    lines += [f"f {n} {n + 41} {n + 42} {n + 1}" for n in range(1, 41 * 40) if n % 41]
    (tmp_path / "survey.obj").write_text("\n".join(lines), encoding="utf-8")
    scene.import_file(tmp_path / "survey.obj", name="terrain")
    scene.update("terrain", add_tags=["terrain"])
    return scene


def test_a_fence_on_its_way_up_to_the_ground_takes_nothing_along(slope):
    slope.add_primitive("bird", position=(-14, 1.7, 0), dimensions=(0.2, 0.2, 0.2))
    before = [slope.get(name).position for name in ("terrain", "bird")]
    slope.add_object("fence", parameters={"style": "pickets", "height": 1.6, "path": [[-19, 0], [8, 0]]})
    slope.update("fence", parameters={"path": [[-19, 0], [4, 0]]})
    assert [slope.get(name).position for name in ("terrain", "bird")] == before
    assert slope.get("fence")["bounds"]["max"][1] == pytest.approx(3.4 + 1.6, abs=0.05)


def test_land_is_not_carried_by_what_pokes_into_it(slope):
    slope.add_object("fence", parameters={"height": 1.6, "drape": False, "path": [[-19, 0], [8, 0]]})
    slope.update("fence", parameters={"height": 2})
    slope.transform("fence", dz=1, carry=True)
    assert slope.get("terrain")["bounds"]["min"] == pytest.approx([-20, 1, -20])
