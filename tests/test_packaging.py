"""The product installed from a wheel, far from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, require


def build_wheel_without_node(folder):
    """The harder case. Installing the checkout has built the page with the machine's own Node, if it has one."""
    uv = shutil.which("uv")
    require(uv, "uv is not on PATH")
    made = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "viewer.html", "dist", "workspace")
    source = shutil.copytree(ROOT, folder / "source", ignore=made)
    for file in (".gitignore", "viewer/.npmrc"):
        shutil.copy(ROOT / file, source / file)
    if failing := shutil.which("false"):
        for program in ("node", "npm"):  # The real ones often share their folder with programs that the build needs.
            shutil.copy(failing, folder / program)
    env = {**os.environ, "PATH": os.pathsep.join([str(folder), *os.get_exec_path()])}
    subprocess.run([uv, "build", "-q", "--wheel", "--python", sys.executable, source], env=env, check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    return wheel


def test_a_built_wheel_holds_the_package_alone_with_its_page_and_works(tmp_path):
    with zipfile.ZipFile(build_wheel_without_node(tmp_path)) as archive:
        assert b"Three.js Authors" in archive.read("scenewright/formats/viewer.html")
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"scenewright"}
        archive.extractall(tmp_path / "site")

    def run(*arguments):
        env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=env, encoding="utf-8")

    assert str(tmp_path) in run("-c", "import scenewright; print(scenewright.__file__)")
    assert "flat.html" in run("-m", "scenewright", "demo")
    assert all((tmp_path / "scenewright-demo" / f"flat.{ending}").is_file() for ending in ("png", "pdf", "glb", "html"))
