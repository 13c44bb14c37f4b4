"""Adjusting what the model made."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.viewer.scenes import add_flat, add_pair


class Plan:
    """The page in plan view, with the way from world [x, z] to the window, found from the two rooms' names."""

    def __init__(self, view):
        view.press("Plan")
        self._origin = view.middle_of(".tag.room:has-text('living')")
        self.pixels_a_metre = (view.middle_of(".tag.room:has-text('bedroom')") - self._origin)[0] / 4.12

    def at(self, x, z):
        return self._origin + self.pixels_a_metre * np.array([x, z])


def test_a_kinds_form_comes_from_its_schema_and_a_refused_value_goes_back(tools, show, page):
    parameters = {"width": {"default": 60, "min": 10, "max": 200}, "lid": False}
    parameters |= {"shape": {"default": "cube", "choices": ["cube", "cylinder"]}}
    steps = [
        {"tool": "add_primitive", "arguments": {"primitive": "=shape", "dimensions": ["=width", 20, 20], "y": 10}},
        {"tool": "add_primitive", "arguments": {"size": 10, "y": 25}, "if": "=lid"},
    ]
    tools.call("define_kind", name="bin", parameters=parameters, steps=steps, units="cm")
    tools.call("add_object", kind="bin")
    view = show()
    view.find("bin")
    width = page.get_by_label("Width", exact=True)
    expect(view.locator(".field").first).to_have_text("Widthcm")
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    for key in ("9", "0", "Tab", "Space"):
        page.keyboard.press(key)
    view.shows(4)
    page.get_by_label("Shape", exact=True).select_option("cylinder")
    view.shows(5)
    assert tools.scene.get("bin")["parameters"] == {"width": 90, "lid": True, "shape": "cylinder"}

    width.fill("500")
    width.press("Enter")
    expect(view.locator(".refusal").first).to_contain_text("from 10 to 200")
    expect(width).to_have_value("90")
    tools.call("update_object", name="bin", parameters={"width": 30})
    expect(width).to_have_value("30")


def test_the_keyboard_alone_adds_moves_turns_labels_and_deletes(tools, show, page):
    view = show()
    page.keyboard.press("n")
    page.keyboard.type("stoo")
    expect(view.locator("#kinds .title")).to_have_text(["Stool"])
    page.keyboard.press("Enter")
    expect(view.locator("#hint")).to_contain_text("where the stool goes")
    page.keyboard.press("Enter")
    expect(view.locator("#selected-name")).to_have_text("stool")
    start = tools.scene.get("stool").position
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowUp", "r", "r"):
        page.keyboard.press(key)
    label = page.get_by_label("Label", exact=True)
    expect(page.get_by_label("Turn", exact=True)).to_have_value("30")
    assert np.subtract(tools.scene.get("stool").position, start) == pytest.approx([0.2, 0, -0.01])
    label.fill("<b>凳子</b>")
    label.press("Enter")
    expect(view.locator(".tag.label")).to_have_text("<b>凳子</b>")
    page.keyboard.press("Escape")
    page.keyboard.press("Delete")
    expect(view.locator("#toast")).to_have_text("Deleted stool.")
    expect(view.locator(".tag.label")).to_have_count(0)


def test_a_refused_drag_says_why_and_springs_back(tools, show):
    add_pair(tools)
    tools.call("update_object", name="crate", locked=True)
    view = show()
    view.click("lime")
    start = view.point_at("lime")
    view.drag(start, (-60, 0))
    expect(view.locator("#toast.bad")).to_contain_text("locked")
    assert view.point_at("lime") == pytest.approx(start, abs=1)


def test_in_a_plan_walls_and_openings_are_dragged_and_furniture_snaps_and_turns(tools, show, page):
    add_flat(tools)
    tools.call("add_primitive", name="chest", dimensions=[0.83, 0.5, 0.47], x=-1, y=0.25, z=0.8)
    tools.call("add_primitive", name="vase", size=0.1, x=-1.3, y=0.55, z=0.8)
    view = show()
    plan = Plan(view)
    assert plan.at(6.2, 0)[0] < 1100 - 290  # The inspector will not cover it.
    metre = plan.pixels_a_metre
    view.drag(plan.at(-1, 0.8), (-0.52 * metre, 0))
    view.shows(4)
    assert tools.scene.get("chest").position == pytest.approx((-2 + 0.83 / 2, 0.25, 0.8))
    assert tools.scene.get("vase").position[0] == pytest.approx(-2 + 0.83 / 2 - 0.3)
    knob, middle = view.middle_of("[data-handle=turn]"), plan.at(-1.585, 0.8)
    view.drag(knob, middle + np.array([60, 4]) - knob)
    view.shows(5)
    assert tools.scene.get("chest").rotation == (0, 90, 0)

    view.drag(plan.at(0, -1.56), (metre, 20))
    view.shows(6)
    assert tools.scene.get("pane").position[::2] == pytest.approx((1, -1.56))
    view.drag(plan.at(2.06, 1.1), (0.5 * metre, 15))
    expect(view.locator(".tag.room:has-text('living')")).to_contain_text("13.5 m²")
    expect(view.locator("#toast")).to_contain_text("by 0.5 m")
    assert tools.scene.get("bedroom")["area"] == pytest.approx(10.5)

    view.drag(plan.at(2.56, 1.1), (-6 * metre, 0))
    expect(view.locator("#toast.bad")).to_be_visible()
    assert tools.scene.revision == 7


def test_the_catalogue_sets_a_window_in_a_wall_and_a_piece_against_it_and_the_tape_measures(tools, show, page):
    add_flat(tools)
    view = show()
    plan = Plan(view)
    for revision, (kind, x, z) in enumerate([("window", -1, 1.56), ("dresser", -2.04, 0.5)], 2):
        page.keyboard.press("n")
        page.keyboard.type(f"{kind}\n")
        expect(view.locator("#hint")).to_contain_text(f"where the {kind} goes")
        page.mouse.click(*plan.at(x, z))
        view.shows(revision)
    window, dresser = tools.scene.get("window"), tools.scene.get("dresser")
    assert (window["rooms"], window.position[0]) == (["living"], pytest.approx(-1, abs=0.06))
    assert (dresser["bounds"]["min"][0], dresser.rotation) == (pytest.approx(-2), (0, 90, 0))

    page.keyboard.press("n")
    page.keyboard.type("bed\n")
    page.get_by_role("button", name="Adding bed").click()
    expect(view.locator("#put-away")).to_be_hidden()
    page.keyboard.press("t")
    for corner in ((-1.97, -1.47), (1.97, 1.47)):
        page.mouse.click(*plan.at(*corner))
    expect(view.locator(".tag.tape")).to_have_text("5 m")


def test_advice_and_a_route_are_drawn_on_the_floor_and_follow_edits(tools, show, page):
    def count(color):
        return (np.abs(view.picture()[..., :3] - color).max(axis=-1) < 25).sum()

    add_flat(tools)
    tools.call("set_material", name="*_floor", color="white", finish="plaster")
    tools.call("add_object", kind="dresser", position=[-1, 0, -1.2])
    tools.call("add_primitive", name="box", size=0.4, x=-1, y=0.2, z=-0.6)
    view = show()
    view.press("Plan")
    expect(view.locator(".tag.advice")).to_contain_text("No access")
    amber = count((235, 198, 128))
    tools.call("transform_object", name="box", position=[5, 0.2, 1])
    expect(view.locator(".tag.advice")).to_have_count(0)
    assert count((235, 198, 128)) < amber - 500

    view.find("dresser")  # Which leaves the route's far end out of sight.
    page.fill("#search", "")
    view.row("box").click(modifiers=["Shift"])
    view.press("Route on foot")
    metres = tools.call("measure_scene", kind="route", name="dresser", target="box")["length"]
    expect(view.locator(".tag.route").first).to_contain_text(f"Route {metres:.2f}".rstrip("0"))
    assert count((18, 160, 106)) > 800
    tools.call("add_primitive", name="crate", x=1.49, y=1, dimensions=[1, 2, 2])
    expect(view.locator("#toast.bad")).to_contain_text("crate")
    assert count((18, 160, 106)) == 0


def test_a_walker_goes_through_a_door_and_is_stopped_by_a_wall(tools, show, page):
    add_flat(tools)
    tools.call("set_material", name="bedroom_wall_right", color="magenta")
    tools.call("add_object", kind="camera", position=[1.2, 1.6, 0], parameters={"look_at": [9, 1.6, 0]})
    view = show()
    view.press("Walk")
    assert (view.picture()[[0, -1], :, 3] == 255).all()  # A ceiling and a floor.
    page.select_option("#camera", label="camera")
    assert "magenta" not in view.colors()
    for _ in range(14):
        page.keyboard.press("Shift+W")
    assert len(view.pixels("magenta")) == view.picture()[..., 0].size
    page.keyboard.press("Escape")
    expect(view.locator("#view-iso")).to_have_attribute("aria-pressed", "true")
