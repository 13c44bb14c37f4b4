"""A skill's call beside the bare SDK, and what many packages cost at start-up and while they are watched."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.calls import launch_floor, seconds_a_call
from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright.serve.client import launch
from scenewright.skills.shelf import Shelf

PACKAGES = 100

MANIFEST = """\
---
name: kit-{number}
description: One of many packages.
version: 1.0.0
tags: [benchmark]
tools:
  - name: echo_{number}
    description: Gives back its argument.
    input_schema: |
      {{"type": "object", "required": ["n"], "properties": {{"n": {{"type": "number", "minimum": 0}}}}}}
---

Call it.
"""

SCRIPT = """\
from scenewright import success_result


def main({parameters}):
    return success_result("Done.", n=n)
"""

# A whole start-up varies by more than the packages cost, so only the step that reads them is timed.
LOADING = """\
import sys, time
from scenewright.service import Service
from scenewright.settings import Settings
import scenewright.serve.server
settings = Settings.from_env({"SCENE_FILE": sys.argv[1], "SCENE_SKILL_PATHS": sys.argv[2]})
started = time.perf_counter()
Service(settings)
print(time.perf_counter() - started)
"""


def write_packages(root):
    for number in range(PACKAGES):
        folder = root / f"kit-{number}"
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(MANIFEST.format(number=number), encoding="utf-8")
        script = SCRIPT.format(parameters="scene, n" if number else "n")
        (folder / f"echo_{number}.py").write_text(script, encoding="utf-8")


def calls(folder, runs):
    with ExitStack() as stack:
        server = stack.enter_context(launch(folder / "scene.json", {"SCENE_SKILL_PATHS": str(folder / "skills")}))
        jobs = {
            "floor": (stack.enter_context(launch_floor()), lambda: ("empty", {})),
            "a trivial skill": (server, lambda: ("echo_0", {"n": 1})),
            "one that takes the scene": (server, lambda: ("echo_1", {"n": 1})),
            "table": (server, lambda: ("add_furniture", {"kind": "table", "dry_run": True})),
        }
        seconds = seconds_a_call(jobs, runs)
    floor, table = seconds.pop("floor"), seconds.pop("table")
    return [
        Row("an empty tool on the bare SDK (the floor)", floor * 1e3, "ms"),
        *(at_most(f"{label}, over the floor", taken / floor, "×", 3) for label, taken in seconds.items()),
        Row("add_furniture, a table of 9 parts, as a dry run", table * 1e3, "ms"),
    ]


def loading(folder, runs):
    def seconds(paths):
        return float(subprocess.check_output([sys.executable, "-c", LOADING, folder / "scene.json", paths]))

    added = median(seconds(folder / "skills") - seconds("") for _ in range(runs))
    shelf = Shelf([folder / "skills"])
    shelf.refresh()
    return [
        at_most(f"{PACKAGES} packages add to start-up", added, "s", 0.2),
        Row(f"one look for changes in {PACKAGES} packages", interleaved({"": shelf.refresh}, 21)[""] * 1e3, "ms"),
    ]


def run(quick):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_packages(folder / "skills")
        return calls(folder, 10 if quick else 40) + loading(folder, 3 if quick else 7)


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
