"""Finishes and users' images: on surfaces, in pictures and through files."""

import io
import json
import struct
from importlib.util import find_spec

import numpy as np
import pytest
import trimesh
from PIL import Image

from scenewright import SceneGraph
from scenewright.components import Camera, Light, Made
from scenewright.core.color import to_linear
from scenewright.finishes import FINISHES, finished, with_coordinates, with_images
from tests.formats.checks import khronos_errors, node, usd_errors
from tests.render.looks import SMALL, color_of, hue
from tests.support import require

PATTERNED = [name for name, finish in FINISHES.items() if finish.draw]


def linear_pixels(material):
    plain = with_images(material)
    levels = np.asarray(Image.open(io.BytesIO(plain.textures[0].image.data)))
    return np.array([to_linear(f"#{level:02x}0000")[0] for level in range(256)], np.float32)[levels] * to_linear(
        plain.color
    )


def quarters(path, size=(64, 32), **options):
    """Red and green over blue and white."""
    colors = [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]]
    Image.fromarray(np.array(colors, np.uint8)).resize(size, Image.NEAREST).save(path, **options)
    return path.name


@pytest.mark.parametrize("name", PATTERNED)
def test_a_pattern_has_no_seam_and_its_mean_is_the_colour(name):
    pixels = linear_pixels(finished(name))
    mean = np.median(pixels, axis=(0, 1)) if name == "brick" else pixels.mean(axis=(0, 1))  # Less the mortar.
    assert mean == pytest.approx(to_linear(FINISHES[name].color), abs=0.045)
    for grey in (pixels[..., 1], pixels[..., 1].T):
        steps = np.abs(grey - np.roll(grey, 1, axis=0)).mean(axis=1)
        assert 0 < steps[0] <= 1.25 * steps[1:].max()


def test_a_tint_colours_the_bricks_and_leaves_the_mortar():
    pixels = linear_pixels(finished("brick", "#2040c0"))
    red, _, blue = np.median(pixels, axis=(0, 1))
    assert blue > 10 * red
    assert pixels[0, :, 0].mean() > 0.3


@pytest.mark.parametrize("primitive", ["cube", "plane", "wedge", "cylinder", "sphere", "cone"])
def test_coordinates_are_in_metres_however_a_shape_is_stretched_and_turned(scene, primitive):
    scene.add_primitive("it", primitive, dimensions=(3, 0.7, 3), rotation=(20, 30, 40))
    scene.transform("it", scale=(2, 2, 2))
    scene.set_material("it", finish="oak")
    store = scene.ledger.store
    mesh, _ = with_coordinates(store, node(scene, "it"))
    area = trimesh.Trimesh(mesh.transformed(store.world.shape_matrix(1)).vertices, mesh.faces, process=False).area
    flat = trimesh.Trimesh(np.pad(mesh.uvs[0], ((0, 0), (0, 1))), mesh.faces, process=False).area
    assert flat == pytest.approx(area, rel=1e-5 if primitive in ("cube", "plane") else 0.1)


@pytest.mark.parametrize("side", [2.4, 4.8])
def test_tiles_keep_their_size_when_the_floor_grows(scene, side):
    scene.add_primitive("floor", dimensions=(side, 0.1, side))
    scene.set_material("floor", "navy", finish="tiles", tile_size=0.6)
    picture = scene.render("top", width=700, height=700, overlays=False)
    red = np.asarray(picture.image)[365:375, 60:640, 0].mean(axis=0)
    joints = np.count_nonzero(np.diff((red > np.median(red) + 15).astype(int)) == 1)
    assert joints == round(side / 0.6) - 1


def test_a_role_paints_only_its_parts_and_the_paint_survives_a_remake(tools):
    tools.call("add_object", kind="bed")
    before = {each.id: each.material for each in tools.scene.ledger.store.nodes.values()}
    tools.call("set_material", name="bed", role="main", finish="leather", color="green")
    tools.call("update_object", name="bed", parameters={"depth": 2.2})
    parts = [each for each in tools.scene.ledger.store.nodes.values() if each.part]
    main = [each.material for each in parts if each.get(Made).role == "main"]
    others = [each.material for each in parts if each.get(Made).role != "main"]
    assert set(main) == {finished("leather", "green")}
    assert others and set(others) <= set(before.values())
    assert "main" in tools.fails("set_material", name="bed", role="wings", color="red")["message"]


def test_a_dyed_finish_keeps_the_colour_and_a_natural_one_brings_its_own(tools, tmp_path):
    tools.call("add_primitive", name="it", color="red")
    record = tools.call("set_material", name="it", finish="Fabric")
    assert (record["color"], record["finish"], record["tile_size"]) == ("#ff0000", "fabric", 0.3)
    assert tools.call("set_material", name="it", finish="glass")["opacity"] < 1
    record = tools.call("set_material", name="it", finish="oak")
    assert (record["color"], record.get("opacity")) == (FINISHES["oak"].color, None)
    assert not list(tmp_path.rglob("*.jpg"))
    assert "finish" not in tools.call("set_material", name="it", finish="none")


def test_what_cannot_be_used_is_refused_with_the_cause(tools, tmp_path, tmp_path_factory):
    tools.call("add_primitive", name="it")
    (tmp_path / "cut.png").write_bytes((tmp_path / quarters(tmp_path / "whole.png")).read_bytes()[:70])
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    quarters(outside := tmp_path_factory.mktemp("elsewhere") / "far.png")
    for arguments, words in [
        ({"finish": "velvet"}, "planks, parquet"),
        ({"texture": "cut.png"}, "damaged"),
        ({"texture": "huge.png"}, "pixels"),
        ({"texture": str(outside)}, "may not be read"),
        ({"texture": "whole.png", "finish": "oak"}, "not both"),
        ({"tile_size": 1}, "finish or texture"),
        ({"finish": "oak", "tile_size": 0}, "tile_size"),
    ]:
        assert words in tools.fails("set_material", name="it", **arguments)["message"]


@pytest.mark.parametrize(
    ("orientation", "hues"), [(1, ["red", "green", "blue", None]), (3, [None, "blue", "green", "red"])]
)
def test_an_image_fills_a_panel_once_and_upright(tools, tmp_path, orientation, hues):
    exif = Image.Exif()
    exif[274] = orientation
    tools.call("add_primitive", name="poster", y=1, dimensions=[0.9, 0.7, 0.02])
    tools.call("set_material", name="poster", texture=quarters(tmp_path / "art.jpg", exif=exif))
    image = np.asarray(tools.scene.render("front", **SMALL).image, int)
    assert [hue(image[y, x]) for y in (15, 97) for x in (18, 126)] == hues


def test_a_finish_is_tinted_in_a_picture(scene):
    scene.add_primitive("it", position=(0, 0.5, 0))
    scene.set_material("it", "#2a9a3a", finish="planks")
    assert hue(color_of(scene.render(**SMALL), "it")) == "green"


@pytest.fixture
def dressed(tools, tmp_path):
    for number, name in enumerate(["planks", "brick", "glass", "steel"]):
        tools.call("add_primitive", name=name, primitive="cylinder" if number % 2 else "cube", x=2 * number, size=1.5)
        tools.call("set_material", name=name, finish=name, color="#80a070", tile_size=0.7)
    tools.call("add_primitive", name="mat", z=3, dimensions=[3, 0.1, 2], parent="planks")
    tools.call("set_material", name="mat", texture=quarters(tmp_path / "mat.png"), tile_size=0.3)
    for kind in ("point", "spot", "area", "sun"):
        tools.call(
            "add_object", kind="light", name=kind, position=[0, 3, 1], parameters={"type": kind, "look_at": "brick"}
        )
    tools.call("add_object", kind="camera", position=[4, 2, 6], parameters={"look_at": [0, 0, 0], "fov": 40})
    return tools.scene


@pytest.mark.parametrize("suffix", [".glb", ".usdz"])
def test_files_are_valid_and_bring_finishes_lights_and_cameras_back(dressed, tmp_path, suffix):
    if suffix == ".usdz":
        require(find_spec("pxr"), "usd-core is not installed")
    dressed.export_scene(path := tmp_path / f"out{suffix}")
    assert not (khronos_errors([path]) if suffix == ".glb" else usd_errors(path))
    back = SceneGraph()
    back.import_file(path, mode="scene")
    for was in dressed.ledger.store.nodes.values():
        now = node(back, was.name)
        assert now.primitive == was.primitive
        if was.has_shape:
            assert (now.material.finish, now.material.color) == (was.material.finish, was.material.color)
            assert with_images(now.material).textures == with_images(was.material).textures
        if light := was.get(Light):
            assert (now.get(Light).type, now.get(Light).size) == (light.type, light.size)
            assert now.get(Light).intensity == pytest.approx(light.intensity, rel=1e-5)
        if lens := was.get(Camera):
            assert now.get(Camera).yfov == pytest.approx(lens.yfov)


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_another_program_sees_a_texture(dressed, tmp_path, suffix):
    dressed.export_scene(tmp_path / f"out{suffix}", pattern="brick")
    (mesh,) = trimesh.load_scene(tmp_path / f"out{suffix}").geometry.values()
    material = mesh.visual.material
    assert (material.baseColorTexture if suffix == ".glb" else material.image).size == (768, 768)
    assert np.ptp(mesh.visual.uv[:, 1]) >= 1.5


def test_equal_chairs_with_a_finish_share_their_meshes(tools, tmp_path):
    def meshes():
        tools.scene.export_scene(tmp_path / "chairs.glb")
        data = (tmp_path / "chairs.glb").read_bytes()
        return len(json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["meshes"])

    def add(number):
        tools.call(
            "add_object", kind="chair", name=f"c{number}", position=[1.37 * number, 0, 0], rotation=[0, 41 * number, 0]
        )
        tools.call("set_material", name=f"c{number}", finish="marble")

    add(0)
    one = meshes()
    for number in range(1, 6):
        add(number)
    assert meshes() == one
