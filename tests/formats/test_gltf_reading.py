import copy
import json
import random
import struct
import sys
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
import pytest
import trimesh

from scenewright import SceneError, SceneGraph
from tests.formats.builders import TRIANGLE, Gltf, data_uri, glb, picture, rich_file, triangle_file
from tests.formats.checks import assert_same_surface, imported, khronos_errors, node, refusal, triangles
from tests.support import require

MUTATIONS = 500
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])


@pytest.fixture
def read(tmp_path):
    return lambda gltf, **options: imported(gltf.save(tmp_path / "model.glb"), **options)


@pytest.mark.parametrize("kind", ["int8", "uint8", "int16", "uint16"])
@pytest.mark.parametrize("normalized", [True, False])
def test_quantised_positions(read, kind, normalized):
    gltf, limits = Gltf(), np.iinfo(kind)
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    positions = gltf.accessor([[limits.min, 0, 0], [limits.max, 0, 0], [0, limits.max, 0]], kind, normalized=normalized)
    scene, _ = read(gltf.root(mesh=gltf.mesh(positions)))
    low, high = (max(limits.min, -1), 1) if normalized else (limits.min, limits.max)
    assert triangles(scene).tolist() == [[[low, 0, 0], [high, 0, 0], [0, high, 0]]]


def test_interleaved_values_whose_last_element_ends_the_view(read):
    gltf = Gltf()
    view = gltf.view(b"".join(struct.pack("<5f", 9, 9, *point) for point in TRIANGLE), byteStride=20)
    positions = gltf.add("accessors", bufferView=view, byteOffset=8, componentType=5126, count=3, type="VEC3")
    assert triangles(read(gltf.root(mesh=gltf.mesh(positions)))[0]).tolist() == [TRIANGLE]


def test_a_sparse_accessor_without_a_view_starts_from_zeros(read):
    gltf = Gltf()
    indices = {"bufferView": gltf.view(struct.pack("<3H", 9, 1, 2)), "byteOffset": 2, "componentType": 5123}
    sparse = {"count": 2, "indices": indices, "values": {"bufferView": gltf.view(struct.pack("<6f", 1, 0, 0, 0, 1, 0))}}
    positions = gltf.add("accessors", componentType=5126, count=3, type="VEC3", sparse=sparse)
    assert triangles(read(gltf.root(mesh=gltf.mesh(positions)))[0]).tolist() == [TRIANGLE]


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 1, 3, 2]), (5, [0, 1, 2, 3, 3]), (6, [1, 3, 2, 0])])
@pytest.mark.parametrize("kind", ["uint8", "uint16", "uint32"])
def test_lists_strips_and_fans_face_the_same_way(read, mode, order, kind):
    gltf = Gltf()
    scene, _ = read(gltf.root(mesh=gltf.mesh(SQUARE, mode=mode, indices=gltf.accessor(order, kind))))
    assert_same_surface(triangles(scene), SQUARE[[[0, 1, 2], [1, 3, 2]]])


def test_primitives_become_parts_with_only_their_own_vertices(read):
    gltf = Gltf()
    pool = {"POSITION": gltf.accessor(SQUARE)}
    for name, color in (("Red", [1, 0, 0, 1]), ("Blue", [0, 0, 1, 0.5])):
        gltf.add("materials", name=name, pbrMetallicRoughness={"baseColorFactor": color})
    halves = [
        {"attributes": pool, "indices": gltf.accessor(order, "uint8"), "material": place}
        for place, order in enumerate(([0, 1, 2], [1, 3, 2]))
    ]
    mesh = gltf.add("meshes", primitives=[*halves, {"attributes": pool, "mode": 1}])
    scene, warnings = read(gltf.root(name="Flag", mesh=mesh), mode="scene")
    assert [item.name for item in scene.query("*")] == ["flag"]
    assert [scene.nodes[part].color for part in scene.nodes["flag"].children] == ["#ff0000", "#0000ff"]
    assert node(scene, "flag_blue").material.opacity == 1  # The mode is opaque, so alpha does not count.
    assert len(node(scene, "flag_blue").mesh.vertices) == 3
    assert "lines" in warnings


def test_random_nested_transforms_with_mirroring_and_shear(read):
    rng = np.random.default_rng(4)
    for _ in range(20):
        gltf = Gltf()
        x, y, z, w = turn = rng.normal(size=4)
        outer = {
            "translation": rng.normal(size=3),
            "rotation": turn / np.linalg.norm(turn),
            "scale": rng.normal(size=3),
        }
        matrix = np.vstack([rng.normal(size=(3, 4)), (0, 0, 0, 1)])
        child = gltf.add("nodes", mesh=gltf.mesh(), matrix=matrix.T.ravel().tolist())
        gltf.root(children=[child], **{key: value.tolist() for key, value in outer.items()})
        placed = trimesh.transformations.quaternion_matrix((w, x, y, z)) @ np.diag([*outer["scale"], 1])
        placed[:3, 3] = outer["translation"]
        expected = trimesh.transform_points(TRIANGLE, placed @ matrix)[
            :: 1 if np.linalg.det(placed @ matrix) > 0 else -1
        ]
        assert np.allclose(triangles(read(gltf)[0])[0], expected, atol=1e-5)
        assert np.allclose(
            triangles(read(gltf, up="z", units="cm")[0])[0], expected[:, [0, 2, 1]] * (0.01, 0.01, -0.01)
        )


def test_a_single_precision_quarter_turn_reads_as_90(read):
    gltf = Gltf()
    scene, _ = read(gltf.root(name="a", mesh=gltf.mesh(), rotation=[0.7071068286895752, 0, 0, 0.7071067094802856]))
    assert scene.nodes["a"].rotation == (90, 0, 0)


def test_a_scale_of_zero_is_kept_flat_with_a_warning(read):
    gltf = Gltf()
    scene, warnings = read(gltf.root(mesh=gltf.mesh(), scale=[1, 1, 0]))
    assert triangles(scene).tolist() == [TRIANGLE]
    assert "scale of zero" in warnings


def test_gpu_instances_lie_within_their_node(read):
    gltf = Gltf()
    attributes = {
        "TRANSLATION": gltf.accessor([[0, 0, 0], [5, 0, 0]]),
        "ROTATION": gltf.accessor([[0, 0, 0, 127], [0, 0, 127, 0]], "int8", normalized=True),
        "SCALE": gltf.accessor([[1, 1, 1], [2, 2, 2]]),
    }
    gltf.root(
        mesh=gltf.mesh(), translation=[0, 1, 0], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    )
    expected = [[[0, 1, 0], [1, 1, 0], [0, 2, 0]], [[5, 1, 0], [3, 1, 0], [5, -1, 0]]]
    assert np.allclose(triangles(read(gltf)[0]), expected)


def test_a_skinned_mesh_follows_its_joint_and_not_its_node(read):
    gltf = Gltf()
    bind = gltf.accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]])
    gltf.root(translation=[0, 3, 0]).add("skins", joints=[0], inverseBindMatrices=bind)
    scene, warnings = read(gltf.root(mesh=gltf.mesh(), skin=0, translation=[50, 0, 0]))
    assert np.allclose(triangles(scene), np.add([TRIANGLE], (0, 2, 0)))
    assert "Skins" in warnings


def test_materials_extras_cameras_lights_and_copyright(read):
    scene, warnings = read(rich_file())
    material = node(scene, "painted").material
    assert (material.color, material.opacity, material.roughness, material.metallic) == ("#80ff00", 0.5, 0.25, 1)
    assert (material.alpha_mode, material.alpha_cutoff, material.emissive_strength) == ("mask", 0.25, 4)
    color = material.texture("color")
    assert (color.uv_set, color.wrap, color.mag_filter) == (1, ("clamp", "mirror"), 9728)
    assert (color.offset, color.rotation, color.scale) == ((0.25, 0.5), 0.5, (2, 4))
    assert node(scene, "painted").mesh.uvs[1].tolist() == [[0, 0], [1, 0], [0, 1]]
    assert node(scene, "colored").mesh.colors.tolist() == [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]
    assert scene.nodes["painted"].properties == {"price": 40}
    assert node(scene, "model").details["copyright"] == "CC0, a test"
    assert [(scene.nodes[name].primitive, scene.nodes[name].bounds) for name in ("eye", "sun")] == [
        ("camera", None),
        ("light", None),
    ]
    assert scene.nodes["model"].bounds[1][2] < 3
    assert warnings == ""


def test_what_exporters_get_wrong_is_mended_so_that_our_export_is_valid(read, tmp_path):
    gltf = Gltf()
    gltf.json["extensionsUsed"] = ["KHR_materials_sheen"]
    gltf.add("images", uri=data_uri(picture(kind="WEBP")))
    gltf.add("textures", extensions={"EXT_texture_webp": {"source": 0}})
    gltf.add(
        "materials", emissiveTexture={"index": 0}, normalTexture={"index": 0, "texCoord": 3}, emissiveFactor=[2, 0, 0]
    )
    gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0, "zfar": 0, "aspectRatio": 0})
    attributes = {
        "NORMAL": gltf.accessor([[0, 0, 5], [0, 0, 0], [0, 0, 1]]),
        "COLOR_0": gltf.accessor([[2, -1, 0]] * 3),
        "TEXCOORD_0": gltf.accessor([[0, 0]] * 3),
    }
    scene, warnings = read(gltf.root(mesh=gltf.mesh(attributes=attributes, material=0), camera=0, extras="x" * 20_000))
    assert "KHR_materials_sheen" in warnings
    assert "properties" in warnings
    assert node(scene, "model").mesh.normals.tolist() == [[0, 0, 1]] * 3
    scene.export(tmp_path / "out.glb")
    assert khronos_errors([tmp_path / "out.glb"]) == {}


def draco_file():
    require(find_spec("DracoPy"), "the draco extra is not installed")
    import DracoPy

    ball = trimesh.creation.icosphere(1)
    uv = ball.vertices[:, :2] / 2 + 0.5
    packed = DracoPy.encode(ball.vertices, ball.faces, 20, normals=ball.vertex_normals.copy(), tex_coord=uv)
    decoded = DracoPy.decode(packed)
    ids = {entry["attribute_type"]: entry["unique_id"] for entry in decoded.attributes}
    gltf = Gltf()
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    position, normal, texture = (
        gltf.add("accessors", componentType=5126, count=len(decoded.points), type=kind)
        for kind in ("VEC3", "VEC3", "VEC2")
    )
    extension = {
        "bufferView": gltf.view(packed),
        "attributes": {"POSITION": ids[0], "NORMAL": ids[1], "TEXCOORD_0": ids[3]},
    }
    attributes = {"NORMAL": normal, "TEXCOORD_0": texture}
    return gltf.root(mesh=gltf.mesh(position, attributes, extensions={"KHR_draco_mesh_compression": extension})), ball


def test_draco_comes_through_its_extra(read, tmp_path, monkeypatch):
    gltf, ball = draco_file()
    scene, _ = read(gltf)
    mesh = node(scene, "model").mesh
    assert_same_surface(triangles(scene), ball.triangles, 1e-4)
    assert np.allclose(mesh.uvs[0], mesh.vertices[:, :2] / 2 + 0.5, atol=1e-3)
    gltf.binary = gltf.binary[:40].ljust(len(gltf.binary), b"\xff")
    assert "Draco data" in str(refusal(gltf.save(tmp_path / "broken.glb")))
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    error = refusal(tmp_path / "model.glb")
    assert error.code == "missing_extra"
    assert "KHR_draco_mesh_compression" in str(error)
    assert "pip install" in str(error)


def change(*path, to):
    def apply(gltf):
        holder = gltf.json
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = to

    return apply


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (change("extensionsRequired", to=["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
        (change("asset", "version", to="1.0"), "version '1.0'"),
        (change("nodes", 0, "children", to=[0]), "cycle"),
        (change("nodes", to=[{"mesh": 0}, {"children": [2]}, {"children": [1]}]), "cycle"),
        (change("nodes", to=[{"children": [place + 1]} for place in range(3000)] + [{}]), "levels"),
        (change("nodes", 0, "mesh", to=7), "mesh 7, which is out of range"),
        (change("nodes", 0, "mesh", to=-1), "nodes/0/mesh"),
        (change("nodes", 0, "translation", to=[1, 2]), "nodes/0/translation"),
        (change("nodes", 0, "translation", to=[1e20, 0, 0]), "from the origin"),
        (change("accessors", 1, "count", to=2), "index out of range"),
        (change("accessors", 1, "count", to=4_000_000_000), "count of 4,000,000,000"),
        (change("accessors", 1, to={"componentType": 5126, "type": "VEC3", "count": 10**12}), "the most is"),
        (change("accessors", 1, "type", to="VEC2"), "POSITION is VEC3"),
        (change("accessors", 0, "count", to=2), "multiple of 3"),
        (change("bufferViews", 0, "byteLength", to=10**6), "bufferView 0"),
        (change("scenes", 0, "nodes", to=[]), "holds no objects"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, damage, cause):
    gltf = triangle_file()
    damage(gltf)
    assert cause in str(refusal(gltf.save(tmp_path / "bad.glb")))


def test_vertices_that_are_not_numbers_are_refused(tmp_path):
    gltf = Gltf()
    assert "NaN" in str(refusal(gltf.root(mesh=gltf.mesh([[np.nan, 0, 0]] * 3)).save(tmp_path / "bad.glb")))


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_a_mutated_file_is_refused_or_gives_a_scene_that_exports_validly(scene, tmp_path):
    rng = random.Random(4)
    odd = [None, -1, 0, 1, 2, 3, 2**31, 10**30, 1e-30, 0.5, "", "x", True, [], {}, [0], [[]], {"a": 1}, "VEC4", 5125]
    rich = rich_file()
    rich.save(path := tmp_path / "mutant.glb")
    for kind in ("cube", "capsule"):
        scene.add_primitive(kind, kind, tags=["a"], rotation=(0, 270, 0), parent="cube" if kind != "cube" else None)
    scene.export(path)
    own = path.read_bytes()
    length = struct.unpack_from("<I", own, 12)[0]
    seeds = [(rich.json, rich.binary), (json.loads(own[20 : 20 + length]), own[28 + length :])]
    exports = []
    for trial in range(MUTATIONS):
        document, binary = copy.deepcopy(seeds[trial % 4 == 0])
        holder, key = rng.choice(list(places(document)))
        if trial % 7 == 0:
            del holder[key]
        elif trial % 7 > 1:
            holder[key] = copy.deepcopy(rng.choice(odd))
        data = bytearray(glb(document, binary))
        for _ in range(3 if trial % 7 == 1 else 0):
            data[rng.choice((rng.randrange(20), -rng.randrange(len(binary)), -rng.randrange(len(binary))))] = (
                rng.randrange(256)
            )
        path.write_bytes(data)
        mutant = SceneGraph()
        with suppress(SceneError):
            mutant.import_file(path, mode=rng.choice(("object", "scene")))
        if mutant.nodes:
            exports.append(mutant.export_scene(tmp_path / f"{trial}.glb").path)
    assert MUTATIONS / 5 < len(exports) < MUTATIONS * 4 / 5
    assert khronos_errors(exports) == {}
