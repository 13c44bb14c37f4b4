import json
import subprocess
import sys
import threading

import pytest

from scenewright import SceneError
from tests.support import ROOT


def test_the_six_operations(scene, tmp_path):
    cube = scene.add_primitive("Red Cube", "cube", (0, 0.5, 0), 1, "red")
    assert (cube.name, cube.primitive, cube.size, cube.color, cube.roughness) == ("red_cube", "cube", 1, "#ff0000", 0.5)
    assert (cube.parent, cube.children) == (None, ())
    for spelling in ("Red Cube", "RED-CUBE", "RedCube"):
        moved = scene.move(spelling, 0.1, 0, 0)
    assert moved.position == (0.3, 0.5, 0)
    assert cube.position == (0, 0.5, 0)
    scene.set_material("red_cube", roughness=0.9)
    assert scene.set_material("red_cube", "blue").roughness == 0.9
    assert [found.to_dict() for found in scene.query("red*")] == [scene.nodes["red_cube"].to_dict()]
    assert scene.export(tmp_path / "out.json") == 1
    assert json.loads((tmp_path / "out.json").read_bytes())["objects"][0]["color"] == "#0000ff"
    assert scene.delete("red_cube").name == "red_cube"
    assert not scene.exists("red_cube")


def test_nothing_that_is_handed_out_reaches_back_into_the_scene(scene):
    properties = {"list": [1]}
    added = scene.add_primitive("a", properties=properties)
    properties["list"].append(2)
    added.to_dict()["properties"]["list"].append(3)
    with pytest.raises(TypeError):
        scene.nodes["b"] = added
    assert scene.get("a").properties == added.properties == {"list": [1]}


@pytest.mark.parametrize(
    "mistake",
    [
        {"position": (float("nan"), 0, 0)},
        {"position": (True, 0, 0)},
        {"position": (1, 2)},
        {"position": (1e308, 0, 0)},
        {"size": 0},
        {"dimensions": (1, 0, 1)},
        {"roughness": 7},
        {"primitive": "teapot"},
        {"properties": {"a": float("inf")}},
        {"properties": {"a": "x" * 20_000}},
        {"properties": {"a": "\ud800"}},
        {"tags": [""]},
        {"part": True},
    ],
)
def test_a_mistake_names_its_argument_and_changes_nothing(scene, mistake):
    with pytest.raises(SceneError, match=next(iter(mistake))):
        scene.add_primitive("a", **mistake)
    assert (len(scene.nodes), scene.revision) == (0, 0)


def test_results_are_checked_as_well_as_inputs(scene):
    scene.add_primitive("far", position=(9e6, 0, 0), size=1000)
    for edit in ({"dx": 9e6}, {"scale": 1e5}):
        with pytest.raises(SceneError, match="would be over"):
            scene.transform("far", **edit)
    assert scene.get("far").position == (9e6, 0, 0)


def test_a_transaction_is_one_undo_and_an_inner_one_can_fail_alone(scene):
    with scene.transaction():
        scene.add_primitive("a")
        with pytest.raises(KeyError), scene.transaction():
            scene.add_primitive("b")
            raise KeyError
        assert scene.add_primitive("b").id == "node_2"
        with pytest.raises(SceneError, match="cannot be part"):
            scene.undo()
    assert (list(scene.nodes), scene.revision) == (["a", "b"], 1)
    scene.undo()
    assert not scene.nodes


def test_two_objects_can_swap_names(scene):
    ids = [scene.add_primitive(name).id for name in "ab"]
    with scene.transaction():
        for old, new in (("a", "t"), ("b", "a"), ("t", "b")):
            scene.update(old, new_name=new)
    scene.undo()
    assert [scene.get(name).id for name in "ab"] == ids
    scene.redo()
    assert [scene.get(name).id for name in "ba"] == ids


def test_listeners_hear_commits_in_order_and_cannot_break_an_edit(scene):
    heard = []
    scene.subscribe(lambda commit: commit.revision == 1 and scene.add_primitive("echo"))
    scene.subscribe(lambda commit: 1 / 0)
    stop = scene.subscribe(lambda commit: heard.append([node.name for node in commit.added]))
    scene.add_primitive("a")
    with scene.transaction(dry_run=True):
        scene.add_primitive("never")
    stop()
    scene.add_primitive("unheard")
    assert heard == [["a"], ["echo"]]


def test_threads_lose_no_edit(scene):
    scene.add_primitive("a")
    threads = [threading.Thread(target=lambda: [scene.move("a", dx=1) for _ in range(100)]) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert scene.get("a").position[0] == 600


def test_the_library_does_not_import_the_protocol():
    program = "import sys, scene, scenewright; scene.SceneGraph().add_primitive(); print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "False"


def test_the_command_line_loads_the_library_only_when_a_command_needs_it():
    program = "import sys, scenewright.cli; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()


def test_a_start_imports_no_library_that_only_some_jobs_need(tmp_path):
    program = (
        "import sys; from scenewright.service import Service; from scenewright.settings import Settings;"
        "Service(Settings.from_env({'SCENE_FILE': sys.argv[1]})).scene.list_kinds(); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program, tmp_path / "scene.json"], cwd=ROOT, text=True)
    assert not {"chardet", "ezdxf", "fontTools", "paho", "reportlab", "shapely"} & set(imported.split())
