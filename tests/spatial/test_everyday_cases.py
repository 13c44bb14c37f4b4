"""Placements and checks whose right result anyone would know at a glance."""

import pytest

from scenewright import progress
from scenewright.spatial.move import Wish
from scenewright.spatial.placement import find_pose
from tests.spatial.shapes import add_hills, box, gap, high, kinds_and_names, low, near, place, run_fix
from tests.spatial.test_rooms import walls_along


@pytest.fixture
def den(tools):
    tools.call("add_room", name="den", width=5, depth=5, openings=[{"kind": "door"}])


@pytest.mark.parametrize(
    ("target", "align", "position"),
    [("den_wall_back", None, [0, 0, -2.2]), ("den_wall_back", "keep", [-1, 0, -2.2]),
     ("den_wall_right", "keep", [2.2, 0, 0.4]), ("den", "keep", [-2.2, 0, 0.4])],
)  # fmt: skip
def test_keep_takes_it_straight_to_the_wall(tools, den, target, align, position):
    tools.call("add_furniture", kind="wardrobe", position=[-1, 0, 0.4])
    assert place(tools, "wardrobe", "against", target, align=align)["position"] == near(position)


@pytest.mark.parametrize(("relation", "position"), [("on", [0.6, 1.1, 0.3]), ("behind", [0.6, 0.1, -0.6])])
def test_keep_goes_with_other_relations(tools, relation, position):
    box(tools, "bench", (2, 1, 1))
    box(tools, "crate", (0.2, 0.2, 0.2), (0.6, 3, 0.3))
    assert place(tools, "crate", relation, "bench", align="keep")["position"] == near(position)


@pytest.mark.parametrize("size", [(0.8, 0.5, 0.03), (0.03, 0.5, 0.8)])
@pytest.mark.parametrize(("wall", "position"), [("back", [0.5, 1.55, -2.485]), ("left", [-2.485, 1.55, -0.5])])
def test_a_picture_above_a_bed_hangs_on_the_wall(tools, den, wall, position, size):
    tools.call("add_furniture", kind="bed")
    place(tools, "bed", "against", f"den_wall_{wall}", offset=[0.5, 0, 0], gap=0.05)
    box(tools, "picture", size, (9, 0, 0))
    data = place(tools, "picture", "above", "bed", gap=0.3)
    assert (data["position"], "tags" in data) == (near(position), False)


@pytest.mark.parametrize(("size", "yaw"), [((1, 1, 0.5), 90), ((1, 1, 0.5), 35), ((0.5, 1, 1), 0)])
def test_books_stand_in_a_row_along_a_turned_shelf(tools, size, yaw):
    box(tools, "shelf", size, rotation=[0, yaw, 0])
    for _ in range(22):
        box(tools, "book", (0.04, 0.2, 0.12), (9, 0, 0))
    place(tools, "book*", "on", "shelf")
    assert {round(book.rotation[1], 6) for book in tools.scene.query("book*")} == {yaw or 90}
    tools.call("update_object", name="book*", parent="shelf")
    tools.call("transform_object", name="shelf", rotation=[0, 0 if yaw else -90, 0])
    assert [book.position[2] for book in tools.scene.query("book*")] == near([0] * 22)


def test_furniture_needs_something_to_stand_on_unless_it_was_hung(tools, den):
    (problem,) = tools.call("add_furniture", kind="chair", position=[0, 0.9, -2.25])["problems"]
    assert (problem["kind"], problem["gap"], gap(tools, "chair", "den_wall_back")) == ("floating", 0.9, 0)
    assert "hung" in place(tools, "chair", "against", "den_wall_back", elevation=0.9)["tags"]
    assert kinds_and_names(tools.call("transform_object", name="chair", dz=0.5)) == [("floating", "chair")]
    assert place(tools, "chair", "ground")["tags"] == ["chair"]
    assert box(tools, "cupboard", (0.6, 0.7, 0.4), (1, 1.4, -2.3))["problems"] == []
    beside_it = tools.call("add_furniture", kind="nightstand", position=[0.475, 1.4, -2.2])
    assert kinds_and_names(beside_it) == [("floating", "nightstand")]


def test_a_house_stays_where_it_is_on_a_slope(tools):
    add_hills(tools.scene, "land", 60)
    box(tools, "house", (6, 3, 5), (10, 9, 7))
    reply = tools.envelope("place_object", name="house", relation="ground")
    assert (reply["data"]["position"][::2], reply["data"]["problems"]) == ([10, 7], [])
    assert "% of its underside is off the ground, by up to 0.65 m" in reply["message"]
    assert gap(tools, "house", "land") == near(0)


@pytest.mark.parametrize("key", ["near", "on", "inside", "under"])
def test_a_filter_takes_a_pattern(tools, key):
    for x in (0, 10, 20):
        holder = box(tools, "house" if x else "barn", (2, 2, 2), (x, 0, 0))["name"]
        box(tools, f"cat_{x}", (0.2, 0.2, 0.2), (x, 2 if key == "on" else 1, 0), parent=holder)
    assert [node.name for node in tools.scene.query(where={key: "house*"})] == ["cat_10", "cat_20"]
    assert f"where.{key}" in tools.fails("query_scene", where={key: "hut*"})["message"]


@pytest.mark.parametrize(("height", "tags"), [(0.01, []), (0.04, []), (0.08, ["rug"])])
@pytest.mark.parametrize(("relation", "target"), [("inside", "den"), ("under", "bed"), ("on", "den_floor")])
def test_a_rug_is_laid_under_furniture_and_is_in_nobodys_way(tools, den, relation, target, height, tags):
    tools.call("add_furniture", kind="bed")
    box(tools, "rug", (3, height, 4), (9, 0, 0), tags=tags)
    assert place(tools, "rug", relation, target)["position"] == near([0, height / 2, 0])
    assert tools.call("add_furniture", kind="nightstand", position=[1.2, 0, 1])["problems"] == []
    assert low(place(tools, "nightstand", "left_of", "bed"))[1] == near(height)
    assert place(tools, "nightstand", "against", "den_wall_back")["position"][0] == near(0)
    assert kinds_and_names(tools.call("transform_object", name="rug", dx=1.05)) == [
        ("overlap", "den_wall_right", "rug")
    ]


def test_relations_stay_in_their_room(tools):
    walls_along(tools, [(0, 0), (8, 0), (8, 4), (0, 4), (0, 0)])
    walls_along(tools, [(4, 0), (4, 4)])
    for name, x in (("west", 2), ("east", 6)):
        box(tools, name, (4, 0.1, 4), (x, -0.1, 2), tags=["floor"])
    for x, back in ((1, 3.95), (7, 4.05)):
        bed = box(tools, "bed", (1.4, 0.5, 2), (x, 0, 2))["name"]
        data = place(tools, bed, "against", "wall_5")
        assert back in (high(data)[0], low(data)[0])
    box(tools, "stool", (0.3, 0.3, 0.3), (2, 0, 1))
    assert place(tools, "stool", "against", "wall")["position"] == near([2, 0.15, 0.2])
    assert (
        "out of 'west'" in tools.fails("place_object", name="stool", relation="left_of", target="bed", gap=2)["message"]
    )


def test_inside_an_l_shaped_room_on_a_larger_floor(tools):
    walls_along(tools, [(0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6), (0, 0)])
    box(tools, "floor", (20, 0.1, 20), (3, -0.1, 3), tags=["floor"])
    box(tools, "crate", (1, 1, 1), (9, 0, 9))
    x, _, z = place(tools, "crate", "inside", "floor")["position"]
    assert min(x, z) == near(1.45)


def test_a_search_returns_a_pose_and_the_store_hears_nothing(tools, den):
    tools.call("add_furniture", kind="bed")
    store, heard = tools.scene.ledger.store, []
    store.watchers.append(lambda *news: heard.append(news))
    pose = find_pose(store, store.require("bed").id, Wish("against", store.require("den_wall_left").id))
    assert not heard
    data = place(tools, "bed", "against", "den_wall_left")
    assert (data["position"], data["rotation"]) == (near(pose.position), near(pose.rotation))


@pytest.mark.parametrize("primitive", ["cube", "cylinder"])
def test_small_parts_are_checked_finely_and_spoken_of_in_millimetres(tools, primitive):
    box(tools, "plate", (0.01, 0.01, 0.01))
    (problem,) = box(tools, "pin", (0.01, 0.01, 0.01), (0.0093, 0, 0), primitive=primitive)["problems"]
    reply = tools.envelope("measure_scene", name="pin", target="plate")
    assert (problem["depth"], reply["data"]["depth"], reply["message"]) == (0.0007, 0.0007, "Overlapping: 0.7 mm deep.")
    assert run_fix(tools, problem)["position"] == [0.01, 0.005, 0]
    assert kinds_and_names(tools.call("transform_object", name="pin", dx=0.002, dy=0.001)) == [("floating", "pin")]
    assert "1000 mm³" in tools.envelope("measure_scene", kind="solid", name="plate")["message"]


@pytest.mark.parametrize("relation", ["on", "against", "under"])
def test_many_of_mixed_sizes_are_packed_without_a_problem(tools, relation):
    box(tools, "top", (12 if relation == "against" else 3, 0.1, 2), (0, relation == "under", 0), tags=["fixed"])
    for number in range(60):
        tools.scene.add_primitive("cube", size=0.1 + 0.03 * (number % 3), position=(20, 1, 0))
    place(tools, "cube*", relation, "top")


def test_placing_and_checking_report_progress_and_stop(tools):
    box(tools, "top", (3, 1, 3))
    box(tools, "cube", (0.1, 0.1, 0.1), (9, 1, 0))
    tools.scene.duplicate("cube", count=20, offset=(0.2, 0, 0))
    before = tools.scene.check()
    for call in (lambda: tools.scene.place("cube*", "on", "top"), tools.scene.check):
        heard = []
        watch = progress.watched(lambda share, _, heard=heard: heard.append(share), lambda heard=heard: len(heard) > 5)
        with watch, pytest.raises(progress.Cancelled):
            call()
        assert heard == sorted(heard)
        assert tools.scene.check() == before


def test_a_narrow_wall_cabinet_hangs_as_a_wide_one_does(tools, den):
    sizes = {"width": 0.3, "depth": 0.35}
    tools.call("add_object", kind="wall_cabinet", position=[0, 1.45, -2.325], parameters=sizes)
    assert (gap(tools, "wall_cabinet", "den_wall_back"), tools.call("check_scene")["problems"]) == (0, [])
