"""The random keys in viewers' addresses. Each stands for whoever opened that viewer."""

import contextlib
import hashlib
import secrets
import time

from scenewright.core.errors import SceneError
from scenewright.service import Service
from scenewright.tools.tool import Caller

MAX_KEYS = 1_000
LASTING_SECONDS = 30 * 24 * 3600

_NOTE = "viewer_keys"


class Keys:
    def __init__(self, service: Service) -> None:
        self.outlast_restarts = False
        """Only hashes are stored for that. They cover the tokens too, so a change of token ends every earlier key."""
        self._ledger = service.scene.ledger
        self._tokens = (service.settings.token, service.settings.read_token)
        self._given: dict[Caller, str] = {}
        self._openers: dict[str, Caller] = {}
        """By the key's hash."""
        self._has_recalled = False

    @property
    def must_recall(self) -> bool:
        return self.outlast_restarts and not self._has_recalled

    def give(self, caller: Caller) -> str:
        """The same for as long as the server runs."""
        opener, fresh = Caller(caller.client, caller.read_only), secrets.token_urlsafe(24)
        key = self._given.setdefault(opener, fresh)
        self._openers[self._hash(key)] = opener
        for oldest in list(self._given)[:-MAX_KEYS]:
            self._openers.pop(self._hash(self._given.pop(oldest, "")), None)
        if key == fresh and self.outlast_restarts:
            with contextlib.suppress(SceneError), self._ledger.reading():  # On a full disk it ends with the server.
                entry = (self._hash(key), opener.client, opener.read_only, time.time())
                self._ledger.save_note(_NOTE, [*self._stored(), entry][-MAX_KEYS:])
        return key

    def opener_of(self, key: str) -> Caller | None:
        return self._openers.get(self._hash(key))

    def recall(self) -> None:
        """Take in the keys of earlier runs. This may have to open the scene."""
        with contextlib.suppress(SceneError):
            self._openers |= {hashed: Caller(client, read_only) for hashed, client, read_only, _ in self._stored()}
            self._has_recalled = True

    def _stored(self) -> list[tuple[str, str, bool, float]]:
        return [entry for entry in self._ledger.note(_NOTE) or () if entry[3] > time.time() - LASTING_SECONDS]

    def _hash(self, key: str) -> str:
        return hashlib.sha256(repr((key, self._tokens)).encode()).hexdigest()
