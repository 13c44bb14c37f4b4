"""The viewer over HTTP. The key in its address stands for whoever opened it, and allows only what the page does."""

import hmac
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

import anyio.to_thread
import orjson
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from scenewright.core.errors import SceneError, shown
from scenewright.formats import html
from scenewright.serve.guard import refusal
from scenewright.serve.viewer.data import PageData
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Caller

PREFIX = "/viewer/"
MAX_KEYS = 1_000

_MOVES = ("transform_object", "place_object")
"""A drag is the first, and a problem's fix is either."""
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}

_Handler = Callable[[Request, Caller], Awaitable[Response]]


class Routes:
    def __init__(self, dispatcher: Dispatcher, data: PageData) -> None:
        self._dispatcher = dispatcher
        self._data = data
        self._keys: dict[Caller, str] = {}
        self.app = Starlette(
            routes=[
                self._route("", self._page, "GET"),
                self._route("changes", self._changes, "GET"),
                self._route("ask", self._ask, "POST"),
                self._route("call", self._call, "POST"),
            ]
        )

    def path_for(self, caller: Caller) -> str:
        """The same for as long as the server runs, so that a page which is open stays good."""
        opener = Caller(caller.client, caller.read_only)
        key = self._keys.setdefault(opener, secrets.token_urlsafe(24))
        for oldest in list(self._keys)[:-MAX_KEYS]:
            self._keys.pop(oldest, None)
        return f"{PREFIX}{key}/"

    def _route(self, name: str, handler: _Handler, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            sent = request.path_params["key"].encode(errors="replace")
            openers = [opener for opener, key in list(self._keys.items()) if hmac.compare_digest(key.encode(), sent)]
            if not openers:
                message = "This viewer's address is wrong, or its server has restarted. Open the viewer again."
                return refusal(403, "wrong_key", message, _HEADERS)
            try:
                return await handler(request, openers[0])
            except SceneError as error:
                return refusal(400, error.code, str(error), _HEADERS)

        return Route(f"{PREFIX}{{key}}/{name}", endpoint, methods=[method])

    async def _page(self, request: Request, caller: Caller) -> Response:
        return HTMLResponse(html.page({"kind": "server"}), headers=_HEADERS)

    async def _changes(self, request: Request, caller: Caller) -> Response:
        return _whole(await self._data.answer({"cursor": request.query_params.get("cursor", "")}, caller))

    async def _ask(self, request: Request, caller: Caller) -> Response:
        return _whole(await self._data.answer(await _body(request), caller))

    async def _call(self, request: Request, caller: Caller) -> Response:
        body = await _body(request)
        name, arguments = body.get("tool"), body.get("arguments", {})
        if not isinstance(name, str) or not _is_the_pages(name, arguments):
            message = f"A viewer may move, check, undo and redo, and this {shown(name)} call is none of those."
            return refusal(403, "not_allowed", message, _HEADERS)
        reply = await anyio.to_thread.run_sync(self._dispatcher.call, name, arguments, caller)
        return _json(reply.envelope)


def _is_the_pages(name: str, arguments: object) -> bool:
    match name, arguments:
        case "run_batch", {"steps": list(steps)}:
            return all(isinstance(step, dict) and step.get("tool") in _MOVES for step in steps)
        case "scene_history", {"action": "list" | "redo"}:
            return True
    return name in (*_MOVES, "undo_last", "check_scene")


async def _body(request: Request) -> dict[str, Any]:
    try:
        body = orjson.loads(await request.body())
    except (ValueError, ClientDisconnect):
        body = None
    if not isinstance(body, dict):
        raise SceneError("The request's body must be a JSON object.")
    return body


def _whole(reply: Reply) -> Response:
    return _json({"ok": True, "message": reply.message, "data": reply.data} if reply.ok else reply.envelope)


def _json(envelope: dict[str, Any]) -> Response:
    return Response(orjson.dumps(envelope), media_type="application/json", headers=_HEADERS)
