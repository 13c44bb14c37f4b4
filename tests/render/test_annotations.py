"""Labels, color_by and legends."""

import numpy as np
import pytest
from PIL import Image

from scenewright import SceneError, fonts
from scenewright.core.node import Live
from scenewright.render.canvas import Canvas, Captions
from scenewright.render.coloring import NEUTRAL, PROBLEM_COLORS, RAMP
from scenewright.render.labels import write_labels
from tests.render.looks import color_at, color_of, hue, render

MEDIUM = {"width": 400, "height": 300}


def row_of(scene, key, values):
    for index, value in enumerate(values):
        scene.add_primitive(f"box_{index}", position=(2 * index, 0.5, 0), color="pink", properties={key: value})


def painted(picture, name, palette):
    """The colour of `palette` that is nearest to how the object looks."""
    return min(palette, key=lambda color: np.abs(color_of(picture, name) - tuple(bytes.fromhex(color[1:]))).sum())


def swatches(picture):
    return {swatch.value: swatch.count for swatch in picture.legend.swatches}


def test_labels_are_drawn_and_leave_every_listed_pixel_as_it_was(scene):
    scene.add_primitive("crate", position=(0, 0.5, 0), color="red")
    scene.duplicate("crate", grid=(6, 1, 6), spacing=(1.3, 0, 1.3))
    plain, labelled = scene.render(**MEDIUM), scene.render(labels=True, **MEDIUM)
    assert (np.asarray(plain.image) != np.asarray(labelled.image)).any(axis=2).mean() > 0.05
    assert all((color_at(plain, seen.pixel) == color_at(labelled, seen.pixel)).all() for seen in labelled.visible)
    written = [seen for seen in labelled.visible if seen.label == seen.name]
    assert 10 < len(written) < 36
    assert f"No room to label {36 - len(written)} objects" in labelled.warnings[0]


def test_labels_never_overlap_or_leave_the_picture(monkeypatch):
    boxes = []
    monkeypatch.setattr(Canvas, "box", lambda self, box, *style: boxes.append(box))
    pixels = np.random.default_rng(1).integers(0, 300, (40, 2)).tolist()
    canvas = Canvas(Image.new("RGB", (300, 300)), 12)
    named = {f"thing_{i}": pixel for i, pixel in enumerate(pixels)}
    write_labels(canvas, named, {name: name for name in named}, np.zeros((300, 300)), Captions())
    assert len(boxes) > 20
    assert np.min(boxes) >= 0 and np.max(boxes) <= 300
    for index, a in enumerate(boxes):
        assert all(a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1] for b in boxes[:index])


def test_what_no_font_can_draw_gets_a_number_that_the_reply_explains(scene, monkeypatch):
    monkeypatch.setattr(fonts, "runs_of", lambda text: None)
    for index, name in enumerate(["桌子", "कुर्सी", "lamp"]):
        scene.add_primitive(name, position=(2 * index, 0.5, 0), properties={"kind": "家具"})
    picture = scene.render(labels=True, color_by="kind", **MEDIUM)
    labels = {seen.name: seen.label for seen in picture.visible}
    assert labels.pop("lamp") == "lamp"
    assert picture.to_dict()["numbers"] == {"#1": "家具", **{label: name for name, label in labels.items()}}
    assert f"{labels['桌子']} is 桌子" in str(picture)
    assert "fonts-noto-cjk" in str(picture)


def test_numbers_get_a_ramp_and_live_state_wins(scene):
    row_of(scene, "temp", [10, 20.0, 12, None, "n/a"])
    store = scene.ledger.store.copy()
    store.set_live({store.require("box_2").id: Live({"temp": 30})})
    picture = render(store, "top", color_by="temp", **MEDIUM)
    palette = [RAMP[0], RAMP[50], RAMP[100], NEUTRAL]
    assert [painted(picture, f"box_{index}", palette) for index in range(4)] == palette
    assert picture.legend.range == (10, 30)
    assert swatches(picture) == {"not a number": 1, "no value": 1}
    strip = np.asarray(picture.image)[-45:].reshape(-1, 3).astype(int)
    assert {"red", "green", "blue"} <= {hue(color) for color in strip}


@pytest.mark.parametrize("values", [[5, 5], [-1e308, 1e308], [0, 5e-324]])
def test_a_ramp_survives_any_range(scene, values):
    row_of(scene, "load", values)
    assert scene.render(color_by="load", **MEDIUM).legend.range == tuple(values)


def test_other_values_get_categories_and_the_rare_ones_share_a_colour(scene):
    row_of(scene, "status", ["ok", "ok", True, [1], *"abcdefgh"])
    picture = scene.render("top", color_by="status", width=600, height=300)
    colors = {swatch.value: swatch.color for swatch in picture.legend.swatches}
    assert swatches(picture).items() >= {"ok": 2, "true": 1, "[1]": 1, "other values": 2}.items()
    found = [painted(picture, f"box_{index}", colors.values()) for index in (0, 1, 2, 11)]
    assert found == [colors[value] for value in ("ok", "ok", "true", "other values")]
    assert scene.get("box_0").color == "#ffc0cb"


def test_a_groups_property_colours_its_members(scene):
    scene.add_primitive("zone", "group", properties={"owner": "stores"})
    scene.add_primitive("crate", parent="zone")
    assert swatches(scene.render(color_by="owner", **MEDIUM)) == {"stores": 1}


def test_an_unknown_property_names_the_near_ones(scene):
    row_of(scene, "temperature", [1])
    with pytest.raises(SceneError, match="Did you mean 'temperature'"):
        scene.render(color_by="temprature")


def test_problems_are_painted_by_kind(scene):
    for name, position in {"fine": (0, 0.5, 0), "a": (2, 0.5, 0), "b": (2.6, 0.5, 0), "balloon": (5, 3, 0)}.items():
        scene.add_primitive(name, position=position, color="green")
    picture = scene.render("top", color_by="problems", **MEDIUM)
    found = [painted(picture, name, [NEUTRAL, *PROBLEM_COLORS.values()]) for name in ("fine", "a", "b", "balloon")]
    assert found == [NEUTRAL, *(PROBLEM_COLORS[kind] for kind in ("overlap", "overlap", "floating"))]
    assert swatches(picture) == {"overlap": 2, "floating": 1, "no problem": 1}
