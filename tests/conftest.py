from contextlib import ExitStack

import pytest

from scenewright import SceneGraph
from scenewright.service import Service
from scenewright.settings import Settings
from tests.support import SHARED, Tools, require


@pytest.fixture
def scene():
    return SceneGraph()


@pytest.fixture
def shared():
    require(SHARED.is_dir(), "the outside sample files in ../shared are missing")
    return SHARED


@pytest.fixture
def open_tools(tmp_path):
    """Opens tmp_path/scene.json with these environment variables. Calling it again is a second server on that file."""
    with ExitStack() as stack:

        def open_with(**env):
            settings = Settings.from_env({"SCENE_FILE": str(tmp_path / "scene.json"), **env})
            return Tools(stack.enter_context(Service(settings)))

        yield open_with


@pytest.fixture
def tools(open_tools):
    return open_tools()
