import sys
import zipfile

import pytest
from click.testing import CliRunner

from scenewright.cli import main


@pytest.fixture
def install(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for variable in ("APPDATA", "XDG_CONFIG_HOME", "BLENDER_USER_SCRIPTS", "BLENDER_USER_RESOURCES"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["install", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("platform", "root"),
    [
        ("win32", "AppData/Roaming/Blender Foundation/Blender"),
        ("darwin", "Library/Application Support/Blender"),
        ("linux", ".config/blender"),
        ("linux", ".var/app/org.blender.Blender/config/blender"),
    ],
)
def test_it_finds_each_blender_that_is_new_enough(install, tmp_path, monkeypatch, platform, root):
    for version in ("3.6", "4.2", "5.0", "4.2.old"):
        (tmp_path / root / version).mkdir(parents=True)
    install("blender", "--print")  # Imports what it needs while the platform is still the true one.
    monkeypatch.setattr(sys, "platform", platform)
    places = [str(tmp_path / root / version / "scripts/addons/scenewright_live") for version in ("4.2", "5.0")]
    assert install("blender", "--print").stdout.splitlines() == places
    assert not list(tmp_path.rglob("*.py"))


def test_it_writes_a_folder_again_and_a_zip_where_there_is_no_blender(install, tmp_path):
    assert [install("Blender", "--to", "my add-ons").exit_code for _ in range(2)] == [0, 0]
    written = sorted(f"scenewright_live/{path.name}" for path in (tmp_path / "my add-ons/scenewright_live").iterdir())
    assert "Drag that file" in install("blender").stdout
    with zipfile.ZipFile(tmp_path / "scenewright_live.zip") as archive:
        assert sorted(archive.namelist()) == written
        assert b"bl_info" in archive.read("scenewright_live/__init__.py")


def test_a_target_that_cannot_be_used_is_explained(install, tmp_path):
    (tmp_path / "file").touch()
    assert "Choose another with --to" in install("blender", "--to", "file").stderr
    assert "goes with blender" in install("cursor", "--to", "folder").stderr
