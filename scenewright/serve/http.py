"""One scene for many clients: streamable HTTP at /mcp, SSE at /sse and the viewer, behind the same guards."""

from collections.abc import Iterable
from typing import Self

from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from scenewright.core.errors import SceneError, shown
from scenewright.serve import guard
from scenewright.serve.callers import current_base_url, with_client_cookie
from scenewright.serve.listener import LOOPBACK, Listener
from scenewright.serve.server import SceneServer
from scenewright.serve.viewer import PREFIX
from scenewright.settings import Settings

MAX_SESSIONS = 1_000
SESSION_IDLE_SECONDS = 8 * 3600

# The SDK's own check covers only its own routes, and only on loopback. Ours stands in front of everything.
_LEFT_TO_OUR_GUARD = TransportSecuritySettings(enable_dns_rebinding_protection=False)


class HttpServer:
    """Serves in the background from the moment that it is made. Stopping it leaves the service open.

    Settings that would be unsafe, and a port that cannot be had, raise SceneError.
    """

    def __init__(
        self, server: SceneServer, host: str = LOOPBACK, port: int = 0, allowed_hosts: Iterable[str] = ()
    ) -> None:
        host = host.strip().strip("[]")
        grants = _grants(server.service.settings)
        if not grants and not guard.is_loopback(host):
            raise SceneError(
                f"Other machines can reach {shown(host)}, so it needs a token. Set SCENE_TOKEN to a long random text, "
                f"or listen on {LOOPBACK}.",
                "token_required",
            )
        names = [*map(_host_name, allowed_hosts), *([] if guard.is_loopback(host) else [host])]
        self._viewer = server.viewer
        self._viewer.keys.outlast_restarts = True  # Whoever may call its tools can have a new key anyway.
        self._listener = Listener(_guarded_app(server, names, grants), host, port)
        self._viewer.public_url = lambda caller: current_base_url() or self._listener.url
        self.port = self._listener.port
        self.url = f"{self._listener.url}/mcp"
        self.sse_url = f"{self._listener.url}/sse"

    def wait(self) -> None:
        self._listener.wait()

    def stop(self) -> None:
        self._listener.stop()
        self._viewer.public_url = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def _guarded_app(server: SceneServer, names: list[str], grants: dict[str, str]) -> ASGIApp:
    """A browser cannot send a bearer token. The viewer checks a key in its path, which only a token's holder gets."""
    mcp = guard.guarded(_mcp_app(server), names, grants)
    viewer = guard.guarded(server.viewer.app, names)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        await (viewer if path.startswith(PREFIX) and path != PREFIX else mcp)(scope, receive, send)

    return app


def _mcp_app(server: SceneServer) -> Starlette:
    streamable = server.streamable_http_app(
        transport_security=_LEFT_TO_OUR_GUARD,
        max_request_body_size=guard.MAX_BODY_BYTES,
        max_sessions=MAX_SESSIONS,
        session_idle_timeout=SESSION_IDLE_SECONDS,
    )
    sse = server.sse_app(transport_security=_LEFT_TO_OUR_GUARD, max_request_body_size=guard.MAX_BODY_BYTES)
    for route in streamable.routes:
        if isinstance(route, Route):
            route.app = with_client_cookie(route.app)
    streamable.routes.extend(sse.routes)
    directions = "MCP is at /mcp, and at /sse for older clients. The open_viewer tool gives the viewer's address."
    streamable.router.default = guard.refusal(404, "not_found", directions)
    return streamable


def _grants(settings: Settings) -> dict[str, str]:
    """No message here may show a token."""
    if settings.token and settings.token == settings.read_token:
        raise SceneError("SCENE_READ_TOKEN must differ from SCENE_TOKEN, or its holders could edit.")
    grants = {}
    for variable, token, grant in (
        ("SCENE_TOKEN", settings.token, guard.FULL),
        ("SCENE_READ_TOKEN", settings.read_token, guard.READ),
    ):
        if token and not (token.isascii() and token.isprintable()):
            raise SceneError(f"{variable} travels in an HTTP header, so it can hold only printable ASCII characters.")
        if token:
            grants[token] = grant
    return grants


def _host_name(entry: str) -> str:
    authority = guard.authority_of(entry.strip())
    if authority is None or "*" in authority.name:
        raise SceneError(f"An allowed host must be one exact name, such as scene.example.com, not {shown(entry)}.")
    return authority.name
