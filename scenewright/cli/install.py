"""Adding the server to an AI client's configuration, or the add-on to Blender."""

import contextlib
import json
import os
import shutil
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from scenewright.cli.options import current_settings, overrides, settings_options
from scenewright.storage.atomic import write_atomically

ENTRY_NAME = "3d-world"
CLIENTS = ("claude-desktop", "claude-code", "cursor", "vscode", "codex")
# What the clients write for a server that they reach over HTTP. Beside `command` it is refused, or it wins.
_REMOTE_KEYS = frozenset(
    {
        *("type", "transport", "transportType", "url", "serverUrl", "httpUrl"),
        *("headers", "headersHelper", "http_headers", "env_http_headers"),
        *("auth", "oauth", "oauth_resource", "scopes", "bearer_token", "bearer_token_env_var"),
    }
)


@dataclass(frozen=True)
class _Config:
    path: Path
    section: str = "mcpServers"
    names_transport: bool = False


def _app_settings() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _config_of(client: str) -> _Config:
    home = Path.home()
    if client == "claude-desktop":
        # The Microsoft Store build sees a private copy of AppData, and ignores the usual file once that exists.
        packages = Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local") / "Packages"
        store = sorted(packages.glob("*Claude_*/LocalCache/Roaming/Claude"))
        return _Config((store[0] if store else _app_settings() / "Claude") / "claude_desktop_config.json")
    if client == "claude-code":
        return _Config(Path(os.environ.get("CLAUDE_CONFIG_DIR") or home) / ".claude.json", names_transport=True)
    if client == "cursor":
        return _Config(home / ".cursor" / "mcp.json")
    if client == "vscode":
        return _Config(_app_settings() / "Code" / "User" / "mcp.json", "servers", names_transport=True)
    return _Config(Path(os.environ.get("CODEX_HOME") or home / ".codex") / "config.toml", "mcp_servers")


def _entry(config: _Config, earlier: Any) -> dict[str, Any]:
    """Absolute paths only: a client starts the server in any folder and with a bare PATH."""
    settings = current_settings()
    env = {
        "SCENE_FILE": str(settings.scene_file),
        "SCENE_WORKSPACE": str(settings.workspace) if settings.workspace != settings.scene_file.parent else "",
        "SCENE_TOOLS": "core" if settings.core_tools_only else "",
        "SCENE_READ_ONLY": "1" if settings.read_only else "",
        "SCENE_ASSET_DIRS": os.pathsep.join(map(str, settings.asset_dirs)),
        "SCENE_SKILL_PATHS": os.pathsep.join(map(str, settings.skill_paths)),
        "SCENE_TWIN": str(settings.twin or ""),
        "MCP_DEBUG": "1" if settings.debug else "",
    }
    # Installing again must not switch someone to another scene, or drop what they added by hand.
    kept = {key: earlier[key] for key in earlier if key not in _REMOTE_KEYS} if isinstance(earlier, dict) else {}
    kept_env = dict(kept["env"]) if isinstance(kept.get("env"), dict) else {}
    if "SCENE_FILE" in kept_env and "SCENE_FILE" not in {**os.environ, **overrides()}:
        del env["SCENE_FILE"]
    return {
        **kept,
        **({"type": "stdio"} if config.names_transport else {}),
        "command": sys.executable,  # Not resolved: the link is what selects a virtual environment.
        "args": ["-P", "-m", "scenewright"],  # Without -P, a numpy.py in the client's folder would be imported.
        "env": kept_env | {variable: value for variable, value in env.items() if value},
    }


def _merged(config: _Config, text: str) -> str:
    is_toml = config.path.suffix == ".toml"
    wanted: Any = tomllib.loads(text) if is_toml else json.loads(text.strip() or "{}")
    if not isinstance(wanted, dict) or not isinstance(servers := wanted.setdefault(config.section, {}), dict):
        raise ValueError(f"{config.section} is not a table of servers")
    entry = servers[ENTRY_NAME] = _entry(config, servers.get(ENTRY_NAME))
    if not is_toml:
        return json.dumps(wanted, indent=2, ensure_ascii=False) + "\n"
    import tomlkit  # Only here, since the server starts through this module too.

    inline = tomlkit.inline_table()
    inline.update(entry)
    for form in (entry, inline):  # Among dotted keys, a table's header would take in the lines after it.
        document: Any = tomlkit.parse(text)  # Unlike tomllib, it keeps comments and layout.
        document.setdefault(config.section, tomlkit.table(is_super_table=True))[ENTRY_NAME] = form
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(result := tomlkit.dumps(document)) == wanted:
                return result
    raise ValueError("its layout does not let an entry be added safely")


@click.command()
@click.argument("client", type=click.Choice([*CLIENTS, "blender"], case_sensitive=False))
@click.option("--print", "only_print", is_flag=True, help="Write nothing. Print the entry, or the add-on's place.")
@click.option("--to", "target", type=click.Path(path_type=Path), help="For blender: an add-ons folder, or a .zip file.")
@settings_options
def install(client: str, only_print: bool, target: Path | None) -> None:
    """Add this server to a client's configuration, with the present settings. Other entries and a backup are kept.

    For blender, write the add-on that follows a running server.
    """
    if client == "blender":
        from scenewright.cli.blender import install_add_on

        install_add_on(_app_settings(), target, only_print)
        return
    if target:
        raise click.UsageError("--to goes with blender.")
    config = _config_of(client)
    if only_print:
        click.echo(f"This goes in {config.path}", err=True)
        click.echo(_merged(config, ""), nl=False)
        return
    path = config.path.resolve()  # People link these files into a dotfiles repository.
    try:
        before = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        after = _merged(config, before)
        if after != before:
            backup = _back_up(path)
            write_atomically(path, after.encode())
            if backup:
                shutil.copymode(backup, path)  # It may hold other servers' secrets.
                click.echo(f"The earlier file is kept as {backup}")
    except (ValueError, OSError) as error:
        raise click.ClickException(
            f"{path} was left as it is: {error}. (Comments in JSON cannot be kept.) "
            f"Add the entry by hand: scenewright install {client} --print"
        ) from None
    click.echo(f"{ENTRY_NAME!r} is set up in {path}\nQuit the client fully and start it again.")


def _back_up(path: Path) -> Path | None:
    if not path.exists():
        return None
    backup, number = path.with_name(f"{path.name}.bak"), 1
    while backup.exists():
        number += 1
        backup = path.with_name(f"{path.name}.{number}.bak")
    shutil.copy2(path, backup)
    return backup
