"""Runs an ASGI app on a port, in a thread of its own."""

import ipaddress
import socket
import threading
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from scenewright.core.errors import SceneError
from scenewright.serve.connections import Connections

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
        self._connections = Connections(IDLE_SECONDS)
        config = uvicorn.Config(
            self._connections.watching(app),
            http=self._connections.protocol,
            proxy_headers=False,  # They would replace the address by which a request's connection is found.
            ws="none",
            log_config=None,
            access_log=False,  # A line of it can hold a viewer's key.
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS + 1,  # uvicorn refuses the connection that reaches this.
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=2 * _GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._run, args=(listening,), name="scenewright-http", daemon=True)
        self._thread.start()
        while self._thread.is_alive() and not self._server.started:
            self._thread.join(0.002)
        if not self._server.started:
            raise SceneError(f"The server at {self.url} failed to start; the log says why.", "cannot_listen")

    def _run(self, listening: socket.socket) -> None:
        with listening:
            self._server.run([listening])

    def wait(self) -> None:
        """Block until it has stopped."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # On Windows, Ctrl+C does not interrupt an endless wait.

    def stop(self) -> None:
        self._connections.close(_GRACE_SECONDS)
        self._server.should_exit = True
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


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
