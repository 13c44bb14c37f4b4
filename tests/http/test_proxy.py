"""The server behind a real proxy that adds TLS."""

import json
import threading

import pytest
from playwright.sync_api import sync_playwright

from scenewright import progress
from scenewright.blender.feed import Address, Feed, FeedError
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Effect
from tests.http.nginx import nginx
from tests.http.support import (
    ACCEPT,
    INITIALIZE,
    READ_TOKEN,
    TOKEN,
    TOKENS,
    TRANSPORTS,
    bare_call,
    bearer,
    client_of,
    request,
)
from tests.support import require
from tests.viewer.browser import CHROMIUM, FRAMES, PATIENCE_MS, View, launch
from tests.viewer.conftest import built  # noqa: F401
from tests.viewer.scenes import add_pair

NAME = "scene.example.com"
pytestmark = pytest.mark.usefixtures("built")


@pytest.fixture
def proxied(serve, tmp_path, monkeypatch):
    http = serve(allowed_hosts=[NAME], **TOKENS)
    with nginx(tmp_path, http.port) as root:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "scene.pem"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        http.root, http.url = root, f"{root}/mcp"
        yield http


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_calls_their_progress_and_the_viewers_address(proxied, transport):
    heard = threading.Event()

    @tool(Effect.READ)
    def long_job(call: Call) -> Reply:
        """Ends only once its progress has reached the client."""
        progress.report(0.5, "Waiting")
        return Reply("Done.", {"heard": heard.wait(30)})

    async def hear(*_):
        heard.set()

    proxied.tools.service.registry.change(add=[long_job])
    with client_of(proxied.url, transport, TOKEN) as client:
        client.call("add_primitive", name="crate")
        assert client.call("open_viewer")["url"].startswith(f"{proxied.root}/viewer/")
        result = client.portal.call(lambda: client.client.call_tool("long_job", {}, progress_callback=hear))
        assert result.structured_content["data"]["heard"]
    assert proxied.tools.scene.get("crate")


def test_the_guards_and_limits_are_the_servers_own(proxied):
    def status(headers, body=INITIALIZE):
        headers = ACCEPT | {"Content-Type": "application/json"} | headers
        return request("POST", proxied.url, content=json.dumps(body), headers=headers).status_code

    named = bearer(TOKEN) | {"Host": NAME, "Origin": f"https://{NAME}"}
    assert bare_call(proxied.url, "open_viewer", {}, headers=named)["data"]["url"].startswith(f"https://{NAME}/viewer/")
    assert status({}) == 401
    assert status(named | {"Host": "other.example.com"}) == 421
    assert status(named | {"Origin": "https://other.example.com"}) == 403
    assert status(named, INITIALIZE | {"id": "x" * 3 * 2**20}) == 200


def test_a_browser_follows_and_edits(proxied):
    require(CHROMIUM, "Chromium is not on PATH")
    add_pair(proxied.tools)
    url = bare_call(proxied.url, "open_viewer", {}, headers=bearer(TOKEN))["data"]["url"]
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(
            ignore_https_errors=True, viewport={"width": 900, "height": 400}, reduced_motion="reduce"
        )
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(path=FRAMES)
        page.goto(url)
        view = View(page).shows(2)
        proxied.tools.call("delete_object", name="ball")
        assert view.shows(3).colors() == {"lime"}
        move = {"tool": "transform_object", "arguments": {"name": "crate", "dx": -1}}
        page.evaluate("body => fetch('call', { method: 'POST', body }).then(() => {})", json.dumps(move))
        view.shows(4)
    assert proxied.tools.scene.get("crate").position[0] == -2


def test_blenders_feed_passes_only_with_a_trusted_certificate(proxied, monkeypatch):
    feed = Feed(Address.parse(proxied.root), READ_TOKEN)
    cursor = feed.changes("")["cursor"]
    proxied.tools.call("add_primitive", name="crate")
    assert [row[1] for row in feed.changes(cursor)["nodes"]["rows"]] == ["crate"]
    feed.close()
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(FeedError, match="certificate is not trusted"):
        Feed(Address.parse(proxied.root), READ_TOKEN).changes("")
