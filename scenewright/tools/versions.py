"""Several versions of one tool, chosen among by npm's rules."""

import copy
import re
from functools import cmp_to_key
from typing import Any

from scenewright.core.errors import SceneError, shown
from scenewright.tools.registry import Tags, as_tags

_LABEL = r"(?:0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = re.compile(rf"v?([0-9]{{1,15}}(?:\.[0-9]{{1,15}}){{0,2}})(-{_LABEL}(?:\.{_LABEL})*)?(\+[0-9A-Za-z.-]+)?")
_MAX_LENGTH = 200


def normal_version(text: str) -> str:
    """`1.2` and `v1.2.0` both give 1.2.0."""
    match = len(text) <= _MAX_LENGTH and _VERSION.fullmatch(text.strip())
    if not match:
        raise SceneError(f"version must be like 1.0.0, not {shown(text)}.")
    numbers = [*map(int, match[1].split(".")), 0, 0][:3]
    return ".".join(map(str, numbers)) + (match[2] or "") + (match[3] or "")


class VersionedRegistry:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], dict[str, dict[str, Any]]] = {}

    def register_versioned(
        self,
        name: str,
        dcc: str = "scene",
        version: str = "1.0.0",
        description: str = "",
        category: str = "",
        tags: Tags = (),
    ) -> None:
        """Add a version, or replace it."""
        version = normal_version(version)
        entry = {"name": name, "dcc": dcc, "version": version, "description": description, "category": category}
        self._entries.setdefault((name, dcc), {})[version] = entry | {"tags": list(as_tags(tags))}

    def versions(self, name: str, dcc: str = "scene") -> list[str]:
        """From the lowest to the highest."""
        import nodesemver

        present = list(self._entries.get((name, dcc), ()))
        return sorted(present, key=cmp_to_key(lambda first, second: nodesemver.compare(first, second, loose=False)))

    def resolve(self, name: str, dcc: str = "scene", range: str = "*") -> dict[str, Any] | None:
        """The highest version in the range. A pre-release matches only a range that names one of the same release."""
        import nodesemver

        if len(range) > _MAX_LENGTH or nodesemver.valid_range(range, loose=False) is None:
            raise SceneError(f"version must be a range such as ^1.2.0, ~1.2 or >=1 <3, not {shown(range)}.")
        entries = self._entries.get((name, dcc), {})
        best = nodesemver.max_satisfying(list(entries), range, loose=False)
        return None if best is None else copy.deepcopy(entries[best])
