"""Putting the add-on where Blender finds it."""

import io
import os
import re
import sys
import zipfile
from pathlib import Path

import click

from scenewright import blender
from scenewright.storage.atomic import write_atomically

MODULE = "scenewright_live"
"""Not `scenewright`, which a script in Blender may want to import."""
_OLDEST = (4, 2)
_NEXT_STEPS = """In Blender's Preferences > Add-ons, tick Scenewright. Restart Blender first if it is open.
Then ask the model to open the viewer, or run `scenewright view`. Paste the viewer's address into the Scenewright tab of
the 3D viewport's sidebar (N), and press Follow. That is needed once: Blender finds the server again after a restart."""


def install_add_on(app_settings: Path, target: Path | None, only_print: bool) -> None:
    """Without a target it goes into each Blender that has been run here, or else into a zip file."""
    targets = [target] if target else _add_on_folders(app_settings) or [Path(f"{MODULE}.zip")]
    files = {path.name: path.read_bytes() for path in sorted(Path(blender.__file__).parent.glob("*.py"))}
    for each in targets:
        is_zip = each.suffix.lower() == ".zip"
        place = (each if is_zip else each / MODULE).expanduser().absolute()
        if only_print:
            click.echo(place)
            continue
        try:
            (_write_zip if is_zip else _write_folder)(place, files)
        except OSError as error:
            raise click.ClickException(f"Cannot write {place}: {error.strerror}. Choose another with --to.") from None
        click.echo(f"The add-on is in {place}")
        if is_zip:
            click.echo("Drag that file onto a window of Blender 4.2 or later, to install it.")
    if not only_print:
        click.echo(_NEXT_STEPS)


def _add_on_folders(app_settings: Path) -> list[Path]:
    for variable, below in (("BLENDER_USER_SCRIPTS", "addons"), ("BLENDER_USER_RESOURCES", "scripts/addons")):
        if folder := os.environ.get(variable):
            return [Path(folder, below)]
    usual = {"win32": "Blender Foundation/Blender", "darwin": "Blender"}.get(sys.platform, "blender")
    flatpak = Path.home() / ".var/app/org.blender.Blender/config/blender"
    return [
        version / "scripts" / "addons"
        for root in (app_settings / usual, flatpak)
        for version in sorted(root.glob("*.*"))
        if (number := re.fullmatch(r"(\d+)\.(\d+)", version.name)) and tuple(map(int, number.groups())) >= _OLDEST
    ]


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        write_atomically(folder / name, data)


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(f"{MODULE}/{name}", data)
    write_atomically(path, packed.getvalue())
