"""The page shows what pictures show."""

import json

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

from tests.viewer.scenes import add_flat


@pytest.mark.parametrize(
    "shape", [{"dimensions": [2.6, 1.7, 0.4]}, {"primitive": "cylinder", "dimensions": [1.5, 2, 1.5]}]
)
def test_a_pattern_lies_where_an_exported_mesh_has_it(tools, show, tmp_path, shape):
    image = PIL.Image.new("RGB", (32, 32), "cyan")
    image.paste("yellow", (0, 0, 20, 10))
    image.save(tmp_path / "print.png")
    tools.call("add_primitive", name="block", y=shape["dimensions"][1] / 2, **shape)
    tools.call("set_material", name="block", texture="print.png", tile_size=0.7)
    view = show()
    laid_by_the_page = {tuple(pixel) for pixel in view.pixels("yellow")}
    tools.call("export_scene", path="block.obj")
    tools.call("delete_object", name="block")
    tools.call("import_file", path="block.obj")
    view.shows(4).press("Frame")
    exported = {tuple(pixel) for pixel in view.shows(4).pixels("yellow")}
    assert len(exported) > 2000
    assert len(exported & laid_by_the_page) > 0.9 * len(exported | laid_by_the_page)


def test_boxes_of_many_sizes_in_one_finish_are_one_draw_call(tools, show, page):
    with tools.scene.transaction():
        for n in range(50):
            tools.scene.add_primitive(position=(n % 7, 0.25, n // 7), dimensions=(0.3 + n / 100, 0.5, 0.5))
    tools.call("set_material", name="*", finish="brick", color="lime")
    assert show().colors() == {"lime"}
    assert set(page.evaluate("draws")) == {50}


def test_a_lamp_lights_its_own_room_at_night_and_partitions_and_zones_stay(tools, show, page):
    add_flat(tools, roof="flat")
    tools.call("set_material", name="living_floor", color="lime", finish="plaster")
    tools.call("set_material", name="bedroom_floor", color="magenta", finish="plaster")
    tools.call("set_material", name="living_wall_right", color="cyan")
    tools.call("add_object", kind="zone", position=[-5, 0, 2], color="yellow", tags=["keep_clear"])
    view = show()
    assert view.colors() >= {"lime", "magenta", "yellow"}
    tools.call("set_material", name="bedroom_wall_left", color="cyan")
    assert "cyan" in view.shows(6).colors()

    floors = [np.median(view.pixels(color), axis=0).astype(int) for color in ("lime", "magenta")]
    page.select_option("#hour", "night")
    dark = [view.picture()[tuple(spot[::-1])][:3].max() for spot in floors]
    tools.call("add_object", kind="light", position=[1, 2, 0], parameters={"color": "white", "lumens": 2000})
    living, bedroom = (view.shows(7).picture()[tuple(spot[::-1])][:3].max() for spot in floors)
    assert living > 2 * dark[0]
    assert bedroom == dark[1] < 90
    view.locator(".gear").click()
    expect(view.locator("#selected-name")).to_have_text("light")


def test_the_level_switch_takes_away_what_is_above(tools, show, page):
    add_flat(tools, {"name": "attic", "size": [4, 3], "level": 1})
    tools.call("add_primitive", name="above", y=3.2, color="magenta")
    tools.call("add_primitive", name="below", y=0.5, color="lime")
    tools.call("set_material", name="below", roughness=0.2)  # It must not mirror the plan's high sun.
    view = show()
    view.press("Plan")
    assert view.colors() & {"lime", "magenta"} == {"lime"}
    page.select_option("#level", "1")
    assert view.colors() & {"lime", "magenta"} == {"magenta"}
    expect(view.locator(".tag.room")).to_have_text("attic 12 m²")
    assert np.ptp(view.pixels("magenta"), axis=0)[0] == pytest.approx(np.ptp(view.pixels("magenta"), axis=0)[1], abs=2)


def test_a_plan_of_a_hillside_cuts_each_house_at_its_own_height_and_keeps_what_stands_between(tools, show):
    for name, x, y, color in (("low", -12, 0, "lime"), ("high", 12, 6, "magenta")):
        rooms = [{"name": f"{name}_room", "size": [4, 3]}, {"name": f"{name}_loft", "size": [4, 3], "level": 1}]
        tools.call("add_building", name=name, rooms=rooms, position=[x, y, 0])
        tools.call("add_primitive", x=x, y=y + 0.5, color=color)
        tools.call("add_primitive", x=x, y=y + 4, size=2, color="cyan")
    tools.call("add_primitive", y=5, z=20, size=2, color="yellow")
    view = show()
    view.press("Plan")
    assert view.colors() - {"red"} == {"lime", "magenta", "yellow"}
    walls = np.argwhere((view.picture()[..., :3] == (0x56, 0x60, 0x70)).all(axis=-1))[:, 1]
    assert walls.min() < view.pixels("lime")[:, 0].min() < view.pixels("magenta")[:, 0].max() < walls.max()


def test_a_plan_keeps_shadows_in_their_rooms_and_draws_a_door_with_its_arc(tools, show):
    add_flat(tools)
    tools.call("set_material", name="*_floor", color="white", finish="plaster")
    view = show(in_full=True)
    view.press("Plan")
    before = view.picture()
    ink = np.argwhere((np.abs(before[..., :3] - (57, 65, 79)).max(axis=-1) < 12) & (before[..., 3] == 255))
    assert 30 < np.ptp(ink, axis=0).min() <= np.ptp(ink, axis=0).max() < 60
    tools.call("add_primitive", dimensions=[0.6, 2.2, 0.6], x=1.7, y=1.1, z=-1.2, color="lime")
    changed = np.argwhere(np.abs(view.shows(3).picture() - before).max(axis=-1) > 8)
    side = np.ptp(view.pixels("lime"), axis=0).max()
    assert side < np.ptp(changed, axis=0).max() < 1.5 * side


def test_an_orthographic_camera_shows_near_and_far_alike_and_nothing_behind_it(tools, show, page, tmp_path):
    camera = {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 3, "znear": 0.01, "zfar": 99}}
    file = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "cameras": [camera]}
    file["nodes"] = [{"name": "side", "camera": 0, "translation": [0, 0.5, 3]}]
    (tmp_path / "side.gltf").write_text(json.dumps(file), encoding="utf-8")
    tools.call("import_file", path="side.gltf")
    for color, x, z in (("lime", -1, 1), ("magenta", 1, -8), ("cyan", 0, 5)):
        tools.call("add_primitive", color=color, x=x, y=0.5, z=z)
    view = show()
    page.select_option("#camera", index=1)
    assert view.colors() == {"lime", "magenta"}
    for color in ("lime", "magenta"):
        assert np.ptp(view.pixels(color), axis=0) == pytest.approx([480 / 6] * 2, abs=3)
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(view.locator("#view-iso")).to_have_attribute("aria-pressed", "true")


def test_houses_in_a_landscape_keep_their_roofs_from_afar_and_a_walk_starts_on_the_road(tools, show):
    add_flat(tools, roof="flat")
    tools.call("add_primitive", name="chest", size=2, y=1, color="lime")
    tools.call("add_primitive", dimensions=[90, 0.1, 4], y=-0.05, z=20, color="yellow", tags=["road"])
    view = show()
    assert "lime" not in view.colors()
    view.find("flat")
    assert "lime" in view.colors()
    view.page.keyboard.press("Escape")
    view.press("Walk")
    assert view.pixels("yellow")[:, 1].max() == 479
