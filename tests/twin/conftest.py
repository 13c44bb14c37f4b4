from contextlib import ExitStack, closing

import pytest

from examples.plant.mosquitto import Mosquitto, find_program
from scenewright.twin import twin
from tests.support import require
from tests.twin.rig import PATIENCE, Field, write_twin


@pytest.fixture(autouse=True)
def patient_start(monkeypatch):
    """However busy the machine, a server has subscribed before its test reports anything."""
    monkeypatch.setattr(twin, "_START_SECONDS", PATIENCE)


@pytest.fixture
def start_broker(tmp_path):
    require(find_program(), "mosquitto is not installed")
    with ExitStack() as stack:
        yield lambda options="allow_anonymous true": stack.enter_context(
            Mosquitto(tmp_path, f"{options}\nset_tcp_nodelay true")
        )


@pytest.fixture
def broker(start_broker):
    return start_broker()


@pytest.fixture
def field(broker):
    with closing(Field(broker.port)) as field:
        yield field


@pytest.fixture
def twin_file(tmp_path, broker):
    return write_twin(tmp_path, broker.port)


@pytest.fixture
def plant(twin_file, open_tools):
    """A server with a twin, on a scene with a device of each kind and a wall."""
    tools = open_tools(SCENE_TWIN=twin_file)
    with tools.scene.transaction():
        for index, name in enumerate(("pump_1", "pump_3", "valve_1", "meter_1", "wall")):
            tools.scene.add_primitive(name, "cube", (2 * index, 0.5, 0))
        tools.scene.add_primitive("cart", "cube", (0, 0.5, 5), properties={"serial": "AGV-007"})
    return tools
