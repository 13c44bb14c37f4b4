"""Rounded boxes and text, checked with trimesh and against their formulas."""

import io
import math

import numpy as np
import pytest
import trimesh
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from scenewright import SceneError

MM = 0.001


def exported(tools, name):
    path = tools.call("export_scene", path=f"{name}.stl", pattern=name, up="y")["path"]
    return trimesh.load_mesh(path)


def rounded_area(width, depth, radius):
    return width * depth - (4 - math.pi) * radius**2


@pytest.mark.parametrize("radius", [0, 1, 2, 6, 25])
def test_a_hollow_box_has_the_volume_of_its_formula(tools, radius):
    parameters = {"width": 0.08, "height": 0.03, "depth": 0.05, "radius": radius * MM, "wall": 2 * MM}
    tools.call("add_object", kind="rounded_box", name="box", parameters=parameters | {"edges": "vertical"})
    mesh = exported(tools, "box")
    assert (mesh.is_watertight, mesh.body_count) == (True, 1)
    assert mesh.bounds == pytest.approx(np.array([[-40, 0, -25], [40, 30, 25]]), abs=1e-4)
    expected = 30 * rounded_area(80, 50, radius) - 28 * rounded_area(76, 46, max(radius - 2, 0))
    assert mesh.volume == pytest.approx(expected, rel=0.001)


def test_a_box_rounded_all_over_has_the_volume_of_its_formula(scene):
    scene.add_object("rounded_box", "box", {"width": 4, "height": 2, "depth": 3, "radius": 0.5})
    expected = 3 * 1 * 2 + 2 * 0.5 * (3 + 2 + 6) + math.pi * 0.25 * (3 + 1 + 2) + 4 / 3 * math.pi * 0.125
    assert scene.measure_solid("box")["volume"] == pytest.approx(expected, rel=0.001)


def test_the_wall_is_even_in_the_corners_and_the_top_is_open(scene):
    scene.add_object("rounded_box", "box", {"radius": 8 * MM, "wall": 2 * MM})
    centre = np.array([32, 8, 17]) * MM
    for way in np.array([(1, -1, 1), (1, 0, 1), (1, -2, 0.3)]):
        way = way / np.linalg.norm(way)
        assert scene.measure_ray(centre, way)["distance"] == pytest.approx(6 * MM, rel=0.002)
        assert scene.measure_ray(centre + way * 20 * MM, -way)["distance"] == pytest.approx(12 * MM, rel=0.002)
    assert scene.measure_ray((0, 1, 0), (0, -1, 0))["point"][1] == pytest.approx(2 * MM)


@pytest.mark.parametrize(
    ("kind", "parameters", "said"),
    [
        ("rounded_box", {"wall": 0.03}, "less than 25 mm"),
        ("rounded_box", {"wall": 0.012, "height": 0.01}, "less than 10 mm"),
        ("rounded_box", {"radius": 0.02}, "at most 15 mm"),
        ("text", {"text": " \n"}, "at least one letter"),
        ("text", {"text": "a\U0010fffd"}, r"U\+10FFFD"),
        ("text", {"text": "سلام"}, "reordered or joined"),
        ("text", {"font": "No Such Family"}, "Leave font out"),
        ("text", {"text": "x" * 1001}, "the most is 1,000"),
    ],
)
def test_what_cannot_be_made_says_what_would_work(scene, kind, parameters, said):
    with pytest.raises(SceneError, match=said):
        scene.add_object(kind, parameters=parameters)
    assert not scene.ledger.store.nodes


@pytest.mark.parametrize(("text", "bodies", "holes"), [("B", 1, 2), ("HOLE 8", 5, 3), ("i\ne\u0301", 4, 1)])
def test_letters_have_their_holes(tools, text, bodies, holes):
    tools.call("add_object", kind="text", parameters={"text": text})
    mesh = exported(tools, "text")
    assert (mesh.is_watertight, mesh.body_count, mesh.euler_number) == (True, bodies, 2 * (bodies - holes))
    assert mesh.bounds[0][1] == pytest.approx(0, abs=1e-5)


def test_height_is_that_of_capitals_unless_the_text_must_shrink(scene):
    made = scene.add_object("text", parameters={"text": "HE", "height": 0.02, "depth": 0.003})
    assert made.dimensions[1:] == pytest.approx((0.02, 0.003))
    shrunk = scene.update("text", parameters={"max_width": made.dimensions[0] / 2})
    assert shrunk.dimensions[1:] == pytest.approx((0.01, 0.003))


def font_file():
    """Its H is one bar. Its T is two bars that cross, and moves a fifth of a capital toward an H before it."""

    def bars(*boxes):
        pen = TTGlyphPen(None)
        for left, bottom, right, top in boxes:
            pen.moveTo((left, bottom))
            for corner in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(corner)
            pen.closePath()
        return pen.glyph()

    glyphs = {".notdef": bars(), "H": bars((0, 0, 100, 500)), "T": bars((0, 200, 500, 300), (200, 0, 300, 500))}
    builder, data = FontBuilder(1000), io.BytesIO()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord("H"): "H", ord("T"): "T"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    builder.setupHorizontalHeader()
    builder.setupPost()
    builder.addOpenTypeFeatures("feature kern { pos H T -100; } kern;")
    builder.save(data)
    return data.getvalue()


def test_a_font_file_with_kerning_and_overlapping_contours(tools, tmp_path):
    (tmp_path / "own.ttf").write_bytes(font_file())
    parameters = {"text": "HT", "font": "own.ttf", "height": 5 * MM, "depth": MM}
    tools.call("add_object", kind="text", parameters=parameters)
    mesh = exported(tools, "text")
    assert (mesh.body_count, mesh.extents[0], mesh.volume) == pytest.approx((2, 9, 5 + 9))

    (tmp_path / "cut.ttf").write_bytes(font_file()[:200])
    for change, said in (
        ({"text": "HAT"}, "no 'A'"),
        ({"font": "cut.ttf"}, "damaged"),
        ({"font": "../a.ttf"}, "not be read"),
    ):
        assert said in tools.fails("update_object", name="text", parameters=change)["message"]


@pytest.mark.parametrize(("operation", "sign"), [("union", 1), ("subtract", -1)])
def test_text_is_raised_or_engraved_in_a_recipe_in_millimetres(scene, operation, sign):
    plate = {"width": 40, "height": 3, "depth": 20, "radius": 0}
    letters = {"text": "=name", "height": 8, "depth": 2, "anchor": "middle"}
    steps = [
        ("add_object", {"kind": "rounded_box", "parameters": plate}),
        ("add_object", {"kind": "text", "parameters": letters, "position": [0, 3, 0], "rotation": [-90, 0, 0]}),
        ("combine_objects", {"operation": operation, "names": ["rounded_box", "text"]}),
    ]
    scene.define_kind("tag", "", {"name": "Bo8"}, [{"tool": t, "arguments": a} for t, a in steps], units="mm")
    scene.add_object("tag")
    scene.add_object("text", parameters={"text": "Bo8", "height": 8 * MM, "depth": MM}, position=(1, 0, 0))
    found = scene.measure_print("tag")
    assert (found["watertight"], found["bodies"]) == (True, 1)
    assert found["volume"] == pytest.approx(2400e-9 + sign * scene.measure_solid("text")["volume"])


def test_messages_about_small_parts_speak_in_millimetres(tools):
    assert "80 × 30 × 50 mm" in tools.envelope("add_object", kind="rounded_box")["message"]
    peg = {"name": "peg", "dimensions": [0.004] * 3, "position": [0.1, 0.002, 0]}
    assert "at (100, 2, 0) mm, 4 × 4 × 4 mm" in tools.envelope("add_primitive", **peg)["message"]
    steps = [
        {"tool": "add_primitive", "arguments": {"name": "large", "dimensions": [20, 20, 20]}},
        {"tool": "add_primitive", "arguments": {"name": "small", "dimensions": [10, 10, 10], "x": 50}},
        {"tool": "place_object", "arguments": {"name": "large", "relation": "inside", "target": "small"}},
    ]
    assert "20 × 20 mm" in tools.fails("define_kind", name="misfit", steps=steps, units="mm")["message"]


def test_dimensions_resize_text_of_several_lines(scene):
    scene.add_object("text", parameters={"text": "A\nB\nC"})
    assert scene.transform("text", dimensions=(0.01, 0.02, 0.003)).dimensions == pytest.approx((0.01, 0.02, 0.003))
