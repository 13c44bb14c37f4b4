"""The packages in some folders, each as it last loaded."""

from collections.abc import Iterable
from pathlib import Path

from scenewright.kinds.kind import Kind
from scenewright.skills import discovery
from scenewright.skills.kinds import read_kinds
from scenewright.skills.manifest import BUNDLED
from scenewright.skills.package import MANIFEST, Skill, read_skill
from scenewright.skills.problem import Place, Problem
from scenewright.skills.runner import skill_tool
from scenewright.skills.scripts import Scripts
from scenewright.tools.tool import Tool


class Package:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scripts = Scripts(folder)
        self.skill: Skill | None = None
        """The last version that loaded."""
        self.tools: list[Tool] = []
        self.signature: discovery.Signature | None = None
        self._problem: Problem | None = None
        self._checked = False
        self._kinds: dict[str, Kind] | None = None

    def refresh(self, thorough: bool) -> bool:
        """Read it again if its files have changed, and say whether it may now differ."""
        signature = discovery.signature(self.folder)
        changed = signature != self.signature
        if not changed and (self._checked or not thorough):
            return False
        self.signature, self._checked = signature, thorough
        kinds = None
        try:
            skill = read_skill(self.folder) if changed else self.skill
            if thorough and skill:
                skill.check_schemas()
                kinds = self._read_kinds(skill)
        except Exception as error:  # Whatever one package holds must not stop the others.
            unforeseen = Problem(Place(self.folder / MANIFEST), f"It cannot be loaded: {error!r}")
            self._problem = error if isinstance(error, Problem) else unforeseen
            skill = self.skill if changed else None  # One that fails unchanged was never good.
        else:
            if not changed:
                return False
            self._problem, self._kinds = None, kinds
        self._take(skill)
        return True

    def _take(self, skill: Skill | None) -> None:
        if skill:
            self.scripts.survey(skill)
        self.skill = skill
        self.tools = [skill_tool(skill, declared, self.scripts) for declared in skill.tools] if skill else []

    def _read_kinds(self, skill: Skill) -> dict[str, Kind]:
        return read_kinds(skill, self.scripts, timed=self.folder.parent != BUNDLED)

    @property
    def kinds(self) -> dict[str, Kind]:
        if self._kinds is None:
            try:
                self._kinds = self._read_kinds(self.skill) if self.skill else {}
            except Problem as problem:
                self._kinds, self._problem = {}, problem
        return self._kinds

    def problems(self) -> list[Problem]:
        return [*([self._problem] if self._problem else []), *(self.scripts.problems() if self.skill else [])]


class Shelf:
    def __init__(self, roots: Iterable[Path]) -> None:
        self.roots = tuple(roots)
        self.packages: list[Package] = []

    def refresh(self, thorough: bool = True) -> bool:
        """Whether anything has changed. Unless `thorough`, the slow check of schemas is left to the next refresh."""
        before = {package.folder: package for package in self.packages}
        packages = [before.get(folder) or Package(folder) for folder in discovery.find_packages(self.roots)]
        changed = [package for package in packages if package.refresh(thorough)]
        self.packages = packages
        removed = set(before.values()) - set(packages)
        for package in removed:
            package.scripts.close()
        return bool(changed or removed)

    def problems(self) -> list[Problem]:
        missing = [
            Problem(Place(root), "This skill folder does not exist.") for root in self.roots if not root.exists()
        ]
        return missing + [problem for package in self.packages for problem in package.problems()]
