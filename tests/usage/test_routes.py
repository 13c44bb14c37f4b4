import math
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from tests.usage.homes import bedroom, block, put, two_rooms


def route(tools, name="a", target="b", **walker):
    return tools.call("measure_scene", kind="route", name=name, target=target, **walker)


def marks(tools, a, b):
    for name, (x, y, z) in {"a": a, "b": b}.items():
        block(tools, name, x, z, [0.2, 0.2, 0.2], y)


def yard(tools):
    block(tools, "ground", 0, 0, [12, 0.1, 12], -0.1)
    marks(tools, (0, 0, -4), (0, 0, 4))


def test_in_the_open_it_is_straight_and_needs_no_floor(tools):
    marks(tools, (0, 0, 0), (3, 0, 4))
    found = route(tools)
    assert (found["length"], found["points"], found["narrowest"]) == (5, [[0, 0, 0], [3, 0, 4]], None)


def test_round_a_corner_it_is_as_short_as_a_taut_string(tools):
    marks(tools, (0, 0, -4), (0, 0, 4))
    block(tools, "tank", 0, 0, [3.4, 2, 3.4], primitive="cylinder")
    assert route(tools)["length"] == pytest.approx(2 * math.sqrt(12) + 2 * math.pi / 3, rel=0.01)


@pytest.mark.parametrize("turn", [0, 17, 45])
def test_a_gap_passes_its_own_width_and_no_more(tools, turn):
    tools.call("add_primitive", name="all", primitive="group")
    block(tools, "ground", 0, 0, [12, 0.1, 12], -0.1, parent="all")
    block(tools, "left", -3, 0, [6, 1, 1], parent="all")
    block(tools, "right", 3.45, 0.3, [5.1, 1, 1], parent="all")
    marks(tools, (1, 0, -4), (-1, 0, 4))
    tools.call("transform_object", name="all", rotation=[0, turn, 0])
    found = route(tools, width=0.9)
    assert (found["narrowest"], sorted(found["narrowest_between"])) == (
        pytest.approx(0.9, abs=0.002),
        ["left", "right"],
    )
    assert math.hypot(*found["narrowest_at"]) < 0.8
    found = route(tools, width=0.92)
    assert (found["reachable"], sorted(found["blocked_by"]), found["reason"]) == (False, ["left", "right"], "narrow")
    assert (found["narrowest"], found["length"], found["points"]) == (pytest.approx(0.9, abs=0.002), None, [])


def test_through_a_closed_door_the_frame_counts(tools):
    two_rooms(tools)
    block(tools, "mat", 1, 0, [1.5, 0.015, 2])
    found = route(tools, "hall", "study", step=0.02)
    assert (found["length"], found["narrowest"]) == (pytest.approx(4.24, abs=0.01), 0.8)
    assert found["narrowest_at"][0] == pytest.approx(2.12, abs=0.13)
    assert route(tools, "hall_door_1", "study", width=0.8)["reachable"]
    assert set(route(tools, "hall", "study", width=0.915)["blocked_by"]) <= {"hall_door_2", "study_doorway_1"}
    assert route(tools, "hall", "hall_door_1", width=1.2)["blocked_by"] == ["hall_door_1"]


def test_what_seals_a_door_is_named_and_not_the_other_furniture(tools):
    two_rooms(tools)
    put(tools, "table", 0, 0)
    put(tools, "desk", 5.5, 0, 90)
    put(tools, "wardrobe", 2.54, 0, 90)
    assert route(tools, "hall_door_1", "desk")["blocked_by"] == ["wardrobe"]
    assert route(tools, "study", "hall")["blocked_by"] == ["wardrobe"]


def test_a_room_without_a_door_is_blocked_by_its_wall(tools):
    tools.call("add_room", name="vault")
    marks(tools, (1.7, 0, 0), (2.5, 0, 0))
    assert route(tools)["blocked_by"] == route(tools, "b", "a")["blocked_by"] == ["vault_wall_right"]


def test_a_beam_is_passed_only_by_who_is_low_enough(tools):
    yard(tools)
    block(tools, "duct", 0, 0, [12, 0.3, 0.4], 2.1)
    assert route(tools, height=2.1)["length"] == 8
    found = route(tools, width=1.2, height=2.2)
    assert (found["blocked_by"], found["reason"]) == (["duct"], "low")


def test_a_kerb_is_stepped_over_but_stops_wheels(tools):
    yard(tools)
    block(tools, "kerb", 0, 0, [12, 0.12, 0.3])
    assert route(tools)["length"] == pytest.approx(8, abs=0.1)
    found = route(tools, step=0.02)
    assert (found["blocked_by"], found["reason"]) == (["kerb"], "step")


@pytest.mark.parametrize("step", [0, 0.02])
def test_wheels_take_the_ramp_and_feet_the_stairs(tools, step):
    block(tools, "dock", 0, -3, [12, 0.9, 4])
    put(tools, "stairs", 0, -0.25, width=1.1, height=0.9, depth=1.5)
    marks(tools, (0, 0, 3), (0, 0.9, -3))
    assert route(tools, width=0.915, step=step)["blocked_by"] == ["stairs"]
    block(tools, "ramp", 5, 4, [1.3, 0.9, 10], primitive="wedge")
    walked, rolled = route(tools), route(tools, width=0.915, step=step)
    assert (walked["length"], walked["narrowest"]) == (pytest.approx(6.25, abs=0.15), pytest.approx(1.1, abs=0.01))
    assert (rolled["length"] > 20, rolled["narrowest"]) == (True, pytest.approx(1.3, abs=0.01))
    assert rolled["points"][-1] == [0, 0.9, -3]
    assert route(tools, "b", "a", width=0.915, step=step)["length"] == pytest.approx(rolled["length"], rel=0.01)
    assert not route(tools, step=step, slope=4)["reachable"]


def test_a_goal_right_overhead_is_reached_by_the_stairs(tools):
    block(tools, "upper", 0, -5, [8, 0.2, 6], 2.8)
    marks(tools, (0, 0, -5), (0, 3, -5))
    assert route(tools)["blocked_by"] == ["upper"]
    put(tools, "stairs", 2, 0.25)
    found = route(tools)
    assert (found["points"][0][1], found["points"][-1][1]) == (0, 3)
    assert 16.5 < found["length"] < 18


def test_what_is_on_a_table_is_reached_from_the_floor(tools):
    bedroom(tools)
    put(tools, "table", 0, -1)
    put(tools, "cup", 0, -1, y=0.75)
    found = route(tools, "room_door_1", "cup")
    assert found["reachable"]
    assert {y for _, y, _ in found["points"]} == {0}


def test_a_fenced_machine_is_not_reached_over_the_fence(tools):
    block(tools, "a", 5, 0, [0.2, 0.2, 0.2])
    block(tools, "b", 0, 0, [1, 1, 1])
    for number, (x, z) in enumerate([(0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7)]):
        block(tools, f"fence_{number}", x, z, [0.02 if x else 1.4, 1.1, 0.02 if z else 1.4])
    found = route(tools)
    assert not found["reachable"]
    assert found["blocked_by"][0].startswith("fence")


def land(tools, tmp_path, height):
    """A sheet of 40 m by 40 m."""
    lines = [f"v {x} {height(x, z)} {z}" for z in range(-20, 21) for x in range(-20, 21)]
    lines += [f"f {n} {n + 41} {n + 42} {n + 1}" for n in range(1, 41 * 40) if n % 41]
    (tmp_path / "land.obj").write_text("\n".join(lines), encoding="utf-8")
    tools.scene.import_file(tmp_path / "land.obj", name="land")
    return tools.scene.get("land")


def test_over_terrain_it_goes_round_a_cliff(tools, tmp_path):
    def height(x, z):
        run = 1 if x < 12 else 14
        return 4 * min(max(z / run, 0), 1) + 0.3 * math.sin(x / 3) + 0.3

    land(tools, tmp_path, height)
    marks(tools, (0, height(0, -10), -10), (0, height(0, 10), 10))
    found = route(tools)
    assert max(x for x, _, _ in found["points"]) > 12
    assert all(abs(y - height(x, z)) < 0.05 for x, y, z in found["points"])
    assert 30 < found["length"] < 42
    assert route(tools, slope=10)["blocked_by"] == ["land"]


@pytest.mark.parametrize("seed", range(6))
def test_among_random_crates_it_agrees_with_plain_geometry(tools, seed):
    chance, width = random.Random(seed), 0.5 + seed / 10
    yard(tools)
    crates = []
    for number in range(26):
        x, z, w, d, turn = (
            chance.uniform(-6, 6),
            chance.uniform(-2, 2),
            chance.uniform(0.3, 1.6),
            chance.uniform(0.3, 1.2),
            chance.uniform(0, 90),
        )
        block(tools, f"crate_{number}", x, z, [w, 1, d], rotation=[0, turn, 0])
        crates.append(shapely.affinity.rotate(shapely.box(x - w / 2, z - d / 2, x + w / 2, z + d / 2), -turn))
    free = shapely.box(-6, -6, 6, 6).difference(shapely.union_all(crates))

    def passes(wide):
        ends = shapely.MultiPoint([(0, -4), (0, 4)])
        return any(part.covers(ends) for part in shapely.get_parts(free.buffer(-wide / 2)))

    found = route(tools, width=width)
    assert found["reachable"] == passes(width)
    if found["reachable"]:
        way = shapely.LineString([point[::2] for point in found["points"]])
        assert way.distance(free.boundary) >= width / 2 - 0.015
        assert passes(found["narrowest"] - 0.02)
        assert found["length"] == pytest.approx(sum(math.dist(*leg) for leg in pairwise(found["points"])), abs=0.02)
    else:
        for name in found["blocked_by"]:
            tools.call("delete_object", name=name)
        assert route(tools, width=width)["reachable"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [({"width": 0}, "width"), ({"step": -1}, "step"), ({"target": "a"}, "two different"), ({"target": "c"}, "'c'")],
)
def test_bad_arguments_are_refused(tools, arguments, words):
    yard(tools)
    assert (
        words in tools.fails("measure_scene", **{"kind": "route", "name": "a", "target": "b", **arguments})["message"]
    )


@pytest.mark.parametrize("view", ["top", "plan"])
def test_a_picture_shows_the_route(tools, view):
    two_rooms(tools)

    def red(**options):
        pixels = np.asarray(tools.scene.render(view, width=400, height=300, **options).image, int)
        return int(((pixels[..., 0] > pixels[..., 1] + 100) & (pixels[..., 0] > pixels[..., 2] + 100)).sum())

    assert red(route={"name": "hall", "target": "study"}) > red() + 100
    reply = tools.envelope(
        "render_scene", view=view, width=200, height=160, route='{"name": "hall", "target": "study", "width": 1}'
    )
    assert "No way through" in reply["message"]
    assert "name and target" in tools.fails("render_scene", route={"name": "hall"})["message"]


@pytest.mark.parametrize("as_one_mesh", [False, True])
def test_stairs_along_a_wall_lead_to_the_floor_above(tools, as_one_mesh):
    tools.call("add_room", name="hall", width=6, depth=7, height=2.9, openings=[{"kind": "door"}])
    put(tools, "stairs", -2.5, 0.05)
    block(tools, "gallery", 0.5, 0, [5, 0.1, 7], 2.9)
    block(tools, "landing", -2.5, -2.85, [1, 0.1, 1.3], 2.9)
    put(tools, "desk", 2, -3, y=3)
    if as_one_mesh:
        tools.call("combine_objects", operation="union", names=["stairs", "gallery", "landing"], name="storey")
    found = route(tools, "hall_door_1", "desk")
    assert (found["reachable"], found["points"][-1][1]) == (True, 3)
    assert route(tools, "desk", "hall", step=0.02)["blocked_by"] == ["storey" if as_one_mesh else "stairs"]


def test_from_house_to_house_over_terrain_and_a_road(tools):
    flats = [{"center": [x, 0], "radius": 5} for x in (-12, 12)]
    tools.call("add_object", kind="terrain", parameters={"width": 40, "depth": 20, "height": 2, "flats": flats})
    for name, x in (("inn", -12), ("mill", 12)):
        y = tools.scene.measure_ray((x, 9, 0), (0, -1, 0))["point"][1]
        tools.call("add_room", name=name, position=[x, y + 0.1, 0], openings=[{"kind": "door"}])
    tools.call("add_object", kind="road", parameters={"path": [[0, 0, -8], [3, 0, 0], [0, 0, 8]]})
    found = route(tools, "inn", "mill")
    assert (28 < found["length"] < 31, found["narrowest"]) == (True, 0.8)
    assert route(tools, "inn", "road")["reachable"]


WHEELCHAIR = {"width": 0.9, "height": 1.4, "step": 0.02}


def flat(tools):
    rooms = [
        {"name": "hall", "size": [3, 2]},
        {"name": "study", "size": [4, 3], "beside": "hall", "side": "right"},
        {"name": "closet", "size": [1.2, 2], "beside": "hall", "side": "left"},
    ]
    openings = [
        {"kind": "door", "name": "entrance", "room": "hall", "wall": "front", "width": 1.1},
        {"kind": "door", "room": "study", "to": "hall", "width": 1.1},
        {"kind": "door", "name": "closet_door", "room": "closet", "to": "hall", "width": 0.7},
    ]
    tools.call("add_building", name="flat", rooms=rooms, openings=openings)


def test_a_room_gives_the_largest_circle_that_is_free_in_it(tools):
    flat(tools)
    assert route(tools, "entrance", "study", **WHEELCHAIR)["turning"] == pytest.approx(3, abs=0.02)
    tools.call("add_object", kind="rug", on="study")
    assert route(tools, "entrance", "study", **WHEELCHAIR)["turning"] == pytest.approx(3, abs=0.02)
    tools.call("add_primitive", name="bench", dimensions=[3.99, 1, 0.8])
    tools.call("place_object", name="bench", relation="against", target="study_wall_back")
    assert route(tools, "entrance", "study", **WHEELCHAIR)["turning"] == pytest.approx(2.2, abs=0.02)
    assert "turning" not in route(tools, "entrance", "bench", **WHEELCHAIR)


@pytest.mark.parametrize("pattern", ["*", "fla*"])
def test_a_pattern_gives_a_route_to_each_room(tools, pattern):
    flat(tools)
    reply = tools.envelope("measure_scene", kind="route", name="entrance", target=pattern, **WHEELCHAIR)
    routes = {one["target"]: one for one in reply["data"]["routes"]}
    assert {name: one["reachable"] for name, one in routes.items()} == {"hall": True, "study": True, "closet": False}
    assert routes["study"]["length"] == route(tools, "entrance", "study", **WHEELCHAIR)["length"]
    assert not reply["data"]["reachable"] and routes["closet"]["blocked_by"] == ["closet_door"]
    assert reply["message"].startswith("2 of 3 can be reached.") and "To 'closet': No way" in reply["message"]


def test_a_pattern_without_rooms_gives_a_route_to_each_other_object(tools):
    marks(tools, (0, 0, 0), (3, 0, 4))
    assert [(one["target"], one["length"]) for one in route(tools, "a", "?")["routes"]] == [("b", 5)]
    assert "matches no other" in tools.envelope("measure_scene", kind="route", name="a", target="a*")["message"]


def test_the_end_with_no_room_to_stand_is_named(tools):
    flat(tools)
    for ends in (("closet", "study"), ("study", "closet")):
        tools.envelope("add_primitive", name="crate", position=[-2.22, 1, 0], dimensions=[1.19, 2, 1.99])
        tools.call("update_object", name="crate", add_tags=["wall"])
        found = route(tools, *ends)
        assert (found["reason"], found["stuck_at"]) == ("no_footing", "closet")
        tools.call("delete_object", name="crate")


def test_routes_to_many_houses_are_those_found_one_by_one(tools):
    plots = [(-14, -9), (-2, 10), (15, -8), (26, 24)]
    flats = [{"center": plot, "radius": 4} for plot in plots]
    tools.call("add_object", kind="terrain", parameters={"width": 70, "depth": 70, "height": 3, "flats": flats})
    for number, (x, z) in enumerate(plots):
        room, house = f"home_{number}", f"house_{number}"
        doors = [{"kind": "doorway", "room": room, "wall": "back"}][: number != 1]
        tools.call(
            "add_building", name=house, rooms=[{"name": room, "size": [4, 3]}], openings=doors, position=[x, 0, z]
        )
        tools.call("place_object", name=house, relation="on", target="terrain", align="keep")
    together = route(tools, "home_0", "house_*", step=0.35)["routes"]
    assert [one["reachable"] for one in together] == [False, True, True]
    alone = route(tools, "home_0", "home_2", step=0.35)
    assert together[1]["length"] == pytest.approx(alone["length"], rel=0.03)


def test_a_route_from_a_gate_starts_in_its_opening(tools):
    tools.call("add_object", kind="terrain", parameters={"width": 24, "depth": 24, "height": 1.5})
    tools.call("add_object", kind="gate", parameters={"width": 2.2, "depth": 0.6}, position=[0, 0, 3], on="terrain")
    tools.call("add_object", kind="rock", position=[0, 0, -6], on="terrain")
    assert route(tools, "gate", "rock")["points"][0][::2] == pytest.approx([0, 3], abs=0.25)
    assert route(tools, "gate", "rock", width=1.2)["blocked_by"] == ["gate"]


def test_the_turning_circle_may_be_on_a_side_that_is_reached_through_an_open_neighbour(tools):
    rooms = [
        {"name": "living", "size": [4, 3]},
        {"name": "kitchen", "size": [4, 2], "beside": "living", "side": "back", "open_to": ["living"]},
    ]
    door = {"kind": "doorway", "name": "entrance", "room": "living", "wall": "right", "width": 1.1}
    tools.call("add_building", rooms=rooms, openings=[door])
    block(tools, "divider", 0.4, 0, [0.8, 1, 2.99])
    assert route(tools, "entrance", "living", **WHEELCHAIR)["turning"] == pytest.approx(2, abs=0.02)


def test_a_lamp_is_not_called_a_slope(tools):
    rooms = [{"name": "hall", "size": [3, 3]}, {"name": "living", "size": [3, 3], "beside": "hall", "side": "right"}]
    tools.call(
        "add_building", rooms=rooms, openings=[{"kind": "doorway", "room": "hall", "to": "living", "width": 1.2}]
    )
    put(tools, "lamp", 1.92, 0.45, height=1.6)
    found = route(tools, "hall", "living", width=0.9, step=0.02)
    assert "lamp" in found["narrowest_between"] and not found.get("too_steep")
