import io
import math

import numpy as np
import pytest
import trimesh

from scenewright.geometry.profiles import lathe_mesh, prism_mesh
from tests.spatial.shapes import add_mesh, add_random, add_sample, as_trimesh, box, table

L_SHAPE = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]


def through_stl(mesh):
    """As a slicer sees it: in single precision, and joined only where vertices coincide."""
    return trimesh.load(
        io.BytesIO(trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(file_type="stl")), "stl"
    )


def assert_solid(mesh, volume, rel=1e-3):
    printed = through_stl(mesh)
    assert printed.is_volume
    assert printed.volume == pytest.approx(volume, rel=rel)
    facing = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).face_normals
    assert (mesh.normals[mesh.faces] * facing[:, None]).sum(axis=2).min() > 0.9


def mesh_of(scene, name):
    return scene.ledger.store.require(name).mesh


@pytest.mark.parametrize(
    "outline", [L_SHAPE, L_SHAPE[::-1], [*L_SHAPE, [0, 0]], [[0, 0], [1, 0], [1, 0], *L_SHAPE[1:]]]
)
def test_a_prism_is_solid_however_its_outline_is_listed(outline):
    mesh = prism_mesh(outline, 0.5)
    assert_solid(mesh, 1.5)
    assert mesh.bounds == (0, -0.25, 0, 2, 0.25, 2)


@pytest.mark.parametrize(
    ("profile", "volume"),
    [
        ([[1, 3], [1, 5]], 2),
        ([[1, 2], [1, 0]], 2),
        ([[0, 0], [1, 0], [0, 3]], 1),
        ([[2, 0], [2, 2], [1, 2], [1, 1]], 7),
        ([[1, 0], [2, 0], [2, 1], [1, 1], [1, 0]], 3),
        ([[1, 0], [1, 1], [2, 1], [2, 0]], 3),
        ([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], 1),
    ],
)
def test_a_lathe_is_closed_and_centred(profile, volume):
    mesh = lathe_mesh(profile)
    assert_solid(mesh, volume * math.pi)
    assert mesh.bounds[1] == -mesh.bounds[4]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"outline": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "crosses itself"),
        ({"outline": [[0, 0], [2, 0], [1, 0], [1, 1]]}, "crosses itself"),
        ({"outline": [[0, 0], [1, 1], [2, 2]]}, "no area"),
        ({"outline": [[0, 0], [1, 1]]}, "three"),
        ({"outline": [[math.cos(n), math.sin(n)] for n in range(2001)]}, "2,000"),
        ({"profile": [[-1, 0], [1, 1]]}, "negative radius"),
        ({"profile": [[0, 0], [0, 1]]}, "no area"),
        ({"profile": [[1, 0], [2, 2], [2, 1], [0.5, 1.5], [1, 3]]}, "crosses itself"),
    ],
)
def test_a_line_that_makes_no_solid_is_refused_with_the_reason(tools, arguments, said):
    primitive = "prism" if "outline" in arguments else "lathe"
    assert said in tools.fails("add_primitive", primitive=primitive, **arguments)["message"]


@pytest.mark.parametrize("rotation", [[0, 0, 0], [20, 30, 40]])
@pytest.mark.parametrize("drill_length", [0.005, 0.02])
def test_a_plate_with_two_holes_prints_at_the_right_volume(tools, drill_length, rotation):
    tools.call("add_primitive", name="plate", dimensions=[0.06, 0.005, 0.04], y=0.0025, color="red", tags=["print"])
    for x in (-0.02, 0.02):
        hole = {"primitive": "cylinder", "dimensions": [0.005, drill_length, 0.005], "parent": "plate"}
        tools.call("add_primitive", name="hole", x=x, y=0.0025, **hole)
    tools.call("transform_object", name="plate", rotation=rotation)
    data = tools.call("combine_objects", operation="subtract", names=["plate", "hole*"], name="bracket")
    assert (data["primitive"], data["color"], data["tags"], data["problems"]) == ("mesh", "#ff0000", ["print"], [])
    assert (data["dimensions"], list(tools.scene.nodes)) == ([0.06, 0.005, 0.04], ["bracket"])
    assert_solid(mesh_of(tools.scene, "bracket"), 11_803.65e-9, rel=1e-4)
    assert through_stl(mesh_of(tools.scene, "bracket")).euler_number == -2


@pytest.mark.parametrize("seed", range(6))
def test_volumes_add_up(scene, seed):
    rng = np.random.default_rng(seed)
    for name in "ab":
        add_random(scene, rng, name, 0.08)
    a, b = (as_trimesh(scene, name, 128).volume for name in "ab")
    union, common, rest = (
        through_stl(mesh_of(scene, scene.combine(operation, ["a", "b"], keep=True).name))
        for operation in ("union", "intersect", "subtract")
    )
    assert union.is_volume and common.is_volume and rest.is_volume
    assert (union.volume + common.volume, rest.volume + common.volume) == pytest.approx((a + b, a), rel=1e-4)


def test_parts_are_used_up_and_other_children_live_on(tools):
    tools.call("add_primitive", name="kitchen", primitive="group")
    table(tools)
    tools.call("update_object", name="table", parent="kitchen")
    cup = box(tools, "cup", (0.1, 0.1, 0.1), on="table", parent="table")
    box(tools, "drill", (0.1, 1, 0.1), (0.5, 0, 0))
    before = set(tools.scene.nodes)
    data = tools.call("combine_objects", operation="subtract", names=["table", "drill"], name="table")
    assert (data["name"], data["parent"], data["problems"]) == ("table", "kitchen", [])
    assert set(tools.scene.nodes) == {"kitchen", "table", "cup"}
    assert (tools.scene.get("cup").parent, list(tools.scene.get("cup").position)) == ("table", cup["position"])
    tools.call("undo_last")
    assert set(tools.scene.nodes) == before


def test_inside_out_and_mirrored_solids_combine_as_solids(scene):
    cube = trimesh.creation.box()
    add_mesh(scene, "inverted", cube.vertices, cube.faces[:, ::-1])
    scene.add_primitive("mirrored", position=(0.5, 0, 0))
    scene.transform("mirrored", scale=(-1, 1, 1))
    assert scene.measure_solid(scene.combine("union", ["*"]).name)["volume"] == pytest.approx(1.5)


def test_what_cannot_be_combined_is_refused_with_the_reason(tools, shared):
    box(tools, "a", (1, 1, 1))
    box(tools, "b", (1, 1, 1), (1, 0, 0))
    add_sample(tools.scene, shared, "chair_A")
    for operation, names, code, said in [
        ("union", ["a", "chair_a"], "not_watertight", "'chair_a' is an open mesh"),
        ("intersect", ["a", "b"], "empty_result", "no volume in common"),
        ("union", ["a", "a"], "invalid_argument", "at least two"),
        ("union", ["a", "hole*"], "not_found", "hole*"),
    ]:
        refused = tools.fails("combine_objects", operation=operation, names=names)
        assert (refused["data"]["error"], said in refused["message"]) == (code, True)
