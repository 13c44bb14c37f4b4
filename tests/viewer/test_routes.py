"""The viewer's server: who may use it, for what, and what it sends."""

import base64
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import orjson
import pytest

from scenewright.formats import page_data
from scenewright.geometry.mesh import Mesh
from scenewright.serve.viewer import Viewer, feed, journal
from scenewright.tools import selections
from scenewright.tools.tool import Caller
from tests.support import ROOT
from tests.viewer.scenes import add_pair

MOVE = {"tool": "transform_object", "arguments": {"name": "crate", "dx": -1}}


def connect(url):
    return httpx2.Client(base_url=url, trust_env=False, timeout=60)


@pytest.fixture
def web(tools, viewer):
    with connect(tools.call("open_viewer")["url"]) as client:
        yield client


def changes(web, cursor=""):
    return web.get("changes", params={"cursor": cursor}).json()["data"]


def test_nothing_listens_or_follows_until_asked_and_the_address_then_stays(tools, viewer, tmp_path):
    assert viewer._listener is None
    url = tools.call("open_viewer")["url"]
    assert url.startswith("http://127.0.0.1:")
    assert tools.call("open_viewer")["url"] == url
    assert not tools.scene.ledger.listeners
    assert url.split("/")[-2] not in (tmp_path / "audit.log").read_text(encoding="utf-8")


def test_it_needs_the_key_its_own_host_and_its_own_origin(tools, web):
    add_pair(tools)
    page = web.get("")
    assert (page.status_code, page.headers["referrer-policy"]) == (200, "no-referrer")
    for method, route in (("GET", ""), ("GET", "changes"), ("POST", "ask"), ("POST", "call")):
        for key in ("guess", "桌子"):
            assert web.request(method, web.base_url.join(f"/viewer/{key}/{route}"), json=MOVE).status_code == 403
        assert web.request(method, route, json=MOVE, headers={"Host": "rebound.example"}).status_code == 421
        assert web.request(method, route, json=MOVE, headers={"Origin": "https://other.example"}).status_code == 403
    assert tools.scene.revision == 2


def test_the_key_allows_only_what_the_page_does(tools, web):
    add_pair(tools)
    delete = {"tool": "delete_object", "arguments": {"name": "*"}}
    for call in (
        delete,
        {"tool": "delete_object", "arguments": {"name": "node_1", "where": {"color": "red"}}},
        {"tool": "update_object", "arguments": {"name": "node_*", "label": "all"}},
        {"tool": "update_object", "arguments": {"name": "node_1", "locked": False}},
        {"tool": "add_object", "arguments": {"kind": "chair", "tags": ["fixed"]}},
        {"tool": "measure_scene", "arguments": {"kind": "print", "name": "crate"}},
        *(
            {"tool": name}
            for name in ("export_scene", "run_skill", "set_device_state", "open_viewer", "define_kind", None, [])
        ),
        {"tool": "scene_history", "arguments": {"action": "restore", "revision": 0}},
        {"tool": "run_batch", "arguments": {"steps": [MOVE, delete]}},
        {"tool": "run_batch", "arguments": {"steps": orjson.dumps([delete]).decode()}},
    ):
        assert web.post("call", json=call).json()["data"]["error"] == "not_allowed", call
    for body in (b"", b"[]", b"{", b'{"ask": "assets", "wanted": [{"name": 1}]}'):
        assert web.post("ask", content=body).json()["data"]["error"] == "invalid_argument"
    assert tools.scene.revision == 2
    assert web.post("call", json=MOVE).json()["data"]["position"] == [-2, 0.5, 0]


def test_a_page_can_call_only_its_own_clients_commits_its_own(tools, web):
    def ask(question, **given):
        return web.post("ask", json={"ask": question, **given}).json()["data"]

    add_pair(tools)
    tools.service.dispatcher.call("set_material", {"name": "crate", "color": "red"}, Caller("ada@http"))
    tools.call("update_object", name="ball", new_name="globe")
    assert [ask("claim", revision=revision)["commit"] for revision in (0, 3, 99)] == [None] * 3
    assert ask("claim", revision=4)["commit"] == ask("undoable")["commit"]
    said = [(commit["who"], commit["what"]) for commit in ask("history")["commits"][:2]]
    assert said == [("You", "Renamed ball to globe"), ("ada@http", "Painted crate")]


def test_a_key_has_its_openers_name_and_no_more_rights(tools, viewer):
    add_pair(tools)
    reader, writer = (
        tools.service.dispatcher.call("open_viewer", {}, Caller("ada@http", read_only)).data["url"]
        for read_only in (True, False)
    )
    with connect(reader) as web:
        assert changes(web)["read_only"]
        for call in (MOVE, {"tool": "undo_last", "arguments": {"force": True}}):
            assert web.post("call", json=call).json()["data"]["error"] == "read_only"
    with connect(writer) as web:
        web.post("call", json=MOVE)
    assert tools.call("scene_history")["commits"][0]["client"] == "ada@http"


def test_an_edit_sends_only_what_it_changed(tools, web):
    tools.call("add_primitive", name="crate", y=0.5)
    tools.call("duplicate_object", name="crate", count=500, offset=[2, 0, 0])
    cursor = changes(web)["cursor"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(web.get, "changes", params={"cursor": cursor})
        tools.call("transform_object", name="crate_7", dz=1)
        answer = waiting.result()
    assert [row[1] for row in answer.json()["data"]["nodes"]["rows"]] == ["crate_7"]
    assert len(answer.content) < 1000


def test_a_reader_at_any_pace_ends_with_the_scene(tools, monkeypatch):
    monkeypatch.setattr(feed, "ROWS_A_PIECE", 3)
    monkeypatch.setattr(feed, "MOST_REMOVED_KEPT", 10)
    monkeypatch.setattr(journal, "_SLACK", 0)
    source, dice = feed.Feed(tools.scene), random.Random(6)
    rows, cursor, restarts = {}, "", 0

    def read_piece():
        nonlocal cursor, restarts
        piece = source.changes(cursor)
        restarts += piece["fresh"]
        for node_id in list(rows) if piece["fresh"] else piece["nodes"]["removed"]:
            rows.pop(node_id, None)
        rows.update({row[0]: row[:-1] for row in piece["nodes"]["rows"]})
        cursor = piece["cursor"]
        return piece["more"]

    for step in range(400):
        one, other = (dice.choice([*tools.scene.nodes, "absent"]) for _ in range(2))
        tool, arguments = dice.choice(
            [
                *[("add_primitive", {"x": 3 * step})] * 2,
                ("transform_object", {"name": one, "dz": 1, "rotate": [0, 30, 0]}),
                ("update_object", {"name": one, "parent": other}),
                ("update_object", {"name": one, "visible": dice.random() < 0.5}),
                ("delete_object", {"name": one}),
                ("undo_last", {}),
            ]
        )
        tools.envelope(tool, **arguments, dry_run=dice.random() < 0.1)
        if dice.random() < 0.3:
            read_piece()
        if step % 20 == 19:
            while read_piece():
                pass
            store = tools.scene.ledger.store
            assert rows == {row[0]: row[:-1] for row in page_data.describe(store, store.nodes)["rows"]}
    assert restarts > 1


def test_a_large_mesh_comes_in_pieces_and_one_that_is_gone_is_stale(tools, web, monkeypatch):
    monkeypatch.setattr(feed, "BYTES_A_PIECE", 10_000)
    tools.call("add_primitive", name="ball", primitive="sphere")
    name, data, done = changes(web)["nodes"]["shapes"][0][0], b"", False

    def ask(offset):
        return web.post("ask", json={"ask": "assets", "wanted": [{"name": name, "node": 1, "offset": offset}]}).json()

    while not done:
        (piece,) = ask(len(data))["data"]["pieces"]
        assert len(piece["data"]) < 14_000
        data, done = data + base64.b64decode(piece["data"]), piece["done"]
    assert Mesh.from_bytes(data).digest == name
    tools.call("delete_object", name="ball")
    assert ask(0)["data"]["error"] == "stale"


def test_a_selection_follows_renames_belongs_to_its_client_and_ends(tools, viewer, monkeypatch):
    def select(caller, page, *ids):
        with connect(viewer.open(caller)) as web:
            assert web.post("ask", json={"ask": "select", "page": page, "ids": ids}).json()["ok"]

    def selected(caller):
        return tools.service.dispatcher.call("query_scene", {}, caller).data.get("selected")

    add_pair(tools)
    ada, local = Caller("ada@http"), Caller()
    select(Caller("ada@http", read_only=True), "a", 1)
    assert (selected(ada), selected(local)) == (None, None)
    select(ada, "b", 2, 1, 99)
    tools.call("update_object", name="ball", new_name="globe")
    tools.call("delete_object", name="crate")
    select(ada, "another page")
    assert (selected(ada), selected(local)) == (["globe"], None)
    select(ada, "b")
    assert selected(ada) is None
    select(local, "c", 2)
    assert selected(ada) == ["globe"]
    monkeypatch.setattr(selections, "LIFETIME_SECONDS", -1)
    assert selected(local) is None


def test_closing_the_service_ends_the_server(open_tools, built):
    tools = open_tools(SCENE_READ_ONLY="1")
    Viewer(tools.service)
    with connect(tools.call("open_viewer")["url"]) as web:
        assert changes(web)["read_only"]
        tools.service.close()
        with pytest.raises(httpx2.TransportError):
            web.get("")
    assert not tools.scene.ledger.is_open


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_the_view_command_shares_its_selection_with_a_server_and_stops_on_ctrl_c(tools, viewer, tmp_path):
    add_pair(tools)
    command = [sys.executable, "-m", "scenewright", "view", "--scene-file", tmp_path / "scene.json"]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A run in the background ignores it.
    ) as process:
        try:
            with connect(process.stdout.readline().strip()) as web:
                assert changes(web)["total"] == 2
                web.post("ask", json={"ask": "select", "page": "a", "ids": [2]})
            assert tools.call("query_scene")["selected"] == ["ball"]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert "selected" not in tools.call("query_scene")
