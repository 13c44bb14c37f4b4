"""Khronos's test models, which are made to show a renderer's mistakes, and other real files."""

import numpy as np
import pytest

from tests.render.looks import color_at, color_of, hue


def front_view(scene, path):
    """A function from a point's x and y to the colour there."""
    scene.import_file(path, "model")
    (x0, y0, _), (x1, y1, _) = scene.get("model").bounds
    picture = scene.render("front", width=800, height=600)
    zoom = 0.87 * min(800 / (x1 - x0), 600 / (y1 - y0))
    return lambda x, y: color_at(
        picture, (int(400 + (x - (x0 + x1) / 2) * zoom), int(300 - (y - (y0 + y1) / 2) * zoom))
    )


def test_texture_transforms_put_the_arrows_where_the_model_expects(scene, shared):
    color = front_view(scene, shared / "samples/texture_transform/TextureTransformTest.gltf")
    assert [hue(color(x, 0.95)) for x in (-1.5, -0.4)] == ["green", "blue"]
    assert max(color(x, y).max() for x, y in ((-1.39, -0.56), (-0.25, -0.3), (0.88, -0.5))) < 60


def test_alpha_modes_cut_off_where_the_model_marks(scene, shared):
    color = front_view(scene, shared / "samples/alpha/AlphaBlendModeTest.glb")

    def is_striped(x, y):
        """The stripes hold cyan, and the marble behind them none."""
        colors = np.array([color(x + step, y) for step in np.linspace(-0.2, 0.2, 20)])
        return bool((colors[:, 2] > colors[:, 0] + 60).any())

    heights = (0.4, 0.9, 1.3, 1.8)
    assert [sum(is_striped(x, y) for y in heights) for x in (-3, 0, 1.5, 3)] == [4, 3, 2, 1]


@pytest.mark.parametrize("path", ["kaykit_gltf/table_medium.gltf", "kaykit_obj/table_medium.obj"])
def test_a_textured_table_is_brown_from_either_format(scene, shared, path):
    scene.import_file(shared / "samples" / path, "table")
    red, green, blue = color_of(scene.render("top", width=140, height=140), "table")
    assert red > green + 40 > blue + 40


def test_imported_cameras_see_their_cube(scene, shared):
    scene.import_file(shared / "samples/cameras/two_cameras.gltf", mode="scene")
    cameras = scene.query(where={"primitive": "camera"})
    assert [scene.render(camera=camera.name, width=140, height=100).total for camera in cameras] == [1, 1]
