"""Files that go missing, and modes that change, under a scene."""

import os
import shutil
import stat
import subprocess
import sys

import pytest

from scenewright import SceneGraph
from scenewright.storage import atomic
from tests.support import ROOT

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes, and deletes no open file")


@pytest.fixture
def stored(tmp_path):
    """A closed scene with a mesh and an image among its assets."""
    shutil.copytree(ROOT / "tests" / "storage" / "format_1", tmp_path, dirs_exist_ok=True)
    return tmp_path / "scene.json.assets"


@pytest.mark.parametrize("with_log", [True, False])
@pytest.mark.parametrize("harm", [os.unlink, lambda file: os.truncate(file, 40)])
@pytest.mark.parametrize("ending", ["mesh", "png"])
def test_a_lost_asset_is_marked_keeps_its_name_and_returns(stored, tmp_path, open_tools, ending, harm, with_log):
    with SceneGraph(tmp_path / "scene.json") as scene:
        scene.update("*", locked=False)
        scene.export(tmp_path / "whole.json")
    files = {file: file.read_bytes() for file in stored.glob(f"*.{ending}")}
    for file in files:
        harm(file)
    if not with_log:
        (tmp_path / "scene.json.db").unlink()

    tools = open_tools()
    found = tools.envelope("query_scene", parts=True)
    marked = [one for one in found["data"]["objects"] if "missing_assets" in one]
    name = marked[0]["missing_assets"][0]
    assert stored / name in files
    assert name in found["message"]
    tools.scene.move(marked[0]["name"], dx=1)
    tools.call("delete_object", name=marked[0]["name"])
    tools.call("undo_last", steps=2)
    tools.call("export_scene")
    assert name in (tmp_path / "scene.json").read_text(encoding="utf-8")
    assert name in tools.call("export_scene", path="out.glb")["warnings"][-1]
    assert name in tools.call("render_scene", width=64, height=64)["warnings"][-1]

    revision = tools.scene.revision
    for file, data in files.items():
        file.write_bytes(data)
    assert "missing" not in str(tools.envelope("query_scene", parts=True))
    assert tools.scene.revision == revision
    tools.scene.redo()
    tools.call("undo_last")
    tools.call("export_scene", path="again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_a_box_for_a_lost_mesh_has_its_size_and_cannot_be_combined(tmp_path, open_tools):
    with SceneGraph(tmp_path / "scene.json") as scene:
        size = scene.add_primitive("ramp", "prism", outline=[(0, 0), (2, 0), (0, 3)]).dimensions
    shutil.rmtree(tmp_path / "scene.json.assets")
    tools = open_tools()
    assert tools.scene.get("ramp").dimensions == size
    tools.call("add_primitive")
    assert tools.fails("combine_objects", operation="union", names=["*"])["data"]["error"] == "missing_asset"
    tools.call("export_and_archive")
    assert "Missing or damaged" in tools.call("import_file", path="scene.zip")["warnings"][0]
    tools.scene.add_primitive("same", "prism", outline=[(0, 0), (2, 0), (0, 3)])
    assert "missing_assets" not in tools.scene.get("ramp").to_dict()


@posix
@pytest.mark.parametrize("endings", [("-wal",), ("-shm",), ("-wal", "-shm")])
def test_deleting_a_side_file_of_the_log_loses_no_edit_and_no_history(tmp_path, endings):
    path = tmp_path / "scene.json"
    program = (
        "import os, sys; from scenewright import SceneGraph;"
        "scene = SceneGraph(sys.argv[1]); scene.add_primitive('before');"
        "[os.unlink(f'{sys.argv[1]}.db{ending}') for ending in sys.argv[2:]];"
        "scene.add_primitive('after'); os._exit(0)"  # As in a kill, nothing is closed.
    )
    subprocess.run([sys.executable, "-c", program, path, *endings], cwd=ROOT, check=True)
    with SceneGraph(path) as scene:
        assert (list(scene.nodes), scene.history()["total"]) == (["before", "after"], 2)


@posix
def test_a_side_file_that_is_deleted_during_an_edit_is_made_good_for_every_user_of_the_scene(tmp_path):
    path = tmp_path / "here" / "scene.json"
    with SceneGraph(path) as scene, SceneGraph(path) as other:
        other.add_primitive("first")
        with scene.transaction():
            scene.add_primitive("second")
            path.with_name("scene.json.db-wal").unlink()
        other.add_primitive("third")
        scene.add_primitive("fourth")
        with SceneGraph(path) as fresh:
            assert list(fresh.nodes) == list(other.nodes) == ["first", "second", "third", "fourth"]
            assert fresh.history()["total"] == 4


def test_a_log_that_was_read_only_is_opened_anew_for_an_edit(tmp_path, open_tools, monkeypatch):
    with SceneGraph(tmp_path / "scene.json") as scene:
        scene.add_primitive()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)  # File modes do not bind root.
        tools = open_tools()
        assert "read-only" in tools.fails("add_primitive")["message"]
        tools.scene.ledger.log._db.execute("PRAGMA query_only = ON")
    assert tools.call("add_primitive")["revision"] == 2


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_private_scene_stays_private_with_all_that_holds_its_content(stored, tmp_path, open_tools, mode):
    (tmp_path / "records.json").unlink()
    path = tmp_path / "scene.json"
    path.chmod(mode)
    tools = open_tools()
    tools.call("add_primitive", primitive="prism", outline=[[0, 0], [2, 0], [0, 3]])
    tools.call("export_scene")
    assert stat.S_IMODE(path.stat().st_mode) == mode
    files = [file for file in tmp_path.rglob("*") if file.is_file() and file.name.startswith(("scene", "audit"))]
    assert not [file for file in (*files, *stored.iterdir()) if file.stat().st_mode & 0o077 & ~mode]
    assert stored.stat().st_mode & 0o007 == 0


@posix
def test_a_file_is_synced_before_its_rename_and_its_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "file", []
    monkeypatch.setattr(
        atomic, "_sync", lambda one: synced.append((stat.S_ISDIR(os.fstat(one).st_mode), path.exists()))
    )
    atomic.write_atomically(path, b"data")
    assert synced == [(False, False), (True, True)]


def test_the_log_asks_for_a_full_sync_also_on_macos(tools):
    with tools.scene.ledger.reading():
        assert tools.scene.ledger.log._db.execute("PRAGMA synchronous").fetchone() == (2,)
        assert tools.scene.ledger.log._db.execute("PRAGMA fullfsync").fetchone() == (1,)
