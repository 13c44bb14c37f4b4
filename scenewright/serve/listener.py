"""Runs an ASGI app on a port, in a thread of its own."""

import asyncio
import ipaddress
import socket
import threading
import time
from collections.abc import Callable
from typing import Any, Self

import uvicorn
from starlette.types import ASGIApp

from scenewright.core.errors import SceneError

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 500
IDLE_SECONDS = 120
"""Longer than clients and proxies keep a connection, or their next request could be lost."""
_GRACE_SECONDS = 3


class Listener:
    """Serves from the moment that it is made. Port 0 picks a free one. A port that cannot be had raises SceneError."""

    def __init__(self, app: ASGIApp, host: str = LOOPBACK, port: int = 0) -> None:
        listening = _bind(host, port)
        address, self.port = listening.getsockname()[:2]
        self.url = f"http://{_as_in_url(host, address)}:{self.port}"
        """Without a path."""
        config = uvicorn.Config(
            app,
            ws="none",
            log_config=None,
            access_log=False,  # A line of it can hold a viewer's key.
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS + 1,  # uvicorn refuses the connection that reaches this.
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=2 * _GRACE_SECONDS,
        )
        self._server = _Server(config)
        self._thread = threading.Thread(target=self._run, args=(listening,), name="scenewright-http", daemon=True)
        self._thread.start()
        self._server.settled.wait()
        if not self._server.started:
            raise SceneError(f"The server at {self.url} failed to start; the log says why.", "cannot_listen")

    def _run(self, listening: socket.socket) -> None:
        try:
            with listening:
                self._server.run([listening])
        finally:
            self._server.settled.set()

    def wait(self) -> None:
        """Block until it has stopped."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # On Windows, Ctrl+C does not interrupt an endless wait.

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.settled = threading.Event()
        self._awaited_since: dict[tuple[Any, Any], float] = {}

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.settled.set()

    async def on_tick(self, counter: int) -> bool:
        """uvicorn would wait for ever for a request that is never finished, and enough of those fill every place."""
        now = time.monotonic()
        awaited = ((connection, connection.cycle) for connection in self._connections() if _owes_a_request(connection))
        self._awaited_since = {request: self._awaited_since.get(request, now) for request in awaited}
        for (connection, _), since in self._awaited_since.items():
            if now - since > IDLE_SECONDS:
                connection.transport.abort()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Event streams never end by themselves. Calls under way get a moment to answer."""
        self._hang_up(lambda connection: (connection.scope or {}).get("method") != "POST")
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._hang_up, lambda connection: True)
        await super().shutdown(sockets)

    def _hang_up(self, chosen: Callable[[Any], bool]) -> None:
        for connection in filter(chosen, self._connections()):
            connection.transport.abort()

    def _connections(self) -> list[Any]:
        return list(self.server_state.connections)


def _owes_a_request(connection: Any) -> bool:
    cycle = connection.cycle
    return cycle is None or bool(cycle.more_body or cycle.response_complete)


def _bind(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        message = f"Cannot listen on {host} port {port}: {reason}. Choose another address or port; 0 picks a free one."
        raise SceneError(message, "cannot_listen") from None
    # asyncio sets this only on sockets that it made. Without it, each streamed reply waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _as_in_url(host: str, address: str) -> str:
    if ipaddress.ip_address(address).is_unspecified:
        host = "::1" if ":" in address else LOOPBACK
    return f"[{host}]" if ":" in host else host
