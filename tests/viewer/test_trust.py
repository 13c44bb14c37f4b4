"""The page says what is true, and does only what the person meant."""

import json
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from scenewright.core.node import Live
from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
from scenewright.serve.viewer import Viewer
from scenewright.tools.tool import Caller
from tests.http.support import TOKENS
from tests.support import ROOT
from tests.viewer.browser import View
from tests.viewer.scenes import add_flat, add_pair


def telling_selection(page):
    return page.expect_response(lambda response: '"select"' in (response.request.post_data or ""))


def is_clear_of_the_inspector(view, color):
    expect(view.locator("#inspector")).to_be_visible()
    card, canvas = (view.locator(each).bounding_box() for each in ("#inspector", "#canvas"))
    right, bottom = view.pixels(color).max(axis=0)
    return canvas["x"] + right < card["x"] or canvas["y"] + bottom < card["y"]


def test_a_stopped_and_a_restarted_server_are_explained(tools, viewer, show, page):
    add_pair(tools)
    view, port = show(), viewer._listener.port
    viewer.close()
    expect(view.locator("#notice")).to_contain_text("cannot be reached")
    expect(view.locator("#undo")).to_be_hidden()
    tools.service.registry.change(remove=["open_viewer"])
    Viewer(tools.service, port)
    tools.call("open_viewer")
    expect(view.locator("#status")).to_have_text("Link expired")
    expect(view.locator("#notice")).to_contain_text("open the viewer again")
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("This link no longer works")


def test_a_page_goes_on_after_a_restart_of_serve_http_until_a_token_is_changed(open_tools, page, tmp_path):
    tools = open_tools(**TOKENS)
    with HttpServer(server := SceneServer(tools.service)) as first:
        url = server.viewer.open(Caller(read_only=True))
        page.goto(url)
        view = View(page).shows(0)
    expect(view.locator("#status")).to_have_text("Reconnecting, read-only")
    add_pair(tools)
    with HttpServer(SceneServer(open_tools(**TOKENS).service), port=first.port):
        expect(view.shows(2).locator("#status")).to_have_text("Live, read-only")
    assert not any(url.split("/")[-2].encode() in file.read_bytes() for file in tmp_path.glob("scene.json*"))
    with HttpServer(SceneServer(open_tools(**TOKENS | {"SCENE_READ_TOKEN": "new"}).service), port=first.port):
        expect(view.locator("#status")).to_contain_text("Link expired")


def test_search_puts_the_very_name_first_and_objects_before_parts(tools, show, page):
    with tools.scene.transaction():
        for x, name in enumerate(("bedroom", "flower_bed", "rack_1", "bed_2", "rack_49530", "bed", "rack_4953")):
            tools.scene.add_primitive(name, position=(2 * x, 0.5, 0))
            if name == "rack_1":
                for part in ("rack_1_post_4953", "bed_post"):
                    tools.scene.add_primitive(part, position=(4, 0.5, 0), parent=name, part=True)
    names = show().locator(".row .name")
    page.fill("#search", "bed")
    expect(names).to_have_text(["bed", "bed_2", "flower_bed", "bedroom", "bed_post"])
    page.fill("#search", "Rack_4953")
    expect(names).to_have_text(["rack_4953", "rack_49530", "rack_1_post_4953"])


def test_structure_moves_only_by_its_handle(tools, show):
    tools.call("add_primitive", name="floor", y=-0.05, dimensions=[4, 0.1, 4], color="cyan")
    tools.call("add_primitive", name="wall", y=1, z=-1, dimensions=[4, 2, 0.1], tags=["wall"])
    tools.call("add_primitive", name="chair", y=0.5, z=-0.7, color="lime")
    view = show()
    view.click("cyan")
    expect(view.locator("#selected-name")).to_have_text("floor")
    view.drag(view.point_at("cyan") + np.array([-40, 10]), (30, 0))
    view.tab("Problems")
    view.locator("#problems .entry button").first.click()
    expect(view.locator("#selected-name")).to_have_text("chair")
    view.drag(view.shows(3).point_at("lime"), (0, 80))
    view.shows(4)
    assert tools.call("scene_history", action="diff", revision=3)["changed"] == ["chair"]

    view.find("wall")
    view.shows(4).drag(view.middle_of("[data-handle=move]"), (60, 40))
    view.shows(5)
    x, _, z = tools.scene.get("wall").position
    assert (x, z != -1) == (0, True)


def test_the_model_is_never_told_a_selection_that_has_gone(tools, show, page, tmp_path):
    def selected():
        return tools.call("query_scene").get("selected")

    add_pair(tools)
    view = show()
    with telling_selection(page):
        view.click("lime")
    command = [sys.executable, "-m", "scenewright", "--scene-file", tmp_path / "scene.json", "call", "query_scene"]
    assert json.loads(subprocess.check_output(command, cwd=ROOT))["data"]["selected"] == ["crate"]
    with telling_selection(page):
        tools.call("delete_object", name="crate")
    tools.call("undo_last")
    view.shows(4)
    assert selected() is None
    expect(view.locator("#inspector")).to_be_hidden()

    with telling_selection(page):
        view.click("magenta")
    page.evaluate("void (window.fetch = () => new Promise(() => {}))")  # As in a crash, its last word is lost.
    assert selected() == ["ball"]
    with page.expect_response(lambda response: '"take_over":true' in (response.request.post_data or "")):
        page.reload()
    assert selected() is None


def test_history_says_what_and_who_and_undo_asks_before_taking_back_the_models_edit(tools, show, page):
    add_pair(tools)
    for _ in range(20):
        tools.call("transform_object", name="ball", dz=0.01)
    view = show()
    view.click("lime")
    page.keyboard.press("ArrowLeft")
    expect(view.locator("#toast")).to_contain_text("Moved crate by 0.1 m")
    page.reload()
    view.shows(23).tab("History")
    entries = view.locator("#history .entry")
    expect(entries).to_have_count(20)
    expect(entries.nth(0)).to_contain_text("Moved crate by 0.1 mYou")
    expect(entries.nth(1)).to_contain_text("The model")
    view.press("Earlier (3)")
    expect(entries.locator(".summary")).to_have_text(["Moved ball by 10 mm", "Added ball", "Added crate"])

    page.keyboard.press("Control+z")
    expect(view.locator("#toast")).to_have_text("Undid: Moved crate by 0.1 m.")
    page.keyboard.press("Control+z")
    expect(view.locator("#toast")).to_contain_text("not yours. The model or a script: Moved ball")
    page.keyboard.press("Enter")
    expect(view.locator("#toast")).to_be_hidden()
    assert tools.scene.revision == 24
    page.keyboard.press("Control+z")
    view.press("Take it back anyway")
    view.shows(25)
    assert tools.scene.get("ball").position[2] == pytest.approx(0.19)


def test_problems_and_the_camera_follow_a_moving_device_and_a_click_ends_neither(tools, show, page):
    def report(x, z):
        with tools.scene.ledger.reading() as store:
            store.set_live({1: Live({"x": x}, position=(x, 0.5, z))})

    add_pair(tools)
    report(-1, 0)
    view = show()
    view.find("crate")
    expect(view.locator("#following")).to_have_text("Following crate")
    middle = view.shows(2).point_at("lime")
    page.mouse.click(*(middle + np.array([-250, 0])))
    report(0.8, 0)
    expect(view.locator("#problem-count")).to_have_text("1")
    report(-9, 4)
    expect(view.locator("#problem-count")).to_be_empty()
    assert view.point_at("lime") == pytest.approx(middle, abs=8)


def test_framing_shows_an_object_behind_neighbours_and_under_a_storey(tools, show, page):
    add_flat(tools, {"name": "attic", "size": [4, 3], "level": 1}, roof="gable")
    tools.call("add_primitive", name="safe", size=0.4, x=-1.5, y=0.2, z=-1, color="lime")
    tools.call("add_primitive", name="screen", x=-1, y=1, z=-0.5, dimensions=[1.9, 2, 0.2], color="magenta")
    view = show()
    assert "lime" not in view.colors()
    view.find("safe")
    expect(view.locator("#level")).to_have_value("0")
    assert len(view.shows(3).pixels("lime")) > 30_000
    assert is_clear_of_the_inspector(view, "lime")
    assert "magenta" not in view.colors()
    page.keyboard.press("Escape")
    assert "magenta" in view.colors()


def test_on_a_phone_the_list_makes_way_a_tap_is_no_drag_and_the_status_shows(tools, show, page, touch):
    add_pair(tools)
    view = show()
    expect(view.locator("#status")).to_be_in_viewport(ratio=1)
    view.press("Sidebar")
    assert view.locator("#canvas").bounding_box()["width"] == page.evaluate("document.body.scrollWidth") == 360
    touch(view.middle_of(".row:has-text('crate')"))
    expect(view.locator("#sidebar")).to_be_hidden()

    x, y = view.point_at("lime")
    touch((x, y), (x + 9, y))
    touch((x, y), (x - 50, y))
    view.shows(3)
    assert tools.scene.get("crate").position[0] < -1.2

    x, y = view.point_at("magenta")
    view.press("Gap to…")
    touch((x, y - 25))
    expect(view.locator("#toast")).to_contain_text("crate and ball are")
    view.press("Route to…")
    touch((x, y + 25))  # So soon in the same place, it would be a double tap, which frames the crate.
    expect(view.locator(".tag.route").first).to_contain_text("Route")
    view.press("Frame")
    assert is_clear_of_the_inspector(view, "lime")


def test_sizes_and_properties_are_readable_and_an_export_keeps_hidden_ones_back(tools, page, tmp_path):
    supplier = {"name": "Acme", "parts": ["a", "b"]}
    tools.call("add_primitive", name="crate", dimensions=[1.2, 0.4, 0.005], properties={"supplier": supplier})
    tools.call("add_primitive", name="shelf", primitive="group")
    tools.call("add_primitive", name="safe", parent="shelf", properties={"code": "open sesame"})
    tools.call("update_object", name="shelf", visible=False)
    (warning,) = tools.call("export_scene", path="page.html")["warnings"]
    assert "1 hidden object: safe" in warning
    assert b"sesame" not in (tmp_path / "page.html").read_bytes()
    page.goto((tmp_path / "page.html").as_uri())
    view = View(page).shows(0)
    view.row("crate").click()
    for name, text in {"Width": "1.2 m", "Height": "40 cm", "Depth": "5 mm", "name": "Acme", "parts": "ab"}.items():
        expect(view.field(name)).to_have_text(text)
