"""Pictures of buildings: their cutaway, their seams and their light."""

import numpy as np
import pytest

from tests.render.looks import SMALL, names


@pytest.fixture
def house(tools):
    rooms = [
        {"name": "hall", "size": [4, 4]},
        {"name": "den", "size": [3, 4], "beside": "hall", "side": "right"},
        {"name": "loft", "outline": [[-2.06, -2.06], [5.18, -2.06], [5.18, 2.06], [-2.06, 2.06]], "level": 1},
    ]
    doorway = {"kind": "doorway", "room": "hall", "to": "den", "width": 1.5}
    tools.call("add_building", name="house", rooms=rooms, openings=[doorway], roof="gable")
    return tools


def test_a_top_view_shows_the_gap_of_a_doorway(house):
    house.call("add_primitive", name="step", position=[2.06, 0.05, 0], dimensions=[0.11, 0.1, 1])
    assert "step" in names(house.scene.render("top", level=0, width=300, height=200))
    assert "step" not in names(house.scene.render("top", level=0, cutaway=False, width=300, height=200))


def test_what_hangs_on_a_wall_is_cut_away_with_it_unless_it_is_the_focus(house):
    house.call("add_object", kind="picture", name="near", position=[0, 1.2, 1.98], rotation=[0, 180, 0])
    house.call("add_object", kind="picture", name="far", position=[-1.98, 1.2, 1.6], rotation=[0, 90, 0])
    picture = house.scene.render(level=0, **SMALL)
    assert "near" in picture.cut_away and "far" in names(picture)
    assert "near" in names(house.scene.render(level=0, focus="near", **SMALL))


def test_a_building_in_focus_keeps_its_partitions(house):
    assert house.scene.render(level=0, focus="house", **SMALL).cut_away == house.scene.render(level=0, **SMALL).cut_away


def test_a_facade_has_no_lines_between_its_walls_and_storeys(house):
    view = {"eye": (1.5, 2.6, 5), "look_at": (1.5, 2.6, 0), **SMALL}
    outlined, plain = (np.asarray(house.scene.render(overlays=each, **view).image) for each in (True, False))
    assert (outlined == plain).all()


def test_a_lamp_indoors_leaves_the_ground_outside_dark(house):
    house.call("add_primitive", name="yard", position=[0, -0.06, 0], dimensions=[30, 0.1, 30], color="white")
    house.call("add_object", kind="light", position=[0, 2, 0], parameters={"lumens": 3000})
    image = np.asarray(house.scene.render(eye=(0, 1, 3.5), look_at=(0, 0, 2.1), lighting="night", **SMALL).image)
    assert image.max() < 90
