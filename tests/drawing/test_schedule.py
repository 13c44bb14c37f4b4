from tests.drawing.marks import schedule


def test_equal_pieces_are_counted_by_room_and_priced(room):
    room.call("add_room", name="hall", position=[8, 0, 0])
    for x, turn in ((-1, 0), (0, 37), (1, 90), (8, 0), (20, 0)):
        room.call("add_object", kind="chair", position=[x, 0, 0], rotation=[0, turn, 0], properties={"price": 49.9})
    room.call("add_object", kind="chair", position=[0, 0, -1], parameters={"width": 0.6}, properties={"price": "ask"})
    rows, envelope = schedule(room)
    assert list(rows[0])[:8] == ["room", "kind", "count", "width", "height", "depth", "price", "total_price"]
    assert [row["room_total_price"] for row in rows] == ["", "", "", "149.7", "49.9", "49.9"]
    assert [row["grand_total_price"] for row in rows] == ["", "", "", "", "", "249.5"]
    assert "1 door, 1 window" in envelope["data"]["warnings"][1]
    assert [(row["room"], row["kind"], row["count"], row["width"], row["total_price"]) for row in rows] == [
        ("study", "chair", "3", "0.45", "149.7"),
        ("study", "chair", "1", "0.6", ""),
        ("study", "door", "1", "0.9", ""),
        ("study", "window", "1", "1.2", ""),
        ("hall", "chair", "1", "0.45", "49.9"),
        ("", "chair", "1", "0.45", "49.9"),
    ]
    assert "249.50" in envelope["message"]
    assert "not a number" in envelope["data"]["warnings"][0]
    assert schedule(room, units="mm")[0][0]["width"] == "450"


def test_plain_shapes_go_by_their_names_and_colours_tell_goods_apart(tools):
    for number, (name, color) in enumerate([("press", "red"), ("press", "red"), ("press", "blue"), ("saw", "red")]):
        tools.call("add_primitive", name=name, primitive="cube", x=2 * number, color=color)
    rows, envelope = schedule(tools)
    assert "Nothing has a price" in envelope["message"]
    assert [(row["kind"], row["count"]) for row in rows] == [("press", "2"), ("press", "1"), ("saw", "1")]
    assert rows[0]["color"] != rows[1]["color"]


def test_a_level_has_its_own_pieces(room):
    room.call("add_room", name="attic", position=[0, 2.8, 0])
    room.call("add_object", kind="bed", position=[0, 2.8, 0])
    room.call("add_object", kind="stairs", position=[1.5, 0, 0], parameters={"height": 2.8, "depth": 3})
    assert [row["kind"] for row in schedule(room, level=1)[0]] == ["bed"]


def test_users_text_is_never_a_formula(room):
    room.call("update_object", name="study", label="=1+1")
    room.call("add_object", kind="bed", properties={"@note": "=cmd|x", "count": "+2 spare", "code": "007"})
    room.call("update_object", name="bed", label="-bed")
    row = schedule(room)[0][0]
    assert (row["room"], row["count"], row["label"]) == ("'=1+1", "1", "'-bed")
    assert (row["'@note"], row["count (property)"]) == ("'=cmd|x", "'+2 spare")


def test_refusals(tools):
    assert tools.fails("export_scene", path="pieces.csv", schedule=True)["data"]["error"] == "empty_scene"
    assert ".csv" in tools.fails("export_scene", path="pieces.pdf", schedule=True)["message"]
    assert ".csv" in tools.fails("export_scene", schedule=True)["message"]


def test_runs_of_one_cross_section_are_summed_by_length(tools):
    for z, (length, diameter) in enumerate([(4, 0.1), (6.5, 0.1), (2, 0.2)]):
        parameters = {"path": [[0, 1, z], [length, 1, z]], "diameter": diameter}
        tools.call("add_object", kind="pipe", parameters=parameters, properties={"price_per_m": 10})
    assert [(row["count"], row["width"], row["length"], row["total_price"]) for row in schedule(tools)[0]] == [
        ("2", "0.1", "10.5", "105"),
        ("1", "0.2", "2", "20"),
    ]


def test_a_switch_makes_other_goods_and_is_named(tools):
    for x, parameters in enumerate(({}, {"accessible": False}, {"accessible": True, "drawers": True})):
        tools.call("add_object", kind="counter", position=[2 * x, 0, 0], parameters={"height": 0.85} | parameters)
    found = [(row["count"], row["options"]) for row in schedule(tools)[0]]
    assert found == [("2", "accessible: no"), ("1", "drawers, accessible")]


def test_a_label_is_not_given_to_equal_pieces_that_have_none(tools):
    for x, more in enumerate(({"label": "Reception"}, {}, {})):
        tools.call("add_object", kind="desk", position=[2 * x, 0, 0], **more)
    assert [(row["count"], row["label"]) for row in schedule(tools)[0]] == [("1", "Reception"), ("2", "")]


def test_with_labels_every_row_names_its_pieces_as_the_plan_does(tools):
    tools.call("add_object", kind="cabinet", name="tv_stand")
    tools.call("add_object", kind="sofa", position=[3, 0, 0], label="Three-seater")
    rows, envelope = schedule(tools, labels=True, units="mm")
    assert [row["label"] for row in rows] == ["tv_stand", "Three-seater"]
    assert "lengths in mm" in envelope["message"]
    assert "labels=true" in schedule(tools)[1]["message"]
