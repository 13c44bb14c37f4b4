"""export_scene to .csv, and the way back."""

import csv
import io
import random

import pytest

TRICKY = [
    "=1+1", "+1", "-1", "@A1", "\t=1", " =1", "＝1", "'=1", "''", "'", "'tis", "a;=1+1", "a;'=1", "a\n-b", "<b>",
    "", " padded ", "007", "123", "1.10", "1,5", "1e5", "true", "[1]", "[x", "#N/A", 'say "hi", twice',
    "a\r\nb", "e\u0301", "桌子", 7, -1.5, 1.234, 1e-7, 1e20, 2**60, 0.1 + 0.2, True,
    ["=1", "a;=b", {"k": None}], {},
]  # fmt: skip


def test_an_inventory_has_a_row_for_each_object(sheets, desk):
    sheets.call("update_object", name="desk", properties={"asset": "007", "price": 40})
    assert sheets.inventory().startswith(b"\xef\xbb\xbfname,")
    assert sheets.inventory_rows() == [{
        "name": "desk", "primitive": "cube", "x": "0", "y": "0.95", "z": "0", "width": "2", "height": "1", "depth": "1",
        "box_offset": "[0, -0.45, 0]", "rotation": "[0, 0, 0]", "color": "#a52a2a", "roughness": "0.5",
        "tags": "furniture", "asset": "007", "price": "40",
    }]  # fmt: skip
    assert "desk" in sheets.call("export_scene", path="inventory.csv")["warnings"][0]


def test_an_empty_scene_makes_the_round_trip(sheets):
    assert sheets.load(sheets.inventory())["created"] == 0


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_would_run_as_a_formula(sheets, separator):
    for text in (value for value in TRICKY if isinstance(value, str)):
        sheets.scene.add_primitive(tags=[text] if text.strip() else [], properties={"note": text, text: "x"})
    for row in csv.reader(io.StringIO(sheets.inventory().decode("utf-8-sig"), newline=""), delimiter=separator):
        assert not [cell for cell in row if cell.startswith(("=", "+", "-", "@", "\t", "\r", "＝"))]


def test_every_value_comes_back_as_it_was(sheets, other):
    for number, value in enumerate(TRICKY):
        odd_key = value if isinstance(value, str) else ["x", "Name", "Width (mm)", "SKU", "sku"][number % 5]
        tags = [value] if isinstance(value, str) and value.strip() else []
        sheets.scene.add_primitive(tags=tags, properties={"mixed": value, f"own_{number}": value, odd_key: 1})
    other.load(sheets.inventory())
    assert other.records() == sheets.records()
    for name, found in other.records().items():
        assert {key: type(value) for key, value in found["properties"].items()} == {
            key: type(value) for key, value in sheets.record(name)["properties"].items()
        }
    assert sheets.load(sheets.inventory())["unchanged"] == len(TRICKY)


@pytest.mark.parametrize("convention", [{}, {"units": "mm", "up": "z"}, {"units": "ft"}])
@pytest.mark.parametrize("seed", range(3))
def test_any_scene_is_left_unchanged_by_its_inventory_and_rebuilt_from_it(sheets, other, seed, convention):
    chance, scene = random.Random(seed), sheets.scene

    def three(low, high):
        return [chance.uniform(low, high) for _ in range(3)]

    with scene.transaction():
        for number in range(30):
            scene.add_primitive(
                f"item_{number}",
                chance.choice(["cube", "sphere", "torus", "plane", "capsule", "group", "wedge"]),
                three(-50, 50),
                dimensions=three(0.01, 3),
                rotation=chance.choice([three(-400, 400), (0, 270, 0), (90, 10, 20), (0, 0, 0)]),
                parent=chance.choice([None, *scene.nodes]),
                opacity=chance.choice([1, chance.random()]),
                properties={"kg": chance.uniform(0, 9000)},
            )
            scene.transform(f"item_{number}", scale=chance.choice([1, 1, 0.7, 2]))
        scene.update("item_3", locked=True)
    revision, inventory = scene.revision, sheets.inventory(**convention)
    data = sheets.load(inventory, **convention)
    assert (data["unchanged"], data["revision"]) == (30, revision)
    other.load(inventory, **convention)
    for name, original in sheets.records().items():
        copy = other.record(name)
        assert all(copy.get(field) == original.get(field) for field in ("primitive", "parent", "properties"))
        assert original["primitive"] == "group" or copy.get("opacity") == original.get("opacity")
        for corner in original["bounds"] or ():
            assert copy["bounds"][corner] == pytest.approx(original["bounds"][corner], abs=1e-5)


def test_models_and_parts_keep_their_detail_and_elsewhere_become_boxes(sheets, other, desk):
    sheets.call("export_scene", path="desk.glb")
    sheets.call("import_file", path="desk.glb", name="model", position=[5, 0, 0], height=0.7)
    sheets.call("add_primitive", name="wall", primitive="prism", outline=[[0, 0], [2, 0], [0, 1]], x=9)
    sheets.call("add_primitive", name="sticker", parent="desk_left", size=0.01)
    sheets.call("duplicate_object", name="model", mirror="x")
    inventory = sheets.inventory()
    assert sheets.load(inventory)["unchanged"] == 5
    assert "stand in for" in other.load(inventory)["warnings"][0]
    assert other.record("model")["dimensions"] == pytest.approx(sheets.record("model")["dimensions"])
    assert other.load(inventory)["unchanged"] == 5


@pytest.mark.parametrize("convention", [{}, {"units": "mm", "up": "z"}])
def test_boxes_that_stand_in_keep_their_objects_position_and_bounds(sheets, other, desk, convention):
    sheets.call("add_furniture", kind="chair", position=[3, 0, 1])
    sheets.call("transform_object", name="chair", rotation=[0, 90, 0])
    sheets.call("add_primitive", name="wall", primitive="prism", outline=[[0, 0], [2, 0], [0, 1]], x=9)
    sheets.call("duplicate_object", name="wall", mirror="x")
    inventory = sheets.inventory(**convention)
    other.load(inventory, **convention)
    for name, original in sheets.records().items():
        assert other.record(name)["position"] == pytest.approx(original["position"], abs=1e-5)
        for corner in ("min", "max"):
            assert other.record(name)["bounds"][corner] == pytest.approx(original["bounds"][corner], abs=1e-5)
    assert sheets.load(inventory, **convention)["unchanged"] == other.load(inventory, **convention)["unchanged"] == 4


def test_an_edited_inventory_changes_only_what_was_edited(sheets, desk):
    sheets.call("add_primitive", name="lamp", x=1 / 3, y=5, color="red")
    data = sheets.load(sheets.inventory().replace(b"#ff0000", b"blue"))
    assert (data["updated"], data["names"]) == (1, ["lamp"])
    assert sheets.scene.ledger.store.require("lamp").position[0] == 1 / 3


def test_objects_with_keys_of_their_own_do_not_each_get_a_column(sheets, other):
    with sheets.scene.transaction():
        for number in range(300):
            sheets.scene.add_primitive(position=(2 * number, 0.5, 0), properties={f"key_{number}": number})
    assert len(sheets.inventory_rows()[0]) < 220
    other.load(sheets.inventory())
    assert other.records() == sheets.records()
