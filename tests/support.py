"""What tests in every folder share."""

import os
import time
from pathlib import Path

import pytest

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
