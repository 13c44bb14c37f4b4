import random

import pytest

from scenewright import SceneError

DOOR_AND_WINDOW = [{"kind": "door", "wall": "front"}, {"kind": "window", "wall": "back"}]
INWARD = {"back": (0, 1), "front": (0, -1), "left": (1, 0), "right": (-1, 0)}


def bounds(tools, name):
    return tools.scene.get(name).bounds


def test_a_room_has_its_inner_size_and_named_members(tools):
    room = tools.call("add_room", name="Bedroom", width=4, depth=5, height=2.5, openings=DOOR_AND_WINDOW)
    assert (room["name"], room["primitive"], room["problems"]) == ("bedroom", "group", [])
    assert {node.name.removeprefix("bedroom_"): node.tags[0] for node in tools.scene.query("bedroom_*")} == {
        "floor": "floor",
        **{f"wall_{side}": "wall" for side in INWARD},
        "door_1": "door",
        "door_1_swing": "keep_clear",
        "window_1": "window",
    }
    assert bounds(tools, "bedroom_floor")[1][1] == 0
    assert bounds(tools, "bedroom_wall_back")[1][1:] == (2.5, -2.5)
    assert bounds(tools, "bedroom_wall_right")[0][:2] == (2, 0)
    assert tools.scene.get("bedroom_door_1_swing").parent == "bedroom_door_1"
    assert "bedroom_2_wall_back" in tools.envelope("add_room", name="bedroom", position=[9, 0, 0])["message"]


@pytest.mark.parametrize("wall", INWARD)
def test_an_opening_is_a_real_hole_at_its_offset_and_the_wall_faces_inward(tools, wall):
    tools.call("add_room", width=4, depth=4, openings=[{"kind": "window", "wall": wall, "offset": 1}])
    x, z = INWARD[wall]

    def hit(along):
        origin = [along * abs(z), 1.5, along * abs(x)]
        return tools.call("measure_scene", kind="ray", origin=origin, direction=[-x, 0, -z])["name"]

    assert (hit(1.2), hit(-1.2)) == ("room_window_1", f"room_wall_{wall}")
    tools.call("delete_object", name="room_window_1")
    assert hit(1.2) == f"room_wall_{wall}"
    tools.call("add_furniture", kind="wardrobe")
    placed = tools.call("place_object", name="wardrobe", relation="against", target=f"room_wall_{wall}")
    assert placed["position"][0] * x + placed["position"][2] * z == pytest.approx(-1.7)


def test_a_wardrobe_by_a_door_blocks_it_but_not_from_the_floor_above(tools):
    tools.call("add_room", name="lower", openings=DOOR_AND_WINDOW)
    assert tools.call("add_room", name="upper", position=[0, 3, 0])["problems"] == []
    assert tools.call("add_furniture", kind="wardrobe", position=[0, 3, 1.5])["problems"] == []
    (problem,) = tools.call("add_furniture", kind="wardrobe", position=[0, 0, 1.5])["problems"]
    assert (problem["kind"], "wardrobe_2" in problem["objects"]) == ("blocked", True)


@pytest.mark.parametrize(
    ("openings", "words"),
    [
        ([{"kind": "door", "offset": 1.8}], "from -1.55 to 1.55"),
        ([{"kind": "door", "width": 5}], "at most 4 m"),
        ([{"kind": "window", "sill": 2, "height": 1}], "2.6 m high"),
        ([{"kind": "window"}, {"kind": "window"}], "such as -0.7 and 0.7"),
        ([{"kind": "hatch"}], "'door', 'window'"),
        ([{"kind": "door", "side": "left"}], "wall, offset"),
    ],
)
def test_an_opening_that_cannot_be_says_what_could(tools, openings, words):
    assert words in tools.fails("add_room", openings=openings)["message"]


def test_any_room_that_is_built_has_no_problem(tools):
    rng = random.Random(1)
    built = 0
    for _ in range(40):
        width, depth, height = (rng.choice([0.5, 1, 2.2, 3.3, 6, 40]) for _ in range(3))
        openings = [
            {"kind": rng.choice(["door", "window"]), "wall": wall}
            | rng.choice([{}, {}, {"width": 0.4, "offset": (depth if x else width) / 2 - 0.2}, {"height": height}])
            for wall, (x, _) in INWARD.items()
        ]
        place = [rng.uniform(-50, 50), rng.choice([0, 3]), 0]
        size = {"width": width, "depth": depth, "height": height}
        reply = tools.envelope("add_room", **size, position=place, openings=openings, dry_run=True)
        assert reply["ok"], reply["message"]
        built += reply["data"]["problems"] == []
    assert built == 40


def test_a_bedroom_is_furnished_in_one_batch_without_a_coordinate(tools):
    places = {
        "bed": ("against", "room_wall_back"),
        "nightstand": ("left_of", "bed"),
        "lamp": ("on", "nightstand"),
        "wardrobe": ("against", "room_wall_front"),
        "desk": ("against", "room_wall_right"),
        "cup": ("on", "desk"),
        "plant": ("inside", "room"),
    }
    steps = [{"tool": "add_room", "arguments": {"depth": 5, "openings": DOOR_AND_WINDOW}}]
    for kind, (relation, target) in places.items():
        steps.append({"tool": "add_furniture", "arguments": {"kind": kind}})
        steps.append({"tool": "place_object", "arguments": {"name": kind, "relation": relation, "target": target}})
    tools.call("run_batch", steps=steps)
    assert tools.call("check_scene")["problems"] == []
    tools.call("undo_last")
    with pytest.raises(SceneError):
        tools.scene.get("room")


def test_a_doorway_can_be_seen_through_and_is_kept_clear(tools):
    tools.call("add_room", width="4", openings=[{"kind": "doorway"}])
    assert tools.call("measure_scene", kind="ray", origin=[0, 1, 0], direction=[0, 0, 1])["clear"]
    problems = tools.call("add_furniture", kind="chair", position=[0, 0, 1.6])["problems"]
    assert [problem["kind"] for problem in problems] == ["blocked"]


def test_in_a_batch_the_walls_of_a_renumbered_room_are_meant(tools):
    tools.call("add_room", name="bedroom")
    steps = [
        {"tool": "add_room", "arguments": {"name": "bedroom", "position": [10, 0, 0]}},
        {"tool": "add_furniture", "arguments": {"kind": "bed"}},
        {"tool": "place_object", "arguments": {"name": "bed", "relation": "against", "target": "bedroom_wall_back"}},
    ]
    tools.call("run_batch", steps=steps)
    assert tools.scene.get("bed").position[0] == pytest.approx(10)


def test_the_walls_of_a_renamed_room_keep_their_names_through_later_edits(tools):
    tools.call("add_room", name="den", openings=[{"kind": "door"}])
    tools.call("update_object", name="den", new_name="study")
    tools.call("delete_object", name="den_door_1")
    walls = {one.name for one in tools.scene.query(where={"tag": "wall"})}
    assert walls == {f"den_wall_{side}" for side in ("back", "front", "left", "right")}
