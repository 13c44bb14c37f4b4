"""What happens with no rules."""

import math

import pytest
from shapely import box, union_all
from shapely.affinity import translate

from scenewright import SceneGraph
from tests.layout.plans import assert_usable, degrees_off, footprint, gap, pieces


def test_a_bedroom_has_its_headboard_at_a_wall_and_lamps_on_the_nightstands(room):
    scene = room(4, 3.8)
    scene.arrange_room("room", pieces("bed", "wardrobe", "curtain", "radiator", "picture", nightstand=2, lamp=2))
    assert_usable(scene)
    assert footprint(scene, "bed").distance(box(-2, -1.9, 2, 1.9).exterior) < 0.01
    for number in (1, 2):
        assert gap(scene, f"nightstand_{number}", "bed") < 0.1
        assert gap(scene, f"lamp_{number}", f"nightstand_{number}") < 0.002
    assert gap(scene, "nightstand_1", "nightstand_2") > 1.6
    assert [scene.nodes[name].position[0] for name in ("curtain", "radiator")] == pytest.approx([0, 0], abs=0.01)
    assert footprint(scene, "picture").distance(footprint(scene, "bed")) < 0.01


def test_the_sofa_faces_the_tv_on_its_cabinet_across_a_table_on_a_rug(room):
    scene = room(6.5, 5)
    scene.arrange_room("room", pieces("sofa", "tv", "cabinet", "coffee_table", "rug", "table", chair=4))
    assert_usable(scene)
    assert max(degrees_off(scene, "sofa", "tv"), degrees_off(scene, "tv", "sofa")) < 30
    assert gap(scene, "tv", "cabinet") < 0.002
    assert footprint(scene, "cabinet").buffer(0.001).contains(footprint(scene, "tv"))
    assert degrees_off(scene, "sofa", "coffee_table") < 20
    assert footprint(scene, "rug").contains(footprint(scene, "coffee_table"))
    assert all(gap(scene, f"chair_{number}", "table") < 0.15 for number in range(1, 5))


def test_the_sofa_still_faces_the_tv_when_the_room_is_rearranged(room):
    scene = room(6.5, 5)
    scene.add_object("cabinet", position=(2, 0, 1))
    scene.add_object("tv", on="cabinet")
    scene.add_object("sofa")
    scene.arrange_room("room", names=["*"])
    assert max(degrees_off(scene, "sofa", "tv"), degrees_off(scene, "tv", "sofa")) < 30


def test_a_kitchen_is_one_run_with_its_wall_cabinets_above_it_and_off_the_window(room):
    scene = room(3.8, 3.2)
    placed = scene.arrange_room(
        "room", pieces("sink", "stove", "fridge", "dishwasher", counter=3, wall_cabinet=3)
    ).placed
    assert_usable(scene)
    run = union_all([footprint(scene, name).buffer(0.04) for name in placed if "wall" not in name])
    assert run.geom_type == "Polygon"
    for name in placed[-3:]:
        assert scene.nodes[name].position[1] == pytest.approx(1.45)
        assert run.contains(footprint(scene, name).centroid)
        assert not footprint(scene, name).intersects(box(-0.55, -1.6, 0.55, -1.5))


def test_a_small_bathroom_takes_all_three_fittings(room):
    scene = room(1.7, 2.2)
    shower = {"kind": "shower", "parameters": {"width": 0.8, "depth": 0.8}}
    scene.arrange_room("room", [shower, *pieces("toilet", "basin", "mirror")])
    assert_usable(scene)
    assert footprint(scene, "mirror").intersects(footprint(scene, "basin"))


def test_desks_stand_in_rows_each_with_its_chair(room):
    scene = room(11, 8)
    scene.arrange_room("room", pieces(desk=12, office_chair=12))
    assert_usable(scene)
    desks = [scene.nodes[f"desk_{number}"] for number in range(1, 13)]
    assert len({desk.rotation[1] % 180 for desk in desks}) == 1
    assert min(len({round(desk.position[axis], 2) for desk in desks}) for axis in (0, 2)) <= 4
    assert all(degrees_off(scene, f"office_chair_{number}", f"desk_{number}") < 5 for number in range(1, 13))


def test_machines_line_an_aisle_and_keep_off_it_and_the_conveyor(room):
    scene = room(20, 14, height=5)
    scene.add_object("zone", "aisle", {"width": 20, "depth": 3, "keep_clear": True})
    scene.add_object("conveyor", parameters={"path": [[-8, 0, -4], [0, 0, -4], [0, 0, -6]]})
    placed = scene.arrange_room("room", pieces(machine=4)).placed
    assert_usable(scene)
    for name in placed:
        assert scene.nodes[name].rotation[1] == (180 if scene.nodes[name].position[2] > 0 else 0)


def test_models_are_known_by_name_and_their_fronts_by_shape(room):
    scene = room()
    scene.add_primitive("oak_double_bed_01", "group", (20, 0, 0))
    scene.add_primitive("mattress", position=(20, 0.25, 0), dimensions=(2, 0.5, 1.6), parent="oak_double_bed_01")
    scene.add_primitive("board", position=(21.03, 0.5, 0), dimensions=(0.06, 1, 1.6), parent="oak_double_bed_01")
    scene.add_primitive("床头柜", position=(25, 0.25, 0), dimensions=(0.4, 0.5, 0.4))
    scene.arrange_room("room", names=["oak_double_bed_01", "床头柜"])
    assert_usable(scene)
    assert footprint(scene, "board").distance(box(-2.5, -2.25, 2.5, 2.25).exterior) < 0.01
    assert gap(scene, "床头柜", "mattress") < 0.1


def test_an_imported_sofa_that_was_modelled_sideways_faces_the_tv(room, tmp_path):
    scene, source = room(), SceneGraph()
    source.add_object("sofa", position=(3, 0, 1), rotation=(0, 90, 0))
    source.export(tmp_path / "old_couch.stl")
    scene.import_file(tmp_path / "old_couch.stl")
    scene.arrange_room("room", pieces("tv"), ["old_couch"])
    assert_usable(scene)
    (x0, _, z0), (x1, _, z1) = scene.nodes["old_couch"].bounds
    x, _, z = scene.nodes["tv"].position
    bearing = math.degrees(math.atan2(x - (x0 + x1) / 2, z - (z0 + z1) / 2))
    assert abs((bearing - scene.nodes["old_couch"].rotation[1] - 90 + 180) % 360 - 180) < 30


def test_lights_are_spread_under_the_ceiling(room):
    scene = room(6, 4)
    placed = scene.arrange_room("room", pieces(light=2)).placed
    assert [scene.nodes[name].position for name in placed] == [(-1.5, 2.4, 0), (1.5, 2.4, 0)]


def test_a_teams_kind_is_known_by_its_name(room):
    scene = room()
    seat = {"tool": "add_primitive", "arguments": {"name": "seat", "y": 0.23, "dimensions": [0.4, 0.46, 0.4]}}
    scene.define_kind("canteen_stool", steps=[seat])
    scene.arrange_room("room", pieces("table", canteen_stool=2))
    assert max(gap(scene, f"canteen_stool_{number}", "table") for number in (1, 2)) < 0.3


def test_a_second_option_turns_the_sofa_and_keeps_the_tv_before_it_and_off_the_window(room):
    scene = room()
    scene.arrange_room("room", pieces("sofa", "coffee_table", "cabinet", "tv"))
    first = scene.nodes["sofa"].rotation[1]
    scene.arrange_room("room", names=["*"], seed=1)
    assert scene.nodes["sofa"].rotation[1] != first
    assert max(degrees_off(scene, *pair) for pair in (("sofa", "tv"), ("tv", "sofa"), ("sofa", "coffee_table"))) < 10
    assert gap(scene, "tv", "window") > 0.25


def test_a_wheelchair_gets_a_turning_circle_or_the_reply_says_so(room):
    fittings = pieces("shower", "toilet", "basin")
    scene = room(2.2, 2.6)
    assert not scene.arrange_room("room", fittings, walkway=0.9).notes
    floor = box(-1.1, -1.3, 1.1, 1.3)
    for name in ("shower", "toilet", "basin"):
        floor -= footprint(scene, name)
    assert not floor.buffer(-0.75).is_empty
    scene.add_building("shed", rooms=[{"name": "closet", "size": [1.4, 2]}], position=(9, 0, 0))
    assert "no 1.5 m turning circle, only 1.3" in scene.arrange_room("closet", pieces("picture"), walkway=0.9).notes[0]


def open_plan():
    scene = SceneGraph()
    kitchen = {"name": "kitchen", "outline": [[0, -3.7], [4.1, -3.7], [4.1, 0], [0, 0]]}
    living = {"name": "living", "outline": [[0, 0], [4.1, 0], [4.1, 3.7], [0, 3.7]], "open_to": ["kitchen"]}
    doorway = {"kind": "doorway", "name": "way_in", "room": "living", "at": [0, 0.65], "width": 1.1}
    window = {"kind": "window", "room": "living", "wall": "front", "width": 2.2, "sill": 0.6, "height": 1.6}
    scene.add_building(rooms=[kitchen, living], openings=[doorway, window])
    return scene


def furnish_living(scene):
    low = {"kind": "cabinet", "parameters": {"width": 1.5, "height": 0.5}}
    lamp = {"kind": "lamp", "parameters": {"height": 1.6}}
    scene.arrange_room("living", [*pieces("sofa", "armchair", "coffee_table", "tv", "plant"), low, lamp], walkway=0.9)


@pytest.mark.parametrize("seed", [1, 2])
def test_another_option_keeps_the_turning_circle(seed):
    scene = open_plan()
    scene.add_object("table", position=(2.3, 0, -1.2), rotation=(0, 90, 0))
    furnish_living(scene)
    first = scene.nodes["sofa"].rotation[1]
    assert not scene.arrange_room("living", names=["*"], walkway=0.9, seed=seed).notes
    assert scene.nodes["sofa"].rotation[1] != first
    assert scene.measure_route("kitchen", "living", 0.9, 1.4, 0.02)["turning"] >= 1.5


def test_a_wheelchair_keeps_its_way_round_the_chairs_of_the_next_room():
    scene = open_plan()
    scene.add_object("table", parameters={"width": 1.4, "depth": 0.85}, position=(1.63, 0, -0.98))
    scene.add_object("chair", position=(1.63, 0, -0.28), rotation=(0, 180, 0))
    scene.add_object("sink", position=(3.74, 0, -1.42), rotation=(0, -90, 0))
    furnish_living(scene)
    assert scene.measure_route("way_in", "sink", 0.9, 1.4, 0.02)["reachable"]


@pytest.mark.parametrize(("width", "depth", "counters"), [(3, 3, 1), (3.3, 2.6, 2)])
def test_a_hob_keeps_away_from_the_side_wall(room, width, depth, counters):
    scene = room(width, depth)
    scene.arrange_room("room", pieces("sink", "stove", "fridge", counter=counters))
    x0, z0, x1, z1 = footprint(scene, "stove").bounds
    assert max(width / 2 - max(-x0, x1), depth / 2 - max(-z0, z1)) >= 0.3


@pytest.mark.parametrize(("width", "depth"), [(2.3, 3), (3, 3)])
def test_a_basin_leaves_room_beside_the_toilet(room, width, depth):
    scene = room(width, depth)
    scene.arrange_room("room", pieces("shower", "toilet", "basin"))
    assert gap(scene, "toilet", "basin") >= 0.7


def test_a_wheelchair_can_get_under_the_counter_that_is_made_for_it(room):
    scene = room(3.2, 3.4)
    low = {"kind": "counter", "name": "low", "parameters": {"width": 0.9, "accessible": True}}
    placed = scene.arrange_room("room", [low, *pieces("sink", "stove", "fridge", "dishwasher", "counter")]).placed
    assert_usable(scene)
    yaw = math.radians(scene.nodes["low"].rotation[1])
    before = translate(footprint(scene, "low"), 0.6 * math.sin(yaw), 0.6 * math.cos(yaw))
    assert sum(before.intersection(footprint(scene, name)).area for name in placed) < 0.2 * before.area
