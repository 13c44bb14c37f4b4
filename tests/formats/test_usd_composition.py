"""Stages come in as usd-core composes them."""

import numpy as np
import pytest

from scenewright import SceneGraph, progress
from scenewright.formats import isolation
from tests.formats.checks import imported, refusal, triangles

pytestmark = pytest.mark.usefixtures("usd")

MESH = "point3f[] points = [(0,0,0), (1,0,0), (0,1,1)]; int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0,1,2]"
MOVED = 'double3 xformOp:translate = (5, 6, 7); uniform token[] xformOpOrder = ["xformOp:translate"]'
RESET = 'uniform token[] xformOpOrder = ["!resetXformStack!"]'
GUIDE = 'uniform token purpose = "guide"'
INSTANCER = """def PointInstancer "many" {{ rel prototypes = </Kit/thing>
int[] protoIndices = [0, 0]; point3f[] positions = [(3,0,0), (0,4,0)] }}
{} "Kit" {{ def Xform "thing" {{ def Scope "inner" {{ def Mesh "m" {{ {} }} }} }} }}"""
VARIANTS = """def Xform "a" (variants = {{ string size = "{}" }}; prepend variantSets = "size") {{
variantSet "size" = {{ "here" {{ def Mesh "m" {{ {} }} }}
"gone" (prepend {} = @gone.usda@) {{ }} }} }}"""
STAGES = {
    "guide scope": f'def Mesh "m" {{ {MESH} }} def Scope "s" {{ {GUIDE}; def Cube "c" {{ {MOVED} }} }}',
    "anew": f'def Cube "s" {{ {GUIDE}; {MOVED}; def Mesh "m" {{ {MESH}; uniform token purpose = "render" }} }}',
    "reset of an only child": f'def Xform "x" {{ {MOVED}; def Mesh "m" {{ {MESH}; {RESET} }} }}',
    "reset of a group": f'def Xform "x" {{ {MOVED}; def Xform "y" {{ {RESET}; def Mesh "m" {{ {MESH} }} }} }}',
    "unselected reference": VARIANTS.format("here", MESH, "references"),
    "unselected payload": VARIANTS.format("here", MESH, "payload"),
}


@pytest.fixture
def stage(tmp_path):
    def write(body):
        text = body.replace("}", "\n}\n").replace("\n}\n;", "\n};")
        (tmp_path / "model.usda").write_text(f"#usda 1.0\n(metersPerUnit = 1)\n{text}", encoding="utf-8")
        return tmp_path / "model.usda"

    return write


@pytest.mark.parametrize(
    "label", ["reset of an only child", "reset of a group", "guide scope", "unselected payload", "unselected reference"]
)
def test_what_is_drawn_is_what_usd_core_bounds(stage, label):
    from pxr import Usd, UsdGeom

    path = stage(STAGES[label])
    opened, cache = Usd.Stage.Open(str(path)), UsdGeom.BBoxCache(0, ["default", "render"])
    (mesh,) = (prim for prim in opened.Traverse() if prim.GetName() == "m")
    box = cache.ComputeWorldBound(mesh).ComputeAlignedRange()
    points = triangles(imported(path)[0]).reshape(-1, 3)
    assert np.allclose([points.min(axis=0), points.max(axis=0)], [box.GetMin(), box.GetMax()])


def test_a_prim_below_a_guide_may_state_another_purpose(stage):
    assert triangles(imported(stage(STAGES["anew"]))[0]).tolist() == [[[5, 6, 7], [6, 6, 7], [5, 7, 8]]]


@pytest.mark.parametrize("specifier", ["over", "class"])
def test_prototypes_are_drawn_only_as_instances(stage, specifier):
    scene, _ = imported(stage(INSTANCER.format(specifier, MESH)))
    assert triangles(scene)[:, 0].tolist() == [[3, 0, 0], [0, 4, 0]]


@pytest.mark.parametrize("arc", ["references", "payload"])
def test_a_missing_file_in_the_selected_variant_is_named(stage, arc):
    error = refusal(stage(VARIANTS.format("gone", MESH, arc)))
    assert (error.code, "gone.usda" in str(error)) == ("file_not_found", True)


@pytest.mark.parametrize("ending", ["usda", "usdz"])
@pytest.mark.parametrize("mode", ["object", "scene"])
def test_properties_with_any_key_are_attributes_and_come_back(tmp_path, ending, mode):
    from pxr import Usd

    plain = {
        "asset no": "007",
        "asset_no": 1,
        "asset-no": True,
        "power (kW)": 7.5,
        "2nd": 2,
        'a"\\:b': "",
        "功率 (kW)": 3,
    }
    properties = plain | {"a list": [1, {"b": None}]}
    scene = SceneGraph()
    scene.add_primitive("pump", "cube", properties=properties)
    scene.export(tmp_path / f"pump.{ending}")
    opened = Usd.Stage.Open(str(tmp_path / f"pump.{ending}"))
    attributes = opened.GetPrimAtPath("/Scene/pump").GetAuthoredPropertiesInNamespace("userProperties")
    assert {each.GetMetadata("displayName") or each.GetBaseName(): each.Get() for each in attributes} == plain
    assert imported(tmp_path / f"pump.{ending}", mode=mode)[0].nodes["pump"].properties == properties


def test_cancelling_ends_a_child_process_that_says_nothing(stage):
    path, worker = stage(STAGES["guide scope"]), isolation._WORKER
    worker.stop()
    started = []

    def is_cancelled():
        started.extend(worker._running[:1] if worker._running else ())
        return bool(started)

    with progress.watched(progress.no_progress, is_cancelled), pytest.raises(progress.Cancelled):
        imported(path)
    assert started[0].poll() is not None
    assert len(triangles(imported(path)[0])) == 1
