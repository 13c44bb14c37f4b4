"""What always holds, wherever it is asked for."""

import json

import pytest
from shapely import Polygon

from benchmarks.layout import attempt
from benchmarks.layout_rooms import case
from scenewright import SceneError, progress
from scenewright.spatial.index import body_index
from scenewright.spatial.roles import is_ground
from tests.layout.plans import assert_usable, footprint, gap, pieces, poses

BEDROOM = pieces("bed", "wardrobe", nightstand=2)


@pytest.mark.parametrize("number", [13, 42])
def test_seeded_rooms_pass_a_checker_that_shares_no_code(number):
    assert attempt(case(number))[0] == []


def test_a_seed_gives_one_layout_and_the_next_another(room):
    scene, found = room(), []
    for seed in (0, 0, 1):
        found.append(poses(scene, scene.arrange_room("room", BEDROOM, seed=seed).placed))
        scene.undo()
    assert found[0] == found[1]
    assert found[0][0][1] != found[2][0][1]


def test_only_what_is_named_moves_and_its_load_goes_along(room):
    scene = room()
    scene.add_object("dresser", position=(0.3, 0, 0.2), rotation=(0, 33, 0))
    scene.add_object("lamp", on="dresser")
    scene.add_object("cup", on="dresser")
    scene.add_object("shelf", position=(2.35, 0, 0), rotation=(0, -90, 0))
    assert scene.arrange_room("room", names=["dresser"]).placed == ("dresser",)
    assert_usable(scene)
    assert scene.nodes["dresser"].rotation[1] % 90 == 0
    assert max(gap(scene, name, "dresser") for name in ("lamp", "cup")) < 0.002
    assert scene.nodes["shelf"].position == (2.35, 0, 0)


def test_a_heap_is_sorted_out_and_can_be_arranged_again(room):
    scene = room()
    for kind in ("bed", "nightstand", "lamp", "wardrobe", "rug", "picture", "desk", "chair"):
        scene.add_object(kind)
    scene.add_object("plant", "outdoors", position=(9, 0, 0))
    for seed in (0, 1):
        assert len(scene.arrange_room("room", names=["*"], seed=seed).placed) == 8
        assert_usable(scene)
        assert gap(scene, "lamp", "nightstand") < 0.002
    assert scene.nodes["outdoors"].position == (9, 0, 0)


def test_rooms_of_a_flat_leave_each_other_a_wheelchairs_way(scene):
    rooms = [
        {"name": "living", "size": [5, 4.5]},
        {"name": "kitchen", "size": [3, 4.5], "beside": "living", "side": "right", "open_to": ["living"]},
        {"name": "bedroom", "size": [5, 4], "beside": "living", "side": "back"},
    ]
    doors = [{"room": "living", "wall": "front", "offset": 1.5}, {"room": "living", "to": "bedroom", "offset": 1.5}]
    scene.add_building(
        rooms=rooms, openings=[{"kind": "door", "width": 1.1, **door} for door in doors], position=(40, 0, -7)
    )
    scene.arrange_room("kitchen", pieces("sink", "stove", "fridge", counter=2), walkway=0.9)
    scene.arrange_room("living", pieces("sofa", "tv", "coffee_table", "shelf"), walkway=0.9)
    scene.arrange_room("bedroom", BEDROOM, walkway=0.9)
    assert_usable(scene, 0.9)


def test_a_zone_holds_its_pieces(room):
    scene, outline = room(14, 10), [[0, -4], [6, -4], [6, 3], [3, 3], [0, 0]]
    scene.add_object("zone", "cell", {"outline": outline})
    placed = scene.arrange_room("cell", pieces("machine", "workbench", "stool", pallet=2)).placed
    assert_usable(scene)
    assert all(Polygon(outline).buffer(0.001).contains(footprint(scene, name)) for name in placed)


def test_a_bare_floor_is_furnished_on_its_top(scene):
    scene.add_primitive("deck", position=(3, 0.15, 0), dimensions=(5, 0.3, 4), rotation=(0, 20, 0))
    placed = scene.arrange_room("deck", pieces("table", "plant", chair=4)).placed
    assert_usable(scene)
    assert all(footprint(scene, "deck").buffer(0.001).contains(footprint(scene, name)) for name in placed)
    assert {scene.nodes[name].position[1] for name in placed} == {0.3}


def test_what_cannot_fit_is_named_and_the_rest_then_fits(tools):
    tools.call("add_room", width=2.6, depth=3.2, openings=[{"kind": "door", "offset": 0.75, "width": 0.8}])
    add = [{"kind": "bed"}, {"kind": "wardrobe", "parameters": {"width": 2.4}}]
    refusal = tools.fails("arrange_room", room="room", add=add)
    assert (refusal["data"]["error"], refusal["data"]["drop"]) == ("no_room", ["wardrobe"])
    assert tools.call("arrange_room", room="room", add=add[:1])["placed"] == ["bed"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "Send add"),
        ({"add": pieces("sofaa")}, "Did you mean"),
        ({"add": pieces(chair=301)}, "300"),
        ({"add": [{"kind": "wardrobe", "parameters": {"height": 3}}]}, "Shrink it"),
        ({"names": ["room_wall_left"]}, "belongs to the building"),
        ({"names": ["bed*"]}, "nothing matches"),
        ({"add": BEDROOM, "rules": [{"name": "bed", "rule": "nearby"}]}, "Did you mean 'near'"),
        ({"add": BEDROOM, "rules": [{"name": "bed", "rule": "near"}]}, "needs a target"),
        ({"add": BEDROOM, "rules": [{"name": "bed", "rule": "near", "target": "bed"}]}, "its own target"),
        ({"add": BEDROOM, "room": "room_door_1"}, "not a room"),
    ],
)
def test_mistakes_are_explained(tools, arguments, words):
    tools.call("add_room", openings=[{"kind": "door"}])
    assert words in tools.fails("arrange_room", **{"room": "room", **arguments})["message"]


def test_it_reports_progress_and_a_cancel_changes_nothing(room):
    scene, shares = room(), []
    revision = scene.revision
    with (
        progress.watched(lambda share, _: shares.append(share), lambda: bool(shares)),
        pytest.raises(progress.Cancelled),
    ):
        scene.arrange_room("room", BEDROOM)
    assert (scene.revision, "bed" in scene.nodes) == (revision, False)


def test_a_locked_piece_is_refused_by_name_and_passed_over_by_a_pattern(tools):
    tools.call("add_room")
    tools.call("add_object", kind="shelf")
    tools.call("add_object", kind="plant", position=[1, 0, 1])
    tools.call("update_object", name="shelf", locked=True)
    with pytest.raises(SceneError, match="locked"):
        tools.scene.arrange_room("room", names=["shelf"])
    assert tools.scene.arrange_room("room", names=["*"]).placed == ("plant",)


def test_through_a_real_client(client):
    client.call("add_room", openings=[{"kind": "door"}, {"kind": "window"}])
    add = [{"kind": "bed", "parameters": json.dumps({"width": 0.9})}, {"kind": "desk"}]
    data = client.call("arrange_room", room="room", add=add, rules=[{"name": "desk", "rule": "corner"}])
    assert (data["placed"], data["unmet"], data["problems"], data["advice"]) == (["bed", "desk"], [], [], [])


def test_a_winding_conveyor_is_in_the_way_and_no_floor(scene):
    scene.add_building(rooms=[{"name": "hall", "size": [9, 7]}])
    scene.add_object("conveyor", parameters={"path": [[-3.5, -2.8], [3.5, -2.8], [3.5, 2.5]]})
    scene.arrange_room("hall", add=[{"kind": "workbench", "count": 4}])
    assert scene.check()["problems"] == []
    assert not is_ground(body_index(scene.ledger.store), scene.ledger.store.require("conveyor").id)


def test_new_pieces_take_a_price_and_a_label(tools):
    tools.call("add_room")
    chairs = {"kind": "chair", "count": 2, "properties": {"price": 95}, "label": "Dining chair"}
    for name in tools.call("arrange_room", room="room", add=[chairs])["placed"]:
        assert (tools.scene.get(name)["properties"], tools.scene.get(name)["label"]) == ({"price": 95}, "Dining chair")
    assert "properties" in tools.fails("arrange_room", room="room", add=[chairs | {"properties": [95]}])["message"]


def test_a_star_takes_a_piece_that_is_pushed_into_the_wall_and_none_from_outside(room):
    scene = room(5, 4)
    scene.add_object("desk", position=(-2.55, 0, 0))
    scene.add_object("table", position=(-4, 0, 0))
    assert scene.arrange_room("room", names=["*"]).placed == ("desk",)
    assert_usable(scene)


def test_a_chair_that_finds_no_place_at_its_table_is_told_of(tools):
    tools.call("add_room", name="room", width=6, depth=5, openings=[{"kind": "door", "wall": "front"}])
    tools.call("add_object", kind="table", parameters={"width": 0.8, "depth": 0.8})
    few, more = (
        tools.envelope("arrange_room", room="room", add=pieces(chair=count), dry_run=True)["message"]
        for count in (4, 6)
    )
    assert "no place at" not in few
    assert "There was no place at 'table' for 'chair_" in more
