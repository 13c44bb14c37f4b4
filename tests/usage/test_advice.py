import pytest
from click.testing import CliRunner

from scenewright.cli.calls import check
from tests.usage.homes import advice, bedroom, block, put, run, told, two_rooms


def settle(tools):
    """Runs the first fix, which must end all advice and cause no problem."""
    before = tools.call("check_scene")
    assert not before["advice"][0].get("manual"), before["advice"][0]
    assert told(run(tools, before["advice"][0]["fix"])) == []
    after = tools.call("check_scene")
    assert (after["advice"], after["advice_total"], after["total"]) == ([], 0, 0)


def test_a_wardrobe_seals_a_door_from_its_other_side(tools):
    two_rooms(tools)
    tools.call(
        "update_object", where={"tag": "keep_clear"}, parts=True, remove_tags=["keep_clear"], add_tags=["marker"]
    )
    assert advice(tools) == []
    reply = put(tools, "wardrobe", 2.54, 0, 90)
    assert (reply["problems"], told(reply)) == ([], [("unreachable", "study", "wardrobe")])
    assert advice(tools) == told(reply)
    settle(tools)


def test_a_wardrobe_too_near_the_bed(tools):
    bedroom(tools, 5)
    put(tools, "bed", 0, -0.95)
    reply = put(tools, "wardrobe", 1.18, -0.7, -90)
    assert ("no_access", "wardrobe", "bed") in told(reply)
    found = next(one for one in reply["advice"] if one["objects"][0] == "wardrobe")
    assert (found["side"], found["needed"], found["clear"]) == ("front", 0.6, pytest.approx(0.08, abs=0.005))
    settle(tools)
    assert tools.scene.get("bed").position == (0, 0, -0.95)


@pytest.mark.parametrize(("z", "blocks"), [(-1.2, True), (-9, False)])
def test_a_long_fence_is_in_the_way_only_where_it_runs(tools, z, blocks):
    bedroom(tools)
    put(tools, "wardrobe", 0, -1.7)
    path = [[-9, 9], [-9, z], [9, z], [9, 9]]
    tools.call("add_object", kind="fence", parameters={"path": path, "style": "pickets"})
    assert (("no_access", "wardrobe", "fence") in advice(tools)) == blocks


def test_a_wardrobe_before_the_window(tools):
    bedroom(tools)
    assert told(put(tools, "wardrobe", -1.7, 0.1, 90)) == [("covers_window", "wardrobe", "room_window_1")]
    settle(tools)
    assert tools.scene.get("wardrobe").position[0] == pytest.approx(-1.7)


def test_a_piece_that_faces_the_wall_is_turned_with_what_it_carries(tools):
    bedroom(tools)
    assert told(put(tools, "desk", 0, -1.675, 180)) == [("no_access", "desk", "room_wall_back")]
    put(tools, "lamp", 0.4, -1.8, y=0.75)
    settle(tools)
    assert tools.scene.get("desk").rotation == (0, 0, 0)
    assert tools.scene.get("lamp").position == pytest.approx((-0.4, 0.75, -1.55))


def test_a_piece_through_the_wall_is_outside(tools):
    bedroom(tools)
    assert told(put(tools, "table", 1.5, -1)) == [("outside", "table", "room")]
    settle(tools)


def test_a_narrow_gap_is_measured_and_widened(tools):
    bedroom(tools)
    put(tools, "desk", -1, -1.675)
    block(tools, "chest", -1.2, 0.2, [1.6, 0.8, 0.5])
    reply = block(tools, "crate", 0.9, 0.2, [1.7, 0.8, 0.5])
    (found,) = reply["advice"]
    assert (found["kind"], found["objects"], found["width"]) == ("narrow", ["chest", "crate"], 0.45)
    assert found["at"][0] == pytest.approx(-0.175, abs=0.03)
    assert advice(tools, walkway=0.45) == []
    settle(tools)


def test_a_door_is_narrow_for_a_wheelchair_and_no_fix_moves_it(tools):
    bedroom(tools)
    (found,) = tools.call("check_scene", walkway=0.915)["advice"]
    assert (found["kind"], found["objects"], found["to"], found["manual"]) == (
        "narrow",
        ["room_door_1"],
        ["room"],
        True,
    )
    assert found["width"] == pytest.approx(0.8, abs=0.011)


HARMLESS = {
    "tv on a cabinet": [("cabinet", 0, -1.75, 0, None, 0, {"height": 0.5}), ("tv", 0, -1.75, 0, None, 0.5)],
    "living room": [("rug", 0, -0.6), ("sofa", 0, -1.55), ("coffee_table", 0, -0.7), ("armchair", -1.5, -0.3, 90)],
    "dressed window": [("radiator", -1.93, 0, 90, None, 0.15), ("curtain", -1.78, 0, 90, None, 0.3)],
    "kitchen round a corner": [
        ("counter", -1.7, -1.7, 0, None, 0, {"width": 0.6}),
        ("stove", -1.1, -1.7),
        ("counter", -0.2, -1.7, 0, None, 0, {"width": 1.2}),
        ("wall_cabinet", -0.2, -1.82, 0, None, 1.45),
        ("stool", -0.2, -1.15),
        ("fridge", 0.8, -1.64),
        ("dishwasher", -1.7, -1.09, 90),
        ("sink", -1.7, -0.2, 90),
    ],
    "bathroom": [
        ("toilet", -1.6, -1.6),
        ("basin", -0.9, -1.72),
        ("mirror", -0.9, -1.97, 0, None, 1.1),
        ("bathtub", 1.1, -1.6),
    ],
    "chair under its desk": [("desk", 0, -1.675), ("chair", -0.2, -1.3, 180)],
    "nightstands and a lamp": [
        ("bed", 0, -0.95),
        ("nightstand", -1.03, -1.8),
        ("nightstand", 1.03, -1.8),
        ("lamp", 1.03, -1.8, 0, None, 0.55),
    ],
    "low desk under the window": [("desk", -1.675, 0, 90), ("plant", -1.65, 1)],
    "bed under the window": [("bed", -0.95, 0, 90)],
    "chairs round a table": [
        ("table", 0, -0.6),
        *[("chair", x, z, turn) for x in (-0.4, 0.4) for z, turn in ((-1.3, 0), (0.1, 180))],
    ],
    "shelves side by side": [("shelf", -1.6, -1.85), ("shelf", -0.8, -1.85), ("wardrobe", 0.2, -1.7)],
}


@pytest.mark.parametrize("pieces", HARMLESS.values(), ids=HARMLESS)
def test_no_false_alarm(tools, pieces):
    bedroom(tools)
    block(tools, "mat", 1.2, 0, [1, 0.01, 1])
    assert [one for piece in pieces for one in told(put(tools, *piece))] == []
    assert advice(tools) == []


def test_a_fridge_that_faces_the_wall_is_turned_where_it_stands(tools):
    bedroom(tools)
    assert told(put(tools, "fridge", 0, -1.6, 180)) == [("no_access", "fridge", "room_wall_back")]
    settle(tools)
    assert (tools.scene.get("fridge").position, tools.scene.get("fridge").rotation) == ((0, 0, -1.6), (0, 0, 0))


def test_a_piece_behind_a_row_of_others_cannot_be_reached(tools):
    bedroom(tools)
    put(tools, "desk", -1, -1.675)
    block(tools, "chest", -1.2, 0.2, [1.6, 0.8, 0.5])
    assert told(block(tools, "crate", 0.75, 0.2, [2.1, 0.8, 0.5]))[0][:2] == ("unreachable", "desk")


def test_against_a_wall_it_takes_the_nearest_spot_that_causes_no_advice(tools):
    bedroom(tools, 3.4, 5)
    put(tools, "bed", 0, -0.6)
    put(tools, "wardrobe", 30, 0)
    reply = tools.envelope("place_object", name="wardrobe", relation="against", target="room_wall_right")
    assert (reply["data"]["advice"], reply["data"]["problems"], advice(tools)) == ([], [], [])
    assert (reply["data"]["position"][0], "shifted" in reply["message"]) == (1.4, True)
    assert told(
        tools.call("place_object", name="wardrobe", relation="against", target="room_wall_right", align="center")
    )


def test_pictures_colour_advice_but_not_the_wall(tools):
    bedroom(tools)
    put(tools, "wardrobe", 0, -1.7, 180)
    legend = tools.call("render_scene", color_by="problems", width=200, height=160)["legend"]
    assert (legend["swatches"][0]["value"], legend["swatches"][0]["count"]) == ("no_access", 1)


def test_the_command_counts_advice_only_if_strict(tools, tmp_path):
    bedroom(tools)
    put(tools, "wardrobe", 0, -1.7, 180)
    env = {"SCENE_FILE": str(tmp_path / "scene.json")}
    lenient, strict = (CliRunner().invoke(check, flags, env=env) for flags in ([], ["--strict"]))
    assert (lenient.exit_code, strict.exit_code) == (0, 1)
    assert "no_access: wardrobe and room_wall_back" in lenient.output


def test_a_coffee_table_may_touch_the_sofa_but_a_shelf_may_not(tools):
    bedroom(tools)
    put(tools, "sofa", 0, -1.55)
    assert told(put(tools, "table", 0, -0.8, width=1.2, height=0.4, depth=0.6)) == []
    tools.call("delete_object", name="table")
    assert told(put(tools, "shelf", 0, -0.9)) == [("no_access", "sofa", "shelf")]


def test_a_single_bed_needs_one_long_side_and_a_double_both(tools):
    bedroom(tools)
    assert told(put(tools, "bed", 1.55, -0.95, width=0.9)) == []
    assert told(block(tools, "chest", 0.8, -0.7, [0.5, 0.6, 1.4])) == [("no_access", "bed", "chest", "room_wall_right")]
    tools.call("delete_object", name="chest")
    tools.call("delete_object", name="bed")
    assert told(put(tools, "bed", 1.2, -0.95)) == [("no_access", "bed", "room_wall_right")]


def test_access_is_set_on_anything_and_needs_no_room(tools):
    block(tools, "lathe", 0, 0, [2, 1.4, 1], rotation=[0, 90, 0])
    block(tools, "bin", -1.2, 0.8, [0.3, 0.5, 0.3])
    reply = tools.call("update_object", name="lathe", access={"back": 0.8, "left": 1})
    assert (reply["access"], told(reply)) == ({"back": 0.8, "left": 1}, [("no_access", "lathe", "bin")])
    assert told(tools.call("transform_object", name="bin", position=[-1.1, 0.25, 0.8])) == []
    assert (advice(tools, pattern="bin"), advice(tools, kinds=["overlap"])) == (told(reply), [])
    settle(tools)
    assert tools.scene.get("lathe").position == (0, 0.7, 0)
    assert tools.call("update_object", name="lathe", access='{"left": null}')["access"] == {"back": 0.8}
    assert "access" not in tools.call("update_object", name="lathe", access={})


def test_a_second_check_sees_what_came_near_since_the_first(tools):
    put(tools, "rack", 0, 0)
    block(tools, "crate", 0, 5, [1, 1, 1])
    assert advice(tools) == []
    tools.scene.move("crate", 0, 0, -3.8)
    assert advice(tools) == [("no_access", "rack", "crate")]


def test_zero_lifts_a_need_of_the_kind_and_outlives_a_remake(tools):
    bedroom(tools)
    put(tools, "wardrobe", 0, -1.7, 180)
    tools.call("update_object", name="wardrobe", access={"front": 0})
    tools.call("update_object", name="wardrobe", parameters={"width": 1})
    assert advice(tools) == []


@pytest.mark.parametrize(
    ("access", "words"), [({"frnt": 1}, "front"), ({"left": -1}, "access.left"), ({"back": "far"}, "access.back")]
)
def test_bad_access_is_refused(tools, access, words):
    block(tools, "lathe", 0, 0, [1, 1, 1])
    assert words in tools.fails("update_object", name="lathe", access=access)["message"]


def test_furniture_from_before_recipes_is_known_by_its_tag(tools):
    bedroom(tools)
    tools.call(
        "add_primitive", name="old", primitive="model", position=[0, 0, -1.7], rotation=[0, 180, 0], tags=["wardrobe"]
    )
    block(tools, "old_case", 0, -1.7, [1.2, 2, 0.6], parent="old", part=True)
    assert advice(tools) == [("no_access", "old", "room_wall_back")]


def test_a_wall_cabinet_that_reaches_over_the_edge_of_a_window(tools):
    tools.call("add_room", name="room", width=4, depth=4, openings=[{"kind": "window", "wall": "back", "width": 1.2}])
    assert told(put(tools, "wall_cabinet", 0.65, -1.825, y=1.45, width=0.6, depth=0.35)) == [
        ("covers_window", "wall_cabinet", "room_window_1")
    ]


@pytest.mark.parametrize("kind", ["desk", "wardrobe"])
def test_the_fix_for_a_piece_that_is_half_through_a_wall_brings_it_in(scene, kind):
    door = {"kind": "door", "room": "room", "wall": "front", "offset": 1.2}
    scene.add_building(rooms=[{"name": "room", "size": [4, 4]}], openings=[door])
    scene.add_object(kind, position=(-2.02, 0, 1.2))
    found = scene.check()["advice"]
    assert [one["kind"] for one in found] == ["no_access", "outside"]
    assert all(one["fix"]["arguments"]["position"][0] > -1.8 for one in found)


@pytest.mark.parametrize("accessible", [False, True])
def test_a_counter_with_knee_space_cannot_be_the_blind_unit_of_a_corner(tools, accessible):
    bedroom(tools)
    put(tools, "counter", 1.55, -1.7, width=0.9, accessible=accessible)
    put(tools, "dishwasher", 1.7, -1.1, -90)
    assert advice(tools) == [("no_access", "counter", "dishwasher")] * accessible
