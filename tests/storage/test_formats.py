"""Every stored format opens whole, and moves to the present one only with an edit."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from scenewright import SceneGraph
from tests.support import ROOT

STORED = ROOT / "tests" / "storage"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "format_1", tmp_path / "old") / "scene.json"


def versions(path):
    with closing(sqlite3.connect(f"{path}.db")) as log:
        return json.loads(path.read_bytes())["version"], log.execute("PRAGMA user_version").fetchone()[0]


def records(scene):
    return [node.to_dict() for node in scene.query(parts=True)]


def test_reading_an_old_scene_rewrites_nothing(old, open_tools):
    before = {file: file.read_bytes() for file in old.parent.rglob("*") if file.is_file()}
    tools = open_tools(SCENE_FILE=str(old))
    for tool in ("query_scene", "check_scene", "scene_history", "list_kinds"):
        tools.call(tool)
    tools.call("add_object", kind="table", dry_run=True)
    tools.service.close()
    assert {file: file.read_bytes() for file in before} == before


def test_the_first_edit_migrates_it_with_its_history(old):
    with SceneGraph(old) as scene:
        before = records(scene)
        scene.define_kind("block", steps=[{"tool": "add_primitive"}])
        scene.add_object("block", position=(9, 0, 0))
    assert versions(old) == (2, 2)
    with SceneGraph(old) as scene:
        scene.undo(2)
        assert records(scene) == before
        scene.undo()
        assert records(scene) != before
        scene.redo(3)
        assert scene.get("block").kind == "block"
        scene.restore("bare_table")
        assert list(scene.nodes) == ["room", "桌子", "leg"]


@pytest.mark.parametrize(("dying", "kept"), [("Log.commit", False), ("Log.lines", True)])
def test_a_kill_leaves_the_old_scene_or_the_new(old, dying, kept):
    """Once with the migration written but not committed, and once with the log migrated but not the snapshot."""
    with SceneGraph(old) as scene:
        before = records(scene)
    script = (
        "import os, sys; from scenewright import SceneGraph; from scenewright.storage.log import Log\n"
        f"scene = SceneGraph(sys.argv[1]); {dying} = lambda self: os._exit(9)\n"
        "scene.add_primitive('late'); scene.close()"
    )
    assert subprocess.run([sys.executable, "-c", script, old], cwd=ROOT, check=False).returncode == 9
    assert versions(old) == (1, 2 if kept else 1)
    with SceneGraph(old) as scene:
        assert scene.exists("late") == kept
        assert records(scene)[: len(before)] == before


def test_details_that_no_component_reads_are_kept(tmp_path):
    details = {"label": 7, "mine": {"a": [1]}}
    path = tmp_path / "scene.json"
    path.write_text(json.dumps({"format": "scenewright", "version": 1, "objects": [{"details": details}]}), "utf-8")
    with SceneGraph(path) as scene:
        scene.move("cube", 1)
    assert json.loads(path.read_bytes())["objects"][0]["details"] == details


@pytest.mark.parametrize("with_log", [True, False])
def test_a_scene_stored_in_format_2_opens_whole_and_stays_live(tmp_path, with_log):
    stored = STORED / "format_2"
    folder = shutil.copytree(stored, tmp_path / "copy", ignore=None if with_log else shutil.ignore_patterns("*.db"))
    with SceneGraph(folder / "scene.json") as scene:
        for found, expected in zip(records(scene), json.loads((stored / "records.json").read_bytes()), strict=True):
            assert found.items() >= expected.items()
        if with_log:
            scene.redo()
            assert scene.get("planter").position[1] == 0.6
            assert scene.diff("bare")["kinds"] == ["planter", "bench"]
        bench = scene.update("bench", parameters={"slats": 4})
        assert (bench.dimensions[::2], bench.color, bench.notes) == ((1.5, 0.4), "#ff0000", ())
        assert scene.add_object("planter", position=(9, 0, 0))["finish"] == "brick"
        scene.move("store_wall_left", dx=0.5)
        assert scene.get("客厅")["area"] == 13.5
