"""The short ways that most nodes of a large scene take give what the general ways give."""

import json
import pickle
from dataclasses import FrozenInstanceError

import pytest

from scenewright import SceneGraph
from scenewright.core.node import Node
from scenewright.formats.quick_node import quick_node
from scenewright.formats.stamp import Restorer
from scenewright.geometry.primitives import SHAPES
from tests.formats.builders import furnish
from tests.formats.checks import imported


@pytest.fixture
def shapes(scene):
    for shape in SHAPES:
        for turn in ((0, 0, 0), (0, 30, 0), (0, 270, 0), (10, 0, 0)):
            scene.add_primitive(shape, shape, (1, 2, 3), dimensions=(1, 2, 0.5), rotation=turn)
    scene.add_primitive("tagged", tags=["a"])
    scene.add_primitive("noted", properties={"load": 1})
    scene.add_primitive("below", parent=scene.add_primitive("above").name)
    scene.update(scene.add_primitive("hidden").name, visible=False)
    scene.update(scene.add_primitive("locked").name, locked=True)
    scene.transform(scene.add_primitive("mirrored").name, scale=(-1, 1, 1))
    scene.duplicate(scene.add_primitive("box").name, grid=(15, 1, 10), spacing=(2, 0, 2))
    return furnish(scene)


@pytest.mark.parametrize("ending", [".glb", ".gltf"])
def test_exporting(shapes, tmp_path, ending):
    short = shapes.export_scene(tmp_path / f"short{ending}").path
    general = shapes.export_scene(tmp_path / f"general{ending}", labels=True).path
    assert short.read_bytes() == general.read_bytes()


def test_importing_stamps_that_are_sound_outdated_or_damaged(shapes, tmp_path, monkeypatch):
    shapes.export(path := tmp_path / "scene.gltf")
    document = json.loads(path.read_bytes())
    boxes = (entry for entry in document["nodes"] if entry["name"].startswith("box"))
    for size in ([2.0, 1.0, 1.0], [1, 1, 1], [True] * 3, [1.0] * 2, None, [0.0] * 3, [-1.0] * 3, [1e20] * 3):
        next(boxes)["extras"]["scenewright"]["dimensions"] = size
    for kind in ("sphere", "torus", "plane", "mesh", "nonsense", ["cube"]):
        next(boxes)["extras"]["scenewright"]["primitive"] = kind
    path.write_text(json.dumps(document), encoding="utf-8")
    short, warnings = imported(path, mode="scene")
    monkeypatch.setattr(Restorer, "bare_primitive", lambda *_: None)
    general, expected = imported(path, mode="scene")
    assert (short.ledger.store.nodes, warnings) == (general.ledger.store.nodes, expected)


def test_a_commit_of_many_batches_reopens(tmp_path):
    with SceneGraph(tmp_path / "scene.json") as scene:
        scene.duplicate(scene.add_primitive("box").name, grid=(40, 1, 30), spacing=(2, 0, 2))
        with SceneGraph(tmp_path / "scene.json") as other:
            assert other.ledger.store.nodes == scene.ledger.store.nodes


def test_a_quick_node_is_a_node():
    quick = quick_node(1, "box", "cube", tags=("a",), properties={"load": 1})
    assert type(quick) is Node
    assert pickle.loads(pickle.dumps(quick)) == quick == Node(1, "box", "cube", tags=("a",), properties={"load": 1})
    with pytest.raises(FrozenInstanceError):
        quick.name = "other"
