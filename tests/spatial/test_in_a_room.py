"""Placement among the bundled rooms and furniture."""

import math

import pytest

from tests.spatial.shapes import box, cup, gap, high, low, near, place, room


@pytest.fixture(params=[(0, 0), (3, 33)], ids=["downstairs", "turned upstairs"])
def floor(tools, request):
    """The height of the floor of `den`, which has a door in front and a window off the middle of the back wall."""
    y, yaw = request.param
    openings = [{"kind": "door"}, {"kind": "window", "offset": 1}]
    tools.call("add_room", name="den", width=6, depth=6, position=[4, y, -2], openings=openings)
    tools.call("transform_object", name="den", rotation=[0, yaw, 0])
    return y


def furnish(tools, *kinds):
    for kind in kinds:
        tools.call("add_furniture", kind=kind, position=[20 + 4 * len(tools.scene.query()), 0, 0])


def said(tools, name, relation, target=None, **more):
    reply = tools.envelope("place_object", name=name, relation=relation, target=target, **more)
    assert reply["ok"] and reply["data"]["problems"] == [], reply["message"]
    return reply["message"]


def apart(tools, first, second):
    return math.dist(*(tools.scene.get(name).position[::2] for name in (first, second)))


@pytest.mark.parametrize("lift", [0, 0.0008, 0.004])
@pytest.mark.parametrize(
    ("relation", "target"),
    [("on", "den_floor"), ("on", "den"), ("on", "rug"), ("inside", "den"), ("ground", None), ("against", "den"),
     ("left_of", "table"), ("under", "table"), ("around", "table")],
)  # fmt: skip
def test_a_sheet_on_the_floor_is_no_obstacle(tools, relation, target, lift):
    tools.call("add_primitive", name="lawn", primitive="plane", size=60)
    tools.call("add_room", name="den", width=6, depth=6)
    tools.call("add_primitive", name="rug", primitive="plane", size=6, y=lift)
    tools.call("add_furniture", kind="table", position=[1.5, lift, 1.5])
    box(tools, "crate", (0.4, 0.4, 0.4), (0, 1, 0))
    assert low(place(tools, "crate", relation, target))[1] == near(lift)


def test_a_sheet_is_laid_where_another_lies_and_under_furniture(tools):
    tools.call("add_primitive", name="lawn", primitive="plane", size=60)
    tools.call("add_room", name="den")
    tools.call("add_furniture", kind="bed")
    assert tools.call("add_primitive", name="rug", primitive="plane", size=3, on="den_floor")["position"] == [0, 0, 0]
    assert place(tools, "rug", "under", "bed")["position"] == near([0, 0, 0])


@pytest.mark.parametrize(
    ("kind", "height"), [("bed", 0.55), ("sofa", 0.45), ("chair", 0.45), ("desk", 0.75), ("pallet", 0.144)]
)
def test_a_cup_goes_where_a_person_would_put_it(tools, floor, kind, height):
    furnish(tools, kind, "cup")
    place(tools, kind, "inside", "den")
    assert low(place(tools, "cup", "on", kind))[1] == pytest.approx(floor + height, abs=2e-3)


@pytest.mark.parametrize("relation", ["under", "against"])
def test_a_desk_goes_to_the_wall_below_a_window(tools, floor, relation):
    furnish(tools, "desk")
    data = place(tools, "desk", relation, "den_window_1")
    assert (low(data)[1], gap(tools, "desk", "den_wall_back")) == near((floor, 0))
    assert apart(tools, "desk", "den_window_1") == near((0.65 + 0.12) / 2)
    assert data["rotation"] == near(list(tools.scene.get("den").rotation))


def test_under_knows_a_picture_a_recessed_window_and_what_is_too_tall(tools):
    room(tools)
    furnish(tools, "desk", "wardrobe")
    assert place(tools, "desk", "under", "window")["position"] == near([0, 0, -2.175])
    box(tools, "picture", (0.6, 0.4, 0.03), (9, 0, 0))
    place(tools, "picture", "against", "wall_left", elevation=1.4, offset=[1, 0, 0])
    assert place(tools, "desk", "under", "picture")["position"] == near([-1.675, 0, -1])
    assert "taller" in tools.fails("place_object", name="wardrobe", relation="under", target="window")["message"]


def test_above_a_door_hangs_on_its_wall(tools, floor):
    box(tools, "clock", (0.2, 0.2, 0.2), (20, 0, 0))
    assert "tags" not in place(tools, "clock", "above", "den_door_1", gap=0.1, offset=[0, 0.001, 0])
    assert gap(tools, "clock", "den_wall_front") == near(0)


def test_what_is_asked_to_hang_is_anchored(tools):
    furnish(tools, "table", "lamp")
    assert "fixed" not in said(tools, "lamp", "above", "table")
    assert "Tagged 'lamp' 'fixed'" in said(tools, "lamp", "above", "table", gap=0.5)
    cup(tools)
    assert place(tools, "cup", "on", "table", offset=[0.5, 0.2, 0])["tags"] == ["fixed"]
    assert tools.call("check_scene")["total"] == 0


def test_ground_slides_from_an_edge_and_out_of_a_doors_swing(tools):
    room(tools)
    box(tools, "bench", (1, 0.5, 1))
    box(tools, "crate", (0.4, 0.4, 0.4), (0.55, 2, 0))
    assert "so as not to topple" in said(tools, "crate", "ground")
    assert low(tools.scene.get("crate").to_dict())[1] == near(0.5)
    box(tools, "bin", (0.3, 0.3, 0.3), (0.3, 1, 2.2))
    assert "shifted 0.3 m to avoid 'swing'" in said(tools, "bin", "ground")
    assert high(tools.scene.get("bin").to_dict()) == near([0.75, 0.3, 2.35])


def test_the_message_tells_of_a_shift_and_its_cause(tools, floor):
    furnish(tools, "wardrobe")
    assert "to avoid 'den_window_1'" in said(tools, "wardrobe", "against", "den_wall_back")
    box(tools, "block", (1, 1, 1), (20, 0, 9))
    assert "shifted" not in said(tools, "block", "against", "den_wall_left")
    box(tools, "crate", (0.5, 0.5, 0.5), (20, 0, 9))
    assert "'crate' was shifted 0.75 m to avoid 'block'." in said(tools, "crate", "against", "den_wall_left")
    for _ in range(9):
        cup(tools, x=-20)
    assert said(tools, "cup*", "on", "block").endswith("5 more shifted.")


@pytest.mark.parametrize("count", [1, 4, 6])
def test_around_faces_the_middle_and_turns_the_ring_past_an_obstacle(tools, count):
    tools.call("add_furniture", kind="table")
    furnish(tools, *["chair"] * count)
    box(tools, "post", (0.05, 2, 0.05), (0, 0, 0.8))
    assert "ring was turned" in said(tools, "chair*", "around", "table")
    for seat in tools.scene.query("chair*"):
        x, _, z = seat.position
        assert (seat.rotation[1] - math.degrees(math.atan2(x, z))) % 360 == pytest.approx(180, abs=0.5)


def test_under_knows_an_untagged_wall_from_the_side_of_a_bookcase(tools):
    box(tools, "slab", (0.1, 2.5, 4))
    box(tools, "ledge", (0.2, 0.02, 1), (-0.15, 1.2, 1))
    box(tools, "board", (1.5, 0.02, 0.3), (0.8, 1.2, -1))
    box(tools, "crate", (0.5, 0.5, 0.5), (9, 0, 0))
    assert place(tools, "crate", "under", "ledge")["position"] == near([-0.3, 0.25, 1])
    assert place(tools, "crate", "under", "board")["position"] == near([0.8, 0.25, -1])
