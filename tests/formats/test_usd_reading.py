import random
import sys

import numpy as np
import pytest

from scenewright import SceneError
from tests.formats.builders import TRIANGLE, picture
from tests.formats.checks import imported, node, refusal, triangles

pytestmark = pytest.mark.usefixtures("usd")

FACE = """int[] faceVertexCounts = [3]
int[] faceVertexIndices = [0, 1, 2]
point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
"""
MESH = f'def Mesh "Face" {{\n{FACE}}}\n'
PAINT = """def Material "Paint" {
    token outputs:surface.connect = </Paint/Surface.outputs:surface>
    color3f inputs:tint = (1, 0, 0)
    def Shader "Surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </Paint.inputs:tint>
        color3f inputs:emissiveColor.connect = </Paint/Map.outputs:rgb>
        token outputs:surface
    }
    def Shader "Map" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @./glow.png@
        float3 outputs:rgb
    }
}
"""


@pytest.fixture
def stage(tmp_path):
    def write(body, settings="metersPerUnit = 1", name="model.usda"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"#usda 1.0\n(\n{settings}\n)\n{body}", encoding="utf-8")
        return tmp_path / name

    return write


def test_the_stage_gives_units_and_up_axis_and_arguments_overrule_it(stage):
    path = stage(MESH, 'upAxis = "Z"')  # USD's default unit is the centimetre.
    scene, _ = imported(path)
    assert np.allclose(triangles(scene), [[[0, 0, 0], [0.01, 0, 0], [0, 0, -0.01]]])
    assert triangles(imported(path, units="m", up="y")[0]).tolist() == [TRIANGLE]


def test_solids_become_primitives_along_their_axes(stage):
    body = 'def Cube "A" {}\ndef Cylinder "B" {\ndouble height = 5\n}\n'
    body += 'def Capsule "C" {\ntoken axis = "X"\n}\ndef Points "D" {}'
    scene, warnings = imported(stage(body), mode="scene")
    assert [(item.primitive, item.bounds[1]) for item in scene.query("*")] == [
        ("cube", (1, 1, 1)),
        ("cylinder", (1, 1, 2.5)),
        ("capsule", (1, 0.5, 0.5)),
    ]
    assert "Points" in warnings


def test_a_camera_in_a_z_up_stage_still_looks_the_same_way(stage):
    scene, _ = imported(stage('def Xform "Rig" {\ndef Camera "Eye" {}\n}', 'upAxis = "Z"'), mode="scene")
    assert (scene.nodes["rig"].rotation, scene.nodes["eye"].rotation) == ((0, 0, 0), (-90, 0, 0))


def test_subsets_face_varying_primvars_and_left_handed_faces(stage, tmp_path):
    (tmp_path / "glow.png").write_bytes(picture())
    body = """def Mesh "Sheet" {
        uniform token orientation = "leftHanded"
        int[] faceVertexCounts = [3, 4]
        int[] faceVertexIndices = [0, 1, 2, 0, 1, 3, 2]
        point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
        texCoord2f[] primvars:st = [(0, 0), (1, 0.25)] (interpolation = "faceVarying")
        int[] primvars:st:indices = [0, 1, 0, 0, 0, 0, 0]
        color3f[] primvars:displayColor = [(0, 0, 1)]
        custom int userProperties:price = 4
        def GeomSubset "Corner" (prepend apiSchemas = ["MaterialBindingAPI"]) {
            uniform token elementType = "face"
            uniform token familyName = "materialBind"
            int[] indices = [0]
            rel material:binding = </Paint>
        }
    }
    """
    scene, warnings = imported(stage(body + PAINT), mode="scene")
    assert ([scene.nodes[part].color for part in scene.nodes["sheet"].children], warnings) == (
        ["#0000ff", "#ff0000"],
        "",
    )
    assert scene.nodes["sheet"].properties == {"price": 4}
    corner = node(scene, "sheet_paint")
    assert corner.mesh.vertices[corner.mesh.faces].tolist() == [TRIANGLE[::-1]]
    assert corner.mesh.uvs[0][corner.mesh.faces].tolist() == [[[0, 1], [1, 0.75], [0, 1]]]
    assert corner.material.texture("emissive").image.data == picture()


def test_references_instances_and_point_instancers_share_one_mesh(stage, tmp_path):
    bound = MESH.replace("{", '(prepend apiSchemas = ["MaterialBindingAPI"]) {\nrel material:binding = </A/Paint>', 1)
    stage(f'def Xform "A" {{\n{bound}{PAINT.replace("</", "</A/")}}}', 'defaultPrim = "A"', "parts/face.usda")
    (tmp_path / "parts/glow.png").write_bytes(picture())
    body = """def "One" (references = @parts/face.usda@) {}
    def "Two" (instanceable = true
        payload = @./parts/face.usda@</A>) {}
    def PointInstancer "Many" {
        rel prototypes = [</Many/Seed>]
        int[] protoIndices = [0, 0, 0]
        point3f[] positions = [(0, 0, 1), (0, 0, 2), (0, 0, 3)]
        int64[] invisibleIds = [1]
        def "Seed" (references = @parts/face.usda@) {}
    }"""
    scene, warnings = imported(stage(body))
    assert (triangles(scene)[:, 0, 2].tolist(), warnings) == ([0, 0, 1, 3], "")
    shapes = [item for item in scene.ledger.store.nodes.values() if item.mesh]
    assert len({id(item.mesh) for item in shapes}) == 1
    assert all(item.material.textures for item in shapes)


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ("subLayers = [@{}@]", ""),
        ("", 'def "A" (references = @{}@</Face>) {{}}'),
        ("", 'def "A" (payload = @{}@</Face>) {{}}'),
        (
            "",
            'def "A" (variants = {{string v = "x"}}\nvariantSets = "v") {{\n'
            'variantSet "v" = {{\n"x" (references = @{}@</Face>) {{}}\n}}\n}}',
        ),
    ],
)
def test_layers_are_read_only_from_the_allowed_folders(stage, open_tools, tmp_path, settings, body):
    outside = stage(MESH, name="outside.usda").as_posix()
    stage(body.format(outside), settings.format(outside), "work/model.usda")
    confined = open_tools(SCENE_WORKSPACE=str(tmp_path / "work"))
    assert confined.fails("import_file", path="model.usda")["data"]["error"] == "outside_workspace"
    assert len(triangles(imported(tmp_path / "work/model.usda")[0])) == 1


def test_value_clips_are_not_opened(stage):
    clip = stage(
        'over "Face" {\npoint3f[] points.timeSamples = {0: [(0, 0, 9), (1, 0, 9), (0, 1, 9)]}\n}', name="clip.usda"
    )
    clips = f"""clips = {{
        dictionary default = {{
            asset[] assetPaths = [@{clip.as_posix()}@]
            string primPath = "/Face"
            double2[] active = [(0, 0)]
        }}
    }}"""
    variant = f'variantSet "v" = {{\n"x" ({clips}) {{}}\n}}'
    scene, warnings = imported(
        stage(f'def Mesh "Face" (variants = {{string v = "x"}}\nvariantSets = "v") {{\n{FACE}{variant}\n}}')
    )
    assert triangles(scene).tolist() == [TRIANGLE]
    assert "Animation" in warnings


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (MESH[:-20], "cut short"),
        (MESH.replace("[0, 1, 2]", "[0, 1, 3]"), "out of range"),
        (MESH.replace("[3]", "[2000000000]"), "2,000,000,000 corners"),
        ('def "A" (references = @gone.usda@) {}', "gone.usda"),
        ('def Sphere "A" {\nstring radius = "big"\n}', "wrong type"),
        (
            'def PointInstancer "A" {\nrel prototypes = </A>\nint[] protoIndices = [0]\n'
            "point3f[] positions = [(0, 0, 0)]\n}",
            "levels",
        ),
    ],
)
def test_a_bad_stage_is_refused_with_its_cause(stage, body, cause):
    assert cause in str(refusal(stage(body)))


def test_a_damaged_binary_file_never_takes_the_server_down(scene, tmp_path):
    scene.add_primitive("block")
    scene.export(path := tmp_path / "block.usdc")
    whole, rng = path.read_bytes(), random.Random(4)
    refused = 0
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        path.write_bytes(damaged)
        try:
            imported(path)
        except SceneError:
            refused += 1
    assert refused > 5
    path.write_bytes(whole)
    assert len(triangles(imported(path)[0])) == 12


def test_a_stage_that_multiplies_without_end_is_given_up(stage, monkeypatch):
    levels = [
        f'class "L{n}" {{\ndef "A" (references = </L{n + 1}>) {{}}\ndef "B" (references = </L{n + 1}>) {{}}\n}}\n'
        for n in range(40)
    ]
    with monkeypatch.context() as patch:
        patch.setattr("scenewright.formats.limits.USD_PATIENCE_SECONDS", 0.5)
        assert "too complex" in str(refusal(stage("".join(levels))))
    assert len(triangles(imported(stage(MESH))[0])) == 1


def test_without_the_extra_text_is_written_and_all_else_says_how_to_install_it(scene, tmp_path, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("scenewright.formats.usd.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "pxr", None)
    scene.add_primitive("block")
    assert scene.export(tmp_path / "out.usda") == 1
    assert "pip install" in str(refusal(tmp_path / "out.usda"))
    with pytest.raises(SceneError, match=r"\[usd\]") as caught:
        scene.export(tmp_path / "out.usdz")
    assert caught.value.code == "missing_extra"
