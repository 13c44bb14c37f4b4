"""The scene as one web page."""

from playwright.sync_api import expect

from scenewright.formats import html
from scenewright.serve.viewer import Viewer
from tests.viewer.browser import View
from tests.viewer.scenes import MARKUP, add_pair, add_poster, shows_poster


def test_the_file_opens_by_itself_with_textures_and_records(tools, page, requests, tmp_path):
    add_pair(tools)
    add_poster(tools, tmp_path)
    tools.call("update_object", name="ball", new_name="桌子")
    assert tools.call("export_scene", path="out/my room.html")["count"] == 3
    (file,) = (tmp_path / "out").iterdir()
    page.goto(file.as_uri())
    view = View(page).shows(0)
    assert view.colors() == {"lime", "magenta", "yellow", "cyan"}
    assert shows_poster(view)
    view.click("lime")
    expect(view.field("note")).to_have_text(MARKUP)
    expect(view.row("桌子")).to_be_visible()
    expect(view.locator("#undo")).to_be_hidden()
    assert (page.title(), requests) == ("my room · Scenewright", [file.as_uri()])


def test_a_pattern_exports_only_its_matches_and_the_same_bytes_each_time(tools, built, tmp_path):
    add_pair(tools)
    exports = []
    for _ in range(2):
        tools.call("export_scene", path="ball.html", pattern="ball")
        exports.append((tmp_path / "ball.html").read_bytes())
    assert exports[0] == exports[1]
    assert b'"ball"' in exports[0]
    assert b'"crate"' not in exports[0]


def test_without_the_built_page_the_tools_say_how_to_build_it(tools, tmp_path, monkeypatch):
    monkeypatch.setattr(html, "_BUNDLE", tmp_path / "absent.html")
    Viewer(tools.service)
    for refusal in (tools.fails("export_scene", path="scene.html"), tools.fails("open_viewer")):
        assert refusal["data"]["error"] == "viewer_not_built"
        assert html.BUILD_COMMAND in refusal["message"]
    assert not (tmp_path / "scene.html").exists()
