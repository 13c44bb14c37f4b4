"""What a sheet needs before it goes to a client."""

import ezdxf.bbox
import pypdfium2
import pytest
import shapely

from tests.drawing.marks import drawn, lines, measurements, texts, words

ROUTE = {"name": "hall", "target": "study", "width": 0.7}


@pytest.fixture
def flat(tools):
    """The door is 900 wide, and 1150 from the back wall."""
    rooms = [{"name": "hall", "size": [3, 4]}, {"name": "study", "size": [3, 4], "beside": "hall", "side": "right"}]
    tools.call("add_building", name="flat", rooms=rooms, openings=[{"kind": "door", "at": [1.56, -0.4], "width": 0.9}])
    return tools


def test_a_title_is_on_every_format(flat, dxf):
    title = "Flat on the second floor, for a client with a long name & a wheelchair <Option B>"
    page = pypdfium2.PdfDocument(flat.call("export_scene", path="plan.pdf", title=title)["path"])[0]
    assert title in " ".join(page.get_textpage().get_text_range().split())
    assert f"{title}: Floor plan" in words(dxf(title=title))


def test_an_inner_door_has_its_width_and_its_distance_from_a_corner(flat, dxf):
    assert {900, 1150} <= set(measurements(dxf()))


def test_a_wheelchair_s_route_shows_where_it_can_turn(flat, dxf):
    def circles(route):
        return dxf(route=route).query('LWPOLYLINE[layer=="TURNING_CIRCLES"]')

    flat.call("add_primitive", position=[3.12, 1, -1], dimensions=[3, 2, 2])
    wheelchair = ROUTE | {"step": 0.02}
    flat.call("transform_object", name="*door*1", dz=1.4)
    box = ezdxf.bbox.extents(circles(wheelchair))
    assert (box.size.x, box.size.y) == pytest.approx((1500, 1500), abs=5) and -2000 <= box.extmin.y < box.extmax.y <= 0
    assert "Turning circle of 1.5 m, with doors shut" in words(dxf(route=wheelchair))
    assert not circles(ROUTE) and not circles(wheelchair | {"height": 2})
    flat.call("add_primitive", position=[4, 1, 1], dimensions=[1.24, 2, 2])
    flat.call("add_primitive", position=[3.1, 1, 1], dimensions=[0.5, 2, 2])
    assert not circles(wheelchair)


def test_a_name_that_only_begins_like_an_id_is_not_written_over_a_label(flat, dxf):
    for name, x in (("b1_bed", 0), ("p101_a", 3)):
        flat.call("add_object", kind="bed", name=name, label="Double bed", position=[x, 0, 0.9])
    written = words(dxf(labels=True))
    assert "p101_a" in written and "b1_bed" not in written


def test_a_route_is_drawn_as_wide_as_it_is_and_explained(flat, dxf):
    space = dxf(route=ROUTE)
    line, swept = (ezdxf.bbox.extents(space.query(f'LWPOLYLINE[layer=="{one}"]')) for one in ("ROUTES", "ROUTE_WIDTHS"))
    assert line.extmin.x - swept.extmin.x == pytest.approx(350, abs=5)
    assert any(word.startswith("Route, hall to study: 0.7 m wide") for word in words(space))
    assert any("to study" in word for word in words(dxf(route=ROUTE | {"target": "*"})))
    assert "No way through" in flat.envelope("export_scene", path="plan.svg", route=ROUTE | {"width": 1.2})["message"]
    assert ".pdf" in flat.fails("export_scene", path="flat.glb", route=ROUTE)["message"]


def test_the_legend_lists_only_what_is_drawn(flat, dxf):
    legend = {"Service clearance", "Zone, to be kept clear"}
    assert not legend & set(words(dxf()))
    flat.call("add_object", kind="zone", parameters={"width": 1, "depth": 1, "keep_clear": True})
    flat.call("add_object", kind="cabinet", position=[3, 0, 0])
    flat.call("update_object", name="cabinet", access={"front": 0.5})
    assert legend <= set(words(dxf()))
    drawing = drawn(flat.scene, scale=50)
    assert next(text.size for text in texts(drawing) if text.text == "zone") == pytest.approx(3 * drawing.mm)


def test_a_machine_shows_its_id_as_typed_and_its_designation_clear_of_lines(tools, dxf):
    tools.call("add_object", kind="machine", name="M-07", properties={"asset": "M-07", "kW": 11})
    tools.call("update_object", name="m_07", label="CNC lathe")
    tools.call("add_object", kind="machine", name="machine_2", position=[40, 0, 0])
    tools.call("update_object", name="machine_2", label="Saw")
    drawing = drawn(tools.scene, labels=True, scale=100)
    labels = [text for text in texts(drawing) if text.layer.name == "LABELS"]
    assert sorted(text.text for text in labels) == ["CNC lathe", "M-07", "Saw"]
    assert not lines(drawing, "FURNITURE").intersects(shapely.union_all([text.outline() for text in labels]))
    assert {"M-07", "11"} <= set(words(dxf(label_by="asset, kW")))


def test_a_stove_keeps_its_rings_and_its_label_stays_in_its_room(flat):
    flat.call("add_object", kind="stove", position=[1.2, 0, 1.4])
    plain, labelled = drawn(flat.scene), drawn(flat.scene, labels=True)
    assert lines(labelled, "FURNITURE").length == pytest.approx(lines(plain, "FURNITURE").length)
    assert next(text for text in texts(labelled) if text.text == "stove").middle[0] < 1.5


def test_a_tree_is_two_circles_and_shows_its_label_only_if_asked(tools):
    tools.call("add_object", kind="tree")
    tools.call("update_object", name="tree", label="tree-col")
    assert len(lines(drawn(tools.scene), "FURNITURE").geoms) == 2
    assert not drawn(tools.scene).labelled
    assert list(drawn(tools.scene, labels=True).labelled.values()) == ["tree-col"]


@pytest.mark.parametrize(("side", "title"), [(12, "Floor plan"), (60, "Site plan")])
def test_a_rim_of_land_does_not_make_a_site_plan(flat, side, title):
    flat.call("add_object", kind="terrain", parameters={"width": side, "depth": side, "height": 1}, position=[1, -1, 0])
    assert drawn(flat.scene).title.startswith(title)


def test_an_export_names_the_rooms_in_which_a_wheelchair_cannot_turn(flat):
    wheelchair = ROUTE | {"step": 0.02}
    assert not flat.call("export_scene", path="plan.svg", route=wheelchair)["warnings"]
    flat.call("update_object", name="study", parameters={"width": 1.3, "side": "right"})
    (warning,) = flat.call("export_scene", path="plan.svg", route=wheelchair)["warnings"]
    assert "No 1.5 m turning circle fits in study" in warning
