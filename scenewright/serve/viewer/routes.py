"""The viewer over HTTP. The key in its address stands for whoever opened it, and allows only what the page does."""

import asyncio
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
from scenewright.serve.viewer import rights
from scenewright.serve.viewer.data import PageData
from scenewright.serve.viewer.keys import Keys
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Caller

PREFIX = "/viewer/"

_WRONG_KEY = (
    "This viewer's address is wrong, or its server has restarted since. Ask the model to open the viewer again, or run "
    "`scenewright view`, and use the new address."
)
_WRONG_KEY_PAGE = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Scenewright</title>
<body style="color-scheme: light dark; font: 16px/1.5 system-ui; max-width: 34em; margin: 20vh auto; padding: 0 1em">
<h1>This link no longer works</h1><p>{_WRONG_KEY.replace("`", "<code>", 1).replace("`", "</code>")}</p>
<p>The scene itself is saved.</p></body></html>"""
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}

_Handler = Callable[[Request, Caller], Awaitable[Response]]


class Routes:
    def __init__(self, dispatcher: Dispatcher, data: PageData, keys: Keys) -> None:
        self._dispatcher = dispatcher
        self._data = data
        self._keys = keys
        self.app = Starlette(
            routes=[
                self._route("", self._page, "GET"),
                self._route("changes", self._changes, "GET"),
                self._route("ask", self._ask, "POST"),
                self._route("call", self._call, "POST"),
            ]
        )

    def _route(self, name: str, handler: _Handler, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            key = request.path_params["key"]
            if self._keys.must_recall and not self._keys.opener_of(key):
                await anyio.to_thread.run_sync(self._keys.recall)
            if not (opener := self._keys.opener_of(key)):
                if not name and "text/html" in request.headers.get("accept", ""):
                    return HTMLResponse(_WRONG_KEY_PAGE, 403, _HEADERS)
                return refusal(403, "wrong_key", _WRONG_KEY, _HEADERS)
            try:
                return await handler(request, opener)
            except SceneError as error:
                return refusal(400, error.code, str(error), _HEADERS)

        return Route(f"{PREFIX}{{key}}/{name}", endpoint, methods=[method])

    async def _page(self, request: Request, caller: Caller) -> Response:
        return HTMLResponse(html.page({"kind": "server"}), headers=_HEADERS)

    async def _changes(self, request: Request, caller: Caller) -> Response:
        """The wait ends with the connection, or it would hold up a server that is stopping."""
        answer = asyncio.create_task(self._data.answer({"cursor": request.query_params.get("cursor", "")}, caller))
        hang_up = asyncio.create_task(_hang_up(request))
        try:
            await asyncio.wait((answer, hang_up), return_when=asyncio.FIRST_COMPLETED)
            return _whole(answer.result()) if answer.done() else Response(status_code=204)
        finally:
            answer.cancel()
            hang_up.cancel()

    async def _ask(self, request: Request, caller: Caller) -> Response:
        return _whole(await self._data.answer(await _body(request), caller))

    async def _call(self, request: Request, caller: Caller) -> Response:
        body = await _body(request)
        name, arguments = body.get("tool"), body.get("arguments", {})
        if not isinstance(name, str) or not rights.is_the_pages(name, arguments):
            message = f"A viewer may {rights.ALLOWED}, and this {shown(name)} call is none of those."
            return refusal(403, "not_allowed", message, _HEADERS)
        reply = await anyio.to_thread.run_sync(self._dispatcher.call, name, arguments, caller)
        return _json(reply.envelope)


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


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
