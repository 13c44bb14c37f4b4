"""Reads the viewer's feed. With http.client, no proxy setting or redirect can lead it to another address."""

import base64
import contextlib
import http.client
import ipaddress
import json
import re
import ssl
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from . import meeting

_PATIENCE_SECONDS = 40
"""Longer than the server holds a request for changes."""
_WANTED_A_REQUEST = 500
_PROTOCOL = "2026-07-28"
_VIEWER_PATH = re.compile(r"/viewer/[\w-]+", re.ASCII)


class FeedError(Exception):
    """Its text is for the person."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Address(NamedTuple):
    is_secure: bool
    host: str
    port: int
    viewer_path: str
    """It holds the key. Empty if only the server was named."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip().strip("\"'<>")
        try:
            parts = urlsplit(text if "://" in text else f"http://{text}")
            is_secure, viewer = parts.scheme == "https", _VIEWER_PATH.match(parts.path)
            if parts.scheme in ("http", "https") and parts.hostname and not re.search(r"\s", parts.hostname):
                host = parts.hostname.encode("idna").decode()
                return cls(is_secure, host, parts.port or (443 if is_secure else 80), viewer[0] if viewer else "")
        except ValueError:
            pass
        raise FeedError("Give the viewer's address, or that of a server, such as http://127.0.0.1:8000.")

    @property
    def is_on_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


class Feed:
    """For one thread. Every failure is a FeedError, after which it can be asked again."""

    def __init__(self, address: Address, token: str = "") -> None:
        self._token = token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise FeedError("A token holds only printable ASCII characters.")
        self._pasted = repr(address) if address.viewer_path and address.is_on_this_machine else ""
        """Set where a restarted server can leave a new address for this one."""
        self._address, self._has_asked = address, False
        self._connect(address)

    def _connect(self, address: Address) -> None:
        self._path = address.viewer_path
        kind = http.client.HTTPSConnection if address.is_secure else http.client.HTTPConnection
        self._connection = kind(address.host, address.port, timeout=_PATIENCE_SECONDS)

    def close(self) -> None:
        self._connection.close()

    def changes(self, cursor: str) -> Any:
        """Waits until there are some, or the server has held the request for long enough."""
        try:
            changes = self._changes(cursor)
        except FeedError:
            self._has_asked = False
            if not (changes := self._changes_of_a_successor()):
                raise
        if self._pasted and not self._has_asked:
            meeting.ask_for(changes["source"], self._pasted)
            self._has_asked = True
        return changes

    def _changes_of_a_successor(self) -> Any:
        for file, offered in meeting.offers(self._pasted).items() if self._pasted else ():
            if (address := Address.parse(offered)).is_on_this_machine:
                self.close()
                self._connect(address)
                try:
                    return _data(self._request(f"{self._path}/changes"))
                except FeedError as error:
                    self.close()
                    self._connect(self._address)
                    if error.code in ("unreachable", "no_route", "wrong_key"):  # Its server was killed.
                        with contextlib.suppress(OSError):
                            file.unlink()
        return None

    def _changes(self, cursor: str) -> Any:
        route = f"/changes?{urlencode({'cursor': cursor})}"
        if self._path:
            try:
                return _data(self._request(self._path + route))
            except FeedError as error:
                if error.code != "wrong_key":
                    raise
        self._path = self._open_viewer()
        return _data(self._request(self._path + route))

    def assets(self, users: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
        """The meshes and images of these names, each given with a node that uses it."""
        waiting, done, data = list(users.items()), 0, bytearray()
        while done < len(waiting):
            some = waiting[done : done + _WANTED_A_REQUEST]
            wanted = [{"name": name, "node": node, "offset": 0} for name, node in some]
            wanted[0]["offset"] = len(data)
            for piece in _data(self._request(f"{self._path}/ask", {"ask": "assets", "wanted": wanted}))["pieces"]:
                data += base64.b64decode(piece["data"])
                if piece["done"]:
                    yield piece["name"], bytes(data)
                    done, data = done + 1, bytearray()

    def _open_viewer(self) -> str:
        """A key ends with its server, but `serve --http` gives a new one to whoever may call its tools."""
        client = {"name": "blender", "version": "1"}
        about: dict[str, object] = {"protocolVersion": _PROTOCOL, "clientInfo": client, "clientCapabilities": {}}
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
        call = {"name": "open_viewer", "arguments": {}, "_meta": meta}
        headers = {"Mcp-Protocol-Version": _PROTOCOL, "Mcp-Method": "tools/call", "Mcp-Name": "open_viewer"}
        headers |= {"Accept": "application/json, text/event-stream"}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            answer = self._request("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}, headers)
            url = _data(answer.get("result", {}).get("structuredContent", answer))["url"]
        except FeedError as error:
            if error.code == "unauthorized":
                raise FeedError("The server wants its token. Enter SCENE_READ_TOKEN or SCENE_TOKEN.") from None
            if error.code == "no_route":
                raise FeedError(
                    "This address has no valid key. Open the viewer again, and paste its address."
                ) from None
            raise
        return Address.parse(url).viewer_path

    def _request(self, path: str, body: object = None, headers: Mapping[str, str] | None = None) -> Any:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        try:
            self._connection.request(method, path, sent, {"Content-Type": "application/json", **(headers or {})})
            response = self._connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            if isinstance(error, ssl.SSLCertVerificationError):
                raise FeedError(f"The server's certificate is not trusted: {error.verify_message}.") from None
            raise FeedError("Waiting for the server. If it has a new address, paste that.", "unreachable") from None
        try:
            if isinstance(answer := json.loads(text), dict):
                return answer
        except ValueError:
            pass
        code = "no_route" if response.status == 404 else "unreachable"
        raise FeedError(f"Waiting for the server. Something else answers, with HTTP {response.status}.", code)


def _data(envelope: Any) -> Any:
    if envelope.get("ok"):
        return envelope["data"]
    message = envelope.get("message", "What answers at this address is not Scenewright.")
    raise FeedError(str(message), envelope.get("data", {}).get("error", ""))
