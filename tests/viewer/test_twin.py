"""What an operator is told, with a real broker."""

from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from examples.plant.mosquitto import Mosquitto, find_program
from scenewright.serve.viewer import Viewer
from scenewright.twin import twin
from tests.support import require
from tests.twin.rig import PATIENCE, Field, write_twin
from tests.viewer.browser import View


@pytest.fixture
def plant(tmp_path, open_tools, page, monkeypatch):
    """The tools, the page, the devices' side, and a function that stops the broker."""
    require(find_program(), "mosquitto is not installed")
    monkeypatch.setattr(twin, "_START_SECONDS", PATIENCE)
    with ExitStack() as running:
        port = running.enter_context(Mosquitto(tmp_path, "allow_anonymous true")).port
        field = running.enter_context(closing(Field(port)))
        tools = open_tools(SCENE_TWIN=write_twin(tmp_path, port))
        for x, name in enumerate(("pump_1", "meter_1")):
            tools.call("add_primitive", name=name, x=2 * x, y=0.5)
        viewer = Viewer(tools.service)
        page.goto(tools.call("open_viewer")["url"])
        yield tools, View(page).shows(2), field, running.close, viewer


def test_a_silent_device_and_a_lost_broker_are_never_called_live(plant):
    _, view, field, stop_broker, _ = plant
    field.report("plant/pump_1/state", {"heat": 61})
    view.row("pump_1").click()
    expect(view.field("heat")).to_contain_text(" s ago")
    expect(view.locator("#status")).to_have_text("Live")

    field.report("plant/meter_1/state", {"flow": 3, "at": "2020-01-01T00:00:00Z"})
    expect(view.locator("#status")).to_have_text("1 stale")
    expect(view.row("meter_1")).to_contain_text("stale")
    expect(view.locator("#pins .stale")).to_have_count(1)

    stop_broker()
    expect(view.locator("#status")).to_have_text("Broker offline")
    expect(view.field("heat")).to_contain_text("stale")


def test_each_new_command_is_announced_and_all_that_wait_are_listed(plant):
    tools, view, field, _, viewer = plant
    first = tools.call("set_device_state", name="pump_1", state={"mode": "running"})["request"]
    expect(view.locator("#toast")).to_contain_text("pump_1: mode running")
    tools.call("set_device_state", name="pump_1", state={"speed": 900})
    expect(view.locator("#toast")).to_contain_text("pump_1: speed 900")
    view.press("2 waiting")
    expect(view.locator(".request .kind")).to_have_text(["pump_1: mode running", "pump_1: speed 900"])
    expect(view.locator(".request code").first).to_contain_text(f"scenewright approve {first}")

    field.report("plant/pump_1/state", {"heat": 61})
    view.find("pump_1")
    expect(view.field("speed")).to_contain_text(" to ")
    expect(view.locator(".age")).to_be_visible()
    view.tab("Devices")
    viewer.close()
    expect(view.locator("#devices")).to_contain_text("nothing is known")
    expect(view.locator(".age")).to_be_hidden()
