"""The build hook."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support import ROOT, require


def test_a_machine_without_node_builds_a_wheel_that_holds_the_page(tmp_path):
    uv = shutil.which("uv")
    require(uv, "uv is not on PATH")
    source = tmp_path / "source"
    for folder in ("viewer", "scenewright"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("node_modules", "viewer.html"))
    for file in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, source)
    without_node = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("npm", path=folder))
    command = [uv, "build", "-q", "--wheel", "--python", sys.executable, source]
    subprocess.run(command, env={**os.environ, "PATH": without_node}, check=True)
    (wheel,) = Path(source, "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert b"Three.js Authors" in archive.read("scenewright/formats/viewer.html")
