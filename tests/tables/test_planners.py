"""Tables as a planner writes them: a plan's axes, length and width, feet and inches, and titles of their own."""

import io
import itertools
import json
import zipfile

import pytest

from scenewright import SceneError, SceneGraph
from scenewright.formats.tables import grid, read
from tests.tables.test_saved_forms import saved, workbook

MILL = {"position": [4, 0.8, -5], "dimensions": [2.5, 1.6, 1.1]}


def placed(sheets, name="mill"):
    record = sheets.record(name)
    return {field: pytest.approx(record[field]) for field in MILL}


@pytest.mark.parametrize(
    "table",
    [
        "Name,X,Y,Length (mm),Width (mm),Height (mm)\nMill,4,5,2500,1100,1600",
        "name,Pos X [m],Pos Y [m],L [mm],W [mm],H [mm]\nMill,4,5,2500,1100,1600",
        "name,x_cm,y_cm,length_mm,width_mm,height_mm\nMill,400,500,2500,1100,1600",
        "Name;X;Y;Länge in mm;Breite in mm;Höhe in mm\nMill;4;5;2.500;1.100;1.600",
        'Name,X,Y,Overall length / mm,"Breadth, mm",Ht. (millimetres)\nMill,4,5,"2,500","1,100","1,600"',
        "name,x,y,长（毫米）,宽（毫米）,高（毫米）\nMill,4,5,2500,1100,1600",
        "name,x,y,length,depth,height\nMill,4 M,5 metres,250cm,1100 MM,1.6",
        "name\tx\ty\tlength\twidth\theight\n\t[m]\t[m]\t[mm]\t(cm)\tMM\n\nMill\t4\t5\t2500\t110\t1600",
        "name,x,y,z,length,width,height\nMill,4,5,0.8,2.5,1.1,1.6",
        "name,x,y,z,length,width,height\nMill,4,5,,2.5,1.1,1.6",
        "name,x,y,L x W x H (mm)\nMill,4,5,2500 x 1100 x 1600",
        "name,x,y,Dimensions (H×W×D)\nMill,4,5,160 × 250 × 110 cm",
        "name,x,y,dimensions\nMill,4,5,2.5m W x 1.1m D x 1.6m H",
    ],
)
def test_a_machine_stands_where_the_plan_has_it(sheets, table):
    data = sheets.load(table, up="z")
    assert (placed(sheets), data["properties"], data["warnings"]) == (MILL, [], [])


def test_sizes_come_in_any_order_and_in_a_workbook(sheets):
    for number, sizes in enumerate(itertools.permutations([("Length", 2500), ("Width", 1100), ("Height", 1600)])):
        titles, lengths = zip(*sizes, strict=True)
        rows = [["Name", "X", "Y", *titles], ["Unit", "m", "m", "mm", "mm", "mm"], [f"m{number}", 4, 5, *lengths]]
        sheets.load(saved(workbook(rows)), "rows.xlsx", up="z")
        assert placed(sheets, f"m{number}") == MILL


@pytest.mark.parametrize(
    ("title", "cell"), [("Rotation", "90"), ("Angle (°)", "90"), ("Rot Z", "90 deg"), ("Rotation (rad)", "1.57079633")]
)
def test_a_turn_is_counterclockwise_on_the_plan(sheets, title, cell):
    sheets.load(f"name,x,y,length,width,height,{title}\nmill,4,5,2.5,1.1,1.6,{cell}\n", up="z")
    assert sheets.record("mill")["rotation"] == pytest.approx([0, 90, 0], abs=1e-4)
    assert placed(sheets) == MILL


def test_a_unit_that_a_number_format_shows_counts(sheets):
    book = workbook([["name", "x", "width", "height", "cable"], ["a", -10, 800, 36, 25]])
    for cell, code in (("B2", "0\\ \\c\\m"), ("C2", '#,##0" mm"'), ("D2", '0.0\\"'), ("E2", '0 "m"')):
        book.active[cell].number_format = code
    sheets.load(saved(book), "rows.xlsx")
    record = sheets.record("a")
    assert (record["position"][0], record["dimensions"], record["properties"]) == (
        -0.1,
        [0.8, 0.9144, 1],
        {"cable": 25},
    )


def test_a_revised_height_keeps_the_underside(sheets):
    sheets.load("name,x,y,elevation,height\nmill,4,5,,1\nhoist,0,0,3,1\n", up="z")
    revised = "name,template,x,y,height\nmill,,4,5,2\nhoist,,0,0,2\ncopy,mill,9,9,4\n"
    sheets.load(revised, up="z")
    assert [sheets.record(name)["position"][1] for name in ("mill", "hoist", "copy")] == [1, 4, 2]
    assert sheets.load(revised, up="z")["unchanged"] == 3


@pytest.mark.parametrize(
    ("table", "up", "height", "said"),
    [
        ("name,x,y,height\nmill,4,5,2\n", None, 5, "up='z'"),
        ("name,x,z,height\nmill,4,5,2\n", None, 0, "below the ground"),
        ("name,x,y,z,height\nmill,4,5,0,2\n", "z", 0, "below the ground"),
        ("name,x,y,width\nmill,4,5,2500\n", "z", 0.5, "send units"),
        ("name,y,length,width,depth\nmill,1,3,2,1\n", None, 1, "'length' became a property"),
        ("name,x,y,z,note\nother,1,1,1,a\nmill,4,1", None, 1, "cut short"),
    ],
)
def test_a_doubtful_table_is_read_as_it_stands_with_a_warning(sheets, table, up, height, said):
    (warning,) = sheets.load(table, up=up)["warnings"]
    assert said in warning and sheets.record("mill")["position"][1] == height


def test_titles_that_only_resemble_ours_stay_properties(sheets, other):
    assert sheets.load("name,length,angle,elevation\ncable,25,3,90\n")["properties"] == ["length", "angle", "elevation"]
    sheets.call("update_object", name="cable", properties={"h": 2, "width_mm": 5, "rz": 1, "pos_x": 4})
    other.load(sheets.inventory(up="z"), up="z")
    assert other.records() == sheets.records()


@pytest.mark.parametrize(
    ("cell", "inches"),
    [
        *((cell, 42.5) for cell in ("3' 6 1/2\"", "3'-6 1/2\"", "3′ 6½″", "3’ – 6 ½”", "3 ft 6.5 in", "3'6-1/2''")),
        *((cell, 36) for cell in ("3'", "3' - 0\"", '36"', "3 feet", "36 in.", "36″", "1 yd")),
        ("27 7/8 in", 27.875),
        ("27⅞", 27.875),
        ('3/4"', 0.75),
        ("-1' 6\"", -18),
        ("1' 1/2\"", 12.5),
        ("5'6", 66),
    ],
)
def test_feet_and_inches(sheets, cell, inches):
    sheets.load(f"name\tX (inches)\na\t{cell}\n", "rows.tsv")
    assert sheets.record("a")["position"][0] == pytest.approx(inches * 0.0254, abs=1e-6)


@pytest.mark.parametrize("cell", ["600/800", "3-6", "1/0", "3 parsecs", "6\" 3'", "--3"])
def test_what_is_no_length_is_refused(sheets, cell):
    assert sheets.refuses(f"name\twidth\na\t{cell}\n", "rows.tsv")["data"]["column"] == "width"


def test_a_title_and_a_row_of_units_must_agree(sheets):
    assert "another unit" in sheets.refuses("name,width (m)\n,mm\na,1\n")["message"]


@pytest.mark.parametrize("sent", [dict, json.dumps])
def test_columns_maps_any_titles(sheets, sent):
    table = "Plant list\nItem,East,North,Span (mm),Across,Tall,Color,Make,Row\nMill,4,5,2500,110,1.6,RAL 7035,Acme,1\n"
    columns = {"item": "name", "East": "x", "North": "y", "Span": "length", "Across": "width (cm)", "Tall": "height"}
    sheets.load(table, up="z", columns=sent(columns | {"Color": "properties.color", "Make": "maker", "Row": ""}))
    assert placed(sheets) == MILL
    assert sheets.record("mill")["properties"] == {"color": "RAL 7035", "maker": "Acme"}


def test_a_mapping_wins_over_a_title_and_may_name_the_key(sheets):
    columns = {"No": "asset", "Tag": "name", "Length": "depth"}
    sheets.load("No,Name,Tag,Length,Width\n7,Big mill,m1,3,2\n", columns=columns, key="asset")
    record = sheets.record("m1")
    assert (record["dimensions"], record["properties"]) == ([2, 1, 3], {"asset": 7, "name": "Big mill"})
    assert "'Length'" in sheets.refuses("name,Length\na,1\n", columns={"Lenght": "width"})["message"]
    assert "same title or meaning" in sheets.refuses("name,a,b\nc,1,2\n", columns={"a": "x", "b": "x"})["message"]


def test_columns_from_python(tmp_path):
    (tmp_path / "rows.csv").write_text("Item,East\nmill,4\n", encoding="utf-8")
    scene = SceneGraph()
    assert scene.import_table(tmp_path / "rows.csv", columns={"Item": "name", "East": "x"}).created == ["mill"]
    with pytest.raises(SceneError, match="columns must map"):
        scene.import_table(tmp_path / "rows.csv", columns=["name", "x"])


def test_the_limit_on_rows_is_exact(sheets, monkeypatch):
    for module in (grid, read):
        monkeypatch.setattr(module, "MAX_ROWS", 3)
    assert sheets.load("Title\n\nname,x\n,m\na\nb\n\nc\n\n")["created"] == 3
    assert sheets.refuses("name\na\nb\nc\nd\n")["data"]["error"] == "limit_exceeded"


def with_part(part, change):
    packed = io.BytesIO()
    whole = zipfile.ZipFile(io.BytesIO(saved(workbook([["name", "x"], ["a", "#REF!"]]))))
    with zipfile.ZipFile(packed, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, change(whole.read(name).decode()) if name.endswith(part) else whole.read(name))
    return packed.getvalue()


@pytest.mark.parametrize("part", ["sheet1.xml", "styles.xml", "workbook.xml"])
def test_a_workbook_that_declares_entities_is_refused(sheets, part):
    book = with_part(part, lambda xml: '<!DOCTYPE a [<!ENTITY b "c">]>' + xml[xml.index("<", xml.find("?>") + 1) :])
    assert "document type" in sheets.refuses(book, "rows.xlsx")["message"]


def test_an_error_is_found_however_the_xml_spells_it(sheets):
    book = with_part("sheet1.xml", lambda xml: xml.replace('<c r="B2" t="e"><v>#', "<c t = 'e'>\n <v>&#35;"))
    assert "#REF!" in sheets.refuses(book, "rows.xlsx")["message"]
