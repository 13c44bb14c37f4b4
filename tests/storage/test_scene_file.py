import json
import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from scenewright import SceneError, SceneGraph
from scenewright.storage import autosave, keeper, log, writer
from tests.support import ROOT, eventually


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scene.json"


@pytest.fixture
def saved(path):
    with SceneGraph(path) as scene:
        scene.add_primitive("桌子", color="red")
        scene.add_primitive("chair", position=(3, 0, 0))
        scene.ledger.save()
        yield scene


def replace_text(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_an_edit_changes_one_line_of_the_snapshot(saved, path):
    before = path.read_text(encoding="utf-8").splitlines()
    saved.move("桌子", dx=1)
    saved.ledger.save()
    (changed,) = set(path.read_text(encoding="utf-8").splitlines()) - set(before)
    assert '"name":"桌子"' in changed


@pytest.mark.parametrize("meanwhile", ["nothing", "an edit", "a hand edit"])
def test_a_large_snapshot_is_drafted_while_others_write_and_loses_nothing(saved, path, monkeypatch, meanwhile):
    drafted, drafts = saved.ledger.keeper.drafted, []

    @contextmanager
    def interrupted():
        with drafted() as draft:
            if meanwhile == "an edit" and not drafts:
                saved.set_material("桌子", color="blue")
            elif meanwhile == "a hand edit" and not drafts:
                replace_text(path, "#ff0000", "#0000ff")
            yield draft
        drafts.append(draft)

    monkeypatch.setattr(autosave, "MOST_NODES_SAVED_UNDER_LOCK", 0)
    monkeypatch.setattr(autosave, "IDLE_SECONDS", 0.02)
    monkeypatch.setattr(saved.ledger.keeper, "drafted", interrupted)
    saved.add_primitive("lamp")
    eventually(lambda: drafts and b"lamp" in path.read_bytes())
    assert (b"#0000ff" in path.read_bytes()) == (meanwhile != "nothing")
    replace_text(path, "lamp", "bulb")
    with saved.ledger.lock:  # While the draft's thread has it, a read is of the last commit.
        assert saved.exists("bulb")


@pytest.mark.parametrize("most_under_lock", [0, 100])
def test_an_editor_that_empties_the_file_just_as_it_is_refreshed_loses_nothing(
    saved, path, monkeypatch, most_under_lock
):
    text, editors, tries = path.read_text(encoding="utf-8"), [], []
    is_behind, prepared = saved.ledger.keeper.is_behind, keeper.prepared

    def once_emptied(always):
        editors[:] = editors or [path.open("w", encoding="utf-8")]
        return is_behind(always)

    @contextmanager
    def counted(*arguments, **options):
        with prepared(*arguments, **options) as file:
            yield file
        tries.append(file)

    with saved.ledger.lock:
        monkeypatch.setattr(autosave, "MOST_NODES_SAVED_UNDER_LOCK", most_under_lock)
        monkeypatch.setattr(keeper, "prepared", counted)
        monkeypatch.setattr(saved.ledger.keeper, "is_behind", once_emptied)
    eventually(lambda: tries)
    with saved.ledger.lock:
        with editors[0] as editor:
            editor.write(text.replace("chair", "stool"))
        assert saved.exists("stool")


def test_a_hand_edit_while_the_next_file_is_being_synced_is_kept(saved, path, monkeypatch):
    prepared = keeper.prepared

    @contextmanager
    def edited_meanwhile(*arguments, **options):
        with prepared(*arguments, **options) as file:
            replace_text(path, "chair", "armchair")
            yield file

    with saved.ledger.lock:
        saved.add_primitive("lamp")
        with monkeypatch.context() as patched:
            patched.setattr(keeper, "prepared", edited_meanwhile)
            saved.ledger.save()
        assert sorted(saved.nodes) == ["armchair", "lamp", "桌子"]


def test_the_snapshot_is_refreshed_when_idle(saved, path):
    saved.add_primitive("late")
    assert eventually(lambda: b"late" in path.read_bytes())


def test_a_hand_edit_is_one_undoable_commit(saved, path):
    replace_text(path, "#ff0000", "Dark Green")
    replace_text(path, '"objects": [', '"objects": [{"name": "By Hand", "size": 2},')
    assert (saved.get("桌子").color, saved.get("by_hand").size, saved.revision) == ("#006400", 2, 3)
    saved.undo()
    assert (saved.get("桌子").color, saved.exists("by_hand")) == ("#ff0000", False)


def test_a_hand_edit_keeps_edits_that_the_file_did_not_show_yet(saved, path):
    with saved.ledger.lock:  # Holds off the idle refresh.
        saved.add_primitive("unwritten")
        replace_text(path, "#ff0000", "blue")
        assert (saved.get("桌子").color, saved.exists("unwritten")) == ("#0000ff", True)


def test_checking_out_an_older_snapshot_of_our_own(saved, path):
    old = path.read_bytes()
    newest = saved.add_primitive("newer").id
    saved.close()
    path.write_bytes(old)
    with SceneGraph(path) as scene:
        assert list(scene.nodes) == ["桌子", "chair"]
        assert scene.add_primitive().id != newest
        scene.undo(2)
        assert scene.exists("newer")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_it_from_a_windows_editor_changes_nothing(saved, path, encoding):
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert (list(saved.nodes), saved.revision) == (["桌子", "chair"], 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("]\n}", "", "not valid JSON"),
        ('"version": 2', '"version": 99', "Upgrade"),
        ('"format": "scenewright"', '"format": "other"', "neither"),
        ('"color"', '"colour"', "unknown key 'colour'"),
        ("3.0", "NaN", "position"),
        ('"chair"', '"桌子"', "twice"),
        ('"id":2,', '"id":2,"parent":2,', "cycle"),
        ('"id":2,', '"id":2,"parent":9,', "not there"),
        ('"cube"', '"mesh","mesh":"../../secret"', "not the name of an asset"),
    ],
)
def test_a_damaged_or_newer_file_is_never_overwritten(saved, path, open_tools, old, new, cause):
    good = path.read_bytes()
    replace_text(path, old, new)
    damaged = path.read_bytes()
    saved.close()
    tools = open_tools()
    for tool in ("add_primitive", "export_scene"):
        assert cause in tools.envelope(tool)["message"]
    assert path.read_bytes() == damaged
    path.write_bytes(good)
    assert tools.call("query_scene")["total"] == 2


def test_a_missing_snapshot_comes_back_from_the_log(saved, path):
    path.unlink()
    saved.close()
    assert len(json.loads(path.read_bytes())["objects"]) == 2


def test_a_damaged_or_newer_log_is_reported_and_kept(saved, path):
    saved.close()
    with closing(sqlite3.connect(log.log_path(path))) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SceneError, match="Upgrade"):
        SceneGraph(path)
    log.log_path(path).write_bytes(b"not a database" * 100)
    with pytest.raises(SceneError, match="Move it away"):
        SceneGraph(path)
    assert log.log_path(path).read_bytes() == b"not a database" * 100


def test_a_plain_list_from_a_simple_server(path):
    cube = {"name": "Red Cube", "primitive": "box", "position": [1, 2, 3], "size": 2, "color": "red", "roughness": 0.9}
    other = {"name": "red cube", "position": {"x": 0, "y": 1, "z": 0}, "parent": None, "children": [], "owner": "me"}
    path.write_text(json.dumps([cube, other]), encoding="utf-8")
    with SceneGraph(path) as scene:
        first, second = scene.query()
        assert (first.name, first.position, first.size, first.roughness) == ("red_cube", (1, 2, 3), 2, 0.9)
        assert (second.name, second.position, second.properties) == ("red_cube_2", (0, 1, 0), {"owner": "me"})
    assert json.loads(path.read_bytes()) == [cube, other]


def test_a_full_disk_fails_the_edit_and_memory_agrees_with_disk(saved, path):
    saved.ledger.log._db.execute("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk.
    with pytest.raises(SceneError, match="disk is full") as raised:
        saved.duplicate("chair", 2000)
    assert raised.value.code == "storage_failed"
    with SceneGraph(path) as other:
        assert list(saved.nodes) == list(other.nodes) == ["桌子", "chair"]
    saved.ledger.log._db.execute("PRAGMA max_page_count = 1000000")
    assert (saved.add_primitive().id, saved.revision) == ("node_3", 3)


def test_a_failing_commit_rolls_memory_back(saved, monkeypatch):
    def fail(self):
        raise sqlite3.OperationalError("disk I/O error")

    heard = []
    saved.subscribe(heard.append)
    with monkeypatch.context() as patch:
        patch.setattr(log.Log, "commit", fail)
        for edit in (lambda: saved.delete("*"), saved.undo):
            with pytest.raises(SceneError, match="Nothing was changed"):
                edit()
    assert (len(saved.nodes), saved.revision, heard) == (2, 2, [])


def test_a_folder_that_cannot_be_written_can_still_be_read(saved, path, monkeypatch):
    saved.close()

    def open_log(where, assets):  # File modes do not bind root, nor work on Windows.
        if where.parent == path.parent:
            raise sqlite3.OperationalError("unable to open database file")
        return log.Log(where, assets)

    with monkeypatch.context() as patch:
        patch.setattr(writer, "Log", open_log)
        scene = SceneGraph(path)
        with pytest.raises(SceneError, match="folder can be written"):
            scene.add_primitive()
        assert len(scene.nodes) == 2
    with scene:
        assert scene.add_primitive().id == "node_3"


@pytest.mark.parametrize(("limit", "value"), [("MAX_COMMITS", 5), ("MAX_HISTORY_BYTES", 700)])
def test_history_is_bounded_and_checkpoints_outlive_it(saved, path, monkeypatch, limit, value):
    monkeypatch.setattr(log, limit, value)
    saved.checkpoint("early")
    with SceneGraph(path) as left_behind:
        for _ in range(20):
            saved.move("chair", dx=1)
        assert left_behind.get("chair").position[0] == 23
    kept = saved.history()["total"]
    assert 1 < kept < 10
    with pytest.raises(SceneError, match=f"Only {kept} steps"):
        saved.undo(kept + 1)
    with pytest.raises(SceneError, match="not in the history"):
        saved.restore(2)
    saved.restore("early")
    assert saved.get("chair").position[0] == 3


@pytest.mark.parametrize("with_log", [True, False])
def test_a_scene_stored_in_format_1_opens_whole(tmp_path, with_log):
    stored = ROOT / "tests" / "storage" / "format_1"
    shutil.copytree(stored, tmp_path / "copy", ignore=None if with_log else shutil.ignore_patterns("*.db"))
    with SceneGraph(tmp_path / "copy" / "scene.json") as scene:
        expected = json.loads((stored / "records.json").read_bytes())
        found = [node.to_dict() for node in scene.query(parts=True)]
        assert len(found) == len(expected)
        for record, stored_record in zip(found, expected, strict=True):
            assert {key: record[key] for key in stored_record} == stored_record
        assert scene.ledger.store.require("poster").material.texture("color").wrap == ("clamp", "mirror")
        if with_log:
            scene.redo()
            assert not scene.exists("vase")
            scene.restore("bare_table")
            assert list(scene.nodes) == ["room", "桌子", "leg"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
def test_deleting_the_log_under_a_running_scene_loses_nothing(saved, path):
    with saved.ledger.lock:
        saved.add_primitive("before")
        for file in path.parent.glob("*.db*"):
            file.unlink()
        saved.add_primitive("after")
        with SceneGraph(path) as other:
            other.add_primitive("other")
            assert list(other.nodes) == list(saved.nodes) == ["桌子", "chair", "before", "after", "other"]


def test_a_name_taken_by_hand_costs_no_unwritten_edit(saved, path):
    with saved.ledger.lock:
        saved.add_primitive("lamp", color="blue")
        saved.move("chair", dx=1)
        replace_text(path, '"objects": [', '"objects": [{"name": "lamp"},')
        assert (saved.get("lamp_2").color, saved.get("chair").position[0], saved.exists("lamp")) == ("#0000ff", 4, True)


def test_a_file_that_is_being_written_is_left_alone(saved, path):
    text = path.read_text(encoding="utf-8")
    with path.open("w", encoding="utf-8") as file:
        saved._autosave._tend(save=True)
        file.write(text.replace("chair", "stool"))
    assert saved.exists("stool")


def test_entries_without_ids_keep_theirs_by_name(path):
    path.write_text('[{"name": "a", "color": "red"}, {"name": "b"}]', encoding="utf-8")
    with SceneGraph(path) as scene:
        replace_text(path, "red", "green")
        assert scene.diff(0)["counts"] == {"added": 0, "removed": 0, "changed": 1}


def test_true_is_not_one(saved):
    saved.update("chair", properties={"on": 1})
    assert saved.update("chair", properties={"on": True}).properties["on"] is True


def test_extreme_but_valid_values_open_without_the_log(path):
    with SceneGraph(path) as scene:
        scene.add_primitive("speck", "torus", size=1e-6)
        for name, scale, dimensions in (("wide", 0.001, (2000, 1, 2000)), ("thin", 1000, (1, 0.0005, 1))):
            scene.add_primitive(name)
            scene.transform(name, scale=scale, dimensions=dimensions)
        scene.add_primitive("far", position=(20_000, 0, 0), parent="wide")
        stored = scene.query()
    log.log_path(path).unlink()
    with SceneGraph(path) as scene:
        assert scene.query() == stored
