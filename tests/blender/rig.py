"""Real Blender in a process of its own, with the add-on installed as a person installs it."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from tests.blender import remote


class Blender:
    """BPY_PYTHON names a Python that has `bpy`. Without it, uv makes one."""

    def __init__(self, folder):
        env = os.environ | {"BLENDER_USER_RESOURCES": str(folder)}
        env.pop("BLENDER_USER_SCRIPTS", None)
        install = [sys.executable, "-m", "scenewright", "install", "blender"]
        subprocess.run(install, env=env, check=True, capture_output=True)
        python = [os.environ["BPY_PYTHON"]] if "BPY_PYTHON" in os.environ else ["uv", "run", "-q", "--script"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
        self._process = subprocess.Popen([*python, Path(remote.__file__)], env=env, **pipes)
        self.home = {"HOME": str(folder), "USERPROFILE": str(folder)}
        """The add-on leaves a note there. It is set only now, since uv keeps its cache in the real one."""
        self(f"import os; os.environ.update({self.home})")

    def __call__(self, code):
        print(json.dumps(textwrap.dedent(code)), file=self._process.stdin, flush=True)
        line = next(line for line in self._process.stdout if line.startswith(remote.ANSWER))
        answer = json.loads(line.removeprefix(remote.ANSWER))
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def follow(self, address, token=""):
        self(f"given = panel._preferences(); given.address, given.token = {address!r}, {token!r}")
        self("bpy.ops.scenewright.follow()")
        self.until("True")

    def until(self, condition):
        """And until nothing is left to do."""
        self(f"until(lambda: session.status.startswith('Following') and ({condition}))")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.communicate(timeout=60)
