"""The viewer as an MCP App."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from playwright.sync_api import expect

from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
from scenewright.serve.viewer.chat_app import DATA_KEY
from tests.support import NODE_TOOLS, ROOT, launch_here, require
from tests.viewer.browser import View
from tests.viewer.scenes import add_pair, add_poster, shows_poster

APPS = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]


def listed(connection):
    return {tool.name: tool for tool in connection.portal.call(connection.client.list_tools).tools}


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_with_apps_gets_the_page_and_its_tool(tmp_path, built, mode):
    with launch_here(tmp_path / "scene.json", extensions=APPS, mode=mode) as chat:
        tools = listed(chat)
        assert tools["viewer_data"].meta == {"ui": {"visibility": ["app"]}}
        (page,) = chat.portal.call(chat.client.read_resource, tools["open_viewer"].meta["ui"]["resourceUri"]).contents
        assert page.mime_type == APP_MIME_TYPE
        assert len(json.dumps(page.text)) < 1_000_000

        cursor = chat.result("viewer_data").meta[DATA_KEY]["cursor"]
        waiting = chat.portal.start_task_soon(chat.client.call_tool, "viewer_data", {"cursor": cursor})
        chat.call("add_primitive", name="crate")
        assert [row[1] for row in waiting.result().meta[DATA_KEY]["nodes"]["rows"]] == ["crate"]
        assert chat.envelope("viewer_data", ask="everything")["data"]["error"] == "invalid_argument"
        assert chat.call("open_viewer")["url"].startswith("http://127.0.0.1:")


def test_other_clients_see_only_open_viewer_and_it_is_brief(tmp_path):
    with launch_here(tmp_path / "scene.json") as chat:
        tools = listed(chat)
    assert "viewer_data" not in tools
    assert len(tools["open_viewer"].model_dump_json(by_alias=True, exclude_none=True)) <= 600


@pytest.fixture
def host_script():
    esbuild = shutil.which("esbuild", path=ROOT / "viewer" / "node_modules" / ".bin")
    packages = NODE_TOOLS / "node_modules"
    require(esbuild and packages.is_dir(), "run `npm install` in viewer and in tests/node")
    command = [esbuild, Path(__file__).with_name("chat_host.js"), "--bundle"]
    return subprocess.check_output(command, env={**os.environ, "NODE_PATH": str(packages)}, encoding="utf-8")


def test_under_the_official_bridge_and_the_default_policy_it_shows_follows_and_edits(
    tools, page, host_script, tmp_path
):
    def as_the_model(tool, **arguments):
        call = "([name, given]) => client.callTool({ name, arguments: given })"
        return page.evaluate(call, [tool, arguments])["structuredContent"]["data"]

    add_pair(tools)
    add_poster(tools, tmp_path)
    with HttpServer(SceneServer(tools.service)) as http:
        page.goto(http.url.removesuffix("mcp"))  # The client must be of the server's origin.
        page.set_content("<body></body>")
        page.add_script_tag(content=host_script)
        page.evaluate("openViewer()")
        view = View(page, page.wait_for_selector("iframe[height='440']").content_frame()).shows(3)
        assert shows_poster(view)
        expect(view.locator("html")).to_have_css("color-scheme", "dark")

        as_the_model("delete_object", name="ball")
        assert view.shows(4).colors() == {"lime", "yellow", "cyan"}
        view.click("lime")
        page.wait_for_function("window.modelContext?.includes('crate')")
        assert as_the_model("query_scene")["selected"] == ["crate"]
        view.drag(view.point_at("lime"), (-40, 0))
        view.shows(5)
        assert tools.scene.get("crate").position[0] < -1.1

        view.press("Full screen")
        page.wait_for_function("window.displayMode === 'fullscreen'")
        page.evaluate("bridge.teardownResource({})")
        assert "selected" not in as_the_model("query_scene")
        page.goto("about:blank")
