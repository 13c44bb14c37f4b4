"""The file tools as a client calls them."""

import json
import struct
import zipfile
import zlib
from functools import partial

import numpy as np
import pytest

from scenewright.formats import catalog
from tests.formats.builders import Gltf, picture, rich_file, triangle_file


@pytest.fixture
def chair(tmp_path):
    """A model 90 units tall, in two nodes."""
    gltf = Gltf()
    back = gltf.add("nodes", name="Back", mesh=gltf.mesh([[0, 0, 0], [40, 0, 0], [0, 45, 0]]), translation=[0, 45, 0])
    gltf.root(name="Seat", mesh=gltf.mesh([[0, 0, 0], [40, 45, 0], [0, 45, 50]]), children=[back])
    return gltf.save(tmp_path / "Office Chair.glb").name


def textured(uri):
    gltf = Gltf()
    gltf.add("images", uri=uri)
    gltf.add("textures", source=0)
    gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
    return gltf.root(mesh=gltf.mesh(material=0, attributes={"TEXCOORD_0": gltf.accessor([[0, 0]] * 3)}))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path.name


def test_height_scales_a_model_once_and_evenly_about_its_origin(tools, chair):
    record = tools.call("import_file", path=chair, height=0.9, position=[1, 0, 2])
    assert (record["name"], record["dimensions"], record["warnings"]) == ("office_chair", [0.4, 0.9, 0.5], [])
    assert record["bounds"] == {"min": [1, 0, 2], "max": [1.4, 0.9, 2.5]}
    assert "scale" not in record
    assert tools.call("add_primitive", parent="office_chair", size=0.1)["dimensions"] == [0.1] * 3
    assert tools.call("import_file", path=chair, height=0.9, depth=0.25)["dimensions"] == [0.2, 0.45, 0.25]


def test_a_suspicious_size_warns_and_units_mend_it(tools, chair):
    reply = tools.envelope("import_file", path=chair)
    assert "0.9 m with units='cm'" in reply["data"]["warnings"][0]
    assert "Suspicious size" in reply["message"]
    reply = tools.envelope("import_file", path=chair, units="cm", up="z")
    assert (reply["data"]["dimensions"], reply["data"]["warnings"]) == ([0.4, 0.5, 0.9], [])
    assert "office_chair_2" in reply["message"]


def test_an_import_is_one_commit_that_dry_run_and_undo_take_back(tools, chair):
    tools.call("import_file", path=chair, dry_run=True)
    assert not tools.scene.nodes
    assert tools.call("import_file", path=chair, mode="scene", units="cm")["names"] == ["seat", "back"]
    again = tools.call("import_file", path=chair, mode="scene", units="cm", position=[5, 0, 0], name="Set")
    assert again["names"] == ["set", "seat_2", "back_2"]
    assert again["bounds"] == {"min": [5, 0, 0], "max": [5.4, 0.9, 0.5]}
    assert "seat is seat_2" in again["warnings"][0]
    tools.call("undo_last", steps=2)
    assert not tools.scene.nodes


def test_a_batch_reaches_an_import_by_the_name_that_it_asked_for(tools, chair):
    tools.call("add_primitive", name="chair")
    steps = [
        {"tool": "import_file", "arguments": {"path": chair, "name": "chair", "height": 1}},
        {"tool": "transform_object", "arguments": {"name": "chair", "dx": 3}},
    ]
    tools.call("run_batch", steps=steps)
    assert [tools.scene.nodes[name].position[0] for name in ("chair", "chair_2")] == [0, 3]


def test_importing_again_gives_the_next_name_though_a_part_is_called_the_same(tools, tmp_path):
    gltf = Gltf()
    gltf.root(name="Lamp", mesh=gltf.mesh(), translation=[0, 1, 0]).save(tmp_path / "lamp.glb")
    assert [tools.call("import_file", path="lamp.glb")["name"] for _ in range(2)] == ["lamp", "lamp_2"]


def test_a_scene_file_with_a_broken_camera_is_refused(tools, tmp_path):
    eye = {"name": "eye", "primitive": "camera", "details": {"camera": {"type": "perspective"}}}
    (tmp_path / "old.json").write_text(json.dumps({"format": "scenewright", "version": 1, "objects": [eye]}))
    assert "'eye'" in tools.fails("import_file", path="old.json", units="cm")["message"]


def test_a_flat_side_cannot_be_fitted(tools, tmp_path):
    triangle_file().save(tmp_path / "flat.glb")
    assert "flat" in tools.fails("import_file", path="flat.glb", depth=1)["message"]


@pytest.fixture
def library(tmp_path, open_tools):
    """Tools with a workspace and an asset folder, beside a folder that is neither."""
    for folder in ("work", "assets/seats", "private"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("assets/seats/armchair.glb", "assets/lamp.glb", "private/secret.glb"):
        triangle_file().save(tmp_path / name)
    (tmp_path / "private/data.bin").write_bytes(triangle_file().binary)
    (tmp_path / "private/photo.png").write_bytes(picture())
    return open_tools(SCENE_FILE=str(tmp_path / "work/scene.json"), SCENE_ASSET_DIRS=str(tmp_path / "assets"))


def test_a_model_can_find_assets_by_listing_or_by_a_wrong_guess(library):
    library.call("export_scene")
    assert library.call("import_file", path=".")["files"] == ["lamp.glb", "seats/armchair.glb"]
    assert library.call("import_file", path="seats")["files"] == ["seats/armchair.glb"]
    missing = library.fails("import_file", path="chair.glb")
    assert missing["data"] == {"error": "file_not_found", "files": ["seats/armchair.glb", "lamp.glb"]}
    assert "seats/armchair.glb" in missing["message"]
    assert library.call("import_file", path="seats/armchair.glb")["name"] == "armchair"


def test_reads_stay_inside_the_allowed_folders(library, tmp_path):
    for path in ("../private/secret.glb", str(tmp_path / "private/secret.glb"), "../private"):
        assert library.fails("import_file", path=path)["data"]["error"] == "outside_workspace"
    try:
        (tmp_path / "work/link.glb").symlink_to(tmp_path / "private/secret.glb")
    except OSError:
        pytest.skip("this user cannot make links")
    library.fails("import_file", path="link.glb")
    assert "link.glb" not in library.call("import_file", path=".")["files"]


@pytest.mark.parametrize(
    "uri", ["https://example.invalid/a.bin", "../private/data.bin", "..%2Fprivate%2Fdata.bin", "file:///a.bin"]
)
def test_a_buffer_on_the_web_or_outside_is_refused(library, tmp_path, uri):
    triangle_file().save(tmp_path / "work/model.gltf", uri)
    assert library.fails("import_file", path="model.gltf")["data"]["error"] == "outside_workspace"


def test_a_missing_buffer_is_named_and_a_name_with_spaces_is_found(tools, tmp_path):
    triangle_file().save(tmp_path / "model.gltf", "my%20data.bin")
    assert "my data.bin" in tools.fails("import_file", path="model.gltf")["message"]
    (tmp_path / "my data.bin").write_bytes(triangle_file().binary[:-4])
    assert "cut short" in tools.fails("import_file", path="model.gltf")["message"]
    (tmp_path / "my data.bin").write_bytes(triangle_file().binary)
    assert tools.call("import_file", path="model.gltf")["warnings"] == []


@pytest.mark.parametrize("uri", ["gone.png", "broken.png", "../private/photo.png", "https://example.invalid/a.png"])
def test_a_texture_that_cannot_be_had_only_warns(library, tmp_path, uri):
    (tmp_path / "work/broken.png").write_bytes(picture()[:-20])
    textured(uri).save(tmp_path / "work/model.gltf")
    (warning,) = library.call("import_file", path="model.gltf")["warnings"]
    assert uri in warning
    assert not library.scene.ledger.store.require("model").material.textures


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_an_image_of_too_many_pixels_is_refused_undecoded(tools, tmp_path, side):
    head = b"IHDR" + struct.pack(">II", side, side) + picture()[24:29]
    (tmp_path / "huge.png").write_bytes(picture()[:12] + head + struct.pack(">I", zlib.crc32(head)) + picture()[33:])
    textured("huge.png").save(tmp_path / "model.gltf")
    assert tools.fails("import_file", path="model.gltf")["data"]["error"] == "limit_exceeded"


@pytest.mark.parametrize("ending", [".json", ".glb", ".gltf", ".stl", ".ply", ".usda", ".usdc", ".usdz", ".zip"])
def test_a_file_that_is_cut_short_is_refused(tools, usd, tmp_path, ending):
    tools.call("add_primitive", primitive="cone")
    tools.call("export_scene", path=f"whole{ending}")
    data = (tmp_path / f"whole{ending}").read_bytes()
    (tmp_path / f"half{ending}").write_bytes(data[: len(data) // 2])
    reply = tools.fails("import_file", path=f"half{ending}")
    assert reply["data"]["error"] == "bad_file"
    assert f"half{ending}" in reply["message"]


@pytest.mark.parametrize("ending", [".json", ".glb", ".gltf", ".obj", ".stl", ".ply", ".usda", ".usdz", ".zip"])
def test_empty_files_and_wrong_endings_are_named(tools, usd, tmp_path, ending):
    path = tmp_path / f"model{ending}"
    other = ".gltf" if ending == ".glb" else ".glb"
    contents = {
        "empty": b"",
        ".png": picture(),
        f"Rename it to model{other}": rich_file().save(tmp_path / f"a{other}").read_bytes(),
    }
    for cause, data in contents.items():
        path.write_bytes(data)
        assert cause in tools.fails("import_file", path=path.name)["message"]


def test_an_unknown_ending_lists_the_known_ones(tools, tmp_path):
    (tmp_path / "model.fbx").write_bytes(b"Kaydara FBX Binary")
    reply = tools.fails("import_file", path="model.fbx")
    assert reply["data"]["error"] == "unsupported_format"
    assert ", ".join(catalog.endings("read")) in reply["message"]


def test_a_model_zipped_with_its_textures_opens(tools, tmp_path):
    model = textured("maps/wood.png").save(tmp_path / "model.gltf").read_bytes()
    files = {
        "pack/model.gltf": model,
        "pack/maps/wood.png": picture(),
        "__MACOSX/pack/._model.gltf": b"",
        "a.json": b"{}",
    }
    assert tools.call("import_file", path=zipped(tmp_path / "pack.zip", files))["warnings"] == []
    assert tools.scene.ledger.store.require("pack").material.textures
    several = zipped(tmp_path / "two.zip", {"a.gltf": model, "b.gltf": model})
    assert "a.gltf, b.gltf" in tools.fails("import_file", path=several)["message"]


@pytest.mark.parametrize("entry", ["../evil.txt", "/evil.txt", "a/../../evil.txt", "..\\evil.txt", "C:/evil.txt"])
def test_a_zip_entry_that_leaves_its_folder_is_refused(tools, tmp_path, entry):
    path = zipped(tmp_path / "bad.zip", {"scene.json": json.dumps([{"name": "a"}]), entry: b"x"})
    assert "leaves its folder" in tools.fails("import_file", path=path)["message"]


def test_sizes_past_the_limit_are_refused_unread(tools, tmp_path, monkeypatch):
    monkeypatch.setattr("scenewright.formats.zips.MAX_BYTES", 10_000)
    monkeypatch.setattr("scenewright.storage.sources.MAX_BYTES", 10_000)
    (tmp_path / "big.obj").write_bytes(bytes(10_001))
    for path in ("big.obj", zipped(tmp_path / "bomb.zip", {"big.obj": bytes(10_001)})):
        assert tools.fails("import_file", path=path)["data"]["error"] == "limit_exceeded"


def test_an_export_never_displaces_a_users_side_file(tools, tmp_path):
    tools.call("add_primitive")
    (tmp_path / "out.mtl").write_text("mine")
    assert tools.fails("export_scene", path="out.obj")["data"]["error"] == "file_exists"
    assert not (tmp_path / "out.obj").exists()
    assert tools.call("export_scene", path="out.obj", overwrite=True)["files"] == ["out.mtl"]


def test_a_part_of_the_scene_cannot_replace_the_live_file(tools):
    tools.call("add_primitive")
    assert tools.fails("export_scene", pattern="cu*")["data"]["error"] == "protected"


def test_an_archive_takes_only_known_formats_and_its_own_ending(tools):
    assert "glb" in tools.fails("export_and_archive", formats=["fbx"])["message"]
    assert ".zip" in tools.fails("export_and_archive", path="scene.glb")["message"]
    assert tools.fails("export_and_archive", path="../scene.zip")["data"]["error"] == "outside_workspace"


def test_an_mcp_client_hears_progress_and_gets_its_scene_back_from_an_archive(client, chair):
    heard = []

    async def listen(done, total, message):
        heard.append((done, total))

    before = client.call("import_file", path=chair, height=0.9)
    archive = partial(
        client.client.call_tool, "export_and_archive", {"formats": ["glb", "stl"]}, progress_callback=listen
    )
    assert not client.portal.call(archive).is_error
    client.call("delete_object", name="*")
    assert client.call("import_file", path="scene.zip", mode="scene")["bounds"] == before["bounds"]
    assert len(heard) >= 3
    assert len({done for done, _ in heard}) == len(heard)
    assert np.max(heard) == 100
