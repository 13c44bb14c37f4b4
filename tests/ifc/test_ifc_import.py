"""Buildings from other programs, and the tools that work in their rooms."""

import random
import shutil

import pytest

from scenewright.formats import zips
from tests.ifc.models import foreign_building, rooms_in


def imported(tools, folder, data, path="in.ifc", **arguments):
    (folder / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return tools.call("import_file", path=path, **arguments)


@pytest.mark.parametrize(
    ("schema", "prefix", "path"), [("IFC4", "MILLI", "in.ifc"), ("IFC2X3", None, "in.ifczip"), ("IFC4", None, "in.zip")]
)
def test_spaces_become_rooms(tools, tmp_path, schema, prefix, path):
    data = foreign_building(schema, prefix).encode()
    reply = imported(tools, tmp_path, data if path == "in.ifc" else zips.pack({"a/B.IFC": data}), path)
    assert (reply["warnings"], reply["problems"]) == ([], [])
    rooms, nodes = rooms_in(tools), tools.scene.ledger.store.nodes
    office = rooms["main_office"]
    assert (office.storey, rooms["store"].storey) == (0, -1)
    assert sorted(office.outline) == [(0, -3), (0, 0), (4, -3), (4, 0)]
    assert [nodes[one].name for one in (office.face_on("back").wall, office.floor, nodes[office.id].parent)] == [
        "wall",
        "slab",
        "ground",
    ]
    assert [(one.kind, one.centre, one.width) for one in office.openings] == [("doorway", (1.5, -3.1), 1)]
    assert tools.scene.nodes["wall"].properties == {"FireRating": "F90", "Maker.FireRating": "F30"}
    assert tools.scene.nodes["main_office"].properties == {"number": "101"}


def test_rooms_follow_edits_and_reopening(open_tools, tmp_path):
    tools = open_tools()
    imported(tools, tmp_path, foreign_building())
    tools.call("delete_object", name="cellar")
    assert (len(rooms_in(tools)["main_office"].walls), rooms_in(tools)["main_office"].floor) == (1, None)
    tools.call("undo_last")
    tools.call("transform_object", name="block", position=[10, 0, 0], rotation=[0, 90, 0])
    office = rooms_in(tools)["main_office"]
    assert (len(office.walls), office.bounds) == (2, (7, 0, -4, 10, 2.6, 0))
    reopened = open_tools()
    reopened.call("query_scene")
    assert rooms_in(reopened) == rooms_in(tools)


@pytest.mark.parametrize(("east", "kept"), [(512_345.678, 512_345.678), (32_512_345.678, 345.678)])
def test_map_coordinates_keep_their_digits(tools, tmp_path, east, kept):
    assert imported(tools, tmp_path, foreign_building(east=east))["warnings"]
    office = rooms_in(tools)["main_office"]
    assert (office.bounds[0], office.area, len(office.faces)) == pytest.approx((kept, 12, 2), abs=1e-4)
    tools.call("undo_last")
    tools.call("import_file", path="in.ifc", origin="base")
    assert rooms_in(tools)["main_office"].bounds[0] == pytest.approx(-2)


def test_letters_that_were_not_escaped_are_read(tools, tmp_path):
    imported(tools, tmp_path, "\ufeff" + foreign_building().replace("Main Office", "Büro 北"))
    assert "büro_北" in rooms_in(tools)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "<ifcXML/>", "does not begin with"),
        (lambda text: text.replace("'IFC4'", "'IFC9'"), "Export it as IFC4"),
        (lambda text: text.replace("'IFC4'", "'AUTOMOTIVE_DESIGN'"), "schema 'AUTOMOTIVE_DESIGN'"),
        (lambda text: zips.pack({"in.ifc": text.encode()}), "wrong ending"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tools, tmp_path, spoil, cause):
    data = spoil(foreign_building())
    (tmp_path / "in.ifc").write_bytes(data.encode() if isinstance(data, str) else data)
    assert cause in tools.fails("import_file", path="in.ifc")["message"]


def test_spoiled_records_never_fail_inside_the_server(tools, tmp_path):
    rng, lines = random.Random(1), foreign_building().splitlines()
    for _ in range(6):
        spoiled = list(lines)
        for line in rng.sample(range(7, len(lines) - 2), 2):
            fields = spoiled[line].split(",")
            fields[rng.randrange(len(fields))] = rng.choice(["$", "#3", "'x'", "-1.E30", "()"])
            spoiled[line] = ",".join(fields)
        (tmp_path / "in.ifc").write_text("\n".join(spoiled), encoding="ascii")
        assert tools.envelope("import_file", path="in.ifc")["data"].get("error") in (None, "bad_file")


def test_a_real_house_can_be_worked_in(tools, tmp_path, shared):
    shutil.copy(shared / "samples" / "ifc_house" / "AC14-FZK-Haus.ifczip", tmp_path / "house.ifczip")
    assert tools.call("import_file", path="house.ifczip")["problems"] == []
    rooms = rooms_in(tools)
    assert {name: round(room.area, 1) for name, room in rooms.items()} == {
        "flur": 11.5, "wohnen": 29.3, "schlafzimmer": 22.1, "bad": 12.5, "buero": 13.0, "küche": 13.0, "galerie": 107.2
    }  # fmt: skip
    assert "wc" in [one["name"] for one in tools.call("query_scene", where={"room": "bad"})["objects"]]
    tools.call("add_object", kind="dresser", name="dresser", position=[2, 0, -7])
    placed = tools.call("place_object", name="dresser", relation="against", target="buero_wall_right")
    assert (placed["bounds"]["max"][0], placed["problems"]) == (pytest.approx(3.8), [])
    assert tools.call("measure_scene", kind="route", name="flur", target="bad")["reachable"]
    assert tools.call("arrange_room", room="galerie", add=[{"kind": "desk"}])["problems"] == []
    assert 2 < -tools.call("render_scene", room="galerie", width=160, height=120)["eye"][2] < 8
    cut = tools.call("render_scene", level=0, width=160, height=120)["cut_away"]
    assert "wand_ext_erdg_4" in cut
    assert "eg_fenster_1" not in cut
