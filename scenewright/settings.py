"""What the operator configures, from environment variables and the flags that override them."""

import gc
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Settings:
    scene_file: Path
    workspace: Path
    core_tools_only: bool = False
    debug: bool = False
    read_only: bool = False
    asset_dirs: tuple[Path, ...] = ()
    skill_paths: tuple[Path, ...] = ()
    token: str | None = field(default=None, repr=False)
    read_token: str | None = field(default=None, repr=False)
    twin: Path | None = None

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ, base: Path | None = None, app: str = "scene") -> "Settings":
        """Relative paths are taken from `base`, by default the current folder. A bad value raises ValueError."""

        def text(variable: str) -> str:
            return env.get(variable, "").strip()

        def path(value: str) -> Path:
            return ((base or Path.cwd()) / Path(value).expanduser()).resolve()

        def paths(*variables: str) -> tuple[Path, ...]:
            entries = (entry.strip() for variable in variables for entry in text(variable).split(os.pathsep))
            return tuple(dict.fromkeys(path(entry) for entry in entries if entry))

        def choice(variable: str, yes: tuple[str, ...], no: tuple[str, ...]) -> bool:
            if (value := text(variable).lower()) not in (*yes, *no, ""):
                raise ValueError(f"{variable} must be {yes[0]} or {no[0]}, not {value!r}.")
            return value in yes

        def switch(variable: str) -> bool:
            return choice(variable, ("1", "true", "yes", "on"), ("0", "false", "no", "off"))

        default_file = platformdirs.user_data_path("scenewright", appauthor=False) / "scene.json"
        scene_file = path(text("SCENE_FILE") or str(default_file))
        app_variable = f"DCC_MCP_{app.upper().replace('-', '_')}_SKILL_PATHS"
        return cls(
            scene_file=scene_file,
            workspace=path(text("SCENE_WORKSPACE")) if text("SCENE_WORKSPACE") else scene_file.parent,
            core_tools_only=choice("SCENE_TOOLS", ("core",), ("all",)),
            debug=switch("MCP_DEBUG"),
            read_only=switch("SCENE_READ_ONLY"),
            asset_dirs=paths("SCENE_ASSET_DIRS"),
            skill_paths=paths("SCENE_SKILL_PATHS", app_variable, "DCC_MCP_SKILL_PATHS"),
            token=text("SCENE_TOKEN") or None,
            read_token=text("SCENE_READ_TOKEN") or None,
            twin=path(text("SCENE_TWIN")) if text("SCENE_TWIN") else None,
        )


def tune_collector() -> None:
    """For a process of our own. By default Python looks for cycles so often that it doubles the time of a bulk edit."""
    gc.set_threshold(50_000, 10, 10)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes very many objects and no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def starting_up() -> Iterator[None]:
    """For a process of our own. What is loaded inside stays for good, so the collector never needs to look at it."""
    # Or numpy's idle threads spin on every other core for a tenth of a second, while we load.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    with collector_paused():
        yield
        gc.freeze()
