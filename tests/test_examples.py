"""The examples run over a real client, and what they write is checked with trimesh and the Khronos validator."""

import csv
import io
import json
import math
import runpy
import struct
from collections import Counter
from contextlib import redirect_stdout
from unittest.mock import patch

import ezdxf
import pypdfium2
import pytest
import trimesh
from PIL import Image
from pxr import Usd, UsdGeom

from scenewright.serve.client import launch
from tests.formats.checks import khronos_errors
from tests.prints.checks import strictly
from tests.support import ROOT, launch_here


def run(example, *arguments, launch=launch_here):
    """What it prints. It shares this process, and by default so does its server."""
    script = str(ROOT / "examples" / example)
    with (
        patch("sys.argv", [script, *map(str, arguments)]),
        patch("scenewright.serve.client.launch", launch),
        redirect_stdout(io.StringIO()) as printed,
    ):
        runpy.run_path(script, run_name="__main__")
    return printed.getvalue()


def gltf_of(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def test_mirror_engine():
    assert "2 meshes" in run("mirror_engine.py")


def test_bedroom(tmp_path):
    run("bedroom.py", tmp_path)
    stored = json.loads((tmp_path / "scene.json").read_bytes())["objects"]
    assert sum(node["primitive"] == "model" and not node["name"].startswith("bedroom") for node in stored) == 10
    assert Image.open(tmp_path / "bedroom.png").size == (800, 600)


def test_warehouse(tmp_path):
    run("warehouse.py", tmp_path)
    gltf = gltf_of(tmp_path / "warehouse.glb")
    assert len(gltf["meshes"]) < 20
    assert sum("temperature" in node.get("extras", {}) for node in gltf["nodes"]) == 5000
    colors = {
        color
        for _, color in Image.open(tmp_path / "heat_map.png").convert("RGB").crop((0, 0, 800, 560)).getcolors(10**6)
    }
    assert any(red > 150 and red > 2 * blue for red, _, blue in colors)


def test_bracket(tmp_path):
    run("bracket.py", tmp_path, launch=launch)
    mesh = trimesh.load_mesh(tmp_path / "bracket.stl")
    assert (mesh.is_watertight, mesh.body_count) == (True, 1)
    assert mesh.extents == pytest.approx([60, 40, 30])
    holes = math.pi * (6 * 2.5**2 + 2 * 4**2)
    assert mesh.volume == pytest.approx(4 * (60 * 40 + 60 * 26 - holes), rel=0.001)


def test_case(tmp_path):
    assert run("case.py", tmp_path).count("It will print without support") == 2
    meshes = strictly(tmp_path / "case.3mf")[1]
    assert {name: (mesh.body_count, mesh.extents.round(3).tolist()) for name, mesh in meshes.items()} == {
        "case_base": (1, [71, 36, 22]),
        "case_lid": (1, [71, 36, 5]),
    }
    assert meshes["case_base"].euler_number == 0  # The port is its one hole.


def test_living_room(tmp_path, shared):
    assets = shared / "samples" / "kaykit_gltf"
    run("living_room.py", tmp_path, assets)
    assert (assets / "furniturebits_texture.png").read_bytes() in (tmp_path / "living_room.glb").read_bytes()
    assert not khronos_errors([tmp_path / "living_room.glb"])


def test_game_level(tmp_path):
    run("game_level.py", tmp_path)
    variants = {
        name: {node["name"]: node for node in gltf_of(tmp_path / f"level_{name}.glb")["nodes"]}
        for name in ("open", "tower")
    }
    assert variants["tower"].keys() - variants["open"].keys() == {"tower"}
    extras = variants["open"]["spawn_2"]["extras"]
    assert (extras["team"], extras["scenewright"]["tags"]) == ("blue", ["marker", "spawn"])


def test_flat(tmp_path):
    run("flat.py", tmp_path)
    sheet = pypdfium2.PdfDocument(tmp_path / "plan.pdf")[0].get_textpage().get_text_range()
    assert all(text in sheet for text in ("1:50", "Bedroom", "3600", "12.2 m²"))
    drawing = ezdxf.readfile(tmp_path / "plan.dxf")
    assert not drawing.audit().errors and len(drawing.modelspace().query("DIMENSION")) > 20
    with (tmp_path / "schedule.csv").open(encoding="utf-8-sig", newline="") as file:
        (chairs,) = [row for row in csv.DictReader(file) if row["kind"] == "chair"]
    assert (chairs["count"], float(chairs["total_price"])) == ("4", 380)
    assert [Image.open(tmp_path / f"{room}.png").size for room in ("living_room", "bedroom")] == [(800, 600)] * 2


def test_village(tmp_path):
    assert "The red route is" in run("village.py", tmp_path)
    nodes = gltf_of(tmp_path / "village.glb")["nodes"]
    meshes = [node["name"] for node in nodes if "mesh" in node]
    assert "terrain-col" in meshes and all(name.endswith(("-col", "_crown")) for name in meshes)
    kinds = Counter(node["extras"]["scenewright"].get("details", {}).get("recipe", {}).get("kind") for node in nodes)
    assert (kinds["tree"], kinds["building"], kinds["fence"], kinds["road"]) == (300, 8, 1, 1)
    assert not khronos_errors([tmp_path / "village.glb"])


def test_hall(tmp_path):
    assert "Reachable" in run("hall.py", tmp_path)
    sheet = pypdfium2.PdfDocument(tmp_path / "hall.pdf")[0].get_textpage().get_text_range()
    assert sheet.count("(Hall B)") == 30
    stage = Usd.Stage.Open(str(tmp_path / "hall.usda"))
    (lathe,) = [prim for prim in stage.Traverse() if prim.GetName() == "m_06"]
    assert 7.5 in [attribute.Get() for attribute in lathe.GetAuthoredAttributes() if "power" in attribute.GetName()]
    assert max(UsdGeom.BBoxCache(0, ["default"]).ComputeWorldBound(lathe).GetRange().GetSize()) == pytest.approx(3.4)
