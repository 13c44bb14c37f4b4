"""A call is stopped at each point where it looks for a cancellation, and must leave nothing behind."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from scenewright import SceneGraph, progress
from scenewright.serve.viewer.feed import Feed
from scenewright.tools.heavy import MOST_AT_ONCE
from scenewright.tools.meter import Meter
from scenewright.tools.reply import Reply
from tests.support import eventually

CALLS = {
    "duplicate_object": {"name": "plate", "count": 120, "offset": [0, 0, 3]},
    "combine_objects": {"operation": "subtract", "names": ["plate", "pin*"]},
    "run_batch": {"steps": [{"tool": "add_primitive", "arguments": {"x": 5 + 2 * x}} for x in range(5)]},
    "place_object": {"name": "pin*", "relation": "on", "target": "plate"},
    "export_scene": {"path": "out.obj"},
    "export_and_archive": {},
    "import_file": {"path": "model.glb"},
    "render_scene": {"path": "out.png", "width": 64, "height": 64},
    "check_scene": {},
    "undo_last": {},
}


def files_in(folder):
    ours = ("audit.log", "scene.json", "scene.json.db", "scene.json.db-wal", "scene.json.db-shm")
    return {file for file in folder.rglob("*") if file.is_file() and file.name not in ours}


@pytest.mark.parametrize("tool", CALLS)
def test_a_call_that_is_cancelled_at_any_point_changes_nothing(tools, tmp_path, tool):
    tools.scene.add_primitive("plate", position=(0, 0.05, 0), dimensions=(2, 0.1, 2))
    tools.scene.add_primitive("pin", position=(0, 0.1, 0), size=0.2)
    tools.scene.export("model.glb")
    tools.scene.duplicate("pin", 2)
    problems = tools.call("check_scene")
    before = files_in(tmp_path), tools.call("query_scene")
    allowed = 0
    while True:
        looks = itertools.count()
        with progress.watched(progress.no_progress, lambda looks=looks, allowed=allowed: next(looks) >= allowed):
            reply = tools.envelope(tool, **CALLS[tool])
        if reply["ok"]:
            break
        assert reply["data"]["error"] == "cancelled", reply["message"]
        assert (files_in(tmp_path), tools.call("query_scene")) == before
        assert tools.call("check_scene") == problems
        allowed += 1 + allowed // 8
    assert allowed > 0


def test_a_meter_rises_strictly_however_the_work_reports():
    meter, readings = Meter(), []
    for tick in range(1, 1000):
        if tick < 500:
            meter.hear(tick % 70 / 69, f"step {tick}")
        readings += meter.due(tick / 100)
    figures = [reading.percent for reading in (*readings, *meter.closing(True))]
    assert figures == sorted(set(figures))
    assert figures[-1] == 100
    assert 20 < len(figures) < 50
    assert Meter().due(0.1) == Meter().closing(True) == []


def test_pictures_take_turns_and_one_that_waits_can_be_cancelled(tools):
    inside, go_on = [], threading.Event()

    def draw(call, arguments):
        inside.append(call)
        assert go_on.wait(60)
        return Reply("Drawn.", {})

    registry = tools.service.registry
    registry.change(add=[replace(registry.tool("render_scene"), run=draw)])
    with ThreadPoolExecutor(6) as pool:
        pictures = [pool.submit(tools.call, "render_scene") for _ in range(6)]
        eventually(lambda: len(inside) == MOST_AT_ONCE)
        meter = Meter()
        with progress.watched(lambda *_: meter.cancel(), meter.is_cancelled):
            assert tools.envelope("export_scene", path="out.glb")["data"]["error"] == "cancelled"
        assert (len(inside), tools.call("query_scene")["total"]) == (MOST_AT_ONCE, 0)
        go_on.set()
    assert [picture.result() for picture in pictures] == [{}] * 6


@contextmanager
def meanwhile(manager, work=lambda: None):
    """Another thread enters `manager`, does `work`, and stays there."""
    entered, leave = threading.Event(), threading.Event()

    def hold():
        with manager:
            work()
            entered.set()
            assert leave.wait(60)

    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(hold)
        assert entered.wait(60)
        try:
            yield
        finally:
            leave.set()
        held.result()


@pytest.mark.parametrize("same_process", [True, False])
def test_an_edit_that_waits_for_another_can_be_cancelled(tools, open_tools, same_process):
    other, meter = tools if same_process else open_tools(), Meter()
    with meanwhile(other.scene.transaction()), progress.watched(lambda *_: meter.cancel(), meter.is_cancelled):
        assert tools.envelope("add_primitive")["data"]["error"] == "cancelled"
    assert tools.scene.revision == 0


def test_reads_during_a_long_read_see_what_another_process_commits(tools, tmp_path):
    tools.call("add_primitive")
    with meanwhile(tools.scene.ledger.reading()), SceneGraph(tmp_path / "scene.json") as other:
        assert tools.call("query_scene")["total"] == 1
        other.add_primitive()
        assert tools.call("query_scene")["total"] == 2


@pytest.mark.parametrize("opened_before", [True, False])
def test_a_page_sees_the_last_commit_during_an_edit_and_the_edit_after_it(tools, opened_before):
    scene, feed = tools.scene, Feed(tools.scene)
    scene.add_primitive("first")
    cursor = feed.changes("")["cursor"] if opened_before else ""
    scene.add_primitive("second")
    with meanwhile(scene.transaction(), lambda: scene.add_primitive("third")):
        during = feed.changes(cursor)
    after = feed.changes(during["cursor"])
    feed.close()
    assert ("second" in str(during["nodes"]), "third" in str(during["nodes"]), during["revision"]) == (True, False, 2)
    assert ("third" in str(after["nodes"]), after["revision"]) == (True, 3)
