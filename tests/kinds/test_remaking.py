"""What a remake changes, and what it keeps."""

import pytest

from tests.kinds.recipes import BENCH, parts, step


def test_an_object_remembers_its_kind_and_parameters(tools):
    made = tools.call("add_object", kind="Table", parameters='{"width": "2"}', position=[1, 0, 2], rotation=[0, 90, 0])
    assert (made["name"], made["kind"], made["position"], made["problems"]) == ("table", "table", [1, 0, 2], [])
    assert made["parameters"] == {"width": 2, "height": 0.75, "depth": 0.9}
    assert made["dimensions"] == [2, 0.75, 0.9]
    tools.call("add_furniture", kind="chair", position=[5, 0, 0])
    assert [found["name"] for found in tools.call("query_scene", where={"kind": "chair"})["objects"]] == ["chair"]
    assert tools.call("query_scene", group_by="kind")["groups"] == {"table": 1, "chair": 1}
    assert tools.call("query_scene", sort_by="parameters.width", fields=["kind"])["objects"][0]["kind"] == "chair"


def test_a_users_property_wins_over_a_new_field(tools):
    tools.call("add_object", kind="table", properties={"kind": "antique"})
    assert tools.call("query_scene", group_by="kind")["groups"] == {"antique": 1}
    assert tools.call("query_scene", fields=["kind"])["objects"] == [{"name": "table", "kind": "antique"}]


def test_a_remake_keeps_all_that_the_user_gave_it_and_is_one_undo(tools):
    given = {"position": [1, 0, 2], "rotation": [0, 30, 0], "tags": ["mine"], "properties": {"price": 9}}
    before = tools.call("add_object", kind="sofa", name="couch", color="red", label="Sofa (A)", **given)
    tools.call("set_material", name="couch_leg_1", color="gold")
    tools.call("add_primitive", name="tag", parent="couch", part=True, size=0.01, position=[1, 0.3, 2])
    old = parts(tools, "couch")
    after = tools.call("update_object", name="couch", parameters={"width": 3.4})
    for field in ("id", "name", "position", "rotation", "tags", "properties", "color", "label"):
        assert after[field] == before[field]
    new = parts(tools, "couch")
    assert {name: part.id for name, part in new.items() if name in old} == {name: old[name].id for name in old}
    assert {new[name].color for name in new.keys() - old.keys()} == {"#ff0000"}
    assert (new["couch_leg_1"].color, new["couch_leg_2"].color) == ("#ffd700", old["couch_leg_2"].color)
    assert new["tag"] == old["tag"]
    tools.call("undo_last")
    assert parts(tools, "couch") == old


@pytest.mark.parametrize("width", [0.8, 3.2])
def test_dimensions_set_parameters_so_legs_keep_their_thickness(tools, width):
    tools.call("add_furniture", kind="table")
    table = tools.call("transform_object", name="table", dimensions=[width, 0.75, 0.9])
    assert (table["parameters"]["width"], table["dimensions"]) == (width, [width, 0.75, 0.9])
    assert tools.scene.get("table_leg_1").dimensions[0] == 0.06


def test_dimensions_hold_under_a_scale_and_for_sides_without_a_parameter(tools):
    tools.call("define_kind", **BENCH)
    tools.call("add_object", kind="bench")
    bench = tools.call("transform_object", name="bench", scale=[2], dimensions=[3, 1, 0.9])
    assert (bench["dimensions"], bench["parameters"]["width"]) == ([3, 1, 0.9], 1.5)


def test_what_rests_on_it_follows_its_surface(tools):
    tools.call("add_object", kind="table", rotation=[0, 25, 0])
    tools.call("add_object", kind="chair", position=[3, 0, 0])
    tools.call("add_primitive", name="tray", dimensions=[0.3, 0.02, 0.3], on="table")
    tools.call("add_object", kind="cup", on="tray")
    tools.call("add_object", kind="cup", name="held", parent="table")
    tools.call("place_object", name="held", relation="on", target="table", align="right")
    for given, height in (({"height": 1}, 1), ({"height": 0.5, "width": 1}, 0.5)):
        assert tools.call("update_object", name="table", parameters=given)["problems"] == []
        bottoms = [tools.scene.get(name).bounds[0][1] for name in ("tray", "cup", "held", "chair")]
        assert bottoms == pytest.approx([height, height + 0.02, height, 0])
    assert {found.name for found in tools.scene.query(where={"on": "table"})} == {"tray", "held"}


@pytest.mark.parametrize("height", [0.9, 1.6, 2.6])
def test_books_stay_on_a_shelfs_boards(tools, height):
    tools.call("add_object", kind="shelf")
    for level in (1, 2, 4):
        tools.call("add_primitive", name=f"book_{level}", dimensions=[0.03, 0.2, 0.15], x=5 + level)
        tools.call(
            "place_object", name=f"book_{level}", relation="on", target="shelf", level=level, offset=[level / 20, 0, 0]
        )
    tools.call("update_object", name="shelf", parameters={"height": height})
    assert tools.call("check_scene")["problems"] == []


def test_a_stack_of_one_kind_stays_a_stack(tools):
    tools.call("add_object", kind="pallet")
    tools.call("duplicate_object", name="pallet", count=2, offset=[0, 0.144, 0])
    tools.call("update_object", where={"kind": "pallet"}, parameters={"height": 0.2})
    assert [pallet.position[1] for pallet in tools.scene.query()] == pytest.approx([0, 0.2, 0.4])


def test_a_remake_says_which_hand_edits_it_discards(tools):
    tools.call("add_object", kind="table")
    assert "discard" not in tools.envelope("update_object", name="table", parameters={"width": 2})["message"]
    tools.call("transform_object", name="table_leg_1", dx=0.1)
    tools.call("delete_object", name="table_leg_2")
    message = tools.envelope("update_object", name="table", parameters={"width": 1.8})["message"]
    assert "by hand to table_leg_1." in message and "brought back table_leg_2." in message
    assert "discard" not in tools.envelope("update_object", name="table", parameters={"width": None})["message"]
    assert tools.scene.get("table").dimensions[0] == 1.6


def test_a_part_that_was_copied_or_taken_out_is_the_users(tools):
    tools.call("add_object", kind="table")
    tools.call("add_object", kind="table", name="other", position=[3, 0, 0])
    (copy,) = tools.call("duplicate_object", name="table_leg_1", offset=[0.3, 0, 0])["names"]
    tools.call("update_object", name="table_leg_2", parent="other")
    places = [tools.scene.get(name).position for name in (copy, "table_leg_2")]
    tools.call("update_object", name="*", parameters={"depth": 1.2})
    assert [tools.scene.get(name).position for name in (copy, "table_leg_2")] == places


def test_children_of_a_part_that_goes_stay_with_the_object(tools):
    tools.call("define_kind", **BENCH)
    tools.call("add_object", kind="bench")
    tools.call("add_primitive", name="note", parent="bench_slat_3", y=2, tags=["marker"])
    tools.call("update_object", name="bench", parameters={"slats": 1})
    assert (tools.scene.get("note").parent, tools.scene.get("note").position) == ("bench", (0, 2, 0))


def test_copies_keep_their_recipe_and_name_their_parts(tools):
    tools.call("add_object", kind="rack", name="rack_1", parameters={"height": 3})
    tools.call("duplicate_object", name="rack_1", count=2)
    assert set(parts(tools, "rack_3")) == {name.replace("rack_1", "rack_3") for name in parts(tools, "rack_1")}
    assert tools.call("update_object", name="rack_3", parameters={"width": 1})["dimensions"] == [1, 3, 1]
    assert tools.scene.get("rack_2").dimensions == (2, 3, 1)


def test_a_mirror_image_is_remade_as_one(tools):
    tools.call("add_object", kind="desk", position=[2, 0, 0])
    tools.call("duplicate_object", name="desk", mirror="x")
    assert "discard" not in tools.envelope("update_object", name="desk*", parameters={"width": 2})["message"]
    assert tools.scene.get("desk_2_cabinet").position[0] == -tools.scene.get("desk_cabinet").position[0] < -2


def test_equal_objects_share_their_meshes(tools):
    tools.call("run_batch", steps=[step("add_object", kind="cup", position=[x, 0, 0]) for x in range(5)])
    assert len({id(node.mesh) for node in tools.scene.ledger.store.nodes.values() if node.mesh}) == 2


def test_mistakes_name_the_object_the_kind_and_the_parameter(tools):
    tools.call("add_object", kind="table", name="t")
    tools.call("add_primitive", name="plain")
    message = tools.fails("update_object", name="t", parameters={"widht": 2})["message"]
    assert all(word in message for word in ("'t'", "'table'", "'widht'", "Did you mean 'width'"))
    assert "width must be a number from" in tools.fails("update_object", name="t", parameters={"width": -1})["message"]
    assert "not made from a kind" in tools.fails("update_object", name="*", parameters={"width": 2})["message"]
    assert "Send them to 't'" in tools.fails("update_object", name="t_top", parameters={"width": 2})["message"]
    tools.call("update_object", name="t", locked=True)
    assert tools.fails("transform_object", name="t", dimensions=[1, 1, 1])["data"]["error"] == "locked"


def test_a_label_is_kept_as_typed(tools):
    tools.call("add_primitive", name="cnc")
    assert tools.call("update_object", name="cnc", label="CNC-03 (Hall B)")["label"] == "CNC-03 (Hall B)"
    assert "one line" in tools.fails("update_object", name="cnc", label="a\nb")["message"]
    assert "label" not in tools.call("update_object", name="cnc", label="")


def test_the_main_parts_stay_so_when_others_outgrow_them(tools):
    tools.call("define_kind", **BENCH)
    tools.call("add_object", kind="bench", color="red")
    assert tools.call("update_object", name="bench", parameters={"height": 2, "slats": 6})["color"] == "#ff0000"
    assert tools.scene.get("bench_slat_6")["role"] == "main"


def test_a_lid_stays_on_its_rim(tools):
    shell = step(
        "add_object",
        kind="rounded_box",
        parameters={"width": "=w", "depth": 60, "height": "=h", "wall": 2, "radius": 3, "edges": "vertical"},
    )
    post = step("add_primitive", position=["=10 - w/2", 4, 0], dimensions=[6, 6, 50])
    tools.call(
        "define_kind",
        name="case",
        units="mm",
        parameters={"w": 90, "h": 22},
        steps=[shell, post, step("combine_objects", operation="union", names=["*"])],
    )
    tools.call("add_object", kind="case")
    tools.call("add_primitive", name="lid", y=0.023, dimensions=[0.09, 0.002, 0.06])
    assert "followed" not in tools.envelope("update_object", name="case", parameters={"w": 70})["message"]
    assert "followed: lid." in tools.envelope("update_object", name="case", parameters={"h": 30})["message"]
    assert tools.scene.get("lid").position == (0, 0.031, 0)
