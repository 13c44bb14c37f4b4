"""Remaking objects from their kinds, and what many equal ones cost."""

import itertools
import json
import struct
import sys
import tempfile
from pathlib import Path

from benchmarks.calls import seconds_a_call
from benchmarks.harness import Row, at_most, print_rows
from benchmarks.scale import timed
from scenewright.serve.client import launch
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector

SLATTED = {
    "name": "slatted",
    "parameters": {"width": 1.0, "slats": 20},
    "steps": [
        {"tool": "add_primitive", "arguments": {"name": "slat", "y": 0.05, "dimensions": ["=width", 0.1, 0.04]}},
        {"tool": "duplicate_object", "arguments": {"name": "slat", "count": "=slats - 1", "offset": [0, 0, 0.05]}},
    ],
}


def one_parameter(folder, runs):
    """No width comes twice, so that the cache of parts never helps."""
    steps, widths = itertools.cycle((0.1, -0.1)), (1.2 + number / 10_000 for number in itertools.count())
    with launch(folder / "one.json") as server:
        server.call("add_room", width=6, depth=6)
        server.call("add_object", kind="table")
        calls = {
            "move": (server, lambda: ("transform_object", {"name": "table", "dx": next(steps)})),
            "remake": (server, lambda: ("update_object", {"name": "table", "parameters": {"width": next(widths)}})),
        }
        seconds = seconds_a_call(calls, runs)
    return [
        Row("a new width for a table, over stdio", seconds["remake"] * 1e3, "ms"),
        at_most("that, over moving it", seconds["remake"] / seconds["move"], "×", 3),
    ]


def many(folder, count):
    with Service(Settings.from_env({"SCENE_FILE": str(folder / "many.json")})) as service:
        timed(service, "define_kind", **SLATTED)
        timed(service, "add_object", kind="slatted")
        timed(service, "duplicate_object", name="slatted", grid=[10, 1, count // 10], spacing=[3, 0, 3])
        seconds = timed(service, "define_kind", name="slatted", parameters={"width": 2})
    return [at_most(f"redefining a kind of 20 parts with {count:,} objects", seconds, "s", 2)]


def chairs(folder, count):
    def meshes_in_glb():
        timed(service, "export_scene", path="chairs.glb")
        data = (folder / "chairs.glb").read_bytes()
        return len(json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["meshes"])

    def meshes_held():
        return len({id(node.shape()) for node in service.scene.ledger.store.nodes.values() if node.has_shape})

    with Service(Settings.from_env({"SCENE_FILE": str(folder / "chairs.json")})) as service:
        timed(service, "add_object", kind="chair")
        held, written = meshes_held(), meshes_in_glb()
        timed(service, "duplicate_object", name="chair", grid=[100, 1, count // 100], spacing=[1, 0, 1])
        return [
            at_most(f"meshes held for {count:,} chairs, over those for one", meshes_held() / held, "×", 1),
            at_most("the same, in a GLB", meshes_in_glb() / written, "×", 1),
        ]


def run(quick):
    tune_collector()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return one_parameter(folder, 5 if quick else 20) + many(folder, 1000) + chairs(folder, 100 if quick else 10_000)


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
