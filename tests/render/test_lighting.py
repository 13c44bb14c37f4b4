"""Lights, cameras, the hours, and views of rooms."""

import numpy as np
import pytest

from scenewright import fonts, progress
from scenewright.render.request import PictureRequest
from scenewright.render.stage import Stage
from tests.render.looks import SMALL, color_of, hue, names
from tests.support import require

TOP = {"view": "top", "lighting": "night", "overlays": False, **SMALL}


def pixels(scene, **options):
    return np.asarray(scene.render(**{**SMALL, **options}).image, float)


def add_light(tools, position, name="light", **parameters):
    return tools.call("add_object", kind="light", name=name, position=position, parameters=parameters)


@pytest.fixture
def floor(tools):
    tools.call("add_primitive", name="floor", y=0.05, dimensions=[6, 0.1, 6], color="white", roughness=1)
    return tools


@pytest.fixture
def living(tools):
    tools.call(
        "add_room", name="living", width=5, depth=4, openings=[{"kind": "window", "wall": "back", "offset": 1.5}]
    )
    tools.call("add_object", kind="sofa", position=[-0.6, 0, -1.5])
    tools.call("add_object", kind="table", position=[0, 0, 0])
    for x in (-1.9, 1.9):
        tools.call("add_object", kind="wardrobe", position=[x, 0, 1.65], rotation=[0, 180, 0])
    return tools


def test_more_lumens_make_a_brighter_night_and_the_studio_ignores_them(floor):
    studio, dark = pixels(floor.scene), floor.scene.render(**TOP)
    assert "no lights" in str(dark)
    levels = [np.asarray(dark.image).mean()]
    add_light(floor, [0, 2, 0])
    for lumens in (200, 800, 3200):
        floor.call("update_object", name="light", parameters={"lumens": lumens})
        levels.append(pixels(floor.scene, **TOP).mean())
    assert (np.diff(levels) > 5).all()
    assert (pixels(floor.scene) == studio).all()
    floor.call("update_object", name="light", visible=False)
    assert pixels(floor.scene, **TOP).mean() == levels[0]


@pytest.mark.parametrize("kind", ["point", "spot", "area", "sun"])
def test_a_light_has_its_colour_and_casts_a_shadow(floor, kind):
    floor.call("add_primitive", name="screen", x=0, y=0.6, z=-1, dimensions=[0.1, 1, 1.6])
    add_light(floor, [-1.5, 1.5, 0], type=kind, look_at=[1, 0, 0], angle=140, lumens=300 if kind == "sun" else 3000)
    floor.call("set_material", name="light", color="red")
    image = pixels(floor.scene, **TOP)
    shaded, lit = image[56 - 24, 72 + 10], image[56 + 24, 72 + 10]
    assert hue(lit) == "red"
    assert shaded[0] < 0.6 * lit[0]


def test_a_spot_follows_its_target_until_it_is_turned_by_hand(floor):
    floor.call("add_primitive", name="vase", x=2, y=0.1, size=0.1)
    add_light(floor, [0, 3, 0], type="spot", look_at="Vase", angle=25)
    image = pixels(floor.scene, **TOP)
    assert image[56, 108].mean() > 3 * image[56, 36].mean()
    floor.call("transform_object", name="vase", position=[-2, 0.1, 0])
    image = pixels(floor.scene, **TOP)
    assert image[56, 36].mean() > 3 * image[56, 108].mean()
    record = floor.call("transform_object", name="light", rotation=[-90, 0, 0])
    assert (record["rotation"][0], record["parameters"]["look_at"]) == (-90, None)
    assert "nowhere" in floor.fails("add_object", kind="light", parameters={"look_at": "nowhere"})["message"]


def test_a_camera_keeps_its_point_in_the_middle_when_it_moves(tools):
    tools.call("add_primitive", name="ball", primitive="sphere", x=1, y=2, z=3, color="red")
    tools.call("add_object", kind="camera", position=[-4, 1, 0], parameters={"look_at": [1, 2, 3], "fov": 30})
    for position in ([-4, 1, 0], [5, 6, -2], [1, 9, 3]):
        tools.call("transform_object", name="camera", position=position)
        (seen,) = tools.scene.render(camera="camera", **SMALL).visible
        assert seen.pixel == pytest.approx((72, 56), abs=2)


def test_a_wall_keeps_a_lamp_in_its_own_room(tools):
    for name, x in (("lit", -1.6), ("dark", 1.6)):
        tools.call("add_room", name=name, width=2.8, depth=3, position=[x, 0, 0])
    add_light(tools, [-1, 2, 0])
    image = pixels(tools.scene, **TOP)
    assert image[56, 50].mean() > 3 * image[56, 94].mean()


def test_the_sun_comes_through_the_window_and_a_ceiling_keeps_it_out_elsewhere(living):
    from_inside = {"eye": (0, 2.2, 1), "look_at": (1, 0, -1), "overlays": False}
    sunny = pixels(living.scene, lighting="day", **from_inside)
    add_light(living, [0, 9, 0], "overcast", type="sun", lumens=1)
    patch = (sunny - pixels(living.scene, lighting="day", **from_inside)).mean(axis=2) > 30
    assert 0.01 < patch.mean() < 0.3
    living.call("delete_object", name="overcast")
    upward = {"eye": (0, 1.5, 0), "look_at": (0, 3, 0.1), "lighting": "day"}
    assert np.ptp(pixels(living.scene, **upward)[56, 72]) < 20  # Not the blue of the sky.
    assert living.scene.render(**upward, **SMALL).visible == []
    day, evening, night = (pixels(living.scene, room="living", lighting=each) for each in ("day", "evening", "night"))
    assert day.mean() > evening.mean() > 1.5 * night.mean()


def test_a_room_is_seen_level_from_a_free_place_with_its_furniture(living):
    picture = living.scene.render(room="living", **SMALL)
    assert {"sofa", "table"} <= names(picture)
    (x, y, z), data = picture.eye, picture.to_dict()
    assert (data["view"], data["look_at"][1]) == ("room", y)
    assert abs(x) < 2.5 and 1.2 < y < 1.7 and abs(z) < 2
    assert z < 1.3 or abs(x) < 1.2
    assert "wardrobe" in names(living.scene.render(room="living", focus="wardrobe", **SMALL))
    assert "living" in living.fails("render_scene", room="sofa")["message"]
    assert "eye" in living.fails("render_scene", room="living", eye=[0, 1, 0])["message"]


def test_a_room_view_keeps_upright_edges_upright(living):
    stage = Stage(living.scene.ledger.store, PictureRequest(room="living"))
    camera = stage.eye_level(800, 600, None)
    foot = 3 * camera.ahead + camera.axes[0]
    (x0, _, _, w0), (x1, _, _, w1) = (camera.projection @ [*(foot + np.array([0, y, 0])), 1] for y in (-1, 1))
    assert x0 / w0 == pytest.approx(x1 / w1)


def test_a_level_leaves_out_the_storeys_above(tools):
    for level in (0, 1):
        tools.call("add_room", name=f"storey_{level}", width=4, depth=4, position=[0, 2.8 * level, 0])
        tools.call("add_primitive", name=f"crate_{level}", y=2.8 * level + 0.5)
    for level in (0, 1):
        seen = names(tools.scene.render("top", level=level, **SMALL))
        assert seen & {"crate_0", "crate_1"} == {f"crate_{level}"}
    assert "0, 1" in tools.fails("render_scene", level=2)["message"]


def test_without_overlays_there_is_only_the_scene(scene):
    scene.add_primitive("crate", position=(0, 0.5, 0))
    plain, ruled = (pixels(scene, view="front", width=400, height=160, overlays=each)[:, :90] for each in (False, True))
    assert np.abs(np.diff(plain, axis=1)).max() <= 1 and np.abs(np.diff(plain, axis=0)).max() <= 1
    assert np.abs(np.diff(ruled, axis=1)).max() > 30


def test_compare_shows_the_checkpoint_on_the_left_from_the_same_camera(tools):
    tools.call("add_primitive", name="crate", y=0.5, color="red")
    tools.scene.checkpoint("before")
    tools.call("set_material", name="crate", color="blue")
    picture = tools.scene.render(compare="before", width=290, height=112)
    x, y = picture.visible[0].pixel
    assert (hue(color_of(picture, "crate")), hue(np.array(picture.image.getpixel((x - 146, y))))) == ("blue", "red")
    tools.call("transform_object", name="crate", position=[6, 0.5, 9])
    left = pixels(tools.scene, view="front", compare="before", width=290)[:, :144]
    assert any(hue(color) == "red" for color in left[56])
    assert "before" in tools.fails("render_scene", compare="earlier")["message"]


def test_labels_are_the_objects_own_or_a_property(tools):
    tools.call("add_primitive", name="a", properties={"asset": "P-101"})
    tools.call("add_primitive", name="b", x=3)
    tools.call("update_object", name="b", label="Main Pump")
    for options, expected in (({"labels": True}, ["a", "Main Pump"]), ({"label_by": "asset"}, ["P-101", None])):
        labels = {seen.name: seen.label for seen in tools.scene.render(width=300, height=200, **options).visible}
        assert [labels["a"], labels["b"]] == expected
    assert "asset" in tools.fails("render_scene", label_by="aset")["message"]


@pytest.mark.parametrize("name", ["стол", "桌子"])
def test_other_scripts_are_written_in_a_font_of_the_systems(scene, name):
    scene.add_primitive(name)
    picture = scene.render(labels=True, width=300, height=200)
    require(fonts.font_for("стол"), "the system has no fonts")
    assert (picture.visible[0].label == name) == bool(fonts.font_for(name)) == ("Install a font" not in str(picture))


def test_a_picture_reports_progress_and_stops_when_cancelled(living):
    shares = []
    with progress.watched(lambda share, doing: shares.append(share)):
        living.scene.render("sheet", lighting="day", **SMALL)
    assert shares == sorted(shares) and shares[-1] > 0.8
    with pytest.raises(progress.Cancelled), progress.watched(lambda *_: shares.clear(), lambda: not shares):
        living.scene.render(**SMALL)


@pytest.mark.parametrize("view", ["iso", "front", "top"])
@pytest.mark.parametrize("size", [(16, 16), (37, 90)])
def test_an_empty_scene_can_be_lit_at_any_size(scene, view, size):
    day, night = (pixels(scene, view=view, lighting=each, width=size[0], height=size[1]) for each in ("day", "night"))
    assert day.mean() > 2 * night.mean()
