"""The habits and slips of real exporters and scanners."""

import struct

import numpy as np
import pytest
import trimesh

from scenewright.formats import zips
from scenewright.formats.conventions import NATIVE, Convention
from scenewright.formats.remarks import stated_convention
from tests.formats.builders import picture, triangle_file
from tests.formats.checks import imported, node, refusal, triangles

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
PLY = "ply\nformat ascii 1.0\n{}element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
PLY += "element face {}\nproperty list uchar int vertex_indices\n{}end_header\n{}"
POINTS, UV = "0 0 0\n1 0 0\n0 1 0\n", "property list uchar float texcoord\n"
CUBE = trimesh.creation.box((20, 20, 20))
BINARY, TEXT = CUBE.export(file_type="stl"), CUBE.export(file_type="stl_ascii").strip()


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("comment", "unit", "up"),
    [
        ("This file uses centimeters as units for non-parametric coordinates.", 0.01, "y"),
        ("File units = inches", 0.0254, "y"),
        ("Units: Millimetres, Z up", 0.001, "z"),
        ("UNITS=MM", 0.001, "y"),
        ("unit: in", 0.0254, "y"),
        ("length_unit feet", 0.3048, "y"),
        ("1 unit = 1cm; up axis: Z", 0.01, "z"),
        ("All dimensions are in mm", 0.001, "y"),
        ("units in the file are arbitrary", 1, "y"),
        ("1 unit = 5 cm", 1, "y"),
        ("M8 bolt, 40 mm long, made in Maya", 1, "y"),
        ("converted from Z-up to Y-up", 1, "y"),
    ],
)
def test_what_a_comment_says_of_units_and_axes(comment, unit, up):
    assert stated_convention([comment], NATIVE) == Convention(unit, up)


def test_a_comment_gives_the_unit_in_each_format_unless_units_overrules_it(write):
    files = [
        (write("a.obj", f"# units: cm\n{TRIANGLE}"), 1),
        (write("a.ply", PLY.format("comment units: cm\n", 1, "", f"{POINTS}3 0 1 2\n")), 1),
        (write("a.stl", b"UNITS=cm".ljust(80) + BINARY[80:]), 20),
    ]
    for path, width in files:
        assert imported(path)[0].nodes["a"].dimensions[0] == pytest.approx(width / 100)
        assert imported(path, units="m")[0].nodes["a"].dimensions[0] == pytest.approx(width)


@pytest.mark.parametrize("line", ["# saved in C:\\models\\", "# a comment \\", "g parts\\", "vn -1.#IND00 1.#QNAN0 0"])
def test_an_odd_line_swallows_no_vertex(write, line):
    scene, _ = imported(write("a.obj", f"{line}\nv 0 0 0\nv 1 0 0\nv 0 \\\n 1 0\nv 5 5 5\nf 1 2\\\n3\n"))
    assert scene.nodes["a"].dimensions == (1, 1, 0)


@pytest.mark.parametrize(
    ("lines", "opacity"), [("Tr 1", 1), ("Tr 0", 1), ("d 0", 1), ("Tr 0.25", 0.75), ("d 1\nTr 1", 1)]
)
def test_no_material_comes_in_invisible(write, lines, opacity):
    write("a.mtl", f"newmtl m\n{lines}\n")
    material = node(imported(write("a.obj", f"mtllib a.mtl\n{TRIANGLE}"))[0], "a").material
    assert (material.opacity, material.alpha_mode) == (opacity, "opaque" if opacity == 1 else "blend")


def textured(ending, reference):
    if ending == "obj":
        return {"a.obj": f"mtllib D:\\old\\A.MTL\n{TRIANGLE}", "a.mtl": f"newmtl m\nmap_Kd {reference}\n"}
    if ending == "ply":
        return {"a.ply": PLY.format(f"comment TextureFile {reference}\n", 1, UV, f"{POINTS}3 0 1 2 6 0 0 1 0 0 1\n")}
    return {
        "a.usda": f"""#usda 1.0
(metersPerUnit = 1)
def Cube "c" (apiSchemas = ["MaterialBindingAPI"]) {{ rel material:binding = </M>
}}
def Material "M" {{
token outputs:surface.connect = </M/S.outputs:surface>
def Shader "S" {{ uniform token info:id = "UsdPreviewSurface"; token outputs:surface
color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>
}}
def Shader "T" {{ uniform token info:id = "UsdUVTexture"; asset inputs:file = @{reference}@; float3 outputs:rgb
}}
}}"""
    }


@pytest.mark.parametrize("ending", ["obj", "ply", "usda", "gltf", "zip"])
@pytest.mark.parametrize(
    ("reference", "stored", "is_sure"),
    [
        ("C:\\Work\\crate\\maps 2\\Wood.PNG", "model/Maps 2/wood.png", True),
        ("old%20wood.png", "model/old wood.png", True),
        ("file:///home/me/wood.png", "textures/wood.png", True),
        ("wood.png", "model/deep/down/wood.png", False),
        ("wood.tga", "model/wood.png", False),
    ],
)
def test_a_texture_is_found_where_it_now_lies(write, request, tmp_path, ending, reference, stored, is_sure):
    files = {stored: picture("red"), "other/wood.png": picture("blue")}
    if ending == "gltf":
        file = triangle_file()
        file.json |= {"images": [{"uri": reference}], "textures": [{"source": 0}]}
        file.json["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
        file.json["meshes"][0]["primitives"][0]["material"] = 0
        file.save(write("model/a.gltf", ""))
    else:
        if ending == "usda":
            request.getfixturevalue("usd")
        files |= {f"model/{k}": v.encode() for k, v in textured(ending.replace("zip", "obj"), reference).items()}
    for name, data in ({"model/a.zip": zips.pack(files)} if ending == "zip" else files).items():
        write(name, data)
    scene, warnings = imported(tmp_path / f"model/a.{ending}")
    assert node(scene, "a").material.textures[0].image.data == picture("red")
    assert ("in its place" not in warnings) == is_sure


def test_the_search_for_a_texture_stays_in_the_allowed_folders(write, tmp_path, open_tools):
    write("textures/wood.png", picture())
    for name, text in textured("obj", "../textures/wood.png").items():
        write(f"inside/{name}", text)
    tools = open_tools(SCENE_FILE=str(tmp_path / "inside" / "scene.json"))
    assert "was left out" in tools.call("import_file", path="a.obj")["warnings"][0]


def counting(count):
    return BINARY[:80] + struct.pack("<I", count) + BINARY[84:]


SLIPS = {
    "count of zero": counting(0),
    "count too low": counting(5),
    "count too high": counting(13),
    "count of all ones": counting(2**32 - 1),
    "zero and a line break": counting(0) + b"\r\n",
    "padded to a block": BINARY.ljust(1084, b"\0"),
    "a footer": BINARY + b"made by a program with a long name " * 5,
    "no endsolid": TEXT.rpartition("endsolid")[0],
    "no solid": TEXT.partition("\n")[2],
    "no endloop": TEXT.replace("endloop", ""),
    "two words": TEXT.replace("end", "end ").upper(),
    "one line": TEXT.replace("\n", " "),
    "Fortran": TEXT.replace("10.0", "1.0D+01"),
    "padded text": TEXT + "\0" * 99 + "\x1a",
}


@pytest.mark.parametrize("content", SLIPS.values(), ids=SLIPS)
def test_a_harmless_slip_in_an_stl_file_is_forgiven(write, content):
    scene, _ = imported(write("a.stl", content))
    assert np.linalg.det(triangles(scene)).sum() / 6 == pytest.approx(8e-6)


CUTS = [BINARY[:-20], BINARY[:-50], counting(0)[:-20], TEXT.rpartition("endloop")[0][:-3], TEXT.rpartition("outer")[0]]


@pytest.mark.parametrize("content", CUTS, ids=range(len(CUTS)))
def test_an_stl_file_that_is_cut_off_is_refused(write, content):
    assert "cut short" in str(refusal(write("a.stl", content)))


def test_values_that_a_ply_header_does_not_name_are_passed_over(write):
    scene, _ = imported(write("a.ply", PLY.format("", 1, "", "0 0 0 9\n1 0 0 9 9\n\n0 1 0\n3 0 1 2 255 0 0\n")))
    assert triangles(scene).tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]


def test_each_texture_of_a_ply_file_gets_its_faces(write):
    for color in ("red", "blue"):
        write(f"{color}.png", picture(color))
    rows = POINTS + "3 0 1 2 6 0 0 1 0 0 1 1\n" * 2 + "3 0 1 2 6 0 0 1 0 0 1 0\n3 0 1 2 0 -1\n"
    comments = "comment TextureFile red.png\ncomment TextureFile blue.png\n"
    scene, warnings = imported(write("a.ply", PLY.format(comments, 4, f"{UV}property int texnumber\n", rows)))
    parts = [part for part in scene.ledger.store.nodes.values() if part.mesh]
    found = [(len(part.mesh.faces), [texture.image.data for texture in part.material.textures]) for part in parts]
    assert (found, warnings) == ([(1, [picture("red")]), (2, [picture("blue")]), (1, [])], "")


@pytest.mark.parametrize("ending", ["glb", "usda", "obj", "ply"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP"])
def test_a_textured_model_made_clear_and_then_solid_exports_opaque(write, tmp_path, request, ending, kind):
    if ending == "usda":
        request.getfixturevalue("usd")
    write("wood.img", picture(kind=kind))
    write("a.mtl", "newmtl m\nmap_Kd wood.img\n")
    scene, _ = imported(write("a.obj", f"mtllib a.mtl\n{TRIANGLE}"))
    for opacity in (0.5, 1):
        scene.set_material("a", opacity=opacity)
    scene.export(tmp_path / f"out.{ending}")
    material = node(imported(tmp_path / f"out.{ending}")[0], "out").material
    assert (material.opacity, material.alpha_mode) == (1, "opaque")
