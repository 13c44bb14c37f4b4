"""The figures from which machines are installed, as ezdxf measures them."""

from collections import Counter

import pytest

from tests.drawing.marks import measurements, schedule, words


@pytest.fixture
def hall(tools):
    """20 × 12 m about the origin."""
    tools.call("add_building", name="plant", rooms=[{"name": "hall", "size": [20, 12]}], height=5)
    return tools


def machine(tools, x, z, width=2, depth=1, **more):
    size = {"width": width, "depth": depth}
    return tools.call("add_object", kind="machine", position=[x, 0, z], parameters=size, **more)


def added(before, space):
    return sorted((Counter(measurements(space)) - Counter(before)).elements())


@pytest.mark.parametrize("turn", [0, 20])
def test_each_machine_has_its_gap_and_each_row_one_figure(hall, dxf, turn):
    before = measurements(dxf())
    for x, z in ((-7, -4), (-2.5, -4), (3, -4), (-6.8, 1), (3, 1)):
        machine(hall, x, z)
    hall.call("transform_object", name="plant", rotation=[0, turn, 0])
    assert added(before, dxf()) == [1500, 2000, 2200, 2500, 3500, 4000, 7800]


def test_an_aisle_has_its_width_and_like_a_conveyor_its_place(hall, dxf):
    before = measurements(dxf())
    aisle = {"width": 20, "depth": 3, "keep_clear": True}
    hall.call("add_object", kind="zone", name="aisle", parameters=aisle, position=[0, 0, -2])
    hall.call("add_object", kind="conveyor", parameters={"path": [[-4, 4.5], [8.7, 4.5]], "width": 0.6})
    machine(hall, -7, 1.1)
    assert added(before, dxf()) == [1100, 1200, 1300, 2000, 2500, 3000]


def test_a_machine_askew_is_measured_to_its_corners(hall, dxf):
    before = measurements(dxf())
    hall.call("add_primitive", name="press", position=[-5, 1, -2], dimensions=[2, 2, 2], rotation=[0, 45, 0])
    assert not added(before, dxf())
    hall.call("update_object", name="press", access={"front": 0.8})
    assert added(before, dxf()) == [2586, 3586]


def test_machines_that_touch_or_overlap_keep_their_labels_and_get_no_gap(hall, dxf):
    before = measurements(dxf())
    for number, x in enumerate((-9, -7, -5.3)):
        machine(hall, x, -5.5, label=f"Saw {number}")
    space = dxf()
    assert not added(before, space)
    assert {"Saw 0", "Saw 1", "Saw 2"} <= set(words(space))


def test_furniture_is_not_set_out(hall, dxf):
    before = measurements(dxf())
    hall.call("add_object", kind="cabinet")
    hall.call("update_object", name="cabinet", access={"front": 0.5})
    assert not added(before, dxf())


def test_a_gap_that_is_narrower_than_its_figure_still_has_it(hall, dxf):
    before = measurements(dxf(scale=200))
    for x in (-8.85, -6.5, -3.8):
        machine(hall, x, 0.5)
    assert added(before, dxf(scale=200)) == [150, 350, 700, 6000]


@pytest.mark.parametrize("turn", [0, 30])
def test_a_schedule_says_where_each_listed_machine_stands(hall, turn):
    machine(hall, -7, -4, name="saw", properties={"asset": "S-1"})
    machine(hall, 3, 1, properties={"asset": "S-2"}, rotation=[0, 90, 0])
    for x in (-3, 7):
        machine(hall, x, 4)
    hall.call("update_object", name="saw", access={"front": 1.2})
    hall.call("transform_object", name="plant", rotation=[0, turn, 0])
    titles = ("asset", "count", "turn", "centre_from_left", "centre_from_back", "clearance_front")
    assert [[row[title] for title in titles] for row in schedule(hall, units="mm")[0]] == [
        ["S-1", "1", "0", "3000", "2000", "1200"],
        ["S-2", "1", "90", "13000", "7000", ""],
        ["", "2", "", "", "", ""],
    ]
