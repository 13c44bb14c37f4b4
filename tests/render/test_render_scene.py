"""The tool: its reply, its files and its refusals."""

import base64
import io
import json
import random

import numpy as np
import pytest
from PIL import Image

from scenewright.geometry.primitives import PROPORTIONS
from scenewright.render.encoding import for_reply
from tests.render.looks import SMALL, hue


def test_a_real_client_gets_an_image_and_a_pixel_that_shows_each_object(client):
    client.call("add_primitive", name="Red Cube", color="red")
    client.call("add_primitive", name="ball", primitive="sphere", x=2, y=0.5, color="blue")
    result = client.result("render_scene", labels=True)
    text, block = result.content
    image = Image.open(io.BytesIO(base64.b64decode(block.data)))
    assert (block.mime_type, image.format, image.size) == ("image/png", "PNG", (800, 600))
    assert result.structured_content is None
    visible = json.loads(text.text)["data"]["visible"]
    hues = {seen["name"]: hue(np.array(image.getpixel(tuple(seen["pixel"])))) for seen in visible}
    assert hues == {"red_cube": "red", "ball": "blue"}


@pytest.mark.parametrize("view", ["iso", "front", "top", "sheet"])
def test_an_empty_scene_still_gives_a_picture(tools, view):
    reply = tools.service.dispatcher.call(
        "render_scene", {"view": view, "labels": True, "color_by": "problems", **SMALL}
    )
    assert (reply.data["visible"], reply.data["total"]) == ([], 0)
    assert len(Image.open(io.BytesIO(reply.image)).getcolors(100_000)) > 10


@pytest.mark.parametrize(("width", "height"), [(16, 16), (2048, 16), (17, 333)])
def test_any_shape_of_picture_comes_at_the_size_asked_for(scene, width, height):
    scene.add_primitive(properties={"kind": "box"})
    for view in ("iso", "sheet"):
        assert scene.render(view, width=width, height=height, labels=True, color_by="kind").image.size == (
            width,
            height,
        )


def test_the_same_scene_gives_the_same_picture(scene):
    scene.add_primitive(primitive="torus", opacity=0.5)
    assert scene.render(**SMALL).image.tobytes() == scene.render(**SMALL).image.tobytes()


def test_even_noise_at_the_largest_size_stays_under_700_kb():
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (2048, 2048, 3), np.uint8))
    data, mime_type = for_reply(noise)
    assert len(base64.b64encode(data)) < 700_000
    assert (mime_type, Image.open(io.BytesIO(data)).size) == ("image/jpeg", (2048, 2048))


@pytest.mark.parametrize(("path", "kind"), [("shots/view.png", "PNG"), ("View.JPG", "JPEG")])
def test_path_saves_the_picture_and_may_replace_its_own(tools, tmp_path, path, kind):
    tools.call("render_scene", path=path, **SMALL)
    tools.call("add_primitive")
    assert tools.call("render_scene", path=path, width=64, height=48)["path"] == str((tmp_path / path).resolve())
    with Image.open(tmp_path / path) as saved:
        assert (saved.format, saved.size) == (kind, (64, 48))


def test_someone_elses_file_needs_overwrite(tools, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"precious")
    assert tools.fails("render_scene", path="photo.png", **SMALL)["data"]["error"] == "file_exists"
    assert (tmp_path / "photo.png").read_bytes() == b"precious"
    tools.call("render_scene", path="photo.png", overwrite=True, **SMALL)
    assert (tmp_path / "photo.png").read_bytes().startswith(b"\x89PNG")


def test_read_only_mode_may_look_but_not_save(open_tools, tmp_path):
    open_tools().call("add_primitive")
    reader = open_tools(SCENE_READ_ONLY="1")
    assert reader.call("render_scene", **SMALL)["total"] == 1
    assert reader.fails("render_scene", path="view.png")["data"]["error"] == "read_only"
    assert not (tmp_path / "view.png").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ({"view": "frnt"}, "invalid_argument", "'front'"),
        ({"width": 100_000}, "invalid_argument", "width"),
        ({"height": 0}, "invalid_argument", "height"),
        ({"focus": "tabel"}, "not_found", "'table'"),
        ({"focus": "sofa*"}, "not_found", "matches nothing"),
        ({"focus": "nothing"}, "invalid_argument", "nothing to draw"),
        ({"eye": [1, 2, 3], "look_at": [1, 2, 3]}, "invalid_argument", "same point"),
        ({"eye": [1e300, 0, 0]}, "invalid_argument", "eye"),
        ({"camera": "table"}, "invalid_argument", "not a camera"),
        ({"camera": "table", "eye": [1, 2, 3]}, "invalid_argument", "one or the other"),
        ({"color_by": "weight"}, "not_found", "'problems'"),
        ({"path": "view.gif"}, "unsupported_format", ".png"),
        ({"path": "../view.png"}, "outside_workspace", "workspace"),
    ],
)
def test_bad_arguments_say_what_to_send(tools, arguments, code, said):
    tools.call("add_primitive", name="table")
    tools.call("add_primitive", name="nothing", primitive="group")
    envelope = tools.fails("render_scene", **arguments)
    assert envelope["data"]["error"] == code
    assert said in envelope["message"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_awkward_scenes_and_viewpoints_give_a_picture_without_arithmetic_faults(scene, seed):
    rng = random.Random(seed)
    size = 10.0 ** rng.choice([-2, 0, 0, 3, 5])

    def point():
        return [size * rng.choice([0, 0, 1, -0.5, rng.uniform(-3, 3)]) for _ in range(3)]

    for _ in range(rng.choice([1, 2, 6])):
        last = scene.add_primitive(
            primitive=rng.choice(list(PROPORTIONS)),
            position=point(),
            dimensions=[size * rng.choice([1, 3, 1e-3]) for _ in range(3)],
            rotation=[rng.choice([0, 0, 90, 33]) for _ in range(3)],
            tags=rng.choice([[], [], ["wall"], ["floor"], ["ceiling"], ["door"]]),
            opacity=rng.choice([1, 1, 0.4, 0]),
            roughness=rng.choice([0, 1]),
        )
    viewpoint = rng.choice([{}, {"focus": last.name}, {"eye": point(), "look_at": (0, -7 * size, 0)}])
    picture = scene.render(rng.choice(["iso", "front", "top", "sheet"]), width=60, height=40, **viewpoint)
    assert all(0 <= seen.pixel[0] < 60 and 0 <= seen.pixel[1] < 40 for seen in picture.visible)
    assert set(picture.cut_away) <= set(scene.nodes)
