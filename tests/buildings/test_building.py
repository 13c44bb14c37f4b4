import pytest

from scenewright import SceneGraph
from tests.buildings.plans import FLAT, areas, assert_sound, hit, walls_between

SQUARE = [[0, 0], [4, 0], [4, 3], [0, 3]]
PAIR = [{"name": "a", "size": [4, 3]}, {"name": "b", "size": [3, 3], "beside": "a", "side": "right"}]
HOUSE = [{"name": "down", "size": [5, 7]}, {"name": "up", "size": [5, 7], "level": 1}]


def test_a_flat_has_one_wall_between_two_rooms_and_no_problems(client, tmp_path):
    flat = client.call("add_building", **FLAT)
    assert (flat["problems"], client.call("check_scene")["problems"]) == ([], [])
    with SceneGraph(tmp_path / "scene.json") as scene:
        expected = {"living": 20, "kitchen": 12, "hall": 10.4, "bedroom": 12.6, "bath": 6.48, "study": 8.856}
        assert areas(scene) == expected
        assert_sound(scene, "flat")
        assert (len(walls_between(scene, "bedroom", "bath")), walls_between(scene, "living", "kitchen")) == (1, [])
        assert scene.get("bath_wall_left").id == scene.get("bedroom_wall_right").id
        assert scene.get("bath_door")["rooms"] == ["hall", "bath"]
        found = scene.query(where={"room": "bath"})
        assert sorted(one["tags"][0] for one in found) == ["door", "floor", *["wall"] * 4]
        scene.move("bath_wall_left", dx=0.4)
        assert areas(scene) == expected | {"bedroom": 14.04, "bath": 5.04}


@pytest.mark.parametrize(
    "typed",
    [
        [[4, 0], [7, 0], [7, 3], [4, 3], [4, 0]],
        [[4, 3], [7, 3], [7, 0], [4, 0]],
        [[4.001, 0], [7, 0.001], [7, 3], [7, 3.001], [3.999, 3], [4, 1.5]],
    ],
)
def test_an_outline_as_people_type_it_gives_the_clean_room(scene, typed):
    scene.add_building("flat", [{"name": "a", "outline": SQUARE}, {"name": "b", "outline": typed}])
    assert scene.get("b")["outline"] == [[4.06, 0.06], [6.94, 0.06], [6.94, 2.94], [4.06, 2.94]]
    assert len(walls_between(scene, "a", "b")) == 1


@pytest.mark.parametrize(
    ("rooms", "openings", "words"),
    [
        ([{"name": "c", "outline": SQUARE}], [], "'c' and 'a' overlap by 2.06 × 1.56 m"),
        ([{"name": "c", "size": [2, 2], "beside": "a", "side": "right"}], [], "would fit with side='front'"),
        (
            [
                {"name": "c", "size": [4, 2], "beside": "a", "side": "front", "open_to": ["a"]},
                {"name": "d", "size": [3, 2], "beside": "c", "side": "right", "align": "front"},
            ],
            [],
            "Each wall adds 0.12 m to a row of rooms, and none stands where they are open_to.",
        ),
        ([{"name": "c", "outline": [[9, 0], [12, 3], [12, 0], [9, 3]]}], [], "'c' crosses itself at [10.5, 1.5]"),
        ([{"name": "c", "size": [2, 2], "beside": "d"}], [], "no room in 'building' is named 'd'"),
        ([{"name": "a", "size": [2, 2], "beside": "b"}], [], "Two rooms are named 'a'"),
        (
            [{"name": "c", "size": [2, 2], "beside": "b", "side": "right"}],
            [{"kind": "door", "room": "a", "to": "c"}],
            "'a' and 'c' do not touch. 'a' adjoins b",
        ),
        ([], [{"kind": "door", "room": "a", "to": "b", "width": 4}], "at most 3 m, the length of the wall between"),
        (
            [],
            [{"kind": "door", "room": "a", "to": "b"}, {"kind": "door", "room": "b", "to": "a", "offset": 0.5}],
            "from 0.9 to 1.05 or from -1.05 to -0.9",
        ),
    ],
)
def test_a_plan_that_cannot_be_names_the_rooms_and_what_would_fit(tools, rooms, openings, words):
    assert words in tools.fails("add_building", rooms=PAIR + rooms, openings=openings)["message"]


@pytest.mark.parametrize(("hinge", "into"), [("left", "a"), ("right", "a"), ("left", "b")])
def test_a_door_opens_on_its_hinge_and_needs_floor_on_both_sides(tools, hinge, into):
    door = {"kind": "door", "name": "door", "room": "a", "to": "b", "hinge": hinge, "opens_into": into}
    tools.call("add_building", rooms=PAIR, openings=[door])
    assert hit(tools, [0, 1.5, 0], [1, 0, 0]) == "door"
    assert tools.call("update_object", name="door", parameters={"open": True})["problems"] == []
    assert hit(tools, [0, 1.5, 0], [1, 0, 0]) == "b_wall_right"
    x, _, z = tools.scene.get("door_leaf").position
    assert (x > 2.06, z < 0) == (into == "b", hinge == "left")
    for x in (1.6, 2.5):
        problems = tools.call("add_object", kind="plant", position=[x, 0, 0], dry_run=True)["problems"]
        assert "blocked" in [problem["kind"] for problem in problems]


def test_stairs_cut_the_floor_above_wherever_they_are(tools):
    tools.call("add_building", name="house", rooms=HOUSE, roof="gable")
    tools.call("add_object", kind="stairs", parameters={"height": 2.7, "depth": 4})

    def below(x):
        return hit(tools, [x, 4, 0], [0, -1, 0])

    assert (below(0), below(-2)) == ("stairs", "up_floor")
    tools.call("transform_object", name="stairs", dx=-2)
    assert (below(0), below(-2), tools.call("check_scene")["problems"]) == ("up_floor", "stairs", [])
    placed = tools.call("place_object", name="stairs", relation="against", target="down_wall_right")
    assert (placed["problems"], below(-2), below(2)) == ([], "up_floor", "stairs")
    tools.call("delete_object", name="stairs")
    assert below(2) == "up_floor"


@pytest.mark.parametrize(("roof", "top"), [("flat", 5.4), ("gable", 6.933)])
def test_a_roof_covers_every_room_and_follows_the_walls(tools, roof, top):
    wing = {"name": "wing", "size": [3, 3], "beside": "down", "side": "right"}
    house = tools.call("add_building", name="house", rooms=[*HOUSE, wing], roof=roof)
    assert (house["problems"], house["bounds"]["max"][1]) == ([], pytest.approx(top, abs=1e-3))
    tools.call("transform_object", name="wing_wall_right", dx=1)
    assert [hit(tools, [x, 20, 0], [0, -1, 0]) for x in (0, 6.2)] == ["house_roof", "house_roof_2"]
    tools.call("update_object", name="house", parameters={"height": 3, "roof": "none"})
    assert (tools.scene.get("up").position[1], tools.scene.exists("house_roof")) == (3.1, False)


@pytest.mark.parametrize(("x", "area"), [(4.24, 16), (4.12, 16), (4, 15.52)])
def test_rooms_added_flush_share_the_wall_and_its_door(tools, x, area):
    tools.call("add_room", name="a", openings=[{"kind": "doorway", "wall": "right"}])
    b = tools.call("add_room", name="b", position=[x, 0, 0], openings=[{"kind": "door", "wall": "left"}])
    assert (b["problems"], b["area"], len(walls_between(tools.scene, "a", "b"))) == ([], area, 1)
    assert hit(tools, [0, 1, 0], [1, 0, 0]) == "b_wall_right"
    tools.call("transform_object", name="b", dx=3)
    assert (tools.scene.get("b_wall_left").dimensions[2], tools.scene.get("a_doorway_1")["rooms"]) == (0.12, ["a"])


def test_a_lone_room_that_is_reshaped_by_hand_becomes_a_plain_group(tools):
    tools.call("add_room", openings=[{"kind": "door"}])
    tools.call("delete_object", name="room_wall_left")
    assert hit(tools, [0, 1, 0], [-1, 0, 0]) is None
    reply = tools.envelope("transform_object", name="room_wall_back", dimensions=[4.24, 1, 0.12], dy=-0.8)
    assert "plain group" in reply["message"]
    assert tools.scene.get("room_wall_back").bounds[1][1] == pytest.approx(1)
