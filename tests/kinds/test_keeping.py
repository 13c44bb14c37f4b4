"""Recipes through restarts, history and files."""

import json

import pytest

from scenewright import SceneGraph
from tests.kinds.recipes import BENCH, PLATE, step


@pytest.fixture
def made(tools):
    tools.call("define_kind", **PLATE)
    tools.call("add_primitive", name="vase", primitive="lathe", profile=[[0.1, 0], [0.05, 0.3]], y=5)
    tools.call("define_kind", name="urn", source="vase")
    tools.call("delete_object", name="vase")
    tools.call("add_object", kind="table", color="red", rotation=[0, 33, 0], label="Table (1)")
    tools.call("add_object", kind="plate", parameters={"width": 80}, on="table")
    tools.call("add_object", kind="urn", parameters={"height": 0.6}, position=[3, 0, 0])
    tools.call("add_object", kind="plant", position=[5, 0, 0])
    return tools


def assert_remakes(scene):
    for name, height, dimensions in (
        ("table", 1, (1.6, 1, 0.9)),
        ("plate", 9, (0.08, 0.009, 0.04)),
        ("urn", 0.9, (0.2, 0.9, 0.2)),
        ("plant", 1.5, (0.6, 1.5, 0.6)),
    ):
        remade = scene.update(name, parameters={"height": height})
        assert remade.dimensions == pytest.approx(dimensions) and "discarded" not in str(remade.notes)
    assert (scene.get("table").color, scene.get("table")["label"]) == ("#ff0000", "Table (1)")
    assert scene.add_object("urn").dimensions == pytest.approx((0.2, 0.3, 0.2))


def test_another_process_and_a_restart_know_them(made, open_tools):
    assert_remakes(open_tools().scene)


def test_the_snapshot_alone_holds_them(made, tmp_path):
    made.service.close()
    for log in tmp_path.glob("*.db*"):
        log.unlink()
    with SceneGraph(tmp_path / "scene.json") as scene:
        assert_remakes(scene)


def test_undo_and_checkpoints_bring_them_back(made):
    made.scene.checkpoint("whole")
    made.scene.undo(8)
    assert made.fails("add_object", kind="plate")["data"]["error"] == "not_found"
    assert made.scene.diff("whole")["kinds"] == ["urn", "plate"]
    made.scene.restore("whole")
    assert_remakes(made.scene)


@pytest.mark.parametrize("ending", [".json", ".zip", ".glb", ".gltf"])
def test_files_hold_them(made, ending):
    path = made.call("export_scene", path=f"out{ending}")["path"]
    scene = SceneGraph()
    assert scene.import_file(path, mode="scene").warnings == []
    assert_remakes(scene)


def test_an_imported_kind_does_not_change_the_scenes_own(tools):
    tools.call("define_kind", **BENCH)
    tools.call("define_kind", name="pair", steps=[step("add_object", kind="bench")])
    tools.call("add_object", kind="pair")
    tools.call("export_scene", path="pair.glb")
    assert tools.call("import_file", path="pair.glb", name="same", position=[0, 0, 3])["kind"] == "pair"
    tools.call("define_kind", name="bench", parameters={"width": 3})
    imported = tools.call("import_file", path="pair.glb", name="old", position=[0, 0, 6])
    assert imported["kind"] == "pair_2" and "'bench_2'" in imported["warnings"][0]
    tools.call("update_object", name="*", parameters={})
    assert [found.dimensions[0] for found in tools.scene.query()] == [3, 3, 1.2]


def test_a_kind_edited_by_hand_remakes_nothing_until_asked(made, tmp_path):
    path = tmp_path / "scene.json"
    made.scene.ledger.save()
    document = json.loads(path.read_bytes())
    document["kinds"][0]["parameters"]["depth"] = 50
    document["kinds"].append({"name": "broken", "steps": 3})
    path.write_text(json.dumps(document), encoding="utf-8")
    assert made.scene.get("plate").dimensions[2] == 0.04
    assert made.call("update_object", name="plate", parameters={})["dimensions"][2] == 0.05
    assert "steps must be a list" in made.fails("add_object", kind="broken")["message"]
    assert "steps must be a list" in made.call("list_kinds", query="broken")["kinds"][0]["description"]
