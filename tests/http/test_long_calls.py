"""Progress, cancelling and reading meanwhile, through real clients and the real command."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from scenewright import SceneGraph
from scenewright.serve.client import launch
from tests.http.support import TRANSPORTS, client_of
from tests.skills.packages import write_package
from tests.support import ROOT, eventually

ENDLESS = """
import time
from scenewright import progress

def main(scene):
    scene.add_primitive("draft")
    progress.report(0.5, "Drafted")
    while True:
        time.sleep(0.01)
"""


@pytest.fixture
def skills(tmp_path):
    write_package(tmp_path / "skills", endless={"code": ENDLESS, "timeout": 600})
    return {"SCENE_SKILL_PATHS": str(tmp_path / "skills")}


def start(client, tool, **arguments):
    heard = []

    async def listen(done, total, message):
        heard.append((done, message))

    call = partial(client.client.call_tool, tool, arguments, progress_callback=listen)
    return client.portal.start_task_soon(call), heard


@contextmanager
def drafting(client):
    call, heard = start(client, "endless")
    try:
        eventually(lambda: any(message == "Drafted" for _, message in heard))
        yield heard
    finally:
        call.cancel()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_others_read_the_last_commit_until_a_long_edit_is_cancelled(serve, skills, transport):
    http = serve(**skills)
    with client_of(http.url, transport) as slow, client_of(http.url, transport) as other:
        slow.call("add_primitive", name="kept")
        with drafting(slow):
            seen = other.call("query_scene")
            assert ([one["name"] for one in seen["objects"]], seen["revision"]) == (["kept"], 1)
            assert other.call("scene_history")["total"] == 1
            assert other.call("export_scene", path="meanwhile.stl")["count"] == 1
        assert other.call("add_primitive", name="draft")["name"] == "draft"
        assert slow.call("query_scene")["revision"] == 2
        assert other.call("export_scene", path="meanwhile.stl")["count"] == 2  # It was noted as ours.


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_over_stdio_a_silent_call_has_a_heartbeat_and_a_cancelled_one_in_the_queue_never_runs(tmp_path, skills, mode):
    with launch(tmp_path / "scene.json", skills, mode=mode) as client:
        with drafting(client) as heard:
            queued, waiting = start(client, "add_primitive")
            eventually(lambda: waiting)
            queued.cancel()
            eventually(lambda: len(heard) >= 2)
            client.tool_names()  # The cancellation is then ahead of the next one on the wire.
        assert client.call("query_scene")["revision"] == 0
    figures = [done for done, _ in heard]
    assert figures == sorted(set(figures))
    assert waiting[0][1] == "Waiting for earlier calls"
    assert "add_primitive" not in (tmp_path / "audit.log").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
def test_the_command_shows_a_bar_and_ctrl_c_changes_nothing(tmp_path, skills):
    env = {**os.environ, "SCENE_FILE": str(tmp_path / "scene.json"), **skills}
    command = [sys.executable, "-m", "scenewright", "call", "endless"]
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        line = next(line for line in process.stderr if b"Drafted" in line)
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate()
    assert line.startswith(b"[####")
    assert (process.returncode, json.loads(printed)["data"]["error"]) == (130, "cancelled")
    with SceneGraph(tmp_path / "scene.json") as scene:
        assert scene.revision == 0
