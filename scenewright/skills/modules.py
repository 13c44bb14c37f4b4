"""Imports a package's Python files apart from every other package's, and from their source each time."""

import builtins
import importlib
import itertools
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

STAND_IN = str(Path(__file__).with_name("stand_in"))

_numbers = itertools.count(1)


class Modules:
    """One state of a package's code. Two packages may each have a helpers.py, and `import helpers` finds the right one.

    `pinned` gives the source to use for some files, in place of what they now hold.
    """

    def __init__(self, folder: Path, pinned: Mapping[Path, bytes] | None = None) -> None:
        self.folder = folder
        self.sources = dict(pinned or {})
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._name = f"_scenewright_skill_{next(_numbers)}"
        spec = ModuleSpec(self._name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[self._name] = module_from_spec(spec)
        _Finder.open[self._name] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        if STAND_IN not in sys.path:
            sys.path.append(STAND_IN)

    def load(self, script: Path) -> ModuleType:
        return importlib.import_module(self._dotted(script.with_suffix("")))

    def is_stale(self) -> bool:
        """Compares contents, since a file's time may not change between two quick saves."""
        try:
            return any(file.read_bytes() != source for file, source in list(self.sources.items()))
        except OSError:
            return True

    def close(self) -> None:
        _Finder.open.pop(self._name, None)
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == self._name]:
            sys.modules.pop(name, None)

    def _dotted(self, path: Path) -> str:
        return ".".join((self._name, *path.relative_to(self.folder).parts))

    def _import(
        self, name: str, scope: Any = None, local: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        if level == 0 and top not in sys.stdlib_module_names and (home := self._home(top, scope)):
            module = builtins.__import__(f"{home}.{name}", scope, local, fromlist)
            return module if fromlist else sys.modules[f"{home}.{top}"]
        module = builtins.__import__(name, scope, local, fromlist, level)
        if name == "dcc_mcp_core" and "error_result" in (fromlist or ()):
            return _with_short_error_result(module, fromlist)
        return module

    def _home(self, top: str, scope: Mapping[str, Any] | None) -> str | None:
        """The package of ours that holds `top`: the importing file's own folder, or else the skill's."""
        importer = Path((scope or {}).get("__file__") or self.folder / "_")
        for folder in (importer.parent, self.folder):
            file = folder / f"{top}.py"
            if (file.is_file() and file != importer) or any((folder / top).glob("*.py")):
                return self._dotted(folder)
        return None


def _with_short_error_result(module: ModuleType, wanted: Sequence[str]) -> SimpleNamespace:
    """dcc-mcp-core's own `error_result` insists on a second argument, which scripts written for us leave out."""

    def error_result(message: str, error: str = "", *more: Any, **context: Any) -> Any:
        return module.error_result(message, error, *more, **context)

    found = {name: getattr(module, name) for name in wanted if hasattr(module, name)}
    return SimpleNamespace(**found | {"__name__": module.__name__, "error_result": error_result})


class _Loader(SourceFileLoader):
    """Writes no bytecode: that would litter the package, and goes stale when two edits fall within a second."""

    def _modules(self) -> Modules:
        return _Finder.open[self.name.partition(".")[0]]

    def get_code(self, fullname: str) -> CodeType:
        file, sources = Path(self.path), self._modules().sources
        if file not in sources:
            sources[file] = file.read_bytes()
        return compile(sources[file], self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._modules().builtins
        super().exec_module(module)


class _Finder:
    open: "dict[str, Modules]" = {}  # noqa: RUF012

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if not path or name.partition(".")[0] not in cls.open:
            return None
        return FileFinder(next(iter(path)), (_Loader, [".py"])).find_spec(name)
