"""Who sent an MCP request, and the queue that keeps each client's calls in order."""

import contextlib
import hashlib
import secrets
from contextvars import ContextVar
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import anyio
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scenewright.serve.guard import is_read_only
from scenewright.tools.tool import Caller

NAME_HEADER = "scene-client"
_COOKIE = "scene_client"
_MAX_LABEL = 60


class _Sender(NamedTuple):
    caller: Caller
    may_be_several: bool = False
    """Nothing in the request sets this client apart from others of its kind at its address."""
    request: Request | None = None


_LOCAL = _Sender(Caller())
_sender: ContextVar[_Sender] = ContextVar("sender", default=_LOCAL)


async def identify(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """MCP middleware. The SDK gives `list_tools` no context, so the sender is kept in a context variable."""
    reset = _sender.set(_sender_of(ctx))
    try:
        return await call_next(ctx)
    finally:
        _sender.reset(reset)


def current_caller() -> Caller:
    """The client whose request is being handled."""
    return _sender.get().caller


def current_base_url() -> str | None:
    """The scheme and host by which that client reached us, if it came over HTTP."""
    request = _sender.get().request
    return None if request is None else f"{request.url.scheme}://{request.url.netloc}"


def _sender_of(context: ServerRequestContext[Any, Any]) -> _Sender:
    """Every name made here has an @ in it, so none can pass for the local client."""
    request = context.request
    if not isinstance(request, Request):
        return _LOCAL
    read_only = is_read_only(request.scope)
    if chosen := _label(request.headers.get(NAME_HEADER, "").encode("latin-1").decode(errors="replace")):
        return _Sender(Caller(f"{chosen}@http", read_only), False, request)
    info = context.session.client_params and context.session.client_params.client_info
    session = (
        request.headers.get("mcp-session-id") or request.query_params.get("session_id") or request.cookies.get(_COOKIE)
    )
    # The port is left out, since one client comes over many connections.
    address = request.client.host if request.client else ""
    traits = session or (address, read_only, request.headers.get("user-agent"), info and (info.name, info.version))
    # Hashed, since whoever knows a session's id can act in it, and all clients see the history.
    mark = hashlib.sha256(ascii(traits).encode()).hexdigest()[:8]
    return _Sender(Caller(f"{_label(info.name if info else '') or 'client'}@{mark}", read_only), not session, request)


def _label(text: str) -> str:
    return "".join(filter(str.isprintable, text[:_MAX_LABEL])).strip()


def with_client_cookie(app: ASGIApp) -> ASGIApp:
    """Protocol 2026-07-28 has no session. A cookie stands in for one, with clients that keep cookies.

    It is given only at discovery, ahead of any call. Later, it would rename a client between an edit and its undo.
    """

    async def giving_cookie(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_COOKIE}={secrets.token_hex(16)}; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        request = Request(scope)
        is_new = request.headers.get("mcp-method") == "server/discover" and _COOKIE not in request.cookies
        await app(scope, receive, send_cookie if is_new else send)

    return giving_cookie


class Turns:
    """One queue for each client, so that its calls keep their order and a slow one holds up nobody else."""

    def __init__(self) -> None:
        self._queues: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()

    def take(self) -> contextlib.AbstractAsyncContextManager[None]:
        """Wait for the earlier calls of the client whose request is being handled."""
        caller, may_be_several, _ = _sender.get()
        if may_be_several:
            return contextlib.nullcontext()
        return self._queues.setdefault(caller.client, anyio.Lock(fast_acquire=True))
