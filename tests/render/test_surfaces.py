"""How materials, light and the ground look."""

import math

import numpy as np
import pytest

from scenewright.core.material import Image, Texture
from scenewright.core.store import Store
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import primitive_mesh
from tests.render.looks import SMALL, color_at, color_of, hue, mesh_node, names, one_mesh, pixel_of, png, render, square

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
QUARTERS = [(48, 32), (96, 32), (48, 80), (96, 80)]
FOUR_COLORS = png(np.kron([[RED, GREEN], [BLUE, WHITE]], np.ones((8, 8, 1))))


def quarters(store, view="front"):
    picture = render(store, view, **SMALL)
    return [hue(color_at(picture, pixel)) for pixel in QUARTERS]


def gray(picture):
    return np.asarray(picture.image.convert("L")).astype(int)


@pytest.mark.parametrize("color", [(204, 204, 204), (200, 40, 40), (30, 90, 200), (40, 40, 40)])
def test_a_matt_surface_facing_up_shows_its_own_colour(scene, color):
    scene.add_primitive("slab", position=(0, 1, 0), color=f"rgb{color}", roughness=1)
    assert np.abs(color_of(scene.render("top", **SMALL), "slab") - color).max() <= 12


def test_the_ground_does_not_hide_what_lies_below_it(scene):
    scene.add_primitive("cube", color="red")
    sunk = scene.render(**SMALL)
    scene.move("cube", dy=5)
    counts = [
        sum(hue(color) == "red" for color in np.asarray(picture.image).astype(int).reshape(-1, 3))
        for picture in (sunk, scene.render(**SMALL))
    ]
    assert counts[0] == pytest.approx(counts[1], rel=0.02)


def test_three_faces_of_a_box_differ_and_a_ball_is_smooth(scene):
    scene.add_primitive("cube", position=(0, 0.5, 0))
    levels = gray(scene.render(**SMALL))
    top, front, side = levels[20, 72], levels[60, 50], levels[60, 100]
    assert top > front + 8 > side + 16
    scene.delete("cube")
    scene.add_primitive("ball", "sphere", (0, 3, 0), roughness=1)
    row = gray(scene.render("front", **SMALL))[56, 36:108]
    assert np.ptp(row) > 25
    assert np.abs(np.diff(row)).max() <= 3


def test_slanted_edges_are_smoothed(scene):
    scene.add_primitive("bar", position=(0, 9, 0), color="black", rotation=(0, 0, 4), roughness=1)
    edge = gray(scene.render("front", **SMALL))[:20, 40:104]
    assert ((edge > 50) & (edge < 190)).any(axis=0).mean() > 0.6


def test_a_shadow_is_soft_and_falls_away_from_the_light(scene):
    scene.add_primitive("floor", "plane", (0, 0.01, 0), size=6, roughness=1)
    scene.add_primitive("board", position=(-1, 2, 0), dimensions=(1, 0.02, 4))
    row = gray(scene.render("top", width=300, height=300))[150, 135:270]
    lit, dark = row[-1], row.min()
    assert lit - dark > 30
    assert ((row > dark + 5) & (row < lit - 5)).sum() >= 4


def test_a_corner_is_darker_than_the_open_floor(scene):
    scene.add_primitive("floor", "plane", (0, 1, 0), size=4)
    scene.add_primitive("wall", position=(0, 1.5, -2), dimensions=(4, 1, 0.1), tags=["wall"])  # It casts no shadow.
    picture = scene.render(eye=(0, 4, 1), look_at=(0, 1, -1.9), **SMALL)
    assert gray(picture)[85, 72] - gray(picture)[58, 72] > 10


def test_polish_gives_a_highlight_and_metal_mirrors(scene):
    scene.add_primitive("ball", "sphere", (0, 3, 0), color="#802020")

    def ball(**finish):
        scene.set_material("ball", **finish)
        return np.asarray(scene.render("front", **SMALL).image)[26:86, 42:102].astype(int)

    matt, polished, metal = ball(roughness=1), ball(roughness=0.15), ball(metallic=1)
    assert polished[..., 2].max() > matt[..., 2].max() + 60
    assert metal[20, 30, 0] - metal[36, 30, 0] > matt[20, 30, 0] - matt[36, 30, 0] + 20


def test_emission_needs_no_light(scene):
    scene.add_primitive("lamp", position=(0, 1, 0), color="black", emissive="#00c000")
    assert color_of(scene.render(eye=(0, -3, 0.1), **SMALL), "lamp")[1] == pytest.approx(192, abs=6)


def test_glass_is_laid_on_in_order_of_depth_and_lists_what_is_behind_it(scene):
    scene.add_primitive("near", position=(0, 1, 2), color="blue", opacity=0.6)
    scene.add_primitive("far", position=(0, 1, 0), color="red", opacity=0.6)
    scene.add_primitive("core", position=(0, 1, 1), size=0.3, color="lime")
    front, back = scene.render("front", **SMALL), scene.render("back", **SMALL)
    assert (hue(color_at(front, (40, 56))), hue(color_at(back, (40, 56)))) == ("blue", "red")
    assert color_of(front, "core")[1] > color_at(front, (40, 56))[1] + 30
    assert names(front) == {"near", "core"}


def test_the_smaller_of_two_faces_in_one_plane_shows_whole(scene):
    scene.add_primitive("rug", "plane", (0, 1, 0), size=2, color="red", rotation=(0, 20, 0))
    scene.add_primitive("floor", position=(0, 0.5, 0), dimensions=(5, 1, 5), color="blue")
    picture = scene.render(**SMALL)
    x, y = pixel_of(picture, "rug")
    assert {hue(color_at(picture, (x + dx, y + dy))) for dx in range(-8, 9) for dy in range(-3, 4)} == {"red"}


def test_a_texture_is_upright():
    assert quarters(one_mesh(square(), textures=(Texture("color", FOUR_COLORS),))) == ["red", "green", "blue", None]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"offset": (0.5, 0)}, ["green", "red", None, "blue"]),
        ({"offset": (1, 0), "wrap": ("mirror", "repeat")}, ["green", "red", None, "blue"]),
        ({"offset": (1, 0), "wrap": ("clamp", "clamp")}, ["green", "green", None, None]),
        ({"scale": (0.5, 0.5)}, ["red"] * 4),
        ({"rotation": math.pi / 2}, ["blue", "red", None, "green"]),
        ({"uv_set": 1}, ["blue"] * 4),
    ],
)
def test_texture_coordinates(options, expected):
    mesh = square(uvs=[square().uvs[0], [(0.25, 0.75)] * 4])
    found = quarters(one_mesh(mesh, textures=(Texture("color", FOUR_COLORS, **options),)))
    assert found == expected


def test_a_fine_texture_averages_out_instead_of_shimmering():
    checks = png(np.indices((512, 512)).sum(axis=0) % 2 * 255)
    picture = render(one_mesh(square(), unlit=True, textures=(Texture("color", checks),)), "front", **SMALL)
    assert np.ptp(gray(picture)[30:80, 50:90]) <= 2


@pytest.mark.parametrize(("mode", "expected"), [("opaque", "red"), ("mask", "blue"), ("blend", "blue")])
def test_clear_texels_are_holes_unless_the_material_is_opaque(mode, expected):
    image = png(np.kron([[(255, 0, 0, 0), GREEN]], np.ones((512, 256, 1))))
    leaf = mesh_node(1, "leaf", square(), alpha_mode=mode, textures=(Texture("color", image),))
    store = Store([leaf, mesh_node(2, "behind", square(), "#0000ff", (0, 2, -1))])
    assert quarters(store)[:2] == [expected, "green"]


def test_a_normal_map_tilts_the_light():
    def brightness(texel):
        store = one_mesh(square(), color="#808080", textures=(Texture("normal", png([[texel]])),))
        return color_of(render(store, "front", **SMALL), "it").sum()

    assert brightness((128, 200, 230)) > brightness((128, 128, 255)) > brightness((128, 56, 230))
    assert brightness((56, 128, 230)) > brightness((200, 128, 230))  # The key light is on the left.


def test_a_damaged_texture_only_warns():
    picture = render(one_mesh(square(), color="#ff0000", textures=(Texture("color", Image(b"\x89PNG?")),)), **SMALL)
    assert hue(color_of(picture, "it")) == "red"
    assert "1 texture could not be read" in picture.warnings[0]


def test_vertex_colours_are_blended():
    mesh = square(colors=[(1, 0, 0, 1), (0, 0, 1, 1), (0, 0, 1, 1), (1, 0, 0, 1)])
    assert quarters(one_mesh(mesh)) == ["red", "blue", "red", "blue"]


def test_backs_show_only_when_double_sided_and_are_lit_like_fronts():
    assert names(render(one_mesh(square()), "back", **SMALL)) == set()
    store = one_mesh(square(normals=[(0, 0, 1)] * 4), color="#808080", double_sided=True)
    front, back = (color_of(render(store, view, **SMALL), "it") for view in ("front", "back"))
    assert np.abs(front - back).max() <= 1


def test_a_plane_shows_from_below(scene):
    scene.add_primitive("sheet", "plane", (0, 2, 0))
    assert names(scene.render(eye=(0, 0.5, 0.2), **SMALL)) == {"sheet"}


def test_a_mirrored_mesh_is_not_inside_out():
    ball = primitive_mesh("sphere", (1, 1, 1))
    plain, mirrored = (gray(render(one_mesh(ball, scale=(side, 1, 1)), **SMALL)) for side in (1, -1))
    assert np.abs(plain - mirrored).mean() < 0.5


def test_a_mesh_with_many_triangles_to_a_pixel_has_no_holes():
    ball = primitive_mesh("sphere", (1, 1, 1), 400)
    picture = render(one_mesh(Mesh(ball.vertices, ball.faces), color="#ff0000", roughness=1), "front", **SMALL)
    assert np.asarray(picture.image)[26:86, 42:102, 2].max() < 58  # One sample of the backdrop would add that much.


def test_many_copies_of_a_dense_mesh_are_simplified_but_all_drawn():
    ball = primitive_mesh("sphere", (1, 1, 1), 200)
    store = Store(mesh_node(i + 1, f"ball_{i}", ball, "#ff0000", (i % 10 * 1.5, 1, i // 10 * 1.5)) for i in range(100))
    picture = render(store, "top", **SMALL)
    assert picture.total == 100
    assert {hue(color_at(picture, seen.pixel)) for seen in picture.visible} == {"red"}
