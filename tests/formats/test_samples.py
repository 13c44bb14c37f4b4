"""Real files from other programs, against the values that Blender and trimesh give for them."""

import shutil

import numpy as np
import pytest

from scenewright import SceneGraph
from tests.formats.checks import (
    assert_same_surface,
    imported,
    khronos_errors,
    node,
    read_by_trimesh,
    triangles,
    usd_errors,
)

RIGHT_VALUES = {
    "alpha/AlphaBlendModeTest.glb": (61, (-4.3, -0.1, -0.75), (4.3, 2.2995, 0.55)),
    "cameras/two_cameras.gltf": (12, (-1, -1, -1), (1, 1, 1)),
    "instances/three_cubes_instances.gltf": (36, (-3.3394, -1, -2.5218), (2.684, 1, 3.5992)),
    "interleaved/BoxInterleaved.glb": (12, (-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)),
    "kaykit_gltf/armchair.gltf": (528, (-0.9, 0, -0.75), (0.9, 1.2241, 0.85)),
    "kenney/building-garage.glb": (196, (-0.5, 0, -0.5), (0.5, 0.55, 0.5)),
    "multiuv/MultiUVTest.glb": (12, (-1, -1, -1), (1, 1, 1)),
    "texture_transform/TextureTransformTest.gltf": (24, (-1.6, -1.1413, 0), (1.6, 1.05, 0.01)),
    "kaykit_obj/table_medium.obj": (168, (-1, 0, -1), (1, 1, 1)),
    "ply_sphere/sphere.ply": (80, (-1, -1, -1), (1, 1, 1)),
    "ply_moebius/moebius-160-10.ply": (2880, (-2.5119, -2.8583, -0.5), (3, 2.8583, 0.5)),
    "stl_ascii/example012.stl": (64, (-18.4322, -14.6928, 0), (11.5678, 15.3072, 15)),
}
MORPHED = ("multi_primitive/MorphPrimitivesTest.gltf", "morph_cube/AnimatedMorphCube.gltf")
USD = ("usda_texcoord/TextureCoordinateTest.usda", "usdz_interp/InterpolationTest.usdz")


@pytest.mark.parametrize("name", RIGHT_VALUES)
def test_a_sample_is_one_object_with_the_right_triangles_and_bounds(samples, name):
    count, low, high = RIGHT_VALUES[name]
    scene, _ = imported(samples / name, units="m", up="y")
    (whole,) = scene.query("*")
    assert len(triangles(scene)) == count
    assert np.allclose(whole.bounds, (low, high), atol=1e-4)
    assert (whole.position, whole.rotation, whole["scale"]) == ((0, 0, 0), (0, 0, 0), [1, 1, 1])
    assert_same_surface(triangles(scene), read_by_trimesh(samples / name))


def test_stl_is_millimetres_with_z_up_and_comes_in_unturned(samples):
    scene, warnings = imported(samples / "stl_ascii/example012.stl")
    part = scene.nodes["example012"]
    assert np.allclose(part.bounds, ((-0.0184322, 0, -0.0153072), (0.0115678, 0.015, 0.0146928)))
    assert np.allclose(part.dimensions, (0.03, 0.015, 0.03))
    assert (part.rotation, warnings) == ((0, 0, 0), "")


@pytest.mark.parametrize("name", MORPHED)
def test_morph_targets_are_named_as_dropped(samples, name):
    scene, warnings = imported(samples / name)
    assert "Morph targets" in warnings
    assert ("animation" in warnings) == ("Animated" in name)
    assert_same_surface(triangles(scene), read_by_trimesh(samples / name))


@pytest.mark.parametrize("name", USD)
def test_usd_samples_have_the_bounds_that_usd_core_computes(samples, usd, name):
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(str(samples / name))
    box = UsdGeom.BBoxCache(0, ["default", "render"]).ComputeWorldBound(stage.GetPseudoRoot()).ComputeAlignedRange()
    scene, warnings = imported(samples / name)
    assert np.allclose(scene.query("*")[0].bounds, (box.min, box.max), atol=1e-4)
    assert any(item.material.textures for item in scene.ledger.store.nodes.values())
    assert ("Animation" in warnings) == name.endswith(".usdz")


def test_instances_share_their_mesh_in_the_scene_and_in_an_export(samples, tmp_path):
    scene, _ = imported(samples / "instances/three_cubes_instances.gltf", mode="scene")
    scene.export(tmp_path / "out.glb")
    for each in (scene, imported(tmp_path / "out.glb")[0]):
        meshes = [item.mesh for item in each.ledger.store.nodes.values() if item.mesh]
        assert (len(meshes), len(set(map(id, meshes)))) == (3, 1)


def test_a_scene_opens_with_its_meshes_and_textures_after_the_source_is_gone(samples, tmp_path):
    folder = shutil.copytree(samples / "kaykit_gltf", tmp_path / "assets", copy_function=shutil.copyfile)
    folder.chmod(0o700)
    with SceneGraph(tmp_path / "scene.json") as scene:
        scene.import_file(folder / "armchair.gltf")
    shutil.rmtree(folder)
    with SceneGraph(tmp_path / "scene.json") as scene:
        texture = node(scene, "armchair").material.texture("color")
        assert texture.image.data == (samples / "kaykit_gltf/furniturebits_texture.png").read_bytes()
        assert len(triangles(scene)) == 528


def test_every_sample_exports_to_valid_files_with_the_same_geometry(samples, usd, tmp_path):
    written = []
    for place, name in enumerate((*RIGHT_VALUES, *MORPHED, *USD)):
        scene, _ = imported(samples / name)
        for ending in (".glb", ".gltf", ".obj", ".ply"):
            scene.export(path := tmp_path / f"{place}{ending}")
            assert_same_surface(read_by_trimesh(path), triangles(scene))
            written += [path] if ending.startswith(".gl") else []
        for ending in (".usda", ".usdz"):
            scene.export(path := tmp_path / f"{place}{ending}")
            assert usd_errors(path) == []
            assert_same_surface(triangles(imported(path)[0]), triangles(scene))
    assert khronos_errors(written) == {}
