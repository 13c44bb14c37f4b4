"""A server process spoken to in raw JSON-RPC, so that a test can pipeline calls and kill it at any moment."""

import json
import os
import subprocess
import sys

from tests.support import ROOT


class Wire:
    def __init__(self, scene_file, command=("-m", "scenewright"), **env):
        self.process = subprocess.Popen(
            [sys.executable, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env={**os.environ, "SCENE_FILE": str(scene_file), **env},
        )
        self._last_id = 0
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self.send("initialize", hello)

    def ready(self):
        self.greeting = self.receive()
        self._write({"method": "notifications/initialized"})
        return self

    def _write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def send(self, method, params):
        self._last_id += 1
        self._write({"id": self._last_id, "method": method, "params": params})

    def send_call(self, tool, /, **arguments):
        self.send("tools/call", {"name": tool, "arguments": arguments})

    def receive(self):
        line = self.process.stdout.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        return json.loads(line)["result"]

    def call(self, tool, /, **arguments):
        self.send_call(tool, **arguments)
        envelope = self.receive()["structuredContent"]
        assert envelope["ok"], envelope["message"]
        return envelope["data"]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()
