"""What rows do to a scene."""

import pytest

from scenewright import SceneError, SceneGraph
from scenewright.core.node import Live


def counts(data):
    return data["created"], data["updated"], data["unchanged"]


def test_through_a_real_client_a_table_is_one_commit_and_one_undo(client, tmp_path):
    (tmp_path / "rows.csv").write_text("name,x,kw\nPump 1,5,7.5\nTank,9,\n", encoding="utf-8")
    client.call("add_primitive", name="pump_1")
    assert counts(client.call("import_file", path="rows.csv", dry_run=True)) == (1, 1, 0)
    data = client.call("import_file", path="rows.csv")
    assert (counts(data), data["revision"], data["warnings"]) == ((1, 1, 0), 2, [])
    assert client.call("export_scene", path="out.csv")["count"] == 2
    client.call("undo_last")
    assert [found["position"] for found in client.call("query_scene")["objects"]] == [[0, 0, 0]]


def test_a_row_makes_what_add_primitive_makes(sheets, other):
    sheets.load(
        "name,primitive,x,y,z,size,color,dimensions,rotation,parent,part,tags,roughness,metallic,opacity,emissive,"
        "properties,outline,profile,on\n"
        "plain\n"
        'ring,torus,1,2,3,2,红色,,"[10,20,30]",hall,,"a, b",0.1,1,30%,blue,"{""k"": [1]}"\n'
        "hall,group,5,,,,,,90\n"
        "slab,box,20,0.5,,,,4 x 1 x 2\n"
        "knob,sphere,22,0.5,,0.2,,,,slab,yes\n"
        'wall,prism,30,,,3,,,,,,,,,,,,"[[0,0],[2,0],[0,1]]"\n'
        'vase,lathe,,,,,,,,,,,,,,,,,"[[0.1,0],[0.2,0.3]]",slab\n'
    )
    add = other.scene.add_primitive
    add("plain")
    add("hall", "group", (5, 0, 0), rotation=(0, 90, 0))
    finish = {"roughness": 0.1, "metallic": 1, "opacity": 0.3, "emissive": "blue"}
    labels = {"tags": ["a", "b"], "properties": {"k": [1]}}
    add("ring", "torus", (1, 2, 3), 2, "red", rotation=(10, 20, 30), parent="hall", **finish, **labels)
    add("slab", position=(20, 0.5, 0), dimensions=(4, 1, 2))
    add("knob", "sphere", (22, 0.5, 0), 0.2, parent="slab", part=True)
    add("wall", "prism", (30, 0, 0), 3, outline=[[0, 0], [2, 0], [0, 1]])
    add("vase", "lathe", profile=[[0.1, 0], [0.2, 0.3]], on="slab")
    assert sheets.records() == other.records()
    assert list(sheets.records())[:3] == ["plain", "ring", "hall"]
    assert counts(sheets.call("import_file", path="rows.csv")) == (0, 0, 7)


def test_a_missing_column_or_an_empty_cell_leaves_a_value_alone(sheets):
    before = sheets.call(
        "add_primitive", name="pump", primitive="cylinder", x=1, y=2, z=3, size=2, color="red", roughness=0.9,
        tags=["wet"], properties={"kw": 5, "maker": "acme", "old": 1},
    )  # fmt: skip
    sheets.load('name,x,y,height,color,tags,kw,maker,properties\nPUMP,,7,4,,,6,,"{""old"": null}"\n')
    after = sheets.record("pump")
    assert (after["position"], after["dimensions"]) == ([1, 7, 3], [2, 4, 2])
    assert after["properties"] == {"kw": 6, "maker": "acme"}
    assert all(after[field] == before[field] for field in ("id", "primitive", "color", "roughness", "tags"))


def test_size_and_primitive_of_an_object_that_exists(sheets):
    sheets.load("name,primitive\na,cube\nb,plane\nc,group\nd,cube\n")
    table = "name,primitive,size,height\na,,2,5\nb,cube,,\nc,sphere,3,\nd,plane,,\n"
    sheets.load(table)
    shapes = [(found["primitive"], found["dimensions"]) for found in sheets.records().values()]
    assert shapes == [("cube", [2, 5, 2]), ("cube", [1, 1, 1]), ("sphere", [3, 3, 3]), ("plane", [1, 0, 1])]
    assert counts(sheets.load(table)) == (0, 0, 4)


def test_properties_are_typed_and_codes_stay_text(sheets):
    sheets.load(
        "name,n,f,flag,asset,serial,phone,part_no,ip,list,city\n"
        'a,12,-1.5e-3,TRUE,007,12345678901234567890,+4930123,12E3,192.168.100.200,"[1, 2]",\'s-Hertogenbosch\n'
        "b,,,false,123\n"
    )
    assert repr(sheets.record("a")["properties"]) == repr({
        "n": 12, "f": -0.0015, "flag": True, "asset": "007", "serial": "12345678901234567890", "phone": "+4930123",
        "part_no": "12E3", "ip": "192.168.100.200", "list": [1, 2], "city": "'s-Hertogenbosch",
    })  # fmt: skip
    assert sheets.record("b")["properties"] == {"flag": False, "asset": "123"}


def test_a_column_goes_to_the_property_that_the_scene_has(sheets):
    sheets.call("add_primitive", name="a", properties={"serial_no": "x", "SKU": 1})
    data = sheets.load("Name,Serial No,sku,Temp (°C),power_kW\na,y,2,20,3\n")
    assert sheets.record("a")["properties"] == {"serial_no": "y", "SKU": 2, "temp (°C)": 20, "power_kW": 3}
    assert data["properties"] == ["serial_no", "SKU", "temp (°C)", "power_kW"]


def test_rows_match_by_key(sheets):
    sheets.call("add_primitive", name="seven", properties={"asset": 7})
    sheets.call("add_primitive", name="bond", properties={"asset": "007"})
    data = sheets.load("asset,x\n007,1\n7,2\n0007,3\n1.10,4\n1.1,5\n", key="Asset")
    assert counts(data) == (3, 2, 0)
    assert {name: (found["position"][0], found["properties"]["asset"]) for name, found in sheets.records().items()} == {
        "seven": (2, 7), "bond": (1, "007"), "0007": (3, "0007"), "1_10": (4, "1.10"), "1_1": (5, "1.1"),
    }  # fmt: skip


def test_with_a_key_names_can_change_swap_and_repeat(sheets):
    sheets.call("add_primitive", name="unlabelled")
    sheets.load("id,name\nA,left\nB,right\n", key="id")
    table = "id,name\nA,right\nB,left\nC,unlabelled\nD,pump\nE,pump\nF,pump_2\n"
    data = sheets.load(table, key="id")
    held = {found["properties"]["id"]: name for name, found in sheets.records().items()}
    assert held == {"A": "right", "B": "left", "C": "unlabelled", "D": "pump", "E": "pump_3", "F": "pump_2"}
    assert counts(data) == (3, 3, 0) and "pump is pump_3" in data["warnings"][0]
    assert counts(sheets.load(table, key="id")) == (0, 0, 6)


def test_a_key_that_two_objects_hold_is_not_guessed(sheets):
    sheets.call("add_primitive", name="a", properties={"asset": "007"})
    sheets.call("duplicate_object", name="a")
    assert "a, a_2" in sheets.refuses("asset,x\n007,1\n", key="asset")["message"]


def test_without_create_unknown_rows_are_reported(sheets):
    sheets.call("add_primitive", name="a")
    data = sheets.load("name,x\nnode_1,4\ntypo,2\n", create=False)
    assert (counts(data), data["skipped"]) == ((0, 1, 0), 1) and "typo" in data["warnings"][0]
    assert list(sheets.records()) == ["a"]


def test_a_template_is_copied_with_its_parts(sheets, desk):
    sheets.call("update_object", name="desk", locked=True, visible=False, properties={"maker": "acme"})
    table = "name,template,x,rotation,width,color,seat\nDesk A,desk,5,90,,,12\ndesk_b,desk,10,,4,blue,\n"
    assert counts(sheets.load(table)) == (2, 0, 0)
    first, second = sheets.record("desk_a"), sheets.record("desk_b")
    assert first["bounds"] == {"min": [4.5, 0, -1], "max": [5.5, 1, 1]}
    assert (first["properties"], first["tags"]) == ({"maker": "acme", "seat": 12}, ["furniture"])
    assert "locked" not in first and "visible" not in first
    assert (second["dimensions"], sheets.record("desk_b_left")["color"]) == ([4, 1, 1], "#0000ff")
    assert (sheets.record("desk_a_right")["color"], sheets.record("desk")["dimensions"]) == ("#000000", [2, 1, 1])
    assert counts(sheets.load(table)) == (0, 0, 2)


def test_a_template_may_be_built_further_down_the_same_table(sheets):
    table = (
        "name,primitive,template,parent,x,color\ncopy,,cell,,10,red\nrobot,,,cell,1,\narm,,,robot,2,\ncell,group,,,0,\n"
    )
    sheets.load(table)
    assert (sheets.record("copy_arm")["position"], sheets.record("copy_arm")["color"]) == ([12, 0, 0], "#ff0000")
    assert counts(sheets.load(table)) == (0, 0, 4)


def test_cells_are_in_world_space_whatever_moves_above(sheets):
    sheets.load("name,parent,x\nroom,,0\nstays,room,1\nfollows,room,2\nsilent,room,3\n")
    sheets.call("transform_object", name="room", scale=2)
    sheets.load("name,x,rotation,width,note\nstays,2,0,3,\nfollows,,,,hi\nroom,10,90,,\n")
    found = sheets.records()
    assert [found[name]["position"] for name in ("stays", "follows", "silent")] == [
        [2, 0, -2],
        [10, 0, -4],
        [10, 0, -6],
    ]
    assert (found["stays"]["rotation"], found["stays"]["dimensions"]) == ([0, 0, 0], [3, 2, 2])


def test_a_hierarchy_can_be_turned_upside_down(sheets):
    sheets.load("name,parent,x\nhall,,1\na,,2\nb,a,3\nc,b,4\n")
    sheets.load("name,parent\na,b\nb,hall\nc,hall\n")
    found = sheets.records()
    assert [(found[name]["parent"], found[name]["position"][0]) for name in "abc"] == [
        ("b", 2),
        ("hall", 3),
        ("hall", 4),
    ]


@pytest.mark.parametrize("column", ["x,5", "color,red", "width,9", "note,hi", "parent,box", "tags,new", "on,box"])
def test_a_locked_object_refuses_a_change(sheets, desk, column):
    sheets.call("add_primitive", name="box", x=9, size=4)
    sheets.call("update_object", name="desk", locked=True)
    title, cell = column.split(",")
    data = sheets.refuses(f"name,{title}\nfresh,\ndesk,{cell}\n")["data"]
    assert (data["error"], data["row"]) == ("locked", 3)


def test_a_lock_covers_what_would_carry_it_or_join_it(sheets):
    sheets.load("name,parent\nroom,\nsafe,room\n")
    sheets.call("update_object", name="safe", locked=True)
    assert sheets.refuses("name,x\nroom,5\n")["data"]["error"] == "locked"
    assert sheets.refuses("name,parent,part\ndial,safe,true\n")["data"]["error"] == "locked"
    sheets.load("name,primitive,parent\nwing,group,\nannex,,wing\n")
    sheets.call("update_object", name="annex", locked=True)
    assert sheets.refuses("name,color\nwing,red\n")["data"]["row"] == 2
    assert counts(sheets.load("name,x,note\nroom,0,hi\nsafe,0,\n")) == (0, 1, 1)


def test_what_a_device_reports_is_not_baked_in(sheets):
    sheets.load("name,x,z\ncart,1,1\n")
    sheets.scene.ledger.store.set_live({1: Live({"speed": 1}, (50.0, 0.0, 50.0))})
    assert counts(sheets.load(sheets.inventory())) == (0, 0, 1)
    sheets.load("name,x\ncart,2\n")
    assert (sheets.scene.ledger.store.nodes[1].position, sheets.record("cart")["position"]) == ((2, 0, 1), [50, 0, 50])


@pytest.mark.parametrize(
    ("table", "row", "column", "said"),
    [
        ("Name,X\na,1\n\nb,abc\n", 4, "X", "not a number"),
        ("name,x\na,NaN\n", 2, "x", "not a number"),
        ("name,x\na,1e99\n", 2, "x", "from"),
        ('name,x\na,"1,500"\n', 2, "x", "1500 or 1.5"),
        ("name,size,color\na,1,red\nb,1,rde\nc,0,red\n", 3, "color", "row 4 (size)"),
        ("name,width\na,0\n", 2, "width", "at least"),
        ("name,primitive\na,teapot\n", 2, "primitive", "cylinder"),
        ("name,roughness\na,7\n", 2, "roughness", "0 to 1"),
        ("name,rotation\na,1 2\n", 2, "rotation", "three numbers"),
        ("name,part\na,X-100\n", 2, "part", "part_number"),
        ("name,part\na,true\n", 2, "part", "needs a parent"),
        ("name,price\na,#REF!\n", 2, "price", "#REF!"),
        ("name,x\n,1\n", 2, "name", "empty"),
        ("name,x\n---,1\n", 2, "name", "letter or digit"),
        ("name,x\nnode_77,1\n", 2, "name", "looks like an id"),
        ("name\nRed Cube\nred-cube\n", 3, "name", "row 2"),
        ("name\ntank\nnode_1\n", 3, "name", "row 2"),
        ("name,parent\na,\nb,tnak\n", 3, "parent", "'tank'"),
        ("name,template\na,nothing\n", 2, "template", "No object"),
        ("name,parent\na,a\n", 2, "parent", "circle"),
        ("name,size,on\na,50,\nb,1,nothing\n", 3, "on", "No object"),
        ("name,x,X \na,1,2\n", 1, "X", "B and C"),
        ("name,x\na,1,5\n", 2, "C", "more cells"),
        (f"name,note\na,{'x' * 13_000}\n", 2, "note", "12,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_cell_is_named_and_nothing_is_applied(sheets, table, row, column, said):
    sheets.call("add_primitive", name="tank")
    envelope = sheets.refuses(table)
    assert (envelope["data"]["row"], envelope["data"]["column"]) == (row, column), envelope["message"]
    assert f"row {row}, column {column!r}" in envelope["message"] and said in envelope["message"]


def test_arguments_that_do_not_fit_are_explained(sheets):
    assert "'asset', 'x'" in sheets.refuses("asset,x\n1,2\n")["message"]
    assert "column of ids" in sheets.refuses("name,x\na,2\n", key="x")["message"]
    assert "height does not go with a table" in sheets.refuses("name\na\n", height=2)["message"]


def test_units_and_the_up_axis(sheets):
    sheets.load("name,x,y,z,Width (cm),height,depth,rotation\na,1000,2000,500,60,2 m,800,30\n", units="mm", up="z")
    found = sheets.record("a")
    assert (found["position"], found["dimensions"], found["rotation"]) == ([1, 0.5, -2], [0.6, 2, 0.8], [0, 30, 0])


def test_from_python(tmp_path):
    (tmp_path / "rows.tsv").write_text("name\tx\npump\t2\n", encoding="utf-8")
    scene = SceneGraph()
    assert scene.import_table(tmp_path / "rows.tsv").created == ["pump"]
    with pytest.raises(SceneError, match="import_table"):
        scene.import_file(tmp_path / "rows.tsv")
