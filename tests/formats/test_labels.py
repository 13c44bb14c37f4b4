"""Labels as the names of nodes, as other programs read them."""

import json
from importlib.util import find_spec

import pytest
import trimesh

from scenewright import SceneGraph
from tests.support import require


@pytest.fixture
def level(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene = SceneGraph()
    scene.add_object("terrain", parameters={"cells": 4}, label="terrain-col")
    scene.add_object("table", label="Desk-col")
    scene.add_object("rock", label="CNC-03 (Hall B) #2")
    scene.duplicate("rock")
    scene.add_primitive("plain")
    return scene


def test_gltf_has_each_label_and_a_hint_reaches_the_meshes(level, tmp_path):
    for labels in (True, False):
        level.export_scene(f"{labels}.gltf", labels=labels)
    nodes = json.loads((tmp_path / "True.gltf").read_bytes())["nodes"]
    with_meshes = [node["name"] for node in nodes if "mesh" in node]
    assert {"terrain-col", "table_top-col", "plain"} <= set(with_meshes)
    assert with_meshes.count("CNC-03 (Hall B) #2") == 2
    assert "Desk-col" in [node["name"] for node in nodes]
    assert json.loads((tmp_path / "False.gltf").read_bytes())["nodes"][0]["name"] == "terrain"


def test_obj_makes_one_object_of_a_labelled_models_parts(level, tmp_path):
    result = level.export_scene("level.obj", labels=True)
    lines = (tmp_path / "level.obj").read_text(encoding="utf-8").splitlines()
    titles = [line[2:] for line in lines if line.startswith("o ")]
    assert titles == ["terrain-col", "Desk-col", "CNC-03 (Hall B) _2", "CNC-03 (Hall B) _2", "plain"]
    assert any("became 'CNC-03 (Hall B) _2'" in warning for warning in result.warnings)
    assert "terrain-col" in trimesh.load(tmp_path / "level.obj", split_objects=True, group_material=False).geometry


def test_usd_keeps_labels_as_display_names_and_says_so(level, tmp_path):
    require(find_spec("pxr"), "usd-core is not installed")
    from pxr import Usd

    result = level.export_scene("level.usda", labels=True)
    stage = Usd.Stage.Open(str(tmp_path / "level.usda"))
    prims = {prim.GetName(): prim for prim in stage.GetDefaultPrim().GetChildren()}
    assert prims["terrain_col"].GetTypeName() == "Mesh"
    shown = [prim.GetMetadata("displayName") for prim in prims.values()]
    assert "terrain-col" in shown and shown.count("CNC-03 (Hall B) #2") == 2
    assert any("'terrain-col' is terrain_col" in warning for warning in result.warnings)


def test_one_call_makes_a_level_solid_but_leaves_its_doors_open(tools, tmp_path):
    rooms, door = [{"name": "hall", "size": [4, 4]}], {"kind": "door", "room": "hall", "wall": "front"}
    tools.call("add_building", name="house", rooms=rooms, openings=[door], roof="gable")
    tools.call("add_object", kind="fence", position=[5, 0, 0])
    tools.call("add_object", kind="tree", position=[-9, 0, 0])
    tools.call("update_object", name="*", label="{name}-col")
    assert "labels=true" in tools.envelope("export_scene", path="a.gltf")["message"]
    reply = tools.envelope("export_scene", path="a.gltf", labels=True)
    meshes = [node["name"] for node in json.loads((tmp_path / "a.gltf").read_bytes())["nodes"] if "mesh" in node]
    passable = [name.rpartition("_")[2] for name in meshes if not name.endswith("-col")]
    assert passable == ["leaf", "handle", "crown"]
    assert {"fence-col", "fence_post_1-col", "house_roof_tiles-col", "tree-col"} <= set(meshes)
    assert f"-col is on {len(meshes) - 3} mesh nodes" in reply["message"]
    assert reply["data"]["warnings"] == []


def test_a_hint_on_a_mesh_spares_the_objects_that_it_carries(level, tmp_path):
    level.update("plain", parent="terrain")
    level.export_scene("a.gltf", labels=True)
    assert "plain" in [node["name"] for node in json.loads((tmp_path / "a.gltf").read_bytes())["nodes"]]


@pytest.mark.parametrize(("name", "is_told"), [("hill-col", True), ("SM_Rock", True), ("Red Cube", False)])
def test_a_name_that_loses_what_an_engine_reads_points_to_label(tools, name, is_told):
    assert ("as label" in tools.envelope("add_primitive", name=name)["message"]) == is_told
