import gc
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from scenewright import SceneGraph
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector
from scenewright.storage.log import Log
from tests.support import ROOT, SHARED, Tools, require


def pytest_configure():
    """The environment is for the workers, and for the many Python processes that tests start."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin on the cores of the other workers.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each would compile all that it imports.
    os.environ.setdefault("NODE_COMPILE_CACHE", str(ROOT / ".pytest_cache" / "node"))  # Halves the start of Node.
    for limit in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ.setdefault(limit, str(2**25))  # Or glibc hands the memory of each array back, and asks for it anew.
    tune_collector()


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests themselves stay, so the collector need not go through them again.


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Each worker imports everything anew, which one file or one test would not repay."""
    cores = yield
    paths = [Path(argument.partition("::")[0]) for argument in config.args]
    return 0 if len(paths) == 1 and paths[0].is_file() else cores


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    """Writes do not wait for the drive. tests/storage overrides this."""
    prepare = Log._prepare

    def prepare_without_sync(log):
        log._db.execute("PRAGMA synchronous = OFF")
        prepare(log)
        log._db.execute("PRAGMA synchronous = OFF")

    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(Log, "_prepare", prepare_without_sync)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """Unlike pytest's own, it has no neighbours, which both pytest and an import would go through each time."""
    folder = Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()), "test")
    folder.mkdir()
    return folder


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


@pytest.fixture
def client(tools):
    """A real MCP client of the same scene, over HTTP. Starting a process for `launch` takes over a second."""
    from mcp import Client  # Most test files can do without the SDK, which is slow to import.

    from scenewright.serve.client import connect
    from scenewright.serve.http import HttpServer
    from scenewright.serve.server import SceneServer

    with HttpServer(SceneServer(tools.service)) as http, connect(Client(http.url)) as connection:
        yield connection
