"""Real scenes instead of grids of cubes: those of the four example jobs, and one ten times their size."""

import itertools
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.calls import launch_floor, seconds_a_call
from benchmarks.harness import Row, at_most, print_rows
from examples import case, hall, village
from scenewright.serve import flat
from scenewright.serve.client import launch


def ten_of_each(server, folder):
    """The flat, the hall and the village in a row, and that row ten times."""
    for offset, job in ((0, "village"), (110, "hall"), (160, "flat")):
        saved = folder.parent / job / "whole.zip"
        server.call("import_file", path=str(saved), mode="scene", name=f"{job}_site", position=[offset, 0, 0])
    server.call("duplicate_object", name="*_site", count=9, offset=[0, 0, 120])


# How each is built, and what is moved in it.
SCENES = {
    "flat": (lambda server, folder: flat.build(server), "armchair"),
    "case": (lambda server, folder: case.build(server), "case_lid"),
    "village": (lambda server, folder: village.build(server), "oak"),
    "hall": (hall.build, "m_15"),
    "ten of each": (ten_of_each, "armchair"),
}


def seconds(job, *arguments, **keywords):
    started = time.perf_counter()
    job(*arguments, **keywords)
    return time.perf_counter() - started


def run(quick):
    rows = []
    with tempfile.TemporaryDirectory() as top, ExitStack() as stack:
        calls = {"floor": (stack.enter_context(launch_floor()), lambda: ("empty", {}))}
        for title, (build, moved) in list(SCENES.items())[: 2 if quick else None]:
            folder = Path(top, title)
            folder.mkdir()
            server = stack.enter_context(launch(folder / "scene.json", {"SCENE_ASSET_DIRS": top}))
            built = seconds(build, server, folder)
            nodes = server.call("query_scene", parts=True, limit=0)["total"]
            rows += [
                Row(f"{title}: built, {nodes:,} objects and parts", built, "s"),
                Row(f"{title}: checked", seconds(server.call, "check_scene"), "s"),
                Row(f"{title}: pictured", seconds(server.call, "render_scene"), "s"),
                Row(f"{title}: exported as GLB", seconds(server.call, "export_scene", path="whole.glb"), "s"),
            ]
            server.call("export_scene", path="whole.zip")
            moves = itertools.cycle([("transform_object", {"name": moved, "dx": dx}) for dx in (0.002, -0.002)])
            calls[title] = (server, moves.__next__)
        each = seconds_a_call(calls, 3 if quick else 10)
    floor = each.pop("floor")
    for title, move in each.items():
        what = f"{title}: a move of {move * 1e3:.1f} ms, over the floor"
        rows.append(
            at_most(what, move / floor, "×", 5) if title in ("flat", "village") else Row(what, move / floor, "×")
        )
    return rows


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
