from contextlib import ExitStack

import pytest

from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer


@pytest.fixture
def serve(open_tools):
    """Starts a server on a free loopback port. Its `tools` call the same scene as the local client."""
    with ExitStack() as stack:

        def start(allowed_hosts=(), **env):
            tools = open_tools(**env)
            http = stack.enter_context(HttpServer(SceneServer(tools.service), allowed_hosts=allowed_hosts))
            http.tools, http.root = tools, http.url.removesuffix("/mcp")
            return http

        yield start
