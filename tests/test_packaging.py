"""The product installed from a wheel, far from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, require


def test_a_built_wheel_holds_the_package_alone_and_works(tmp_path):
    uv = shutil.which("uv")
    require(uv, "uv is not on PATH")
    subprocess.run([uv, "build", "-q", "--wheel", "--out-dir", tmp_path / "dist", ROOT], check=True)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"scenewright"}
        archive.extractall(tmp_path / "site")

    def run(*arguments):
        env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=env, encoding="utf-8")

    assert str(tmp_path) in run("-c", "import scenewright; print(scenewright.__file__)")
    assert "flat.html" in run("-m", "scenewright", "demo")
    assert all((tmp_path / "scenewright-demo" / f"flat.{ending}").is_file() for ending in ("png", "pdf", "glb", "html"))
