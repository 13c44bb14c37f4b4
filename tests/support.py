"""What tests in every folder share."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from scenewright.service import Service
from scenewright.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
NODE_TOOLS = ROOT / "tests" / "node"


def require(condition, reason):
    """Skip on a user's machine that lacks something; in CI, fail."""
    if not condition:
        if os.environ.get("CI") == "true":
            pytest.fail(f"required in CI: {reason}")
        pytest.skip(reason)


def eventually(condition):
    """Wait for something that happens on another thread or in another process, and return it."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


@contextmanager
def launch_here(scene_file, env=None, **options):
    """As `launch`, with the SDK's client and the whole protocol, without the second that a process takes to start."""
    from mcp import Client  # Most test files can do without the SDK, which is slow to import.

    from scenewright.serve.client import connect
    from scenewright.serve.server import SceneServer

    with (
        Service(Settings.from_env({"SCENE_FILE": str(scene_file), **(env or {})})) as service,
        connect(Client(SceneServer(service), **{"mode": "legacy", **options})) as connection,
    ):
        yield connection


class Tools:
    """Calls tools through the dispatcher, without a transport. Mirrors scenewright.serve.client.Connection."""

    def __init__(self, service):
        self.service = service
        self.scene = service.scene

    def envelope(self, tool, /, **arguments):
        return self.service.dispatcher.call(tool, arguments).envelope

    def call(self, tool, /, **arguments):
        """The data of a call that must succeed."""
        envelope = self.envelope(tool, **arguments)
        assert envelope["ok"], envelope["message"]
        return envelope["data"]

    def fails(self, tool, /, **arguments):
        """The envelope of a call that must be refused and change nothing."""
        before = self.scene.revision, dict(self.scene.ledger.store.nodes)
        envelope = self.envelope(tool, **arguments)
        assert not envelope["ok"], envelope["message"]
        assert envelope["data"]["error"] != "internal_error", envelope["message"]
        assert (self.scene.revision, self.scene.ledger.store.nodes) == before
        return envelope
