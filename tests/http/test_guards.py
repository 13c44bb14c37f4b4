"""Tokens, Host, Origin and limits, on every route."""

import contextlib
import socket
from urllib.parse import urlsplit

import anyio
import httpx2
import pytest
from starlette.responses import Response

from scenewright import SceneError
from scenewright.formats import html
from scenewright.serve import guard, listener
from scenewright.serve import http as http_module
from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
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

ROUTES = [("POST", "/mcp"), ("GET", "/mcp"), ("DELETE", "/mcp"), ("GET", "/sse"), ("POST", "/messages/?session_id=1")]
ROUTES += [("GET", "/"), ("GET", "/viewer"), ("GET", "/viewer/"), ("OPTIONS", "/mcp")]


def initialize(http, **headers):
    return request("POST", http.url, json=INITIALIZE, headers=ACCEPT | headers)


def test_every_route_needs_a_token(serve):
    http = serve(**TOKENS)
    wrong = [{}, bearer(TOKEN[:-1]), bearer(TOKEN + "x"), {"Authorization": TOKEN}, {"Authorization": b"Bearer \xe9"}]
    for method, path in ROUTES:
        for headers in wrong:
            response = request(method, http.root + path, headers=headers)
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer"), (path, headers)
            assert TOKEN[:-1] not in response.text
    assert request("POST", f"{http.url}?token={TOKEN}", json=INITIALIZE).status_code == 401
    assert initialize(http, Authorization=f"bearer {TOKEN}").status_code == 200


def test_a_wrong_path_says_where_things_are(serve):
    response = request("GET", serve().root)
    assert response.status_code == 404 and "/mcp" in response.json()["message"]


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_the_read_token_changes_nothing_and_writes_no_file(serve, transport, tmp_path):
    http = serve(**TOKENS)
    (tmp_path / "rows.csv").write_text("name\npump\n", encoding="utf-8")
    with client_of(http.url, transport, TOKEN) as editor, client_of(http.url, transport, READ_TOKEN) as reader:
        editor.call("add_primitive", name="tank")
        listed = reader.tool_names()
        assert {"query_scene", "render_scene"} <= set(listed) and not {"add_primitive", "export_scene"} & set(listed)
        assert "add_primitive" in editor.tool_names()
        for tool, arguments in [
            ("add_primitive", {}),
            ("delete_object", {"name": "tank"}),
            ("undo_last", {"force": True}),
            ("run_batch", {"steps": [{"tool": "delete_object", "arguments": {"name": "tank"}}]}),
            ("scene_history", {"action": "checkpoint", "name": "mine"}),
            ("import_file", {"path": "rows.csv"}),
            ("export_scene", {"path": "out.csv"}),
            ("export_and_archive", {"path": "out.zip"}),
            ("render_scene", {"path": "out.png"}),
        ]:
            assert reader.envelope(tool, **arguments)["data"]["error"] == "read_only", tool
        assert reader.call("query_scene")["revision"] == 1
    assert not list(tmp_path.glob("out*"))


def test_a_session_belongs_to_the_token_that_opened_it(serve):
    http = serve(**TOKENS)
    session = {"Mcp-Session-Id": initialize(http, **bearer(TOKEN)).headers["mcp-session-id"]}
    assert request("DELETE", http.url, headers=session | bearer(READ_TOKEN)).status_code == 404
    assert request("DELETE", http.url, headers=session | bearer(TOKEN)).status_code == 200


def test_a_read_token_alone_makes_a_server_that_nobody_edits(serve):
    http = serve(SCENE_READ_TOKEN=READ_TOKEN)
    assert initialize(http).status_code == 401
    assert bare_call(http.url, "add_primitive", {}, headers=bearer(READ_TOKEN))["data"]["error"] == "read_only"


def test_the_viewer_is_on_the_same_port_with_its_openers_rights(serve, monkeypatch):
    monkeypatch.setattr(html, "bundle", lambda: "")  # A checkout may not have built the page.
    http = serve(["scene.example"], **TOKENS)
    http.tools.call("add_primitive")
    move = {"tool": "transform_object", "arguments": {"name": "cube", "dx": 1}}
    for token, may_edit in ((READ_TOKEN, False), (TOKEN, True)):
        url = bare_call(http.url, "open_viewer", {}, headers=bearer(token))["data"]["url"]
        assert url.startswith(f"{http.root}/viewer/") and token not in url
        assert request("POST", f"{url}call", json=move, headers={"Origin": http.root}).json()["ok"] is may_edit
    assert request("POST", f"{url}call", json=move, headers={"Origin": "https://other.example"}).status_code == 403
    assert request("GET", url, headers={"Host": "other.example"}).status_code == 421
    assert request("POST", f"{http.root}/viewer/guess/call", json=move).status_code == 403
    proxied = bearer(TOKEN) | {"Host": "scene.example", "X-Forwarded-Proto": "https"}
    assert bare_call(http.url, "open_viewer", {}, headers=proxied)["data"]["url"].startswith("https://scene.example/")


def test_host_and_origin_are_checked_even_with_a_token(serve):
    http = serve(["https://Scene.Example:8443/"], **TOKENS)
    port = http.port
    for host, origin, status in [
        (f"localhost:{port}", f"http://localhost:{port}", 200),
        (f"127.0.0.1:{port}", f"http://localhost:{port}", 200),
        (f"[::1]:{port}", "", 200),
        ("localhost:9000", "http://localhost:9000", 200),  # Through a tunnel.
        ("scene.example", "https://scene.example", 200),
        (f"127.0.0.1:{port}", "https://scene.example", 200),  # Through a proxy that rewrites Host.
        ("other.example", "", 421),
        (f"localhost.other.example:{port}", "", 421),
        ("scene.example.other.example", "", 421),
        ("other.example@localhost", "", 421),
        ("localhost:port", "", 421),
        (f"localhost:{port}", "https://other.example", 403),
        (f"localhost:{port}", f"http://localhost:{port + 1}", 403),
        (f"localhost:{port}", "null", 403),
        (f"localhost:{port}", f"file://localhost:{port}", 403),
    ]:
        headers = {"Host": host} | ({"Origin": origin} if origin else {})
        assert initialize(http, **headers, **bearer(TOKEN)).status_code == status, headers
    for method, path in ROUTES:
        for headers, status in (({"Host": "other.example"}, 421), ({"Origin": "http://other.example"}, 403)):
            assert request(method, http.root + path, headers=headers | bearer(TOKEN)).status_code == status, path


@pytest.mark.parametrize(("host", "status"), [("192.0.2.7:8000", 200), ("192.0.2.8:8000", 421)])
def test_the_address_that_a_connection_arrived_at_is_a_good_host(host, status):
    """In process: nothing is sent to these addresses."""

    async def ask():
        transport = httpx2.ASGITransport(guard.guarded(Response()))
        async with httpx2.AsyncClient(transport=transport) as client:
            return await client.get("http://192.0.2.7:8000/", headers={"Host": host})

    assert anyio.run(ask).status_code == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "scene.example", "localhost.example"])
def test_no_other_address_than_loopback_is_opened_without_a_token(tools, host, monkeypatch):
    monkeypatch.setattr(http_module, "Listener", lambda *arguments: pytest.fail("it went on to listen"))
    with pytest.raises(SceneError, match="SCENE_TOKEN"):
        HttpServer(SceneServer(tools.service), host)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"SCENE_TOKEN": "s3cret", "SCENE_READ_TOKEN": "s3cret"}, "must differ"),
        ({"SCENE_TOKEN": "s3creté"}, "ASCII"),
        ({"allowed_hosts": ["*"]}, "exact name"),
        ({"allowed_hosts": ["scene.example/mcp"]}, "exact name"),
    ],
)
def test_unusable_settings_are_explained(serve, settings, advice):
    with pytest.raises(SceneError, match=advice) as raised:
        serve(**settings)
    assert "s3cret" not in str(raised.value)


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(serve):
    http = serve()
    too_long = b" " * (guard.MAX_BODY_BYTES + 1)
    for path in ("/mcp", "/messages/", "/viewer/key/call"):
        for content in (too_long, iter([too_long])):
            assert request("POST", http.root + path, content=content).status_code == 413
    assert request(
        "POST", http.url, content=b"{", headers=ACCEPT | {"Content-Type": "application/json"}
    ).is_client_error
    assert initialize(http).status_code == 200


def test_sessions_are_limited(serve, monkeypatch):
    monkeypatch.setattr(http_module, "MAX_SESSIONS", 2)
    http = serve()
    assert [initialize(http).status_code for _ in range(3)] == [200, 200, 503]


def connected(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)


def test_connections_are_limited(monkeypatch):
    monkeypatch.setattr(listener, "MAX_CONNECTIONS", 3)
    with listener.Listener(guard.guarded(Response())) as server, contextlib.ExitStack() as stack:
        answers = []
        for _ in range(4):
            connection = stack.enter_context(connected(server.url))
            connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            answers.append(connection.recv(12))
    assert answers == [b"HTTP/1.1 200"] * 3 + [b"HTTP/1.1 503"]


@pytest.mark.parametrize(
    "sent", [b"", b"POST /mcp HTT", b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"]
)
def test_a_request_that_is_never_finished_is_dropped(serve, monkeypatch, sent):
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.1)
    http = serve()
    with connected(http.url) as connection, contextlib.suppress(ConnectionError):
        connection.sendall(sent)
        assert connection.recv(100) == b""


def test_an_open_stream_is_not_taken_for_an_unfinished_request(serve, monkeypatch):
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.5)
    http = serve()
    with connected(http.url) as stream:
        stream.sendall(b"GET /sse HTTP/1.1\r\nHost: localhost\r\n\r\n")
        received = b""
        while b"session_id" not in received:
            more = stream.recv(1000)
            assert more
            received += more
        with connected(http.url) as silent, contextlib.suppress(ConnectionError):
            silent.recv(1)  # By the time that this one is dropped, the older stream would have been.
        stream.setblocking(False)
        with pytest.raises(BlockingIOError):
            stream.recv(1)
