"""Flat meshes, faces that point inward, and models far from their origin, in every mesh format."""

import numpy as np
import pytest
import trimesh

from scenewright import SceneGraph
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.winding import misfacing
from tests.formats.builders import Gltf
from tests.formats.checks import imported, node, triangles

ENDINGS = ["obj", "stl", "ply", "gltf", "usda"]
METRES = {"units": "m", "up": "y"}
SURVEY = (512345.61, 301.2, -5412345.37)


@pytest.fixture
def save(tmp_path, request):
    def save_triangles(corners, ending):
        path, points = tmp_path / f"model.{ending}", np.reshape(corners, (-1, 3))
        faces = np.arange(len(points)).reshape(-1, 3)
        if ending == "gltf":
            file = Gltf()
            file.root(mesh=file.mesh(points.tolist()))
            file.save(path)
        elif ending == "usda":
            request.getfixturevalue("usd")
            path.write_text(
                f'#usda 1.0\ndef Mesh "m" {{\npoint3f[] points = {list(map(tuple, points.tolist()))}\n'
                f"int[] faceVertexCounts = {[3] * len(faces)}\nint[] faceVertexIndices = {faces.ravel().tolist()}\n}}",
                encoding="utf-8",
            )
        else:
            trimesh.Trimesh(points, faces, process=False).export(path)
        return path

    return save_triangles


def box(size=1.0, at=(0, 0, 0), inward=False):
    corners = trimesh.creation.box(np.ones(3) * size).triangles + at
    return corners[:, ::-1] if inward else corners


def volume(corners):
    return np.linalg.det(corners).sum() / 6


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("axis", range(3))
def test_a_flat_mesh_is_scaled_along_its_flat_axis_too(save, ending, axis):
    flat = np.roll([[[750, 0, 0], [750, 1000, 0], [750, 0, 1000]]], axis, axis=2)
    path = save(flat, ending)
    assert np.allclose(triangles(imported(path, units="mm", up="y")[0]), flat / 1000)
    assert np.allclose(triangles(imported(path, units="cm", up="z")[0]), flat[..., [0, 2, 1]] * (1, 1, -1) / 100)
    assert np.allclose(triangles(imported(path, width=2, height=2, up="y")[0]), flat / 500)


def test_a_flat_part_follows_when_its_model_is_resized(tmp_path):
    text = "o top\nv 0 1 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\no leg\nv 0 0 0\nf 1 2 4\n"
    (tmp_path / "table.obj").write_text(text, encoding="utf-8")
    scene, _ = imported(tmp_path / "table.obj")
    before = triangles(scene)
    scene.transform("table", dimensions=(2, 3, 4))
    assert np.allclose(triangles(scene), before * (2, 3, 4))


ONE_FLIPPED = np.concatenate([box()[:1, ::-1], box()[1:]])
SHELLS = {
    "one face": ([ONE_FLIPPED], 1, True),
    "inside out": ([box(inward=True)], 1, True),
    "one of two": ([box(), box(at=(3, 0, 0), inward=True)], 2, True),
    "sharing an edge": ([box(), box(at=(1, 1, 0), inward=True)], 2, True),
    "a cavity": ([box(2), box(inward=True)], 7, False),
    "a cavity with a flipped face": ([box(2), ONE_FLIPPED[:, ::-1]], 7, True),
    "hollow and inside out": ([box(2, inward=True), box()], 7, True),
    "an inverted body in a cavity": ([box(3), box(2, inward=True), box(inward=True)], 20, True),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_solids_face_outward_and_cavities_stay(save, ending):
    for label, (shells, right, is_repaired) in SHELLS.items():
        scene, warnings = imported(save(np.concatenate(shells), ending), **METRES)
        assert volume(triangles(scene)) == pytest.approx(right), label
        assert scene.measure_solid("model")["volume"] == pytest.approx(right), label
        assert ("Repaired" in warnings) == is_repaired, label


def test_a_mesh_too_large_to_check_at_import_is_put_right_as_a_solid(save, monkeypatch):
    monkeypatch.setattr("scenewright.formats.facing._MOST_TRIANGLES_CHECKED", 11)
    for label, (shells, right, _) in SHELLS.items():
        scene, warnings = imported(save(np.concatenate(shells), "stl"), **METRES)
        assert "Repaired" not in warnings
        assert scene.measure_solid("model")["volume"] == pytest.approx(right), label


def test_objects_in_one_place_are_checked_each_by_itself(tmp_path):
    lines = []
    for number, corners in enumerate([box(), ONE_FLIPPED, box(), box(inward=True)]):
        lines += [f"o box_{number}", *(f"v {x} {y} {z}" for x, y, z in corners.reshape(-1, 3))]
        lines += [f"f {-n} {1 - n} {2 - n}" for n in range(36, 0, -3)]
    (tmp_path / "four.obj").write_text("\n".join(lines), encoding="utf-8")
    scene, warnings = imported(tmp_path / "four.obj", mode="scene")
    assert "flipped 13 triangles" in warnings
    assert volume(triangles(scene)) == pytest.approx(4)


@pytest.mark.parametrize("seed", range(4))
def test_a_surface_is_watertight_until_any_triangle_is_lost_or_turned(seed):
    corners = trimesh.creation.icosphere(1).triangles * 2.0**seed if seed else box(2)

    def is_watertight(corners):
        return Mesh(corners, np.arange(corners.size // 3)).is_watertight

    assert is_watertight(corners)
    for lost in range(len(corners)):
        rest = np.delete(corners, lost, axis=0)
        assert not is_watertight(rest)
        assert not is_watertight(np.concatenate([rest, corners[[lost], ::-1]]))


def test_an_inverted_shell_in_the_hole_of_a_ring_is_no_cavity(save):
    ring = trimesh.creation.annulus(2, 3, 2).triangles
    scene, _ = imported(save(np.concatenate([ring, box(inward=True)]), "obj"))
    assert volume(triangles(scene)) == pytest.approx(volume(ring) + 1)


def test_open_surfaces_and_a_sky_around_a_model_are_left_alone(save, tmp_path):
    assert np.array_equal(triangles(imported(save(ONE_FLIPPED[:-1], "obj"))[0]), ONE_FLIPPED[:-1])
    file = Gltf()
    for corners in (box(), box(3, inward=True)):
        file.root(mesh=file.mesh(corners.reshape(-1, 3).tolist()))
    file.save(tmp_path / "sky.gltf")
    assert volume(triangles(imported(tmp_path / "sky.gltf")[0])) == pytest.approx(-26)


def test_a_solid_of_two_materials_is_repaired_as_one(save):
    path = save(ONE_FLIPPED, "obj")
    path.write_text(path.read_text(encoding="utf-8").replace("f 16 ", "usemtl other\nf 16 "), encoding="utf-8")
    scene, _ = imported(path)
    assert node(scene, "model").mesh is None
    assert volume(triangles(scene)) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(8))
def test_any_faces_that_are_turned_over_are_found(seed):
    random = np.random.default_rng(seed)
    bodies = [
        trimesh.creation.icosphere(2),
        trimesh.creation.torus(3, 0.5),
        trimesh.creation.cone(1, 1).apply_translation((9, 0, 0)),
    ]
    whole = trimesh.util.concatenate(bodies)
    faces = random.permutation(whole.faces)
    turned = random.random(len(faces)) < random.random()
    found = misfacing(whole.vertices + SURVEY, np.where(turned[:, None], faces[:, ::-1], faces))
    assert np.array_equal(found.faces, turned)


@pytest.mark.parametrize("ending", ["glb", "gltf", "usda", "usdz", "stl", "ply", "obj"])
@pytest.mark.parametrize("options", [{}, {"units": "mm", "up": "z"}])
def test_map_coordinates_survive_every_format(save, tmp_path, request, ending, options):
    if ending.startswith("usd"):
        request.getfixturevalue("usd")
    scene, _ = imported(save(box((2.3, 0.45, 1.7), SURVEY), "obj"))
    scene.transform("model", rotate=(0, 30, 0))
    scene.add_primitive("peg", "cube", scene.nodes["model"].bounds[1], parent="model")
    path = tmp_path / f"out.{ending}"
    scene.export_scene(path, **options)
    back = triangles(imported(path, **(options if ending.startswith("gl") else {}))[0]).reshape(-1, 3)
    points = triangles(scene).reshape(-1, 3)
    error = np.abs(points[:, None] - back).max(axis=2).min(axis=1).max()
    assert error < 1e-4


@pytest.mark.parametrize("ending", ["glb", "stl", "ply", "obj"])
def test_another_program_reads_the_size_of_a_surveyed_model(save, tmp_path, ending):
    scene, _ = imported(save(box((2.3, 0.45, 1.7), SURVEY), "obj"))
    scene.export_scene(tmp_path / f"out.{ending}", **METRES)
    assert np.allclose(trimesh.load(tmp_path / f"out.{ending}").extents, (2.3, 0.45, 1.7), rtol=0, atol=1e-5)
    back, _ = imported(tmp_path / f"out.{ending}")
    assert np.allclose(back.nodes["out"].bounds, scene.nodes["model"].bounds, rtol=0, atol=1e-5)


@pytest.mark.parametrize("ending", ["stl", "ply", "gltf", "usda"])
def test_map_coordinates_that_a_file_holds_in_32_bits_earn_a_warning(save, ending):
    assert "steps of 0.5" in imported(save(box(9, SURVEY), ending), **METRES)[1]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_model_far_from_its_origin_warns_and_can_turn_in_place(save, ending):
    path = save(box(1, (30, 0.5, 20)), ending)
    scene, warnings = imported(path, **METRES)
    assert "origin='base'; position=[30.0, 0.0, 20.0]" in warnings
    turning, warnings = imported(path, origin="base", position=(30, 0, 20), **METRES)
    turning.transform("model", rotate=(0, 90, 0))
    assert np.allclose(turning.nodes["model"].bounds, scene.nodes["model"].bounds)
    assert (warnings, len(turning.ledger.store.nodes)) == ("", 1)


def test_each_object_of_a_scene_gets_an_origin_under_it(tmp_path):
    scene = SceneGraph()
    scene.add_primitive("a", "cube", (10, 0.5, 0))
    scene.add_primitive("b", "cube", (20, 2.5, 0))
    scene.export(tmp_path / "two.obj")
    back, _ = imported(tmp_path / "two.obj", mode="scene", origin="base")
    assert [back.nodes[name].position for name in "ab"] == [(-5, 0, 0), (5, 2, 0)]
    assert np.allclose(triangles(back), triangles(scene) - (15, 0, 0))
