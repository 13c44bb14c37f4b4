"""The official conformance suite and the TypeScript SDK, against a running server."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.http.support import TOKEN, TOKENS
from tests.support import NODE_TOOLS, ROOT, require

CONFORMANCE = NODE_TOOLS / "node_modules" / "@modelcontextprotocol" / "conformance"
SCENARIOS = (
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
)


@pytest.fixture
def node(tmp_path):
    program = shutil.which("node")
    require(program and CONFORMANCE.is_dir(), "needs Node, and `npm install` in tests/node")

    def run(*arguments, statuses=(0,)):
        done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=120)
        assert done.returncode in statuses, done.stdout + done.stderr
        return done.stdout

    require(int(run("--version").lstrip("v").split(".")[0]) >= 22, "needs Node 22 or later on PATH")
    return run


def test_conformance(serve, node, tmp_path):
    """The whole suite is quicker than a process for each scenario. Its others need its own example server's tools."""
    node(CONFORMANCE / "dist" / "index.js", "server", "--url", serve().url, "--output-dir", "results", statuses=(0, 1))
    for scenario in SCENARIOS:
        (report,) = tmp_path.glob(f"results/server-{scenario}-[0-9]*/checks.json")
        checks = json.loads(report.read_bytes())
        assert {check["status"] for check in checks} - {"INFO"} == {"SUCCESS"}, (scenario, checks)


def test_the_typescript_sdk_on_every_transport(serve, node, tmp_path):
    http = serve(**TOKENS)
    env = {"SCENE_FILE": str(tmp_path / "scene.json")}
    stdio = {"command": sys.executable, "args": ["-m", "scenewright"], "cwd": str(ROOT), "env": env}
    setup = {"tools": str(NODE_TOOLS), "url": http.url, "sseUrl": http.sse_url, "token": TOKEN, "stdio": stdio}
    seen = json.loads(node(Path(__file__).with_name("sdk_client.mjs"), json.dumps(setup)))
    assert [found["undone"].split("@")[0] for found in seen.values()] == ["local", "http", "sse", "modern"]
    assert {(found["first"], found["added"], found["error"]) for found in seen.values()} == {
        ("add_primitive", "桌子", "not_found")
    }
    assert seen["modern"]["version"] == "2026-07-28"
