"""A list of machines without positions, and its next edition."""

from importlib.util import find_spec

from tests.support import require

LIST = "name,title,width,depth,gap\n" + "".join(f"m{n},Mill {n},{1 + n / 2},2,0.9\n" for n in range(1, 7))


def imported(tools, tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    return tools.envelope("import_file", path="list.csv", kind="machine", columns={"title": "label", "gap": "access"})


def test_rows_without_a_place_stand_clear_of_each_other_and_of_the_scene(tools, tmp_path):
    tools.call("add_object", kind="forklift")
    assert "arrange_room" in imported(tools, tmp_path, LIST)["message"]
    places = tools.call("query_scene", pattern="m?", fields=["position"])["objects"]
    imported(tools, tmp_path, LIST + "extra,Saw,2,2,0.5\n")
    assert tools.call("query_scene", pattern="m?", fields=["position"])["objects"] == places
    found = tools.call("check_scene")
    assert (found["problems"], found["advice"]) == ([], [])


def test_a_new_edition_tells_old_and_new_values(tools, tmp_path):
    imported(tools, tmp_path, LIST)
    reply = imported(tools, tmp_path, LIST.replace("Mill 2,2.0", "Lathe,1.8"))
    assert reply["data"]["changes"] == {"m2": {"width": [2, 1.8], "label": ["Mill 2", "Lathe"]}}
    assert "m2 (width 2 → 1.8, label 'Mill 2' → 'Lathe')" in reply["message"]


def test_usd_has_label_size_and_clearance_as_typed_attributes(tools, tmp_path):
    require(find_spec("pxr"), "usd-core")
    from pxr import Usd

    imported(tools, tmp_path, LIST)
    tools.call("export_scene", path="hall.usda", pattern="m2")
    stage = Usd.Stage.Open(str(tmp_path / "hall.usda"))
    attributes = stage.GetPrimAtPath("/Scene/m2").GetAuthoredPropertiesInNamespace("userProperties:scenewright")
    found = {one.GetName().split(":", 2)[2]: (str(one.GetTypeName()), one.Get()) for one in attributes}
    assert found["label"] == ("string", "Mill 2") and found["kind"] == ("string", "machine")
    assert found["parameters:width"] == ("double", 2) and found["access:left"] == ("double", 0.9)


def test_listing_a_folder_shows_how_its_tables_begin(tools, tmp_path):
    (tmp_path / "list.csv").write_text("Hall B\n\nTag;Width (m)\nA-1;2,5\nA-2;3\nA-3;4\n", encoding="utf-8")
    (tmp_path / "broken.xlsx").write_bytes(b"PK\3\4")
    listing = tools.call("import_file", path=".")
    assert {"broken.xlsx", "list.csv"} <= set(listing["files"])
    assert listing["tables"] == {"list.csv": [["Tag", "Width (m)"], ["A-1", "2,5"], ["A-2", "3"]]}


def test_a_column_of_numbers_has_one_type_in_usd_and_ifc(tools, tmp_path):
    imported(tools, tmp_path, "name,title,gap,power,year\nm1,Mill,1,5.0,2019\nm2,Saw,1,7.5,2021\n")
    tools.call("export_scene", path="hall.usda")
    text = (tmp_path / "hall.usda").read_text(encoding="utf-8")
    assert text.count("double userProperties:power") == text.count("int userProperties:year") == 2
    require(find_spec("ifcopenshell"), "ifcopenshell")
    tools.call("export_scene", path="hall.ifc")
    text = (tmp_path / "hall.ifc").read_text(encoding="utf-8")
    assert text.count("'power',$,IFCREAL") == text.count("'year',$,IFCINTEGER") == 2


def test_an_inventory_says_that_it_leaves_out_labels_and_clearances(tools, tmp_path):
    imported(tools, tmp_path, LIST)
    assert "leaves out labels and clearances: m1" in tools.call("export_scene", path="back.csv")["warnings"][1]


def test_clearances_are_known_by_their_titles_in_rows_of_a_kind(tools, tmp_path):
    titles = "name,Service clearance (cm),Clearance rear (mm),Side clearance,Ground clearance (mm),Service\n"
    (tmp_path / "list.csv").write_text(titles + "m1,120,600,0.8,90,yearly\n", encoding="utf-8")
    kept = tools.call("import_file", path="list.csv", kind="machine")["properties"]
    assert kept == ["Ground clearance (mm)", "Service"]
    assert tools.scene.get("m1")["access"] == {"front": 1.2, "back": 0.6, "left": 0.8, "right": 0.8}
    tools.call("undo_last")
    assert len(tools.call("import_file", path="list.csv")["properties"]) == 5
    tools.call("undo_last")
    columns = {"Service clearance": "properties.cleared", "Side clearance": "", "Ground clearance": "access.sides"}
    assert "cleared" in tools.call("import_file", path="list.csv", kind="machine", columns=columns)["properties"]
    assert tools.scene.get("m1")["access"] == {"back": 0.6, "left": 0.09, "right": 0.09}
