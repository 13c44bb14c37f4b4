"""What a picture needs before it goes to a client."""

from itertools import product

import numpy as np
import pytest

from scenewright.render.request import PictureRequest
from scenewright.render.stage import Stage

SMALL = {"width": 120, "height": 90}


def seen(scene, *view, **options):
    return {one.name for one in scene.render(*view, **SMALL, **options).visible}


@pytest.mark.parametrize(("kind", "size", "back"), [("sofa", [3.8, 3.9], -1.45), ("bed", [3.4, 3.6], -0.7)])
@pytest.mark.parametrize("turn", [0, 90])
def test_a_room_s_main_piece_is_whole_in_its_picture(tools, kind, size, back, turn):
    tools.call("add_building", name="flat", rooms=[{"name": "den", "size": size[:: -1 if turn else 1]}])
    position = [back, 0, 0] if turn else [0, 0, back]
    tools.call("add_object", kind=kind, position=position, rotation=[0, turn, 0])
    tools.call("add_object", kind="wardrobe", position=[1.1, 0, 1.35], rotation=[0, 180, 0])
    store = tools.scene.ledger.store
    camera = Stage(store, PictureRequest(room="den")).eye_level(800, 600, None)
    for corner in product(*np.reshape(store.world.bounds(store.require(kind).id), (2, 3)).T):
        x, y, _, w = camera.projection @ [*(corner - camera.eye), 1]
        assert 0 < x / w < 800 and 0 < y / w < 600


def test_zones_are_overlays_and_do_not_show_at_eye_level(tools):
    tools.call("add_room", name="den", width=6, depth=6)
    tools.call("add_object", kind="zone", parameters={"width": 5, "depth": 5})
    for view in ("top", "plan"):
        assert "zone" in seen(tools.scene, view)
        assert "zone" not in seen(tools.scene, view, overlays=False)
    assert "zone" not in seen(tools.scene, room="den")
    assert "zone" in seen(tools.scene, room="den", focus="zone")


def test_a_dark_room_is_reported_though_another_has_a_lamp(tools):
    rooms = [{"name": "den", "size": [3, 3]}, {"name": "study", "size": [3, 3], "beside": "den", "side": "right"}]
    tools.call("add_building", name="flat", rooms=rooms)
    tools.call("add_object", kind="light", position=[0, 2, 0])
    assert not tools.scene.render(room="den", lighting="night", **SMALL).warnings
    assert "'study' has no lights" in tools.scene.render(room="study", lighting="night", **SMALL).warnings[0]


def test_a_focus_out_of_doors_leaves_roofs_on(tools):
    tools.call("add_building", name="hut", rooms=[{"name": "den", "size": [4, 4]}], roof="gable")
    tools.call("add_object", kind="fence", parameters={"path": [[-9, -9], [9, -9], [9, 9], [-9, 9]]})
    tools.call("add_object", kind="chair")
    assert not tools.scene.render(focus="fence", **SMALL).cut_away
    assert "chair" in seen(tools.scene, focus="chair")


def test_an_engraving_shows_from_below(tools):
    tools.call("add_primitive", name="lid", position=[0, 0.001, 0], dimensions=[0.06, 0.002, 0.04], color="orange")
    plain = np.asarray(tools.scene.render("bottom", overlays=False, width=240, height=180).image, int)
    tools.call("add_primitive", name="stamp", dimensions=[0.01, 0.0008, 0.01])
    tools.call("combine_objects", operation="subtract", names=["lid", "stamp"])
    engraved = np.asarray(tools.scene.render("bottom", overlays=False, width=240, height=180).image, int)
    assert plain[90, 120, 0] > 230
    assert (plain - engraved)[60:120, 90:150, 0].max() > 60
