"""What every HTTP request must pass, whatever its route: Host, Origin, size and token."""

import hashlib
import hmac
import ipaddress
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from scenewright.core.errors import shown

MAX_BODY_BYTES = 4 * 2**20

FULL, READ = "full", "read"
"""What a token grants."""


class Authority(NamedTuple):
    name: str
    port: int | None


def authority_of(text: str) -> Authority | None:
    """The host and port of `name`, `name:port` or a URL that has no more than those."""
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        if parts.hostname and "@" not in parts.netloc and parts.path in ("", "/") and not parts.query + parts.fragment:
            return Authority(parts.hostname, parts.port)
    except ValueError:
        pass
    return None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """In the envelope of a failed call, so that a program reads both alike."""
    return JSONResponse({"ok": False, "message": message, "data": {"error": code}}, status, headers)


class HostGuard:
    """Keeps out web pages of other sites, also those whose name has been pointed at this machine (DNS rebinding).

    Loopback names and the address that a connection arrived at are always allowed; `names` adds others.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str] = ()) -> None:
        self._app = app
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = None if scope["type"] == "lifespan" else self._refusal(scope)
        await (refused or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # Joined, a header that was sent twice is no longer a name.
        named, origin = (", ".join(headers.getlist(header)) for header in ("host", "origin"))
        host = authority_of(named)
        arrived_at = (scope.get("server") or [None])[0]
        if host is None or not (is_loopback(host.name) or host.name == arrived_at or host.name in self._names):
            advice = "The operator can allow a name with --allowed-hosts."
            return refusal(421, "wrong_host", f"This server does not answer to the Host {shown(named)}. {advice}")
        if origin and not self._is_own(origin, host):
            return refusal(403, "wrong_origin", f"Pages from the Origin {shown(origin)} may not use this server.")
        return None

    def _is_own(self, origin: str, host: Authority) -> bool:
        page = authority_of(origin) if origin.lower().startswith(("http://", "https://")) else None
        if page is None:
            return False
        # Another port of this machine is another program's page.
        same_machine = page.name == host.name or (is_loopback(page.name) and is_loopback(host.name))
        return page.name in self._names or (same_machine and page.port == host.port)


class TokenGuard:
    """Asks for one of the bearer tokens in `grants`, and notes what it grants. Without any, all may do everything."""

    def __init__(self, app: ASGIApp, grants: Mapping[str, str]) -> None:
        self._app = app
        # As the SDK's kind of user, the grant also ties each session to the token that opened it.
        self._users = [
            (_digest(token), AuthenticatedUser(AccessToken(token="", client_id=grant, scopes=[grant])))
            for token, grant in grants.items()
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = self._admit(scope) if self._users and scope["type"] != "lifespan" else None
        await (refused or self._app)(scope, receive, send)

    def _admit(self, scope: Scope) -> Response | None:
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        sent = _digest(token.strip() if scheme.lower() == "bearer" else "")
        if matches := [user for digest, user in self._users if hmac.compare_digest(digest, sent)]:
            scope["user"] = matches[0]
            return None
        problem = "The token is not valid." if token else "This server needs a token."
        message = f"{problem} Send the header 'Authorization: Bearer' with SCENE_TOKEN or SCENE_READ_TOKEN."
        return refusal(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})


def _digest(token: str) -> bytes:
    """Digests are all of one length, so comparing them tells nothing of a token's length either."""
    return hashlib.sha256(token.encode()).digest()


def is_read_only(scope: Scope) -> bool:
    """Whether a request came with a token that may only read."""
    user = scope.get("user")
    return isinstance(user, AuthenticatedUser) and FULL not in user.scopes


def guarded(
    app: ASGIApp, names: Iterable[str] = (), grants: Mapping[str, str] | None = None, max_body: int = MAX_BODY_BYTES
) -> ASGIApp:
    """`app` behind all the checks. No body is read until the others have passed."""
    return HostGuard(TokenGuard(RequestBodyLimitMiddleware(app, max_body), grants or {}), names)
