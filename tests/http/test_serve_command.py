"""`scenewright serve --http` as an operator runs it."""

import json
import os
import signal
import subprocess
import sys

import httpx2
import pytest
from click.testing import CliRunner

from scenewright.cli import main
from tests.http.support import ACCEPT, INITIALIZE, READ_TOKEN, TOKEN, TOKENS, bare_call, bearer, request
from tests.support import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent these signals")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_serves_logs_no_token_and_stops_cleanly_with_a_stream_open(tmp_path, stop):
    env = {"SCENE_FILE": str(tmp_path / "scene.json"), "MCP_DEBUG": "1", "SCENE_ALLOWED_HOSTS": "a.example, b.example"}
    command = [sys.executable, "-m", "scenewright", "serve", "--http", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | env | TOKENS, cwd=ROOT, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            said = "".join(server.stderr.readline() for _ in range(3))
            url, sse_url = (word for word in said.split() if word.startswith("http://127.0.0.1:"))
            assert bare_call(url, "add_primitive", {"name": "pump"}, headers=bearer(TOKEN) | {"Host": "b.example"})[
                "ok"
            ]
            assert request("POST", url, json=INITIALIZE, headers=ACCEPT | bearer(TOKEN + "x")).status_code == 401
            with httpx2.stream("GET", sse_url, headers=bearer(READ_TOKEN), trust_env=False) as stream:
                assert stream.status_code == 200
                server.send_signal(stop)
                said += server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == 0 and "Traceback" not in said and "ERROR" not in said, said
    assert "pump" in json.dumps(json.loads((tmp_path / "scene.json").read_text(encoding="utf-8")))
    written = said.encode() + b"".join(path.read_bytes() for path in tmp_path.iterdir() if path.is_file())
    assert TOKEN.encode() not in written and READ_TOKEN.encode() not in written


def test_mistakes_are_explained_without_a_traceback(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    env = {"SCENE_FILE": str(tmp_path / "other.json"), "SCENE_TOKEN": "", "SCENE_READ_TOKEN": ""}
    for arguments, advice in [
        (["--http", "--host", "0.0.0.0"], "SCENE_TOKEN"),
        (["--http", "--port", str(serve().port)], "Choose another"),
        (["--port", "9000"], "goes with --http"),
    ]:
        result = CliRunner().invoke(main, ["serve", *arguments], env=env)
        assert result.exit_code in (1, 2) and advice in result.output, result.output
