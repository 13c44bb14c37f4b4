"""Calls in the forms that models bring from other 3D programs."""

import io

import pytest
from PIL import Image as Pillow

from scenewright.core.material import Image, Material, Texture
from scenewright.core.update import painted
from scenewright.spatial import duplicate


def test_add_primitive_takes_a_position(tools):
    assert tools.call("add_primitive", position=[1, 2, 3])["position"] == [1, 2, 3]
    assert "not both" in tools.fails("add_primitive", position=[1, 2, 3], y=0)["message"]


@pytest.mark.parametrize(
    ("tool", "sent", "meant"),
    [
        ("add_primitive", "type", "primitive"),
        ("add_primitive", "shape", "primitive"),
        ("add_primitive", "scale", "dimensions"),
        ("add_primitive", "location", "position"),
        ("add_primitive", "radius", "size"),
        ("transform_object", "x", "position"),
        ("transform_object", "size", "dimensions"),
        ("add_object", "type", "kind"),
        ("add_object", "dimensions", "parameters"),
        ("query_scene", "name", "pattern"),
    ],
)
def test_another_programs_word_is_answered_with_ours(tools, tool, sent, meant):
    assert f"Send {meant!r} instead" in tools.fails(tool, **{sent: 1})["message"]


@pytest.mark.parametrize(
    ("sent", "color", "opacity"),
    [
        *((red, "#ff0000", 1) for red in ([255, 0, 0], [1, 0, 0], "[1.0, 0, 0]", "0xff0000", 0xFF0000, [1, 0, 0, 1])),
        *((red, "#ff0000", 0.5) for red in ("rgba(255,0,0,0.5)", "#ff000080", [255, 0, 0, 0.5], "rgb(255 0 0 / 50%)")),
        (0x0000FF, "#0000ff", 1),
        (333333, "#333333", 1),
        ("rgb(1, 0, 0)", "#010000", 1),
        ([0.2, 0.4, 0.6], "#336699", 1),
    ],
)
def test_colours_in_any_usual_form(tools, sent, color, opacity):
    tools.call("add_primitive", name="painted")
    for made in (
        tools.call("add_primitive", color=sent),
        tools.call("set_material", name="painted", color=sent),
        tools.call("add_object", kind="table", color=sent),
        tools.call("add_furniture", kind="table", color=sent),
    ):
        assert (made["color"], made.get("opacity", 1)) == (color, opacity)


def test_an_opacity_that_is_sent_wins_over_the_colours(tools):
    assert tools.call("add_primitive", color="#ff000080", opacity=0.9)["opacity"] == 0.9


@pytest.mark.parametrize(
    ("mode", "alpha", "expected"), [("RGB", 255, "opaque"), ("RGBA", 255, "opaque"), ("RGBA", 9, "blend")]
)
def test_full_opacity_is_opaque_again_unless_the_texture_has_holes(mode, alpha, expected):
    Pillow.new("RGBA", (2, 2), (9, 9, 9, alpha)).convert(mode).save(png := io.BytesIO(), "PNG")
    material = Material(textures=(Texture("color", Image(png.getvalue())),))
    assert painted(painted(material, {"opacity": 0.5}), {"opacity": 1}).alpha_mode == expected


def test_a_copys_bounds_cover_its_children(tools):
    tools.call("add_primitive", name="post", y=0.5)
    tools.call("add_primitive", name="flag", y=1.5, parent="post")
    assert tools.call("duplicate_object", name="post", offset=[3, 0, 0])["bounds"]["max"] == [3.5, 2, 0.5]


@pytest.mark.parametrize(
    "layout",
    [
        {"count": 1_000_000, "offset": [11, 0, 0]},
        {"grid": [1000, 1, 1000], "spacing": [1, 0, -20_000]},
        {"count": 1_000_000, "center": [0, 0, 0], "offset": [0, 11, 0]},
        {"count": 1_000_000, "center": [6e6, 0, 0]},
    ],
)
def test_copies_past_the_edge_of_the_world_are_refused_before_any_is_made(tools, monkeypatch, layout):
    tools.call("add_primitive")
    monkeypatch.delattr(duplicate, "_add_copies")
    assert "from the origin" in tools.fails("duplicate_object", name="cube", **layout)["message"]
