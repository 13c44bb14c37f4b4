import pytest

from tests.usage.homes import advice, put, told


def room(name, x0, z0, x1, z1, **more):
    return {"name": name, "outline": [[x0, z0], [x1, z0], [x1, z1], [x0, z1]], **more}


@pytest.fixture
def house(tools):
    rooms = [
        room("hall", 0, 0, 2.6, 7),
        room("living", 2.6, 0, 7, 4, open_to=["kitchen"]),
        room("kitchen", 2.6, 4, 7, 7),
        room("landing", 0, 0, 2.6, 7, level=1),
        room("bedroom", 2.6, 0, 7, 4, level=1),
    ]
    openings = [
        {"kind": "door", "name": "entry", "room": "hall", "wall": "front", "offset": 0.5},
        {"kind": "sliding_door", "name": "slider", "room": "hall", "to": "living", "width": 0.85},
        {"kind": "door", "name": "bedroom_door", "room": "landing", "to": "bedroom"},
    ]
    tools.call("add_building", name="house", rooms=rooms, openings=openings)
    return tools


def test_an_upper_level_needs_stairs(house):
    assert advice(house) == [("unreachable", "landing"), ("unreachable", "bedroom")]
    assert house.scene.measure_route("entry", "bedroom")["blocked_by"] == ["bedroom_floor"]
    put(house, "stairs", 0.57, 3.4, height=2.7, depth=4)
    assert advice(house) == []
    found = house.scene.measure_route("kitchen", "bedroom")
    assert (found["narrowest"], found["narrowest_between"], found["points"][-1][1]) == (0.75, ["slider"], 2.7)
    assert house.scene.measure_route("entry", "bedroom", step=0.02)["blocked_by"] == ["stairs"]


def test_rooms_that_are_open_to_each_other_share_a_table_and_a_door(house):
    assert told(put(house, "table", 5, 4)) == []
    assert told(house.call("delete_object", name="slider")) == [("unreachable", "living"), ("unreachable", "kitchen")]


def test_a_route_to_a_building_ends_inside_it(scene):
    scene.add_building("tower", [{"name": "keep", "size": [4, 4]}], [{"kind": "door", "room": "keep", "wall": "front"}])
    scene.add_primitive("gate", position=(0, 0.1, 9), size=0.2)
    assert scene.measure_route("gate", "tower")["points"][-1] == [0, 0, 0]
