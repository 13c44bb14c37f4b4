"""Keeps a registry's skill tools in step with the packages on disk."""

import logging
import threading
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from scenewright.kinds.kind import Kind
from scenewright.skills.manifest import BUNDLED
from scenewright.skills.naming import Names
from scenewright.skills.problem import Problem
from scenewright.skills.shelf import Package, Shelf
from scenewright.storage.workspace import Workspace
from scenewright.tools.registry import ToolRegistry

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.3


@cache
def _bundled_shelf() -> Shelf:
    """Read once for all the scenes of a process, since these packages change only with Scenewright itself."""
    shelf = Shelf([BUNDLED])
    shelf.refresh(thorough=False)
    return shelf


@cache
def bundled_kinds() -> Mapping[str, Kind]:
    """For a SceneGraph that no server holds."""
    return _kinds_of(_bundled_shelf().packages)


def _kinds_of(packages: Iterable[Package]) -> dict[str, Kind]:
    return {name: kind for package in packages for name, kind in package.kinds.items()}


class SkillLibrary:
    """Folders are polled: change events miss folders yet to be made, packages linked in later, and network shares."""

    def __init__(self, registry: ToolRegistry, roots: Iterable[Path], workspace: Workspace) -> None:
        self.registry = registry
        self.names = Names((), (), ())
        self._workspace = workspace
        self._bundled, self._added = _bundled_shelf(), Shelf(roots)
        self._taken: set[str] = set()
        self._kinds: Mapping[str, Kind] | None = None
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="skill watcher", daemon=True)
        self._added.refresh(thorough=False)
        self._publish()
        registry.listeners.append(self._make_way)
        if self._added.roots:
            self._watcher.start()

    @property
    def packages(self) -> list[Package]:
        return [*self._bundled.packages, *self._added.packages]

    def kinds(self, fresh: bool) -> Mapping[str, Kind]:
        """By name. A team's kind takes the place of a bundled one, and an earlier package's that of a later one's."""
        if fresh:
            self.refresh()
        if (kinds := self._kinds) is None:
            with self._lock:
                kinds = self._kinds = _kinds_of([*self._bundled.packages, *reversed(self._added.packages)])
        return kinds

    def problems(self) -> list[Problem]:
        return [*self._bundled.problems(), *self._added.problems()]

    def refresh(self) -> None:
        with self._lock:
            if not self._closed.is_set() and self._added.refresh():
                self._publish()

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for package in self._added.packages:
                package.scripts.close()

    def _watch(self) -> None:
        reported = None
        while not self._closed.wait(POLL_SECONDS):
            try:
                self.refresh()
                if reported is not self.names:
                    reported = self.names
                    for problem in self.problems():
                        logger.warning("A skill is broken: %s", problem)
            except Exception:
                logger.exception("The skill folders could not be read")

    def _others(self) -> set[str]:
        ours = set(map(id, self.names.published.values()))
        return {tool.name for tool in self.registry.tools() if id(tool) not in ours}

    def _make_way(self) -> None:
        """A built-in tool that is added later takes its name from a skill's tool, which then needs another."""
        with self._lock:
            if self._others() != self._taken:
                self._publish()

    def _protect(self) -> None:
        """Keep tools from writing into skill folders, and into packages that are linked in from elsewhere.

        Of a skill folder that holds the whole workspace only the packages are protected, or nothing could be exported.
        """
        workspace, protected = self._workspace.root, self._workspace.protected
        whole = [BUNDLED, *(root for root in self._added.roots if not (workspace and workspace.is_relative_to(root)))]
        others = [p.folder for p in self._added.packages if not any(map(p.folder.is_relative_to, whole))]
        protected += [folder for folder in (*whole, *others) if folder not in protected]

    def _publish(self) -> None:
        self._protect()
        self._kinds = None
        self._taken, before = self._others(), self.names
        bundled, added = ([tool for p in shelf.packages for tool in p.tools] for shelf in (self._bundled, self._added))
        self.names = Names(bundled, added, self._taken)
        self.registry.change(add=self.names.published.values(), remove=before.published.values())
