"""Each format, read back by a library that is not ours."""

import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from ezdxf import bbox
from PIL import Image

from scenewright import fonts
from scenewright.formats.drawings import pdf
from tests.drawing.marks import measurements, words
from tests.support import require

AWKWARD = ["90%%d \\P ^J {x} \\U+0041", "<b>&amp; ]]> \"'", "(a) \\ %<b>%", "客厅 沙发"]


def pdf_pages(tools, **arguments):
    return list(
        pypdfium2.PdfDocument(Path(tools.call("export_scene", path="plan.pdf", **arguments)["path"]).read_bytes())
    )


def svg_words(tools, **arguments):
    root = ElementTree.parse(tools.call("export_scene", path="plan.svg", **arguments)["path"]).getroot()
    return [element.text for element in root.findall(".//{*}text")]


def test_dxf_is_in_millimetres_with_layers_arcs_and_dimensions(room, dxf):
    room.call("add_primitive", name="crate", primitive="cube", position=[1, 0.5, -1], dimensions=[1, 1, 0.6])
    space = dxf()
    assert space.doc.header["$INSUNITS"] == 4
    for layer, box in {"WALLS": (-2620, -2120, 2620, 2120), "FURNITURE": (500, 700, 1500, 1300)}.items():
        extent = bbox.extents(space.query(f'*[layer=="{layer}"]'))
        assert (*extent.extmin.vec2, *extent.extmax.vec2) == pytest.approx(box, abs=0.01)
    (arc,) = space.query('ARC[layer=="DOORS"]')
    assert (*arc.dxf.center.vec2, arc.dxf.radius) == pytest.approx((1450, -2000, 900))
    assert (arc.dxf.start_angle, arc.dxf.end_angle) == pytest.approx((90, 180))
    assert {5240, 4240, 5000, 4000, 900, 1200} <= set(measurements(space))
    for dimension in space.query("DIMENSION"):
        (figure,) = dimension.get_geometry_block().query("MTEXT")
        assert figure.text == f"{dimension.get_measurement():.0f}"
    assert {"study", "20.0 m²", "5000 × 4000", "crate"} <= set(words(space))


@pytest.mark.parametrize(("scale", "paper"), [(None, "1:20 on A3"), (50, "1:50 on A4"), (10, "1:10 on A1")])
def test_pdf_is_true_to_its_scale(room, scale, paper):
    (page,) = pdf_pages(room, scale=scale)
    assert paper in page.get_textpage().get_text_range()
    wall = np.all(np.asarray(page.render(scale=1).to_pil().convert("RGB")) == (0x3A, 0x3E, 0x45), axis=2)
    columns = np.flatnonzero(wall.sum(axis=0) > 100)
    assert np.ptp(columns) / 72 * 25.4 == pytest.approx(5240 / int(paper[2:4]), abs=1.2)


def test_a_scale_too_large_for_any_sheet_is_refused(room):
    assert "Send scale 10 or more" in room.fails("export_scene", path="plan.pdf", scale=1)["message"]
    assert "scale" in room.fails("export_scene", path="plan.pdf", scale=0)["message"]


def test_labels_stay_text_in_every_format(room, dxf):
    for number, label in enumerate(AWKWARD):
        room.call(
            "add_primitive",
            name=f"box_{number}",
            primitive="cube",
            position=[-1, 0.2, number - 1.5],
            dimensions=[2.6, 0.4, 0.5],
        )
        room.call("update_object", name=f"box_{number}", label=label)
    assert set(AWKWARD) <= set(words(dxf()))
    assert set(AWKWARD) <= set(svg_words(room))
    text = pdf_pages(room)[0].get_textpage().get_text_range()
    assert [label for label in AWKWARD if label not in text] == []


def test_a_property_with_control_characters_is_one_line(room, dxf):
    room.call("add_object", kind="table", properties={"note": "a\n0\nEOF\x00\uffffb"})
    assert "a 0 EOF b" in words(dxf(label_by="note"))
    assert "a 0 EOF b" in svg_words(room, label_by="note")
    assert "note" in room.fails("export_scene", path="plan.svg", label_by="nite")["message"]


def test_chinese_needs_no_truetype_font_in_a_pdf(room, monkeypatch):
    monkeypatch.setattr(pdf.fonts, "runs_of", lambda text, truetype_only: None)
    room.call("update_object", name="study", label="书房")
    assert "书房" in pdf_pages(room)[0].get_textpage().get_text_range()


def test_chinese_is_drawn_in_a_picture(room):
    require(fonts.font_for("书房客厅"), "no font here has Chinese letters")
    pictures = []
    for label in ("书房", "客厅"):
        room.call("update_object", name="study", label=label)
        pictures.append(room.scene.render("plan"))
    assert not pictures[0].numbers
    assert pictures[0].image != pictures[1].image


def test_levels(room, dxf):
    room.call("add_room", name="attic", width=5, depth=4, position=[0, 2.8, 0])
    room.call("add_object", kind="stairs", position=[2, 0, 0], parameters={"height": 2.8, "depth": 3})
    room.call("add_object", kind="desk", position=[-1, 2.8, -1])
    lower, upper = set(words(dxf())), set(words(dxf(level=1)))
    assert {"study", "UP"} <= lower - upper
    assert {"attic", "desk", "DN"} <= upper - lower
    assert "Send level" in room.envelope("export_scene", path="plan.svg")["data"]["warnings"][0]
    assert ["attic" in page.get_textpage().get_text_range() for page in pdf_pages(room)] == [False, True]
    assert len(pdf_pages(room, level=1)) == 1
    assert "Choose from 0, 1" in room.fails("render_scene", view="plan", level=2)["message"]
    assert "desk" in [seen.name for seen in room.scene.render("plan", focus="desk").visible]


def test_an_empty_scene_has_a_blank_picture_and_no_file(tools):
    assert tools.call("render_scene", view="plan")["total"] == 0
    assert tools.fails("export_scene", path="plan.dxf")["data"]["error"] == "empty_scene"


def test_the_picture_points_at_what_it_lists(room):
    room.call("add_object", kind="table", position=[1, 0, -1], properties={"state": "new"})
    picture = room.scene.render("plan", color_by="state", overlays=False)
    color = {seen.name: picture.image.getpixel(seen.pixel) for seen in picture.visible}
    assert color["table"][2] > color["table"][0] + 60
    assert max(color["study_wall_left"]) < 90


def test_any_size_of_picture(room):
    for size in ((16, 16), (2048, 16), (100, 900)):
        assert room.scene.render("plan", width=size[0], height=size[1], labels=True).image.size == size


def test_through_a_client(client, tmp_path):
    client.call("add_room", name="study")
    client.call("render_scene", view="plan", path="plan.png")
    client.call("export_scene", path="plan.pdf")
    assert Image.open(io.BytesIO((tmp_path / "plan.png").read_bytes())).size == (800, 600)
    assert (tmp_path / "plan.pdf").read_bytes().startswith(b"%PDF")
