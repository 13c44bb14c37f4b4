"""The build hook."""

import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, require


def test_a_machine_without_a_usable_node_builds_a_wheel_that_holds_the_page(tmp_path):
    uv, failing = shutil.which("uv"), shutil.which("false")
    require(uv and failing, "uv or false is not on PATH")
    source = tmp_path / "source"
    for folder in ("viewer", "scenewright"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("node_modules", "viewer.html"))
    for file in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, source)
    for program in ("node", "npm"):  # The real ones often share their folder with programs that the build needs.
        shutil.copy(failing, tmp_path / program)
    without_node = os.pathsep.join([str(tmp_path), *os.get_exec_path()])
    command = [uv, "build", "-q", "--wheel", "--python", sys.executable, source]
    subprocess.run(command, env={**os.environ, "PATH": without_node}, check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert b"Three.js Authors" in archive.read("scenewright/formats/viewer.html")
