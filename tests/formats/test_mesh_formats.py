"""Reading OBJ, STL and PLY, as programs and people really write them."""

import random
import struct
from contextlib import suppress

import numpy as np
import pytest
import trimesh

from scenewright import SceneError, SceneGraph
from tests.formats.builders import TRIANGLE, picture
from tests.formats.checks import assert_same_surface, imported, node, refusal, triangles

OBJ = """mtllib look.mtl
o 桌子
v 0 0 0
v 1.5 0 0
v 0 1 0
vt 0 0
vt 1 0.25
vn 0 0 1
usemtl Red Paint
f 1/1/1 2/2/1 3/1/1
o Lid
v 0 0 1
v 1 0 1
v 1 1 1
v 0 1 1
f 4 5 6 7
"""
MTL = "newmtl Red Paint\nKd 1 0.2159 0\nNs 40\nd 0.5\nmap_Kd -s 2 2 1 -clamp on C:\\Users\\me\\old wood.bmp\n"
STL = """solid a b
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1.0e0 0 0
vertex 0 1 0
endloop
endfacet
endsolid a b
"""
PLY_HEADER = """ply
format {} 1.0
comment made by hand
element vertex 5
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
property uchar red
property uchar green
property uchar blue
end_header
"""
HOUSE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0.5, 2, 0]])
PLY = PLY_HEADER.format("ascii") + "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0.5 2 0\n4 0 1 2 3 255 0 0\n3 3 2 4 0 0 255\n"

SAVED_AS = {
    "clean": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "loose": lambda text: text.replace("\n", "  \n\n\t").replace(" 0", "\t 0").encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "decimal commas": lambda text: text.replace("1.5", "1,5").replace("0.", "0,").replace("1.0e", "1,0e").encode(),
}


def binary_ply(order):
    body = struct.pack(f"{order}15fB4i3BB3i3B", *HOUSE.ravel(), 4, 0, 1, 2, 3, 255, 0, 0, 3, 3, 2, 4, 0, 0, 255)
    return PLY_HEADER.format("binary_little_endian" if order == "<" else "binary_big_endian").encode() + body


PLY_FILES = {name: save(PLY) for name, save in SAVED_AS.items() if name != "UTF-16"}
PLY_FILES |= {"little-endian": binary_ply("<"), "big-endian": binary_ply(">")}


def binary_stl(count=1, header=b"solid, though binary"):
    return struct.pack("<80sI12fH", header, count, 0, 0, 1, *np.ravel(TRIANGLE), 0)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_obj_objects_materials_and_textures(write, save):
    write("look.mtl", save(MTL))
    write("old wood.bmp", picture(kind="BMP"))
    scene, warnings = imported(write("model.obj", save(OBJ)), mode="scene")
    assert (list(scene.nodes), warnings) == (["桌子", "lid"], "")
    assert scene.nodes["桌子"].bounds == ((0, 0, 0), (1.5, 1, 0))
    assert len(triangles(scene)) == 3
    material = node(scene, "lid").material
    assert (material.color, material.roughness, material.opacity) == ("#ff8000", 0.8, 0.5)
    (texture,) = material.textures
    assert (texture.scale, texture.wrap, texture.image.suffix) == ((2, 2), ("clamp", "clamp"), ".png")
    assert node(scene, "桌子").mesh.uvs[0].tolist() == [[0, 1], [1, 0.75], [0, 1]]


def test_a_missing_material_file_or_texture_only_warns(write):
    assert "look.mtl" in imported(write("model.obj", OBJ))[1]
    write("look.mtl", MTL)
    scene, warnings = imported(write("model.obj", OBJ))
    assert "old wood.bmp" in warnings
    assert scene.nodes["model"].color == "#ff8000"


def test_negative_obj_indices_count_back_from_their_own_line(write):
    text = "g a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 0 0 5\nv 1 0 5\nv 0 1 5 1\nf -3// -2 \\\n -1 # last\nl 1 2\n"
    scene, warnings = imported(write("model.obj", text))
    assert triangles(scene).tolist() == [TRIANGLE, np.add(TRIANGLE, (0, 0, 5)).tolist()]
    assert "Lines" in warnings


def test_obj_vertex_colours(write):
    scene, _ = imported(write("model.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 0.5 0\nv 0 1 0\nf 1 2 3\n"))
    assert np.allclose(node(scene, "model").mesh.colors[:, :3], [[1, 0, 0], [0, 0.214, 0], [1, 1, 1]], atol=1e-3)


def test_concave_polygons_in_any_plane_are_filled_exactly(write):
    rng = np.random.default_rng(4)
    for corners in [4, 4, 4, 5, 6, 9, 30] * 4:
        angles = (np.arange(corners) + rng.uniform(0, 0.9, corners)) * 2 * np.pi / corners
        x, y = rng.uniform(0.1, 1, corners) * np.array([np.cos(angles), np.sin(angles)])
        area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        turn = trimesh.transformations.random_rotation_matrix(rng.random(3))[:3, :3]
        lines = [f"v {a} {b} {c}" for a, b, c in np.column_stack([x, y, 0 * x]) @ turn.T]
        scene, _ = imported(write("star.obj", "\n".join([*lines, "f " + " ".join(map(str, range(1, corners + 1)))])))
        assert trimesh.triangles.area(triangles(scene)).sum() == pytest.approx(area)
        assert (trimesh.triangles.cross(triangles(scene)) @ turn[:, 2]).sum() / 2 == pytest.approx(area)


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_text_stl_with_several_solids(write, save):
    scene, _ = imported(write("two.STL", save(STL + STL.upper().replace("A B", "C"))), units="m", up="y", mode="scene")
    assert list(scene.nodes) == ["a_b", "c"]
    assert triangles(scene).tolist() == [TRIANGLE, TRIANGLE]


@pytest.mark.parametrize("tail", [b"", b"\r\n"])
def test_binary_stl_may_begin_with_solid(write, tail):
    assert triangles(imported(write("a.stl", binary_stl() + tail), units="m", up="y")[0]).tolist() == [TRIANGLE]


@pytest.mark.parametrize("content", PLY_FILES.values(), ids=PLY_FILES)
def test_ply_with_mixed_polygons_and_face_colours(write, content):
    scene, _ = imported(write("house.ply", content))
    assert_same_surface(triangles(scene), HOUSE[[[0, 1, 2], [0, 2, 3], [3, 2, 4]]])
    mesh = node(scene, "house").mesh
    assert mesh.colors[mesh.faces][:, :, 0].tolist() == [[1] * 3, [1] * 3, [0] * 3]


def test_ply_with_a_texture(write):
    write("skin.png", picture())
    text = PLY.replace("made by hand", "TextureFile skin.png").replace(
        "property uchar red", "property list uchar float texcoord"
    )
    text = text.replace("property uchar green\nproperty uchar blue\n", "")
    text = text.replace("255 0 0", "8 0 0 1 0 1 1 0 1").replace("0 0 255", "6 0 0 0 0 0 0.25")
    house = node(imported(write("house.ply", text))[0], "house")
    assert house.material.texture("color").image.data == picture()
    assert house.mesh.uvs[0][house.mesh.faces[2]].tolist() == [[0, 1], [0, 1], [0, 0.75]]


@pytest.mark.parametrize("ending", ["obj", "stl", "ply"])
def test_what_trimesh_writes_is_read(write, ending):
    ball = trimesh.creation.icosphere(2)
    scene, _ = imported(write(f"ball.{ending}", ball.export(file_type=ending)), units="m", up="y")
    assert_same_surface(triangles(scene), ball.triangles)
    assert len(node(scene, "ball").mesh.vertices) == len(ball.vertices)


BAD = [
    ("a.obj", OBJ.replace("f 4 5 6 7", "f 4 5 99"), "out of range"),
    ("a.obj", OBJ.replace("f 4 5 6 7", "f 0 1 2"), "counts from 1"),
    ("a.obj", OBJ.replace("f 4 5 6 7", "f -1 -2 -8"), "out of range"),
    ("a.obj", OBJ.replace("2/2/1", "2/9/1"), "texture coordinates"),
    ("a.obj", OBJ.replace("f 4 5 6 7", "f 4 5"), "'f 4 5' needs 3"),
    ("a.obj", OBJ.replace("f 4 5 6 7", "f 4 5 x"), "'x'"),
    ("a.obj", OBJ.replace("v 1 1 1", "v 1 1"), "'v 1 1' needs 3"),
    ("a.obj", OBJ.replace("v 1 1 1", "v 1 nan 1"), "NaN"),
    ("a.obj", "v 0 0 0\n", "no faces"),
    ("a.stl", STL[:-20], "cut short"),
    ("a.stl", STL.replace("vertex 0 1 0\n", ""), "2 vertices"),
    ("a.stl", binary_stl()[:-9], "cut short"),
    ("a.stl", binary_stl(4_000_000_000, b""), "4,000,000,000 triangles"),
    ("a.ply", PLY[:-9], "cut short"),
    ("a.ply", PLY[:60], "cut short"),
    ("a.ply", binary_ply("<")[:-2], "cut short"),
    ("a.ply", PLY.replace("vertex 5", "vertex 4000000000"), "4,000,000,000"),
    ("a.ply", PLY.replace("3 3 2 4", "3 3 2 5"), "out of range"),
    ("a.ply", PLY.replace("face 2", "face 1"), "more data"),
    ("a.ply", PLY.replace("face 2", "face 0").partition("4 0 1")[0], "point cloud"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[f"{name} {cause}" for name, _, cause in BAD])
def test_a_bad_file_is_refused_with_its_cause(write, name, content, cause):
    assert cause in str(refusal(write(name, content)))


@pytest.mark.filterwarnings("error")
def test_a_mutated_file_is_read_or_refused_and_never_crashes(write):
    rng = random.Random(4)
    write("look.mtl", MTL)
    files = [("a.obj", OBJ.encode()), ("a.stl", STL.encode()), ("a.ply", PLY.encode())]
    files += [("a.stl", binary_stl()), ("a.ply", binary_ply("<"))]
    pieces = [
        b"",
        b"-",
        b"/",
        b"\n",
        b" ",
        b"9" * 30,
        b"nan",
        b"1e999",
        b"1e300",
        b"\xff\xff\xff\x7f",
        b"0",
        b"#",
        b".",
    ]
    read = 0
    for name, content in files * 150:
        start = rng.randrange(len(content))
        path = write(name, content[:start] + rng.choice(pieces) + content[start + rng.choice((0, 1, 1, 4, 20)) :])
        with suppress(SceneError):
            read += SceneGraph().import_file(path) is not None
    assert 100 < read < 650


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize("comment", ["# 模型", "# encoding: cp1252"])
def test_a_first_comment_does_not_sway_how_names_are_read(write, comment, encoding):
    scene, _ = imported(write("model.obj", f"{comment}\n{OBJ}".encode(encoding)), mode="scene")
    assert list(scene.nodes) == ["桌子", "lid"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize(("name", "text"), [("model.obj", OBJ), ("model.stl", STL.replace("a b", "桌子"))])
def test_a_name_that_is_not_utf8_is_shown_as_it_was_read(write, name, text, encoding):
    _, warnings = imported(write(name, text.encode(encoding)), mode="scene")
    assert ("not UTF-8. If '桌子' is misread" in warnings) == (encoding == "gbk")


def test_the_encoding_of_a_comment_earns_no_warning(write):
    _, warnings = imported(write("model.obj", f"# 模型\n{OBJ.replace('桌子', 'top')}".encode("gbk")))
    assert "UTF-8" not in warnings
