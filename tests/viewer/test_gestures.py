"""What a person can do in the live page."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from scenewright.tools.tool import Caller
from tests.viewer.browser import View
from tests.viewer.scenes import MARKUP, add_pair


def select(view, color):
    with view.page.expect_response(lambda response: '"select"' in (response.request.post_data or "")):
        view.click(color)


def test_a_click_shows_the_record_as_text_and_tells_the_model(tools, show, page):
    add_pair(tools)
    tools.call(
        "add_primitive", name="lid", x=-1, y=1.1, dimensions=[1, 0.2, 1], color="cyan", parent="crate", part=True
    )
    view = show()
    select(view, "cyan")
    expect(view.locator("#selected-name")).to_have_text("crate")
    expect(view.field("note")).to_have_text(MARKUP)
    assert (view.locator("img, b").count(), page.title()) == (0, "scene · Scenewright")
    assert tools.call("query_scene")["selected"] == ["crate"]

    page.keyboard.down("Alt")
    select(view, "cyan")
    assert tools.call("query_scene")["selected"] == ["lid"]
    expect(view.row("lid")).to_have_attribute("aria-selected", "true")
    page.keyboard.up("Alt")
    with page.expect_response("**/ask"):
        page.keyboard.press("Escape")
    expect(view.locator("#inspector")).to_be_hidden()


def test_a_drag_is_one_audited_edit_that_can_be_undone_and_redone(tools, show, page, tmp_path):
    add_pair(tools)
    view = show()
    view.click("lime")
    start = view.point_at("lime")
    view.drag(start, (-60, 30))
    assert view.shows(3).point_at("lime") == pytest.approx(start + np.array([-60, 30]), abs=15)
    moved = tools.scene.get("crate").position
    assert moved[1] == 0.5
    expect(view.locator("#toast")).to_contain_text("Moved crate by")
    entries = map(json.loads, (tmp_path / "audit.log").read_text(encoding="utf-8").splitlines())
    assert [entry["tool"] for entry in entries][-1] == "transform_object"

    view.press("Undo")
    assert view.shows(4).point_at("lime") == pytest.approx(start, abs=1)
    page.keyboard.press("Control+Shift+Z")
    view.shows(5)
    assert tools.scene.get("crate").position == moved
    page.get_by_role("tab", name="History").click()
    expect(view.locator("#history .entry")).to_have_count(5)
    expect(view.locator("#history .entry").nth(1)).to_contain_text("Undid: Moved crate by")


def test_shift_selects_several_and_lifts_them_and_escape_calls_a_drag_off(tools, show, page):
    add_pair(tools)
    view = show()
    view.click("lime")
    start = view.point_at("lime")
    view.drag(start, (-60, 0), let_go=False)
    assert view.point_at("lime")[0] < start[0] - 40
    page.keyboard.press("Escape")
    page.mouse.up()
    assert view.point_at("lime") == pytest.approx(start, abs=1)

    page.keyboard.down("Shift")
    view.row("ball").click()
    view.drag(start, (15, -40))
    view.shows(3)
    crate, ball = (tools.scene.get(name).position for name in ("crate", "ball"))
    assert (crate[0], crate[2], ball[0], ball[2]) == (-1, 0, 1, 0)
    assert crate[1] == ball[1] > 0.7


def test_orbit_pan_zoom_search_and_frame(tools, show, page):
    add_pair(tools)
    view = show()
    start, area = view.point_at("lime"), len(view.pixels("lime"))
    view.drag(start, (0, 40), button="right")
    assert view.point_at("lime")[1] > start[1] + 20
    page.mouse.wheel(0, 800)
    view.drag(view.point_at("lime"), (240, 0))  # Half a turn: it is not selected, so it is not moved.
    assert view.point_at("lime")[0] > view.point_at("magenta")[0]
    assert len(view.pixels("lime")) < 0.7 * area
    assert tools.scene.revision == 2

    page.keyboard.press("/")
    page.keyboard.type("CARGO")
    expect(view.frame.get_by_role("treeitem")).to_have_text(["cratecube"])
    page.keyboard.press("Enter")
    assert len(view.pixels("lime")) > 1.2 * area


def test_a_problem_is_marked_and_can_be_fixed(tools, show, page):
    tools.call("add_primitive", name="lamp", y=2, color="cyan")
    view = show()
    expect(view.locator("#problem-count")).to_have_text("1")
    assert view.colors() == {"cyan", "red"}
    page.get_by_role("tab", name="Problems").click()
    expect(view.locator("#problems .entry")).to_contain_text("Floating by 1.5 m")
    view.press("Fix")
    expect(view.locator("#problems")).to_contain_text("Nothing overlaps")
    assert view.colors() == {"cyan"}
    assert tools.scene.get("lamp").position == (0, 0.5, 0)


def test_undoing_another_clients_edit_is_asked_about(tools, show):
    tools.service.dispatcher.call("add_primitive", {"y": 0.5}, Caller("ada@http"))
    view = show()
    view.press("Undo")
    expect(view.locator("#toast")).to_contain_text("ada@http: Added cube")
    assert tools.scene.exists("cube")
    view.press("Take it back anyway")
    view.shows(2)
    assert not tools.scene.exists("cube")


def test_a_read_only_page_offers_no_edits(tools, viewer, page):
    add_pair(tools)
    page.goto(viewer.open(Caller(read_only=True)))
    view = View(page).shows(2)
    view.click("lime")
    expect(view.locator("#selected-name")).to_have_text("crate")
    ball = view.point_at("magenta")
    view.drag(view.point_at("lime"), (80, 0))
    assert view.point_at("magenta") != pytest.approx(ball, abs=5)
    expect(view.locator("#undo")).to_be_hidden()
    expect(view.locator("#status")).to_have_text("Live, read-only")
