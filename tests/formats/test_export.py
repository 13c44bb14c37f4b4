import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from scenewright import SceneError, SceneGraph
from scenewright.core.node import Live
from tests.formats.builders import furnish, rich_file
from tests.formats.checks import (
    assert_same_surface,
    imported,
    khronos_errors,
    node,
    read_by_trimesh,
    triangles,
    usd_errors,
)

WHOLE = (".json", ".glb", ".gltf", ".usda", ".usdc", ".usdz", ".zip")


@pytest.fixture
def room(scene, tmp_path):
    furnish(scene).import_file(rich_file().save(tmp_path / "rich.glb"), mode="scene")
    return scene


def records(scene):
    def rounded(value):
        return round(float(value), 5) + 0.0

    found = {name: scene.nodes[name].to_dict() | {"id": 0, "part": node(scene, name).part} for name in scene.nodes}
    return json.loads(json.dumps(found), parse_float=rounded)


@pytest.mark.parametrize("ending", WHOLE)
def test_an_export_comes_back_with_every_record_intact(room, usd, tmp_path, ending):
    assert room.export(tmp_path / f"out{ending}") == len(room.query("*"))
    back, warnings = imported(tmp_path / f"out{ending}", mode="scene")
    assert records(back) == records(room)
    assert warnings == ""
    assert_same_surface(triangles(back), triangles(room))
    assert node(back, "painted").details["copyright"] == "CC0, a test"
    assert "copyright" not in node(back, "table").details


@pytest.mark.parametrize("ending", WHOLE)
def test_textures_cameras_and_lights_come_back(room, usd, tmp_path, ending):
    room.export(tmp_path / f"out{ending}")
    back, _ = imported(tmp_path / f"out{ending}", mode="scene")
    before, after = (node(scene, "painted").material for scene in (room, back))
    assert replace(after, textures=()) == replace(before, textures=())
    for old in before.textures:
        new = after.texture(old.slot)
        assert (new.image, new.uv_set, new.wrap, new.strength) == (old.image, old.uv_set, old.wrap, old.strength)
        assert np.allclose((*new.offset, new.rotation, *new.scale), (*old.offset, old.rotation, *old.scale), atol=1e-5)
    assert np.allclose(node(back, "colored").mesh.colors, node(room, "colored").mesh.colors)
    for name in ("eye", "plan", "spot", "sun"):
        old, new = (json.dumps(dict(node(scene, name).details)) for scene in (room, back))
        assert json.loads(new, parse_float=lambda text: pytest.approx(float(text), rel=1e-5)) == json.loads(old)


@pytest.mark.parametrize("ending", [".glb", ".gltf", ".obj", ".ply"])
def test_trimesh_reads_the_same_triangles_and_nothing_that_is_not_drawn(room, tmp_path, ending):
    room.export(tmp_path / f"out{ending}")
    assert_same_surface(read_by_trimesh(tmp_path / f"out{ending}"), triangles(room))


def test_the_khronos_validator_finds_no_error(room, tmp_path):
    room.export(tmp_path / "room.glb")
    room.export(tmp_path / "room.gltf")
    room.export_scene(tmp_path / "turned.glb", units="cm", up="z")
    room.export_scene(tmp_path / "sheared.glb", pattern="box")
    room.export_scene(tmp_path / "camera.glb", pattern="eye")
    SceneGraph().export(tmp_path / "empty.glb")
    SceneGraph().export(tmp_path / "empty.gltf")
    assert khronos_errors([path for path in tmp_path.glob("*.gl*") if path.stem != "rich"]) == {}


@pytest.mark.parametrize("ending", [".usda", ".usdc", ".usdz"])
def test_usd_core_finds_no_error_and_the_same_bounds(room, usd, tmp_path, ending):
    from pxr import Usd, UsdGeom

    room.export_scene(path := tmp_path / f"out{ending}", units="cm", up="z")
    assert usd_errors(path) == []
    stage = Usd.Stage.Open(str(path))
    assert (UsdGeom.GetStageMetersPerUnit(stage), UsdGeom.GetStageUpAxis(stage)) == (0.01, "Z")
    points = [
        trimesh.transform_points(mesh.GetPointsAttr().Get(), np.array(mesh.ComputeLocalToWorldTransform(0)).T)
        for prim in stage.Traverse()
        if (mesh := UsdGeom.Mesh(prim)) and mesh.ComputeVisibility() != "invisible" and mesh.ComputePurpose() != "guide"
    ]
    expected = triangles(room).reshape(-1, 3)[:, [0, 2, 1]] * (100, -100, 100)
    assert np.allclose(trimesh.PointCloud(np.vstack(points)).bounds, trimesh.PointCloud(expected).bounds, atol=1e-3)
    back, _ = imported(path, mode="scene")
    assert_same_surface(triangles(back), triangles(room))
    assert records(back)["cube"] == records(room)["cube"]


@pytest.mark.parametrize("ending", [*WHOLE, ".obj", ".ply", ".stl"])
def test_the_same_scene_gives_the_same_bytes(room, usd, tmp_path, ending):
    room.export(path := tmp_path / f"out{ending}")
    first = path.read_bytes()
    room.delete("table")
    room.undo()
    room.ledger.store.set_live({node(room, "cube").id: Live({}, position=(9, 9, 9))})
    room.export(path)
    assert path.read_bytes() == first


def test_gltf_colours_are_linear_and_equal_objects_share_a_mesh(scene, tmp_path):
    for size in (1, 2, 3):
        scene.add_primitive("block", size=size, color="#808080", properties={"price": size})
    scene.export(tmp_path / "out.gltf")
    document = json.loads((tmp_path / "out.gltf").read_bytes())
    (material,), (_,) = document["materials"], document["meshes"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.2159] * 3 + [1], abs=1e-4)
    assert [entry["extras"]["price"] for entry in document["nodes"]] == [1, 2, 3]


def test_a_primitive_that_another_program_edited_comes_back_as_edited(scene, tmp_path):
    scene.add_primitive("scaled", dimensions=(1, 2, 3))
    scene.add_primitive("remodelled", tags=["kept"])
    scene.add_primitive("ball", "sphere")
    scene.export(path := tmp_path / "out.gltf")
    document = json.loads(path.read_bytes())
    scaled, remodelled, ball = document["nodes"]
    scaled["scale"], remodelled["mesh"] = [2, 2, 3], ball["mesh"]
    path.write_text(json.dumps(document))
    back, _ = imported(path, mode="scene")
    assert (back.nodes["scaled"].primitive, back.nodes["scaled"].dimensions) == ("cube", (2, 2, 3))
    assert (back.nodes["remodelled"].primitive, back.nodes["remodelled"].tags) == ("mesh", ("kept",))


@pytest.mark.parametrize(
    ("kind", "volume"), [("cylinder", np.pi * 10**2 * 40), ("sphere", np.pi * 4 / 3 * 10 * 10 * 20)]
)
def test_a_printed_curve_is_fine_closed_upright_and_in_millimetres(scene, tmp_path, kind, volume):
    scene.add_primitive("part", kind, (0, 0.02, 0.1), dimensions=(0.02, 0.04, 0.02))
    scene.transform("part", scale=(-1, 1, 1))
    assert "watertight" not in " ".join(scene.export_scene(tmp_path / "part.stl").warnings)
    mesh = trimesh.load(tmp_path / "part.stl")
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(volume, rel=5e-4)
    assert np.allclose(mesh.bounds, ((-10, -110, 0), (10, -90, 40)), atol=1e-4)
    assert np.allclose(imported(tmp_path / "part.stl")[0].nodes["part"].bounds, scene.nodes["part"].bounds, atol=1e-7)


def test_an_open_mesh_is_written_to_stl_with_a_warning(scene, tmp_path):
    scene.add_primitive("sheet", "plane")
    scene.add_primitive("block")
    warnings = scene.export_scene(tmp_path / "out.stl").warnings
    assert "Not watertight, so a slicer may misread them: sheet." in warnings
    assert len(read_by_trimesh(tmp_path / "out.stl")) == 14


def test_parts_that_close_one_another_are_watertight(tmp_path):
    path = tmp_path / "pyramid.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl a\nf 1 3 2\nf 1 2 4\nusemtl b\nf 2 3 4\nf 1 4 3\n")
    assert "watertight" not in " ".join(imported(path)[0].export_scene(tmp_path / "out.stl").warnings)


@pytest.mark.parametrize("ending", [".obj", ".ply", ".stl"])
def test_what_a_format_cannot_hold_is_named(room, tmp_path, ending):
    warnings = " ".join(room.export_scene(tmp_path / f"out{ending}").warnings)
    assert all(
        word in warnings for word in ("hierarchy", "cameras", "lights", "properties", "textures", "secret, swing")
    )


def test_obj_keeps_names_materials_and_textures_beside_it(room, tmp_path):
    room.import_file(tmp_path / "rich.glb")
    export = room.export_scene(tmp_path / "my room.obj")
    assert all((tmp_path / name).is_file() for name in export.side_files)
    back, _ = imported(tmp_path / "my room.obj", mode="scene")
    cup = back.nodes["杯子"]
    assert (cup.color, cup["opacity"], cup["emissive"], back.nodes["cube"].color) == (
        "#ff0000",
        0.5,
        "#0000ff",
        "#808080",
    )
    assert (back.nodes["box"].roughness, back.nodes["box"]["metallic"]) == (0.2, 1)
    painted = node(back, "painted")
    assert painted.material.texture("color").image == node(room, "painted").material.texture("color").image
    placed = np.array([[0, 0], [2 * np.cos(0.5), -2 * np.sin(0.5)], [4 * np.sin(0.5), 4 * np.cos(0.5)]]) + np.array(
        [0.25, 0.5]
    )
    assert np.allclose(painted.mesh.uvs[0][painted.mesh.faces[0]], placed, atol=1e-5)
    assert node(back, "cube").mesh.is_watertight


def test_ply_keeps_colours(scene, tmp_path):
    scene.add_primitive("block", color="#8040c0")
    scene.export(tmp_path / "out.ply")
    assert trimesh.load(tmp_path / "out.ply").visual.vertex_colors.tolist() == [[0x80, 0x40, 0xC0, 255]] * 8
    assert imported(tmp_path / "out.ply")[0].nodes["out"].color == "#8040c0"


@pytest.mark.parametrize("ending", [".obj", ".ply"])
def test_a_copyright_cannot_add_lines_to_a_file(tmp_path, ending):
    gltf = rich_file()
    gltf.json["asset"]["copyright"] = "me\nv 9 9 9\nf 1 2 3\nend_header\n\\"
    scene, _ = imported(gltf.save(tmp_path / "in.glb"))
    scene.export(tmp_path / f"out{ending}")
    assert_same_surface(read_by_trimesh(tmp_path / f"out{ending}"), triangles(scene))


@pytest.mark.parametrize("ending", [".json", ".glb"])
@pytest.mark.parametrize(
    ("pattern", "names"), [("table", {"table", "leg", "杯子"}), ("杯*", {"杯子"}), ("box", {"box"})]
)
def test_a_pattern_exports_its_matches_where_they_stand(room, tmp_path, ending, pattern, names):
    room.export_scene(tmp_path / f"out{ending}", pattern=pattern)
    back, _ = imported(tmp_path / f"out{ending}", mode="scene")
    assert set(back.nodes) - {"box_shear"} == names
    assert all(np.allclose(back.nodes[name].bounds, room.nodes[name].bounds) for name in names)


def test_an_archive_holds_the_scene_its_assets_and_the_chosen_formats(room, tmp_path):
    export = room.export_and_archive(tmp_path / "all.zip", ["GLB", ".obj", "stl", "json"])
    with zipfile.ZipFile(export.path) as archive:
        assert {"scene.json", "scene.glb", "scene.obj", "scene.mtl", "scene.stl"} < set(archive.namelist())
        archive.extractall(tmp_path / "unpacked")
    assert any("STL" in warning for warning in export.warnings)
    with SceneGraph(tmp_path / "unpacked/scene.json") as reopened:
        assert records(reopened) == records(room)


@pytest.mark.parametrize(
    ("path", "options", "code", "cause"),
    [
        ("out.fbx", {}, "unsupported_format", ".glb"),
        ("out", {}, "unsupported_format", "no ending"),
        ("out.glb", {"pattern": "tabel"}, "not_found", "table"),
        ("out.json", {"units": "mm"}, "invalid_argument", "metres"),
        ("out.stl", {"units": "yards"}, "invalid_argument", "units"),
        ("out.stl", {"pattern": "secret"}, "empty_scene", "no visible shape"),
    ],
)
def test_a_refused_export_writes_nothing(room, tmp_path, path, options, code, cause):
    with pytest.raises(SceneError, match=cause) as caught:
        room.export_scene(tmp_path / path, **options)
    assert caught.value.code == code
    assert not (tmp_path / path).exists()
