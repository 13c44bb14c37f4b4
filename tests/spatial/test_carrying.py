import pytest


def where(tools, name):
    found = tools.call("query_scene", pattern=name)["objects"][0]
    return found["position"], found["rotation"], found.get("parent")


@pytest.fixture
def desk(tools):
    """A cup on a book on a desk, and a plant beside it."""
    tools.call("add_object", kind="desk", parameters={"width": 2, "depth": 1, "height": 0.75})
    tools.call("add_primitive", name="things", primitive="group")
    book = {"position": [0.5, 0.77, 0], "dimensions": [0.3, 0.04, 0.2]}
    tools.call("add_primitive", name="book", parent="things", **book)
    tools.call("add_object", kind="cup", on="book")
    tools.call("add_object", kind="plant", position=[-2, 0, 0])
    return tools


def test_a_stack_moves_and_turns_with_its_carrier_and_keeps_its_parents(desk):
    reply = desk.envelope("transform_object", name="desk", dx=3, rotate=[0, 90, 0], carry=True)
    assert reply["data"]["problems"] == [] and "Carried along: book, cup." in reply["message"]
    assert where(desk, "book") == ([3, 0.77, -0.5], [0, 90, 0], "things")
    assert where(desk, "cup") == (pytest.approx([3, 0.79, -0.5], abs=0.02), [0, 90, 0], None)
    assert where(desk, "plant")[0] == [-2, 0, 0]


def test_without_carry_it_stays_behind(desk):
    desk.call("transform_object", name="desk", dx=3)
    assert where(desk, "book")[0] == [0.5, 0.77, 0]


def test_what_is_itself_named_moves_once_and_what_is_locked_stays(desk):
    desk.call("update_object", name="desk", add_tags=["go"])
    desk.call("update_object", name="book", add_tags=["go"])
    desk.call("update_object", name="cup", locked=True)
    before = where(desk, "cup")
    desk.call("transform_object", where={"tag": "go"}, dx=3, carry=True)
    assert where(desk, "book")[0] == [3.5, 0.77, 0] and where(desk, "cup") == before


def test_a_placement_takes_the_stack_along(desk):
    desk.call("add_room", name="room", width=8, depth=8)
    reply = desk.envelope("place_object", name="desk", relation="against", target="room_wall_right", carry=True)
    assert reply["data"]["problems"] == [] and "Carried along: book, cup." in reply["message"]
    assert [one["name"] for one in desk.call("query_scene", where={"on": "desk"})["objects"]] == ["book"]
    assert where(desk, "book")[1:] == ([0, -90, 0], "things")
