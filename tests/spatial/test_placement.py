import math

import numpy as np
import pytest
from manifold3d import Manifold

from tests.spatial.shapes import (
    CLOSED_KINDS,
    add_mesh,
    add_random,
    add_sample,
    as_manifold,
    box,
    chair,
    cup,
    gap,
    high,
    low,
    near,
    place,
    room,
    shelf,
    table,
)


def test_a_cup_goes_on_a_table_in_one_call(tools):
    table(tools, at=(2, 0, 1))
    data = cup(tools, on="table")
    assert data["position"] == near([2, 0.8, 1])
    assert data["problems"] == []


@pytest.mark.parametrize("yaw", [0, 37, 90])
@pytest.mark.parametrize(
    ("sample", "height"), [("table_medium", 1.0), ("chair_A", 0.5), ("armchair", 0.5), ("shelf_B_large", 0.1)]
)
def test_on_finds_the_main_exposed_surface_of_real_furniture(tools, shared, sample, height, yaw):
    add_sample(tools.scene, shared, sample, "furniture", yaw=yaw)
    data = cup(tools, on="furniture")
    assert low(data)[1] == pytest.approx(height, abs=1e-3)
    assert data["problems"] == []


def test_real_furniture_stands_on_and_beside_real_furniture(tools, shared):
    for x, sample in enumerate(
        ["table_medium", "lamp_table", "cactus_small_A", "book_single", "chair_A", "bed_double_A"]
    ):
        add_sample(tools.scene, shared, sample, position=(6 * x, 0, 0), yaw=25 * x)
    for name in ("cactus_small_a", "book_single"):
        assert low(place(tools, name, "on", "table_medium"))[1] == pytest.approx(1, abs=1e-3)
    assert 0.49 < low(place(tools, "lamp_table", "on", "bed_double_a"))[1] < 0.76
    place(tools, "chair_a", "left_of", "table_medium", gap=0.2)
    assert gap(tools, "chair_a", "table_medium") == near(0.2)
    assert low(place(tools, "chair_a", "on", "bed_double_a"))[1] > 0.49


def test_five_cups_find_five_spots_and_a_full_stool_says_why(tools):
    table(tools)
    spots = {tuple(cup(tools, on="table")["position"]) for _ in range(5)}
    assert len(spots) == 5
    assert all(y == near(0.8) and math.hypot(x, z) < 0.11 for x, y, z in spots)
    box(tools, "stool", (0.15, 0.4, 0.15), (3, 0, 0), primitive="cylinder")
    cup(tools, "first", on="stool")
    refused = tools.fails("add_primitive", name="second", primitive="cylinder", size=0.1, on="stool")
    assert refused["data"]["error"] == "no_room"
    assert "'first' is in the way" in refused["message"]
    assert tools.call("check_scene")["total"] == 0


def test_a_surface_fills_up_before_it_is_called_full(tools):
    box(tools, "tray", (0.5, 0.1, 0.3), rotation=[0, 30, 0])
    for _ in range(15):
        tools.call("add_primitive", size=0.1, rotation=[0, 30, 0], on="tray")
    tools.fails("add_primitive", size=0.1, on="tray")


def test_a_pattern_is_placed_one_by_one_and_leaves_the_target_alone(tools):
    table(tools)
    for _ in range(4):
        cup(tools)
    data = place(tools, "*", "on", "table")
    assert data["names"] == ["cup", "cup_2", "cup_3", "cup_4"]


def test_an_object_can_be_set_down_again_where_it_stands(tools):
    table(tools)
    before = cup(tools, on="table")["position"]
    cup(tools, "lid", on="cup", parent="cup")
    for relation in ("on", "ground"):
        assert place(tools, "cup", relation, "table")["position"] == before


def test_children_move_along_and_attach_makes_one(tools):
    table(tools)
    box(tools, "tray", (0.4, 0.02, 0.3), (5, 0, 0))
    cup(tools)
    assert place(tools, "cup", "on", "tray", attach=True)["parent"] == "tray"
    place(tools, "tray", "on", "table")
    assert tools.scene.get("cup").position == near((0, 0.82, 0))


@pytest.mark.parametrize(("level", "height"), [(None, 1.6), (1, 0.1), (2, 0.6), (4, 1.6)])
def test_level_counts_shelves_from_the_bottom(tools, level, height):
    shelf(tools)
    cup(tools)
    assert low(place(tools, "cup", "on", "shelf", level=level))[1] == near(height)


def test_a_missing_or_too_low_level_is_explained(tools):
    shelf(tools)
    box(tools, "vase", (0.1, 0.7, 0.1), (3, 0, 0))
    arguments = {"name": "vase", "relation": "on", "target": "shelf"}
    assert "4 levels, at y = 0.1, 0.6, 1.1, 1.6" in tools.fails("place_object", **arguments, level=5)["message"]
    assert "'shelf' is in the way" in tools.fails("place_object", **arguments, level=2)["message"]


def test_on_takes_align_offset_and_gap_in_the_targets_axes(tools):
    box(tools, "desk", (2, 1, 1), rotation=[0, 90, 0])
    cup(tools)
    assert place(tools, "cup", "on", "desk", align="left")["position"] == near([0, 1.05, 0.95])
    assert place(tools, "cup", "on", "desk", offset=[0, 0, 0.3])["position"] == near([0.3, 1.05, 0])
    cup(tools, "other")
    place(tools, "other", "on", "desk", offset=[0, 0, 0.3], gap=0.05)
    assert gap(tools, "cup", "other") == near(0.05)


@pytest.mark.parametrize("below", [*CLOSED_KINDS, "plane"])
@pytest.mark.parametrize("above", ["cube", "sphere", "torus", "plane"])
def test_every_primitive_carries_every_other(tools, below, above):
    tools.call("add_primitive", name="base", primitive=below, y=1, tags=["fixed"], rotation=[0, 20, 0])
    if (above, below) == ("sphere", "wedge"):
        assert "topple" in tools.fails("add_primitive", primitive=above, size=0.2, on="base")["message"]
        return
    data = tools.call("add_primitive", name="top", primitive=above, size=0.2, on="base")
    assert data["problems"] == []
    assert gap(tools, "top", "base") < 1e-3


def test_on_a_ramp_it_lies_on_the_slope(tools):
    box(tools, "ramp", (2, 1, 2), primitive="wedge")
    data = tools.call("add_primitive", size=0.2, on="ramp")
    assert data["rotation"] == pytest.approx([math.degrees(math.atan(0.5)), 0, 0], abs=1e-3)


def test_a_board_larger_than_its_support_is_centred(tools):
    chair(tools)
    box(tools, "post", (0.2, 1, 0.2), (3, 0, 0))
    box(tools, "board", (2, 0.05, 1), (9, 0, 0))
    assert place(tools, "board", "on", "post")["position"] == near([3, 1.025, 0])


def test_on_works_on_a_dense_uneven_mesh(tools):
    terrain = (
        Manifold.cube((4, 0.5, 4), True).refine(40).warp_batch(lambda v: v + 0.03 * np.sin(3 * v[:, :1]) * (0, 1, 0))
    )
    mesh = terrain.to_mesh64()
    add_mesh(tools.scene, "terrain", mesh.vert_properties, mesh.tri_verts)
    assert cup(tools, on="terrain")["problems"] == []
    assert gap(tools, "cup", "terrain") < 1e-5


@pytest.mark.parametrize(
    ("y", "x", "rests_at"), [(3, 0, 0.75), (3, 5, 0), (0, 5, 0), (-4, 5, 0), (0.76, 0, 0.75), (0.3, 0, 0)]
)
def test_ground_drops_onto_what_is_below_and_lifts_what_is_sunk(tools, y, x, rests_at):
    table(tools)
    cup(tools, x=x, y=y)
    assert place(tools, "cup", "ground")["position"] == near([x, rests_at + 0.05, 0])


def test_a_stack_lands_as_a_stack(tools):
    cup(tools, x=0, y=4)
    table(tools, at=(0, 2, 0))
    place(tools, "*", "ground")
    assert tools.scene.get("cup").position == near((0, 0.8, 0))


def test_ground_slides_past_a_neighbour_and_finds_a_cellar_floor(tools):
    box(tools, "wall", (1, 3, 1), rotation=[0, 30, 0])
    box(tools, "crate", (1, 1, 1), (math.cos(math.pi / 6), 4, -0.5), rotation=[0, 30, 0])
    assert low(place(tools, "crate", "ground"))[1] == near(0)
    box(tools, "cellar", (2, 0.1, 2), (0, -3.1, 0))
    cup(tools, x=0, y=-1)
    assert low(place(tools, "cup", "ground"))[1] == near(-3)


@pytest.mark.parametrize(
    ("relation", "yaw", "x", "z"),
    [("left_of", 0, -1.35, 0), ("right_of", 0, 1.35, 0), ("in_front_of", 0, 0, 0.85), ("behind", 0, 0, -0.85),
     ("left_of", 90, 0, 1.35), ("in_front_of", 90, 0.85, 0), ("right_of", 180, -1.35, 0)],
)  # fmt: skip
def test_the_sides_are_the_targets_own(tools, relation, yaw, x, z):
    box(tools, "sofa", (2, 1, 1), rotation=[0, yaw, 0])
    box(tools, "crate", (0.5, 0.5, 0.5), (9, 4, 9))
    assert place(tools, "crate", relation, "sofa", gap=0.1)["position"] == near([x, 0.25, z])


def test_beside_stands_on_what_the_target_stands_on(tools):
    table(tools)
    box(tools, "plate", (0.2, 0.02, 0.2), on="table")
    cup(tools)
    assert place(tools, "cup", "right_of", "plate", align="back")["position"] == near([0.15, 0.8, -0.05])
    assert "fall off" in tools.fails("place_object", name="cup", relation="behind", target="plate", gap=1)["message"]


def test_beside_measures_the_gap_between_curves_but_does_not_go_under_a_table(tools):
    box(tools, "globe", (2, 2, 2), primitive="sphere")
    box(tools, "ball", (0.4, 0.4, 0.4), (9, 0, 0), primitive="sphere")
    place(tools, "ball", "left_of", "globe", gap=0.1)
    assert gap(tools, "ball", "globe") == near(0.1)
    table(tools, at=(6, 0, 0))
    assert low(place(tools, "ball", "right_of", "table"))[0] == near(6.8)


def test_several_are_set_in_a_row_and_a_taken_place_is_refused(tools):
    box(tools, "end", (1, 1, 1))
    for _ in range(3):
        box(tools, "book", (0.1, 0.3, 0.2), (9, 0, 0))
    place(tools, "book*", "right_of", "end")
    assert [book.position[0] for book in tools.scene.query("book*")] == near([0.55, 0.65, 0.75])
    cup(tools)
    assert tools.fails("place_object", name="cup", relation="right_of", target="end")["data"]["in_the_way"] == ["book"]


def test_above_and_under(tools):
    table(tools, at=(1, 0, 1))
    box(tools, "lamp", (0.3, 0.2, 0.3), (9, 0, 0), tags=["fixed"])
    assert place(tools, "lamp", "above", "table", gap=0.8)["position"] == near([1, 1.65, 1])
    box(tools, "crate", (0.4, 0.4, 0.4), (7, 0, 0))
    for target in ("table", "lamp"):
        assert place(tools, "crate", "under", target)["position"] == near([1, 0.2, 1])
    box(tools, "tall", (0.2, 1, 0.2), (5, 0, 0))
    assert "'table'" in tools.fails("place_object", name="tall", relation="under", target="table")["message"]


def test_under_tucks_a_chair_in(tools):
    table(tools)
    chair(tools, at=(5, 0, 0))
    assert low(place(tools, "chair", "under", "table")) == near([-0.22, 0, -0.49])


def test_inside_a_container_a_bowl_and_a_solid(tools):
    box(tools, "bin", (0.5, 0.4, 0.5))
    box(tools, "hollow", (0.46, 0.4, 0.46), (0, 0.03, 0))
    tools.call("combine_objects", operation="subtract", names=["bin", "hollow"])
    for _ in range(4):
        assert low(place(tools, cup(tools)["name"], "inside", "bin"))[1] == near(0.03)
    profile = [[0.02, 0], [0.2, 0.15], [0.19, 0.15], [0.02, 0.01], [0, 0.01]]
    tools.call("add_primitive", name="bowl", primitive="lathe", profile=profile, x=2, y=0.075)
    box(tools, "apple", (0.1, 0.1, 0.1), (5, 0, 0), primitive="sphere")
    assert low(place(tools, "apple", "inside", "bowl"))[1] == near(0.01)
    box(tools, "block", (1, 1, 1), (-3, 0, 0))
    assert "solid" in tools.fails("place_object", name="apple", relation="inside", target="block")["message"]
    assert "only 0.5 × 0.5" in tools.fails("place_object", name="block", relation="inside", target="bin")["message"]


def test_inside_a_room_steps_on_a_rug_and_keeps_the_door_clear(tools):
    room(tools)
    box(tools, "rug", (2, 0.01, 2), (9, 0, 0))
    assert place(tools, "rug", "inside", "room")["position"] == near([0, 0.005, 0])
    table(tools, at=(9, 0, 0))
    assert low(place(tools, "table", "inside", "room")) == near([-0.8, 0.01, -0.45])
    box(tools, "plant", (0.5, 1, 0.5), (9, 0, 0))
    assert abs(place(tools, "plant", "inside", "room", offset=[0, 0, 2.2])["position"][0]) == near(0.7)
    assert place(tools, "plant", "inside", "room", align="right", offset=[0, 0, -9])["position"] == near(
        [1.75, 0.5, -2.25]
    )


@pytest.mark.parametrize(
    ("wall", "position", "yaw"),
    [("back", [0, 0.25, -1.5], 0), ("left", [-1, 0.25, 0], 90), ("right", [1, 0.25, 0], -90)],
)
def test_against_turns_its_back_to_the_wall(tools, wall, position, yaw):
    room(tools)
    box(tools, "bed", (1.6, 0.5, 2), (9, 0, 0))
    data = place(tools, "bed", "against", f"wall_{wall}")
    assert (data["position"], data["rotation"]) == (near(position), [0, yaw, 0])


def test_against_slides_clear_of_doors_windows_corners_and_others(tools):
    room(tools)
    for _ in range(4):
        box(tools, "wardrobe", (1.2, 2, 0.6), (9, 0, 0))
    assert abs(place(tools, "wardrobe", "against", "wall_front")["position"][0]) == near(1.05)
    assert abs(place(tools, "wardrobe_2", "against", "wall_front")["position"][0]) == near(1.05)
    refused = tools.fails("place_object", name="wardrobe_3", relation="against", target="wall_front")
    assert {"door", "wardrobe"} <= set(refused["data"]["in_the_way"])
    assert abs(place(tools, "wardrobe_3", "against", "wall_back")["position"][0]) == near(1.2)
    assert place(tools, "wardrobe_4", "against", "wall_left", align="back")["position"] == near([-1.7, 1, -1.9])


def test_against_hangs_at_an_elevation_in_a_turned_room_upstairs(tools):
    room(tools)
    tools.call("update_object", name="room", add_tags=["fixed"])
    tools.call("transform_object", name="room", dy=3, rotation=[0, 33, 0])
    box(tools, "picture", (0.6, 0.4, 0.03), (9, 0, 0))
    data = place(tools, "picture", "against", "wall_left", elevation=1.4)
    assert (low(data)[1], data["rotation"]) == (near(4.4), near([0, 123, 0]))
    box(tools, "desk", (1, 0.7, 0.6), (9, 0, 0))
    assert low(place(tools, "desk", "against", "room"))[1] == near(3)
    assert gap(tools, "desk", "wall_back") == near(0)


def test_a_wide_bed_at_the_wall_is_not_taken_for_the_floor(tools):
    room(tools)
    box(tools, "bed", (2, 0.5, 2.2), (0, 0, 0))
    place(tools, "bed", "against", "wall_left")
    box(tools, "picture", (0.6, 0.4, 0.03), (9, 0, 0))
    assert low(place(tools, "picture", "against", "wall_left", elevation=1.4))[1] == near(1.4)


def test_against_a_plain_slab_uses_the_broad_side_that_it_is_on(tools):
    box(tools, "slab", (0.1, 2, 4), (3, 0, 0))
    box(tools, "desk", (1, 0.7, 0.6))
    data = place(tools, "desk", "against", "slab", gap=0.05)
    assert (data["position"], data["rotation"]) == (near([2.6, 0.35, 0]), [0, -90, 0])


def test_a_deep_thing_beside_a_shallow_one_comes_out_of_the_wall(tools):
    room(tools)
    box(tools, "nightstand", (0.4, 0.5, 0.4), (9, 0, 0))
    box(tools, "bed", (1.4, 0.5, 2), (12, 0, 0))
    place(tools, "nightstand", "against", "wall_back")
    assert low(place(tools, "bed", "right_of", "nightstand")) == near([0.2, 0, -2.5])


@pytest.mark.parametrize("count", [2, 3, 4, 6, 12])
def test_around_spreads_evenly_and_faces_the_target(tools, count):
    box(tools, "table", (1.2, 0.75, 1.2), (1, 0, 2), primitive="cylinder")
    chair(tools, at=(9, 0, 0))
    tools.call("duplicate_object", name="chair", count=count - 1, offset=[1, 0, 0])
    assert place(tools, "chair*", "around", "table")["count"] == count
    for number, seat in enumerate(tools.scene.query("chair*")):
        bearing = math.degrees(math.atan2(seat.position[0] - 1, seat.position[2] - 2))
        assert (bearing - 360 * number / count + 180) % 360 == pytest.approx(180, abs=1e-3)
        assert (seat.rotation[1] - bearing) % 360 == pytest.approx(180, abs=1e-3)


def test_chairs_stand_square_to_a_long_table(tools):
    table(tools, width=2)
    chair(tools, at=(9, 0, 0))
    tools.call("duplicate_object", name="chair", count=5, offset=[1, 0, 0])
    place(tools, "chair*", "around", "table", gap=0.1, align="center")
    assert sorted(seat.rotation[1] for seat in tools.scene.query("chair*")) == [-90, 0, 0, 90, 180, 180]
    assert all(gap(tools, seat.name, "table") >= 0.1 - 1e-6 for seat in tools.scene.query("chair*"))


def test_facing_turns_it_with_or_without_a_relation(tools):
    box(tools, "tv", (1, 1, 0.1), (4, 0, -4))
    box(tools, "sofa", (2, 1, 1))
    assert tools.call("place_object", name="sofa", facing="tv")["rotation"] == near([0, 135, 0])
    data = place(tools, "sofa", "in_front_of", "tv", gap=2, facing="tv")
    assert (data["position"], data["rotation"]) == (near([4, 0.5, -1.45]), [0, 180, 0])


def test_markers_groups_and_parts_can_be_placed(tools):
    table(tools)
    tools.call("add_primitive", name="spawn", primitive="group", x=7, y=7)
    assert place(tools, "spawn", "on", "table")["position"] == near([0, 0.75, 0])
    assert low(cup(tools, "pin", on="table", tags=["marker"]))[1] == near(0.75)
    assert low(cup(tools, "knob", on="table", parent="table", part=True))[1] == near(0.75)
    assert high(tools.scene.get("table").to_dict())[1] == near(0.85)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"relation": "on"}, "target is missing"),
        ({"target": "table"}, "relation is missing"),
        ({"relation": "ontop", "target": "table"}, "Choose from on"),
        ({"relation": "on", "target": "tabel"}, "'table'"),
        ({"relation": "on", "target": "cup"}, "by itself"),
        ({"relation": "on", "target": "table", "gap": -1}, "gap"),
        ({"relation": "on", "target": "table", "elevation": 1}, "elevation goes with against"),
        ({"relation": "left_of", "target": "table", "align": "left"}, "front, back or center"),
        ({"relation": "against", "target": "table", "facing": "table"}, "facing"),
        ({"relation": "on", "target": "table", "offset": [0, -0.03, 0]}, "'table' is in the way"),
    ],
)
def test_a_wrong_request_says_what_to_send(tools, arguments, said):
    table(tools)
    cup(tools)
    assert said in tools.fails("place_object", name="cup", **arguments)["message"]


def test_a_locked_object_stays(tools):
    cup(tools, y=2)
    tools.call("update_object", name="cup", locked=True)
    assert tools.fails("place_object", name="cup", relation="ground")["data"]["error"] == "locked"


@pytest.mark.parametrize("seed", range(6))
def test_after_any_successful_placement_the_object_has_no_problem(scene, seed):
    rng = np.random.default_rng(seed)
    scene.add_primitive("base", dimensions=(2.5, 1, 2), position=(0, 0.5, 0), rotation=(0, rng.uniform(0, 360), 0))
    standing = ["base"]
    for number in range(12):
        name, relation = (
            f"thing_{number}",
            rng.choice(["on", "on", "left_of", "behind", "against", "around", "right_of"]),
        )
        add_random(scene, rng, name, tilted=False, lift=9)
        try:
            scene.place(name, str(relation), str(rng.choice([*standing, "base"])))
        except ValueError as error:
            assert error.code == "no_room"
            scene.delete(name)
            continue
        assert scene.check()["problems"] == []
        assert all((as_manifold(scene, name) ^ as_manifold(scene, other)).volume() < 1e-5 for other in standing)
        standing.append(name)
    assert len(standing) > 4


def test_in_a_batch_what_is_still_to_be_placed_is_in_nobodys_way(tools):
    box(tools, "sofa", (2, 1, 1), (0, 0, -1))
    table(tools)
    box(tools, "crate", (1, 1, 1))
    steps = [
        {"tool": "place_object", "arguments": {"name": name, "relation": relation, "target": "sofa"}}
        for name, relation in (("table", "in_front_of"), ("crate", "behind"))
    ]
    assert "'crate' is in the way" in tools.fails("run_batch", steps=steps[:1])["message"]
    assert tools.call("run_batch", steps=steps)["problems"] == []


def test_the_middle_of_a_slatted_top_is_used_and_that_of_an_l_shaped_one_is_not(tools):
    tools.call("add_primitive", name="pallet", primitive="group")
    for z in range(-2, 3):
        box(tools, "slat", (1, 0.02, 0.1), (0, 0, 0.15 * z), parent="pallet", part=True)
    assert box(tools, "crate", (0.15, 0.15, 0.15), on="pallet")["position"] == near([0, 0.095, 0])
    outline = [[0, 0], [2, 0], [2, 0.6], [0.6, 0.6], [0.6, 2], [0, 2]]
    tools.call("add_primitive", name="counter", primitive="prism", outline=outline, x=3, y=0.5)
    corner = high(cup(tools, on="counter"))
    assert corner[0] <= 3.6 + 1e-3 or corner[2] <= 0.6 + 1e-3
