"""The binary forms of USD: .usdc, which usd-core makes from our text, and .usdz, which packs that with its textures."""

import tempfile
from pathlib import Path

from pxr import Sdf

from scenewright.formats import zips
from scenewright.formats.job import Job
from scenewright.formats.usd import write


def write_usdc(job: Job) -> bytes:
    layer = Sdf.Layer.CreateAnonymous(".usda")
    layer.ImportFromString(write.write(job).decode())
    with tempfile.TemporaryDirectory() as folder:  # usd-core writes its binary form only to a file.
        path = Path(folder) / "scene.usdc"
        layer.Export(str(path))
        return path.read_bytes()


def write_usdz(job: Job) -> bytes:
    files = {"scene.usdc": write_usdc(job), **job.side_files}
    job.side_files.clear()
    return zips.pack(files, aligned=True)
