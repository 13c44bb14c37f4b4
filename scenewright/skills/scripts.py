"""Which function a tool runs: found without running anything, imported when called, and kept through a broken edit."""

import ast
import contextlib
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.skills.modules import Modules
from scenewright.skills.package import Script, Skill
from scenewright.skills.problem import Place, Problem

Function = Callable[..., Any]


@dataclass(frozen=True)
class Entry:
    """A script as it was when it last parsed and had a function for the tool."""

    file: Path
    source: bytes
    takes_scene: bool | None
    """None where the function is imported or computed, so that only running the script would tell."""


class _Imported(NamedTuple):
    function: Function
    modules: Modules


def find_entry(skill: Skill, tool: Script) -> Entry:
    """Raises Problem."""
    file = _find_script(skill, tool)
    try:
        source = file.read_bytes()
        tree = ast.parse(source, str(file))
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError) as error:
        raise problem_from(error, file, skill.folder) from None
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    otherwise_bound = {
        name
        for statement in tree.body
        if not isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef)
        for node in ast.walk(statement)
        if (name := _bound_by(node))
    }
    for name in _function_names(tool.name):
        if name in functions:
            parameters = functions[name].args
            return Entry(file, source, any(p.arg == "scene" for p in (*parameters.args, *parameters.kwonlyargs)))
        if name in otherwise_bound:
            return Entry(file, source, None)
    if "*" in otherwise_bound:
        return Entry(file, source, None)
    raise _no_function(file, tool.name)


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.alias):
        return node.asname or node.name
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else None


def _function_names(tool: str) -> tuple[str, str]:
    return tool.replace("-", "_"), "main"


def _no_function(file: Path, tool: str) -> Problem:
    return Problem(Place(file), f"The script has no function named {' or '.join(_function_names(tool))}.")


def _find_script(skill: Skill, tool: Script) -> Path:
    folders = (skill.folder, skill.folder / "scripts")

    def located(path: str) -> Path | None:
        return next((folder / path for folder in folders if (folder / path).is_file()), None)

    named = (f"{tool.name}.py", f"{tool.name.replace('-', '_')}.py")
    path = tool.source_file or next(
        (path for path in (*skill.scripts, *named) if Path(path).name in named and located(path)), None
    )
    if path is None:
        present = [file for folder in folders for file in folder.glob("[!_.]*.py")]
        candidates = skill.scripts or [file.relative_to(skill.folder).as_posix() for file in present]
        if len(candidates) != 1:
            raise Problem(tool.place, f"{tool.name} has no script. Add scripts/{named[1]}, or give it a source_file.")
        path = candidates[0]
    if (file := located(path)) is None:
        raise Problem(tool.place, f"The script of {tool.name}, {path}, is not in the package.")
    if file.suffix != ".py" or path.count(".") > 1:
        raise Problem(
            tool.place, f"The script of {tool.name}, {path}, must be a .py file with no other dot in its path."
        )
    return file


def problem_from(error: BaseException, script: Path, folder: Path) -> Problem:
    """Places an exception at the last line of the package's own code that it passed through."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_relative_to(folder):
        return Problem(Place(Path(error.filename), error.lineno or 1), f"{type(error).__name__}: {error.msg}")
    passed = [Place(Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    place = next((place for place in reversed(passed) if place.file.is_relative_to(folder)), Place(script))
    return Problem(place, traceback.format_exception_only(error)[-1].strip()[:500])


class Scripts:
    """The code of one package, which outlasts its reloads."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: dict[str, Entry] = {}
        self.unreadable: dict[str, Problem] = {}
        """By tool: why no function can be found for it."""
        self._failed: dict[str, tuple[Problem, Modules]] = {}
        self._imported: dict[str, _Imported] = {}
        self._modules: list[Modules] = []
        self._lock = threading.Lock()

    def survey(self, skill: Skill) -> None:
        """Find each tool's function anew. A tool whose script is broken keeps the entry that it had."""
        entries, unreadable = {}, {}
        for tool in skill.tools:
            try:
                entries[tool.name] = find_entry(skill, tool)
            except Problem as problem:
                unreadable[tool.name] = problem
                if tool.name in self.entries and self.entries[tool.name].file.is_file():
                    entries[tool.name] = self.entries[tool.name]
        self.entries, self.unreadable = entries, unreadable

    def problems(self) -> list[Problem]:
        """Those seen by reading the scripts, and those met on importing files that have not changed since."""
        failures = {tool: problem for tool, (problem, code) in list(self._failed.items()) if not code.is_stale()}
        return list({str(problem): problem for problem in (failures | self.unreadable).values()}.values())

    def function(self, tool: str, entry: Entry) -> tuple[Function, Problem | None]:
        """The function as its files are now, or else the last one that loaded, with the reason. Runs their code."""
        modules = self._current()
        try:
            self._import(tool, entry, modules)
        except (Exception, SystemExit) as error:
            problem = problem_from(error, entry.file, self.folder)
            self._failed[tool] = problem, modules
            self._import_as_surveyed(tool, entry, modules)
            if tool not in self._imported:
                raise problem from error
            return self._imported[tool].function, problem
        self._failed.pop(tool, None)
        return self._imported[tool].function, None

    def _import_as_surveyed(self, tool: str, entry: Entry, broken: Modules) -> None:
        """The last good version may never have been called, and then only its entry has it."""
        tried = [broken, *([self._imported[tool].modules] if tool in self._imported else [])]
        if entry.file.is_file() and all(modules.sources.get(entry.file) != entry.source for modules in tried):
            pinned = Modules(self.folder, {entry.file: entry.source})
            with self._lock:
                self._modules.insert(0, pinned)
            with contextlib.suppress(Exception, SystemExit):
                self._import(tool, entry, pinned)

    def _import(self, tool: str, entry: Entry, modules: Modules) -> None:
        module = modules.load(entry.file)
        function = next(filter(callable, (getattr(module, name, None) for name in _function_names(tool))), None)
        if function is None:
            raise _no_function(entry.file, tool)
        self._imported[tool] = _Imported(function, modules)

    def _current(self) -> Modules:
        with self._lock:
            if not self._modules or self._modules[-1].is_stale():
                self._modules.append(Modules(self.folder))
            self._close_all_but([self._modules[-1], *(held.modules for held in list(self._imported.values()))])
            return self._modules[-1]

    def forget(self) -> None:
        """Import afresh at the next call, since a script that was stopped may be stuck in an import."""
        with self._lock:
            self._modules.append(Modules(self.folder))

    def close(self) -> None:
        with self._lock:
            self._close_all_but([])

    def _close_all_but(self, kept: list[Modules]) -> None:
        for modules in [modules for modules in self._modules if modules not in kept]:
            self._modules.remove(modules)
            modules.close()
