"""Hangs up where uvicorn would wait for ever: on a request that is never finished, and on a stream at shutdown.

It sees connections through asyncio's protocol methods, and requests through ASGI.
"""

import asyncio
import contextlib
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.protocols.http.h11_impl import H11Protocol


class _Peer:
    def __init__(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.request: Scope | None = None
        """The one that is being answered."""
        self._timer: asyncio.TimerHandle | None = None

    def hang_up_in(self, seconds: float | None) -> None:
        """None calls it off."""
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self.transport.abort)


class Connections:
    """Give uvicorn both `protocol` and `watching(app)`. A request has `patience` seconds to arrive."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._peers: dict[tuple[Any, Any], _Peer] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._is_closing = False
        connections = self

        class Protocol(H11Protocol):
            def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
                super().connection_made(transport)
                self._ends = _ends(transport.get_extra_info("peername"), transport.get_extra_info("sockname"))
                connections._add(self._ends, _Peer(transport))

            def connection_lost(self, exc: Exception | None) -> None:
                super().connection_lost(exc)
                if peer := connections._peers.pop(self._ends, None):
                    peer.hang_up_in(None)

        self.protocol = Protocol

    def watching(self, app: ASGIApp) -> ASGIApp:
        behind_proxy: Any = ProxyHeadersMiddleware(app)  # type: ignore[arg-type]

        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            peer = self._peers.get(_ends(scope.get("client"), scope.get("server")))
            if peer is None:
                await behind_proxy(scope, receive, send)
                return

            async def receive_noting_the_end() -> Message:
                message = await receive()
                if peer.request is scope and not message.get("more_body"):
                    peer.hang_up_in(None)
                return message

            peer.request = scope
            if not _has_body(scope):
                peer.hang_up_in(None)
            try:
                await behind_proxy(scope, receive_noting_the_end, send)
            finally:
                if peer.request is scope and not peer.transport.is_closing():
                    peer.request = None
                    peer.hang_up_in(self._patience)

        return watched

    def close(self, grace_seconds: float) -> None:
        """From any thread. Event streams never end by themselves; calls under way get a moment to answer."""

        def hang_up() -> None:
            for peer in list(self._peers.values()):
                is_call = peer.request is None or peer.request["method"] == "POST"  # Or its answer, still on its way.
                asyncio.get_running_loop().call_later(grace_seconds if is_call else 0, peer.transport.abort)

        self._is_closing = True
        if self._loop:
            with contextlib.suppress(RuntimeError):  # The server has stopped already.
                self._loop.call_soon_threadsafe(hang_up)

    def _add(self, ends: tuple[Any, Any], peer: _Peer) -> None:
        self._loop = asyncio.get_running_loop()
        self._peers[ends] = peer
        peer.hang_up_in(self._patience)
        if self._is_closing:
            peer.transport.abort()


def _ends(client: Any, server: Any) -> tuple[Any, Any]:
    """Host and port of each. An IPv6 socket gives two more values than ASGI."""
    return tuple(client or ())[:2], tuple(server or ())[:2]


def _has_body(scope: Scope) -> bool:
    headers = dict(scope["headers"])
    return b"transfer-encoding" in headers or headers.get(b"content-length", b"0") != b"0"
