"""The model of a room, read from tags."""

import math
from itertools import pairwise

import pytest
from shapely import Polygon

from scenewright.spatial.rooms import rooms_of
from tests.spatial.shapes import box, near, room


def model(tools):
    return rooms_of(tools.scene.ledger.store)


def the(tools, name):
    return tools.scene.ledger.store.require(name).id


def name_of(tools, node_id):
    return tools.scene.ledger.store.nodes[node_id].name


def walls_along(tools, corners, y=0, **more):
    """Walls 0.1 thick on these centre lines, turned any way."""
    for (x0, z0), (x1, z1) in pairwise(corners):
        yaw = math.degrees(math.atan2(z0 - z1, x1 - x0))
        size, at = (math.hypot(x1 - x0, z1 - z0) + 0.1, 2.5, 0.1), ((x0 + x1) / 2, y, (z0 + z1) / 2)
        box(tools, "wall", size, at, rotation=[0, yaw, 0], tags=["wall"], **more)


def test_add_room_gives_its_outline_sides_and_openings(tools):
    openings = [{"kind": "door", "offset": 1}, {"kind": "window", "wall": "left"}]
    tools.call("add_room", name="den", width=4, depth=5, height=2.5, position=[1, 0, 0], openings=openings)
    (den,) = model(tools).by_id.values()
    assert (den.name, den.floor_height, den.ceiling_height, den.storey) == ("den", 0, 2.5, 0)
    assert den.outline == ((-1, -2.5), (3, -2.5), (3, 2.5), (-1, 2.5))
    assert den.floor == the(tools, "den_floor")
    for side, inward in {"back": (0, 1), "front": (0, -1), "left": (1, 0), "right": (-1, 0)}.items():
        face = den.face_on(side)
        assert (name_of(tools, face.wall), face.inward) == (f"den_wall_{side}", inward)
        assert model(tools).named_side(f"den_wall_{side}") == (den, face)
    door, window = den.openings
    assert (door.kind, door.centre, door.width, door.sill, door.rooms) == ("door", (2, 2.56), 0.9, 0, (den.id,))
    assert (window.kind, window.sill, window.wall) == ("window", 0.9, the(tools, "den_wall_left"))


@pytest.mark.parametrize(("yaw", "scale"), [(0, 1), (33, 1), (-120, 0.05), (90, 3)])
def test_a_hand_tagged_room_may_be_turned_and_scaled(tools, yaw, scale):
    room(tools)
    box(tools, "crate", (0.5, 0.5, 0.5), (1.7, 0, 2.2), parent="room")
    assert model(tools).by_id[the(tools, "room")].area == near(20)
    tools.call("transform_object", name="room", rotation=[0, yaw, 0], scale=[scale] * 3, position=[100, 3, -7])
    found = model(tools).around(the(tools, "crate"))
    assert (len(found.outline), found.area, found.floor_height) == (4, near(20 * scale**2), near(3))
    assert name_of(tools, found.face_on("left").wall) == "wall_left"
    assert [opening.width for opening in found.openings] == near([0.9 * scale, 1.2 * scale])


def test_an_l_shaped_room_without_a_group_or_a_floor(tools):
    corners = [(0, 0), (6, 0), (6, 3), (3, 3), (3, 6), (0, 6)]
    walls_along(tools, [*corners, corners[0]])
    (found,) = model(tools).by_id.values()
    assert Polygon(found.outline).symmetric_difference(Polygon(corners).buffer(-0.05, join_style=2)).area < 1e-6
    assert model(tools).at((1, 1, 5)) == found
    assert model(tools).at((5, 1, 5)) is model(tools).at((1, 3, 5)) is None


def test_two_floors_make_two_rooms_that_share_a_wall_and_its_door(tools):
    walls_along(tools, [(0, 0), (8, 0), (8, 4), (0, 4), (0, 0)])
    walls_along(tools, [(4, 0), (4, 4)])
    for name, x in (("west", 2), ("east", 6)):
        box(tools, name, (4, 0.1, 4), (x, -0.1, 2), tags=["floor"])
    box(tools, "door", (0.1, 2, 0.9), (4, 0, 2), tags=["door"])
    west, east = model(tools).bounded_by(the(tools, "wall_5"))
    assert (west.name, east.name) == ("west", "east")
    assert (west.face_of(the(tools, "wall_5")).inward, east.face_on("left").inward) == ((-1, 0), (1, 0))
    assert model(tools).openings[the(tools, "door")].rooms == (west.id, east.id)


def test_a_set_of_two_walls_takes_its_outline_from_the_floor(tools):
    box(tools, "floor", (4, 0.1, 4), (2, -0.1, 2), tags=["floor"])
    walls_along(tools, [(0, 4), (0, 0), (4, 0)])
    (found,) = model(tools).by_id.values()
    assert (found.area, found.face_on("front")) == (near(3.95**2), None)


def test_storeys_count_the_rooms_below(tools):
    for name, position in (("down", [0, 0, 0]), ("up", [0, 3, 0]), ("uphill", [30, 4, 0])):
        tools.call("add_room", name=name, position=position)
    assert {one.name: one.storey for one in model(tools).by_id.values()} == {"down": 0, "up": 1, "uphill": 0}
    assert model(tools).at((0, 3, 0)).name == "up"


def test_the_model_follows_structure_and_ignores_other_edits(tools):
    tools.call("add_room", name="den", width=4, depth=4, openings=[{"kind": "door"}])
    before = model(tools).by_id
    box(tools, "crate", (1, 1, 1), parent="den")
    tools.call("transform_object", name="crate", dx=1)
    assert model(tools).by_id is before
    for tool, arguments in (
        ("transform_object", {"name": "den_wall_left", "dx": 1}),
        ("update_object", {"name": "den", "new_name": "study"}),
        ("delete_object", {"name": "den_door_1"}),
        ("transform_object", {"name": "den_wall_back", "dimensions": [4, 2, 0.2]}),  # From here on its tags count.
        ("update_object", {"name": "den_wall_back", "remove_tags": ["wall"]}),
        ("delete_object", {"name": "study"}),
        ("undo_last", {}),
    ):
        tools.call(tool, **arguments)
        assert model(tools).by_id == rooms_of(tools.scene.ledger.store.copy()).by_id != before
        before = model(tools).by_id
