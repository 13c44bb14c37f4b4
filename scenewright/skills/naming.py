"""Gives the skills' tools names under which none can be taken for another, and chooses among their versions."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from scenewright.core.errors import SceneError, listed
from scenewright.tools.catalog import ambiguous
from scenewright.tools.tool import TOOL_NAME, Tool
from scenewright.tools.versions import VersionedRegistry

MAX_LISTED = 15
"""Clients take about 40 tools in all."""


def slug(text: str) -> str:
    """In the letters that an Agent Skill's name may have."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


def qualified(skill: str, tool: str) -> str:
    """`skill__tool`. A skill's name that no tool's could hold is replaced by what is left of it and a checksum."""
    if not TOOL_NAME.fullmatch(skill):
        left = "-".join(re.findall(r"[A-Za-z0-9_]+", skill))[:40]
        skill = left if skill.isascii() and left else f"{left or 'skill'}-{zlib.crc32(skill.encode()):08x}"
    return f"{skill}__{tool}"


class Names:
    """Each tool comes with its own name as `name` and its skill's as `category`. `taken` are other tools' names."""

    def __init__(self, bundled: Iterable[Tool], added: Iterable[Tool], taken: Collection[str]) -> None:
        bundled = list(bundled)
        self._versions = VersionedRegistry()
        self._tools: dict[str, dict[str, Tool]] = {}
        for tool in (*bundled, *added):
            full = qualified(tool.category, tool.name)
            self._tools.setdefault(full, {}).setdefault(tool.version, tool)  # As on PATH, the first one counts.
            self._versions.register_versioned(full, version=tool.version)
        self._bundled = {qualified(tool.category, tool.name): tool for tool in bundled}
        self.published = self._publish(taken)
        """By qualified name: the newest version, as the registry should hold it."""

    def _newest(self, full: str) -> Tool:
        if len(self._tools[full]) == 1:  # Spares start-up the import of the library that compares versions.
            return next(iter(self._tools[full].values()))
        stable = self._versions.resolve(full)
        return self._tools[full][stable["version"] if stable else self._versions.versions(full)[-1]]

    def _publish(self, taken: Collection[str]) -> dict[str, Tool]:
        newest = {full: self._newest(full) for full in self._tools}
        claims = Counter([*taken, *newest, *(tool.name for tool in newest.values())])
        published, room = {}, MAX_LISTED
        for full, tool in newest.items():
            is_bundled = full in self._bundled
            name = tool.name if claims[tool.name] == 1 or (is_bundled and tool.name not in taken) else full
            if name in taken:
                continue
            shown = tool.listed and bool(TOOL_NAME.fullmatch(name)) and (is_bundled or room > 0)
            room -= shown and not is_bundled
            # dcc-mcp spells a qualified name without hyphens.
            aliases = dict.fromkeys((tool.name, full, full.replace("-", "_")))
            published[full] = replace(tool, name=name, listed=shown, aliases=tuple(a for a in aliases if a != name))
        return published

    def meanings(self, name: str) -> list[str]:
        """The qualified names that `name` could stand for."""
        exact = [full for full, tool in self.published.items() if tool.name == name]
        return exact or [full for full, tool in self.published.items() if name in tool.aliases]

    def resolve(self, name: str, version: str) -> Tool:
        """The highest version of a skill's tool within an npm range."""
        meanings = self.meanings(name)
        matches = {full: best for full in meanings if (best := self._versions.resolve(full, range=version))}
        if len(matches) > 1:
            raise ambiguous(name, matches)
        for full, best in matches.items():
            return self._tools[full][best["version"]]
        raise no_such_version(name, version, [found for full in meanings for found in self._versions.versions(full)])


def no_such_version(name: str, wanted: str, present: list[str]) -> SceneError:
    return SceneError(f"No version of {name} matches {wanted!r}. There are: {listed(present, 20)}.", "no_such_version")
