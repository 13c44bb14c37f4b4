"""What the live page draws, and how it follows the scene."""

import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from scenewright.core.node import Live
from scenewright.serve.viewer import feed
from tests.support import ROOT
from tests.viewer.scenes import add_pair, add_poster, shows_poster


def test_it_follows_edits_undo_and_another_process_from_an_empty_scene(tools, show, page, requests, tmp_path):
    view = show()
    expect(view.locator("#notice")).to_contain_text("empty")

    add_pair(tools)
    assert view.shows(2).colors() == {"lime", "magenta"}
    expect(view.locator("#notice")).to_be_hidden()
    before = view.point_at("lime")
    tools.call("transform_object", name="crate", dx=-0.3)
    assert view.shows(3).point_at("lime")[0] < before[0] - 10
    tools.call("delete_object", name="crate")
    assert view.shows(4).colors() == {"magenta"}
    tools.call("undo_last")
    assert view.shows(5).colors() == {"lime", "magenta"}

    command = ["--scene-file", tmp_path / "scene.json", "call", "set_material", '{"name": "ball", "color": "yellow"}']
    subprocess.run([sys.executable, "-m", "scenewright", *command], cwd=ROOT, check=True, capture_output=True)
    assert view.shows(6).colors() == {"lime", "yellow"}
    assert all(url.startswith(page.url) for url in requests)


def test_it_catches_up_after_a_lost_connection(tools, show, page):
    add_pair(tools)
    view = show()
    page.route("**/viewer/*/*", lambda route: route.abort())
    tools.call("transform_object", name="ball", dz=0.1)
    expect(view.locator("#status")).to_have_text("Reconnecting")
    tools.call("delete_object", name="ball")
    page.unroute_all()
    assert view.shows(4).colors() == {"lime"}
    expect(view.locator("#status")).to_have_text("Live")


def test_hidden_and_keep_clear_are_not_drawn_and_the_ground_hides_nothing(tools, show):
    tools.call("add_primitive", name="cellar", y=-1, color="cyan")
    tools.call("add_primitive", name="swing", x=2, y=0.5, color="yellow", tags=["keep_clear"])
    tools.call("add_primitive", name="shelf", primitive="group")
    tools.call("add_primitive", name="book", x=-2, y=0.5, color="lime", parent="shelf")
    view = show(in_full=True)
    assert view.colors() == {"cyan", "lime"}
    tools.call("update_object", name="shelf", visible=False)
    assert view.shows(5).colors() == {"cyan"}
    expect(view.row("book")).to_contain_text("hidden")
    tools.call("update_object", name="swing", remove_tags=["keep_clear"])
    assert view.shows(6).colors() == {"cyan", "yellow"}


def test_a_closed_room_shows_its_inside_from_every_side(tools, show):
    def piece(tag, x, y, z, dimensions, yaw=0):
        tools.call("add_primitive", x=x, y=y, z=z, dimensions=dimensions, rotation=[0, yaw, 0], tags=[tag])

    for x, z, yaw in ((0, -2, 0), (0, 2, 180), (-2, 0, 90), (2, 0, -90)):
        piece("wall", x, 1.25, z, [3.9, 2.5, 0.1], yaw)
    piece("ceiling", 0, 2.55, 0, [4.1, 0.1, 4.1])
    piece("door", 0, 1, 2.075, [2, 2, 0.05])
    tools.call("add_primitive", name="chest", y=0.5, color="lime")
    view = show()
    for side in ("Top", "Right", "Front"):
        view.press(side)
        assert len(view.pixels("lime")) > 1000, side
    view.click("lime")
    expect(view.locator("#selected-name")).to_have_text("chest")
    view.press("Cut away walls")
    assert not len(view.pixels("lime"))


def test_textures_are_upright_and_a_mirror_image_is_not_inside_out(tools, show, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "BYTES_A_PIECE", 70)  # So that the mesh and the image each come in several.
    add_poster(tools, tmp_path)
    view = show()
    assert shows_poster(view)
    plain = len(view.pixels("yellow"))
    tools.call("transform_object", name="poster", scale=[-1, 1, 1], dx=1)
    assert len(view.shows(2).pixels("yellow")) == pytest.approx(plain, rel=0.05)


def test_it_frames_any_size_anywhere(tools, show):
    view = show()
    for size, x in ((0.002, 0), (0.05, 6_000_000.02), (900, 0)):
        tools.call("add_primitive", primitive="sphere", size=size, x=x, y=size / 2, color="lime")
        pixels = view.shows(tools.scene.revision).pixels("lime")
        width, height = np.ptp(pixels, axis=0)
        assert 150 < height < 440, size
        assert len(pixels) == pytest.approx(np.pi * width * height / 4, rel=0.08), size
        tools.call("delete_object", name="sphere")
        view.shows(tools.scene.revision)


def test_thousands_of_objects_take_a_few_draw_calls_and_removals_leave_the_right_ones(tools, show, page):
    tools.call("add_primitive", name="tile", primitive="plane", color="lime")
    tools.call("duplicate_object", name="tile", grid=[50, 1, 50], spacing=[1.5, 0, 1.5])
    tools.call("set_material", name="tile_2500", color="magenta")
    view = show()
    view.picture()
    assert set(page.evaluate("draws")) == {2500}
    assert view.frame.get_by_role("treeitem").count() < 40
    tools.call("delete_object", where={"color": "#00ff00"})
    assert view.shows(4).colors() == {"magenta"}


def test_what_a_device_reports_moves_the_object_and_shows_in_its_record(tools, show):
    add_pair(tools)
    view = show()
    before = view.point_at("lime")
    view.row("crate").click()
    with tools.scene.ledger.reading() as store:
        store.set_live({1: Live({"temp": 21}, position=(-1, 0.5, 1))})
    expect(view.field("temp")).to_have_text("21")
    assert view.point_at("lime")[1] > before[1] + 10
    with tools.scene.ledger.reading() as store:
        store.set_live({1: Live({"temp": 35}, position=(-1, 0.5, 1))})
    expect(view.field("temp")).to_have_text("35")
    expect(view.locator(".handle")).to_have_count(0)
    view.page.get_by_label("X", exact=True).fill("3")
    view.page.keyboard.press("Enter")
    expect(view.locator(".refusal").first).to_contain_text("where its device says")
    store.annotators.append(lambda node: {"state_stale": True})  # Time does this, and no watcher hears of it.
    expect(view.field("temp")).to_contain_text("stale")
