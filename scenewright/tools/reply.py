"""A tool's answer, and the `{ok, message, data}` envelope that it travels in."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from scenewright.core.errors import SceneError

MAX_BYTES = 24_000
_MAX_MESSAGE = 2_000
_MAX_DEPTH = 40

_LENGTHS = frozenset({
    "position", "dimensions", "size", "bounds", "min", "max", "depth", "gap", "distance", "point", "offset", "origin",
    "center", "eye", "look_at", "elevation", "radius", "width", "height", "x", "y", "z", "dx", "dy", "dz",
})  # fmt: skip
_USERS_OWN = frozenset({"properties", "state", "commands"})


@dataclass
class Reply:
    message: str
    data: dict[str, Any] = field(default_factory=dict)
    ok: bool = True
    image: bytes | None = field(default=None, repr=False)
    image_type: str = "image/png"

    @classmethod
    def failure(cls, error: SceneError) -> "Reply":
        return cls(str(error), {"error": error.code, **error.details}, ok=False)

    @cached_property
    def envelope(self) -> dict[str, Any]:
        """Plain JSON values, rounded, and cut to fit. Read it only once the reply is complete."""
        envelope = {"ok": self.ok, "message": plain(self.message[:_MAX_MESSAGE]), "data": plain(self.data)}
        while (excess := len(orjson.dumps(envelope)) - MAX_BYTES) > 0:
            _shorten(envelope["data"], excess)
        return envelope

    @property
    def text(self) -> str:
        return orjson.dumps(self.envelope).decode()


def plain(value: Any, is_length: bool | None = False, levels: int = _MAX_DEPTH, rounded: bool = True) -> Any:
    """Anything as strict JSON. Lengths are rounded to a micrometre and other floats to 6 significant digits.

    `is_length` is None inside users' own data, where a key called "size" says nothing about its unit.
    """
    kind = type(value)
    if kind is str:
        return value if value.isascii() else value.encode(errors="replace").decode()  # Drops lone surrogates.
    if kind is float:
        if not math.isfinite(value):
            return None if rounded else str(value)
        return value if not rounded else (round(value, 6) if is_length else float(f"{value:.6g}")) + 0.0
    if value is None or kind is bool:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**64 else hex(value)
    if not levels:
        return "…"
    if kind is list or isinstance(value, list | tuple | set | frozenset):
        return [plain(item, is_length, levels - 1, rounded) for item in value]
    if kind is dict or isinstance(value, Mapping):
        return {
            plain(str(key)): plain(
                item, None if is_length is None or key in _USERS_OWN else key in _LENGTHS, levels - 1, rounded
            )
            for key, item in value.items()
        }
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist(), is_length, levels - 1, rounded)
    if callable(getattr(value, "to_dict", None)):
        return plain(value.to_dict(), is_length, levels - 1, rounded)
    return plain(str(os.fspath(value) if isinstance(value, os.PathLike) else value)[:])


def _shorten(data: dict[str, Any], excess: int) -> None:
    """Cut the largest list, text or map in `data` by about `excess` bytes, and say so."""
    holder: Any = data
    while True:
        sizes = {
            key: len(orjson.dumps(holder[key])) for key in (holder if type(holder) is dict else range(len(holder)))
        }
        key = max(sizes, key=sizes.__getitem__)
        largest, whole = holder[key], sum(sizes.values())
        if sizes[key] * 4 < whole or type(largest) not in (str, list, dict) or len(largest) < 1:
            for dropped in list(sizes)[: max(0, len(sizes) * (whole - excess) // whole - 1) : -1] or [key]:
                del holder[dropped]
            break
        if type(largest) is dict or (type(largest) is list and len(largest) == 1):
            holder = largest
            continue
        if type(largest) is list:
            data.setdefault("total", len(largest))
            data.setdefault("next_cursor", None)
        holder[key] = largest[: max(0, min(len(largest) - 1, len(largest) * (sizes[key] - excess) // sizes[key]))]
        break
    data["truncated"] = True
