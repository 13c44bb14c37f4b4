"""Path-traced pictures. They are tiny, and the rasteriser is the check on where things are."""

from importlib.util import find_spec

import numpy as np
import pytest

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.material import Image, Texture
from scenewright.core.store import Store
from scenewright.render import scales
from scenewright.render.photo import shot, surfaces
from tests.render.looks import color_of, hue, mesh_node, names, png, render, square
from tests.support import require

TINY = {"width": 56, "height": 40, "overlays": False}


@pytest.fixture(autouse=True)
def _extra():
    require(find_spec("mitsuba") and find_spec("pyoidn"), "the photo extra")


@pytest.fixture
def child(monkeypatch):
    """The processes that photos have started."""
    started, start = [], shot._TRACER._process
    monkeypatch.setattr(shot._TRACER, "_process", lambda: started.append(start()) or started[-1])
    return started


def photo(scene, **options):
    return scene.render(quality="photo", **{**TINY, **options})


def test_a_room_matches_the_fast_picture_by_day_and_by_its_lamp(tools):
    tools.call("add_room", name="den", width=4, depth=4, openings=[{"kind": "window", "wall": "back"}])
    tools.call("add_object", kind="sofa", position=[-1.5, 0, 0], rotation=[0, 90, 0], color="#2040c0")
    tools.call("add_object", kind="lamp", position=[-1.5, 0, -1.5], parameters={"height": 1.6, "lumens": 1500})
    for lighting in ("day", "night"):
        fast, traced = (tools.scene.render(room="den", lighting=lighting, quality=q, **TINY) for q in ("fast", "photo"))
        assert traced.visible == fast.visible
        levels = [np.asarray(each.image, float).ravel() for each in (fast, traced)]
        assert np.corrcoef(levels)[0, 1] > 0.85
        assert levels[1].mean() == pytest.approx(levels[0].mean(), rel=0.25)


def test_daylight_starts_within_the_window_and_what_its_panes_mirror_does_not_veil_the_view(tools, monkeypatch):
    tools.call("add_room", name="den", width=4, depth=4, openings=[{"kind": "window", "wall": "back", "width": 2}])
    jobs, describe = [], shot._job
    monkeypatch.setattr(shot, "_job", lambda *given: jobs.append(describe(*given)) or jobs[-1])
    taken, darkroom = [], shot.Darkroom
    monkeypatch.setattr(shot, "Darkroom", lambda *given: taken.extend(given) or darkroom(*given))
    photo(tools.scene, eye=(0, 1.5, 0), look_at=(0, 1.5, -2), lighting="day")

    (slats,) = [each for each in jobs[0].surfaces if each.emitter]
    assert -2.1 < slats.vertices[:, 2].min() < slats.vertices[:, 2].max() < -2.02  # No curtain hangs there.
    traced, guides, *rest = taken
    panes = guides.beyond.max(axis=0) > 0.8
    clear, mirroring = (darkroom(np.where(panes, glare, traced), guides, *rest).noisy[0][panes] for glare in (0, 50))
    assert 0 < (mirroring - clear).mean() < 0.1


def test_a_mirror_shows_what_is_behind_the_eye_and_light_passes_through_glass(scene):
    scene.add_primitive("mirror", position=(-0.6, 1, 0), dimensions=(1, 1, 0.02))
    scene.set_material("mirror", finish="chrome")
    scene.add_primitive("screen", position=(0, 2, 6), dimensions=(12, 4, 0.1), color="red")
    scene.add_primitive("case", position=(0.6, 1, 0))
    scene.set_material("case", finish="glass")
    scene.add_primitive("exhibit", position=(0.6, 1, 0), dimensions=(0.7, 0.7, 0.7), color="lime")
    picture = photo(scene, eye=(0, 1, 2), look_at=(0, 1, 0))
    assert hue(color_of(picture, "mirror")) == "red"
    assert hue(color_of(picture, "exhibit")) == "green"


def test_copies_are_instances_and_a_mat_shows_on_the_floor_that_it_lies_in(scene, monkeypatch):
    scene.add_primitive("floor", position=(0, -0.5, 0), dimensions=(8, 1, 6), color="red")
    scene.add_primitive("mat", "plane", (2, 0, 1.5), dimensions=(3, 0, 2), color="blue")
    scene.add_primitive("ball", "sphere", (-3, 0.8, -1.5), dimensions=(1.6, 1.6, 1.6), color="lime")
    scene.duplicate("ball", grid=(4, 1, 1), spacing=(2, 0, 0))
    monkeypatch.setattr(surfaces, "_WORTH_A_GROUP", 100)
    jobs, describe = [], shot._job
    monkeypatch.setattr(shot, "_job", lambda *given: jobs.append(describe(*given)) or jobs[-1])
    picture = photo(scene, view="top", lighting="studio")
    assert [len(each.copies) for each in jobs[0].surfaces if each.copies is not None] == [4]
    assert {name: hue(color_of(picture, name)) for name in names(picture)} == {
        name: {"floor": "red", "mat": "blue"}.get(name, "green") for name in names(picture)
    }
    assert len(names(picture)) == 6


def test_textures_masks_vertex_colours_and_glow_lie_as_in_the_fast_picture():
    quarters = png([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (0, 0, 0, 0)]])
    looks = [
        {"textures": (Texture("color", quarters, wrap=("clamp", "clamp")),), "alpha_mode": "mask"},
        {"textures": (Texture("normal", png([[(128, 128, 255)]])), Texture("metallic_roughness", quarters))},
        {"textures": (Texture("color", Image(b"\x89PNG damaged")),), "color": "#0000ff", "unlit": True},
        {"color": "#000000", "emissive": "#00ff00"},
        {"color": "#ff0000", "opacity": 0.7, "alpha_mode": "blend"},
    ]
    nodes = [mesh_node(n, f"panel_{n}", square(), position=(2.2 * n, 2, 0), **look) for n, look in enumerate(looks, 1)]
    store = Store([*nodes, mesh_node(9, "tinted", square(colors=[(1, 1, 0, 1)] * 4), scale=(-1, 1, 1))])
    view = {"lighting": "day", "width": 120, "height": 24, "overlays": False}
    fast, traced = (render(store, "front", quality=quality, **view) for quality in ("fast", "photo"))
    assert np.abs(np.asarray(fast.image, float) - np.asarray(traced.image)).mean() < 10
    assert traced.warnings == fast.warnings != []


def test_progress_is_reported_and_cancelling_ends_the_child(scene, child):
    heard = []
    watch = progress.watched(lambda share, doing: heard.append(doing), lambda: "Tracing light" in heard)
    with watch, pytest.raises(progress.Cancelled):
        photo(scene, width=800, height=600)
    assert child[0].poll() is not None


def test_a_child_that_dies_is_an_error_and_the_next_photo_is_taken(scene, child):
    def kill(share, doing):
        if doing == "Tracing light":
            child[0].kill()

    with progress.watched(kill), pytest.raises(SceneError, match="unharmed") as caught:
        photo(scene)
    assert caught.value.code == "render_failed"
    assert photo(scene, width=16, height=16).image.size == (16, 16)
    assert [each.poll() is None for each in child] == [False, False]


def test_refusals_come_before_any_tracing(tools, child, monkeypatch):
    tools.call("add_primitive", name="ball", primitive="sphere")
    assert "fast, photo" in tools.fails("render_scene", quality="best")["message"].replace("'", "")
    monkeypatch.setattr(surfaces, "MOST_TRIANGLES", 10)
    assert tools.fails("render_scene", quality="photo")["data"]["error"] == "limit_exceeded"
    monkeypatch.setattr(shot, "find_spec", lambda name: None)
    assert 'pip install ".[photo]"' in tools.fails("render_scene", quality="photo")["message"]
    assert not child


def test_a_photo_has_no_axes_on_it(scene, monkeypatch):
    monkeypatch.setattr(scales, "_SMALLEST_PICTURE", 0)
    scene.add_primitive("box")
    assert photo(scene, overlays=True).image.tobytes() == photo(scene).image.tobytes()
