"""Many clients on one scene: who did what, and who waits for whom."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import anyio
import pytest
from mcp import Client

from scenewright.serve.client import connect
from scenewright.storage import workspace
from tests.http.support import TRANSPORTS, bare_call, client_of


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_two_clients_of_one_kind_share_the_scene_but_not_their_undo(serve, transport, tmp_path):
    http = serve()
    with client_of(http.url, transport) as first, client_of(http.url, transport) as second:
        assert (first.client.protocol_version == "2026-07-28") == (transport == "modern")
        assert first.tool_names()[0] == "add_primitive"
        first.call("add_primitive", name="桌子")
        second.call("add_primitive", name="chair", x=3)
        refused = first.envelope("undo_last")
        assert refused["data"]["error"] == "other_client"
        assert first.call("query_scene")["total"] == 2
        second.call("undo_last")
        assert second.envelope("undo_last")["data"]["error"] == "other_client"
        second.call("undo_last", force=True)
        assert first.call("query_scene")["total"] == 0
        history = [commit["client"] for commit in first.call("scene_history")["commits"]][::-1]
    assert history[0] != history[1] == history[2] == history[3]
    assert all(client.startswith("tester@") for client in history)
    audited = [json.loads(line) for line in (tmp_path / "audit.log").read_text(encoding="utf-8").splitlines()]
    assert [entry["client"] for entry in audited if entry["tool"] == "add_primitive"] == history[:2]


def test_two_sdk_clients_with_no_options_at_all_are_told_apart(serve):
    url = serve().url
    with connect(Client(url)) as first, connect(Client(url)) as second:
        first.call("add_primitive")
        assert second.envelope("undo_last")["data"]["error"] == "other_client"
        assert first.call("undo_last")["count"] == 1


def test_a_client_without_session_or_cookie_is_itself_on_every_connection(serve):
    url = serve().url
    assert bare_call(url, "add_primitive", {}, "planner")["ok"]
    assert bare_call(url, "undo_last", {}, "checker")["data"]["error"] == "other_client"
    assert bare_call(url, "undo_last", {}, "planner")["ok"]


def test_a_chosen_name_outlasts_connections_and_transports(serve):
    http = serve()
    named = {"Scene-Client": "Prüfstand".encode()}
    with client_of(http.url, "sse", headers=named) as client:
        client.call("add_primitive")
    assert bare_call(http.url, "undo_last", {}, headers=named)["data"]["undone"][0]["client"] == "Prüfstand@http"


@pytest.mark.parametrize("headers", [{}, {"Scene-Client": "local"}])
def test_no_client_passes_for_the_local_one(serve, headers):
    http = serve()
    http.tools.call("add_primitive")
    assert bare_call(http.url, "undo_last", {}, "local", headers)["data"]["error"] == "other_client"


def test_a_clients_name_is_one_short_line(serve):
    http = serve()
    bare_call(http.url, "add_primitive", {}, "a\nb\x1b" + "c" * 5000)
    name = http.tools.call("scene_history")["commits"][0]["client"]
    assert name.startswith("abc") and name.isprintable() and len(name) < 80


@pytest.fixture
def held_export(monkeypatch):
    """Makes an export wait at the disk until it is released."""
    started, released = threading.Event(), threading.Event()
    write = workspace.prepared

    def slowly(path, data):
        started.set()
        assert released.wait(60)
        return write(path, data)

    monkeypatch.setattr(workspace, "prepared", slowly)
    yield started, released
    released.set()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_long_export_holds_up_nobody_else(serve, held_export, transport):
    http = serve()
    started, released = held_export
    with client_of(http.url, transport) as slow, client_of(http.url, transport) as quick, ThreadPoolExecutor() as pool:
        slow.call("add_primitive")
        export = pool.submit(slow.call, "export_scene", path="out.glb")
        assert started.wait(60)
        assert quick.call("add_primitive", x=3)["name"] == "cube_2"
        assert not export.done()
        released.set()
        assert export.result()["count"] == 1


def test_clients_that_cannot_be_told_apart_do_not_wait_for_each_other(serve, held_export):
    http = serve()
    started, released = held_export
    with ThreadPoolExecutor() as pool:
        export = pool.submit(bare_call, http.url, "export_scene", {"path": "out.json"})
        assert started.wait(60)
        assert bare_call(http.url, "add_primitive", {})["ok"]
        released.set()
        assert export.result()["ok"]


def test_calls_sent_over_sse_without_waiting_keep_their_order(serve):
    http = serve()

    async def chain(client):
        async with anyio.create_task_group() as calls:
            for number in range(30):
                arguments = {"name": f"n{number}", "new_name": f"n{number + 1}"}
                calls.start_soon(partial(client.call_tool, "update_object", arguments))

    with client_of(http.url, "sse") as connection:
        connection.call("add_primitive", name="n0")
        connection.portal.call(chain, connection.client)
    assert list(http.tools.scene.nodes) == ["n30"]


def test_edits_from_many_clients_at_once_are_all_kept(serve):
    http = serve()
    http.tools.call("add_primitive", name="counter")

    def push(number):
        with client_of(http.url, TRANSPORTS[number % 3]) as client:
            return [client.call("transform_object", name="counter", dx=1)["revision"] for _ in range(10)]

    with ThreadPoolExecutor(6) as pool:
        revisions = [revision for found in pool.map(push, range(6)) for revision in found]
    assert sorted(revisions) == list(range(2, 62))
    assert http.tools.scene.get("counter").position[0] == 60
