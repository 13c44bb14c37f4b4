"""Several versions of one tool, chosen among by npm's rules."""

import copy
import re
from collections.abc import Iterable
from typing import Any

from semantic_version import NpmSpec, Version

from scenewright.core.errors import SceneError, shown


def parse_version(text: str) -> Version:
    """`1.2` and `v1.2.0` both mean 1.2.0."""
    try:
        return Version.coerce(str(text).strip().removeprefix("v"))
    except ValueError:
        raise SceneError(f"version must be like 1.0.0, not {shown(text)}.") from None


def _parse_range(text: str) -> NpmSpec:
    try:
        # npm allows a space after an operator, which NpmSpec does not.
        return NpmSpec(" ".join(re.sub(r"(?<=[<>=^~])\s+", "", text).split()))
    except (ValueError, AttributeError):
        raise SceneError(f"version must be a range such as ^1.2.0, ~1.2 or >=1 <3, not {shown(text)}.") from None


class VersionedRegistry:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], dict[Version, dict[str, Any]]] = {}

    def register_versioned(
        self,
        name: str,
        dcc: str = "scene",
        version: str = "1.0.0",
        description: str = "",
        category: str = "",
        tags: Iterable[str] = (),
    ) -> None:
        """Add a version, or replace it."""
        parsed = parse_version(version)
        entry = {"name": name, "dcc": dcc, "version": str(parsed), "description": description, "category": category}
        self._entries.setdefault((name, dcc), {})[parsed] = entry | {"tags": list(tags)}

    def versions(self, name: str, dcc: str = "scene") -> list[str]:
        """From the lowest to the highest."""
        return [str(version) for version in sorted(self._entries.get((name, dcc), ()))]

    def resolve(self, name: str, dcc: str = "scene", range: str = "*") -> dict[str, Any] | None:
        """The highest version in the range. A pre-release matches only a range that names one of the same release."""
        entries = self._entries.get((name, dcc), {})
        best = _parse_range(range).select(list(entries))
        return None if best is None else copy.deepcopy(entries[best])
