"""Rows that make and revise objects of kinds."""

import pytest

COLUMNS = {"Type": "kind", "Tiers": "parameters.levels", "Sign": "label"}
LIST = """Name,Type,X,Y,Length (mm),Width (mm),Height (mm),Tiers,Sign,Rotation,Color
R1,rack,2,3,1200,500,2000,4,Bolts & nuts,90,
T1,Table,5,1,1800,800,720,,,,red
Crate,,8,8,400,400,400,,Fragile,,
"""


@pytest.fixture
def hall(sheets):
    post = {"name": "post", "y": "=height/2", "dimensions": ["=width", "=height", "=thickness"]}
    board = {"name": "board", "y": "=height/levels", "dimensions": ["=width", 2, "=depth"]}
    steps = [{"tool": "add_primitive", "arguments": arguments} for arguments in (post, board)]
    parameters = {"width": 100, "height": 180, "depth": 40, "thickness": 2, "levels": {"default": 3, "min": 2}}
    sheets.call("define_kind", name="rack", description="A rack.", units="cm", parameters=parameters, steps=steps)
    return sheets


def test_rows_make_kinds_that_stand_on_their_position(hall):
    data = hall.load(LIST, up="z", columns=COLUMNS)
    assert (data["created"], data["properties"], data["warnings"]) == (3, [], [])
    rack, table = hall.record("r1"), hall.record("t1")
    assert rack["parameters"] == {"width": 120, "height": 200, "depth": 50, "thickness": 2, "levels": 4}
    assert (rack["position"], rack["rotation"], rack["label"]) == ([2, 0, -3], [0, 90, 0], "Bolts & nuts")
    assert (table["kind"], table["dimensions"], table["color"]) == ("table", [1.8, 0.72, 0.8], "#ff0000")
    assert (hall.record("crate")["position"][1], hall.record("crate")["label"]) == (0.2, "Fragile")
    assert hall.load(hall.inventory())["unchanged"] == 3


def test_a_revised_list_remakes_only_the_changed_rows_in_place(hall):
    hall.load(LIST, up="z", columns=COLUMNS)
    assert hall.load(LIST, up="z", columns=COLUMNS)["unchanged"] == 3
    hall.call("add_primitive", name="cup", size=0.1, on="t1")
    before = hall.record("t1")
    data = hall.load(LIST.replace("720", "900"), up="z", columns=COLUMNS)
    assert (data["names"], data["unchanged"]) == (["t1"], 2)
    assert (hall.record("t1")["id"], hall.record("t1")["parameters"]["height"]) == (before["id"], 0.9)
    assert hall.record("cup")["position"][1] == pytest.approx(0.95)
    hall.call("undo_last")
    assert hall.record("t1") == before


def test_a_row_may_change_its_kind_or_get_one(hall, other):
    hall.load(LIST, up="z", columns=COLUMNS)
    revised = LIST.replace("rack", "desk").replace(",4,", ",,").replace("Crate,,", "Crate,nightstand,")
    assert hall.load(revised, up="z", columns=COLUMNS)["warnings"] == []
    other.load(revised, up="z", columns=COLUMNS)
    assert hall.records() == other.records()


@pytest.mark.parametrize(
    ("table", "units"),
    [
        ("name,Type,T\na,rack,3\n", None),
        ("name,Type,T\na,rack,30\n", "mm"),
        ("name,Type,T (mm)\na,rack,30\n", None),
        ("name,Type,T\n,,mm\na,rack,30\n", None),
        ("name,Type,T\na,rack,0.03 m\n", None),
    ],
)
def test_a_bare_name_sets_a_parameter_in_the_kinds_units(hall, table, units):
    data = hall.load(table, units=units, columns={"Type": "kind", "T": "thickness"})
    assert (hall.record("a")["parameters"]["thickness"], data["properties"], data["warnings"]) == (3, [], [])


def test_what_is_not_mapped_or_no_parameter_is_a_property(hall):
    hall.load("name,kind,label\nplain,rack,x\n")
    assert hall.record("plain")["properties"] == {"kind": "rack", "label": "x"}
    hall.load("name,Type,Tiers\na,rack,5\nb,table,5\n", columns={"Type": "kind", "Tiers": "levels"})
    assert ("properties" in hall.record("a"), hall.record("b")["properties"]) == (False, {"levels": 5})


def test_an_object_of_a_kind_needs_no_kind_column(hall):
    hall.call("add_object", kind="rack", name="a")
    hall.load("name,Tiers\na,6\n", columns={"Tiers": "levels"})
    hall.load("name,width\na,3\n")
    assert [hall.record("a")["parameters"][key] for key in ("levels", "width")] == [6, 300]


def test_a_row_for_a_part_that_remaking_removes_is_refused(hall):
    hall.call("add_object", kind="rack", name="a")
    assert hall.refuses("name,Type,x\na,table,\na_board,,1\n", columns={"Type": "kind"})["data"]["row"] == 3


def test_a_part_takes_no_name_that_a_row_has(hall):
    hall.load("name,Type,x\na,rack,0\na_post,rack,5\n", columns={"Type": "kind"})
    assert hall.record("a_post")["position"] == [5, 0, 0]
    assert hall.load("name,Type,height\na,rack,1\na_post,rack,\n", columns={"Type": "kind"})["names"] == ["a"]


@pytest.mark.parametrize(
    ("row", "column", "said"),
    [
        ("rakc,3", "Type", "'rack'"),
        ("rack,1", "Tiers", "at least 2"),
        ("rack,many", "Tiers", "not a number"),
        ("table,3", "Tiers", "no parameter 'levels'"),
        (",3", "Tiers", "no kind"),
    ],
)
def test_a_bad_cell_is_named(hall, row, column, said):
    envelope = hall.refuses(f"name,Type,Tiers,Sign\ngood,rack,3,\nbad,{row},\n", columns=COLUMNS)
    assert (envelope["data"]["row"], envelope["data"]["column"]) == (3, column) and said in envelope["message"]
    assert hall.records() == {}


@pytest.mark.parametrize("kind", [{}, {"kind": "machine"}])
def test_a_list_of_machines_brings_their_clearances(tools, tmp_path, kind):
    header = "Asset;X;Y;Length (mm);Width (mm);Height (mm);Service (mm);Rear\n"
    columns = {"Asset": "name", "Service": "access", "Rear": "access.back (cm)"}

    def imported(rows):
        (tmp_path / "machines.csv").write_text(header + rows, encoding="utf-8")
        return tools.call("import_file", path="machines.csv", up="z", columns=columns, **kind)

    imported("M-1;0;0;2600;1400;1800;800;\nM-2;6;0;2000;1000;1500;1000;30\n")
    first, second = tools.scene.query()
    assert (first.kind, first.dimensions, first.bounds[0][1]) == (kind.get("kind"), (2.6, 1.8, 1.4), 0)
    assert first["label"] == "M-1"
    assert second["access"] == {"front": 1, "back": 0.3, "left": 1, "right": 1}
    revised = imported("M-1;0;0;2600;1400;1800;800;\nM-2;6;0;2000;1000;1500;4000;30\n")
    assert (revised["names"], revised["advice"][0]["objects"]) == (["m_2"], ["m_2", "m_1"])
