"""Houses as a level uses them: copied, and seen from the street."""

import pytest


@pytest.fixture
def house(tools):
    tools.call("add_building", name="house_1", rooms=[{"name": "kitchen", "size": [4, 4]}], roof="gable")
    return tools


def test_the_rooms_of_a_copy_are_named_after_it(house):
    house.call("duplicate_object", name="house_1")
    house.call("duplicate_object", name="house_2")
    rooms = house.call("query_scene", where={"tag": "room"}, fields=["parent"])["objects"]
    assert [room["name"] for room in rooms] == ["kitchen", "house_2_kitchen", "house_3_kitchen"]
    assert house.call("query_scene", pattern="house_3_kitchen_wall_left")["total"] == 1


def test_painting_walls_tells_how_to_reach_the_facade_and_the_roof(house):
    told = house.envelope("set_material", name="kitchen_wall_*", finish="plaster")["message"]
    assert "name='house_1' with role='outside'" in told
    house.call("set_material", name="house_1", role="roof", color="#123456")
    painted = house.call("query_scene", parts=True, where={"color": "#123456"}, fields=["color"])["objects"]
    assert "house_1_roof_tiles" in [one["name"] for one in painted]
    assert all(one["name"] in ("house_1", "house_1_roof", "house_1_roof_tiles") for one in painted)
