"""Photos at 800 × 600 and, with --blender, the time that Cycles takes to bring the same room to as little noise.

Noise is what differs between two finished pictures with different seeds: the root mean square of the difference of
their sRGB levels, over √2, as a share of their mean level. Both programs denoise, and both trace five bounces.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.harness import Row, at_least, at_most, print_rows
from benchmarks.pictures import FINISHES, FURNITURE
from scenewright import SceneGraph
from scenewright.render.photo import shot
from scenewright.serve.client import launch

CYCLES = Path(__file__).with_name("cycles_work.py")
MOST_SAMPLES = 256


def lit_room(folder):
    """It has a ceiling and a camera of its own, so that its GLB holds all that the photo shows at night."""
    path = folder / "scene.json"
    with launch(path) as client:
        windows = [{"kind": "window", "room": "room", "wall": wall, "offset": 1} for wall in ("back", "left")]
        client.call("add_building", rooms=[{"name": "room", "size": [5, 4.2]}], openings=windows, roof="flat")
        for kind, position in FURNITURE.items():
            client.call("add_object", kind=kind, position=position)
        for name, finish in FINISHES.items():
            client.call("set_material", name=name, finish=finish)
        for position in ((0, 2.1, 0), (1.4, 2.1, -1), (-1.4, 2.1, 0.8)):
            client.call("add_object", kind="light", position=position, parameters={"lumens": 400})
        client.call("add_object", kind="camera", position=(2.2, 1.5, 1.8), parameters={"look_at": (-1, 0.8, -1)})
    scene = SceneGraph()
    scene.import_file(path, mode="scene")
    return scene


def noise(first, second):
    first, second = (np.asarray(each.convert("RGB"), float) for each in (first, second))
    return 100 * math.sqrt(np.square(first - second).mean() / 2) / first.mean()


def photo(scene, size, lighting, seed=0):
    """The image, its seconds, and its seconds of processor time."""
    before = os.times()
    with patch.object(shot, "SEED", seed):
        picture = scene.render(
            camera="camera", quality="photo", lighting=lighting, overlays=False, width=size[0], height=size[1]
        )
    *processor, elapsed = np.subtract(os.times(), before)
    return picture.image, elapsed, sum(processor)


def cycles(glb, size, samples):
    """Its noise, its seconds and its seconds of processor time. Starting Blender and importing are not counted."""
    arguments = map(str, (glb, *size, samples))
    subprocess.run(["uv", "run", "-q", "--script", CYCLES, *arguments], stdout=subprocess.DEVNULL, check=True)
    with Image.open(glb.with_name("0.png")) as first, Image.open(glb.with_name("1.png")) as second:
        return noise(first, second), *json.loads(glb.with_name("seconds.json").read_bytes())


def beside_cycles(glb, size, wanted, seconds):
    """Samples are doubled or halved until two counts lie either side of the noise wanted, and the time is between."""
    trials = {4: cycles(glb, size, 4)}
    while trials[max(trials)][0] > wanted and max(trials) < MOST_SAMPLES:
        trials[2 * max(trials)] = cycles(glb, size, 2 * max(trials))
    while trials[min(trials)][0] < wanted and min(trials) > 1:
        trials[min(trials) // 2] = cycles(glb, size, min(trials) // 2)
    noises, *times = np.log(sorted(trials.values())).T
    elapsed, processor = (math.exp(np.interp(math.log(wanted), noises, each)) for each in times)
    return [
        *(Row(f"noise of Cycles at {count} samples", trials[count][0], "%") for count in sorted(trials)),
        Row("Cycles, to the photo's noise", elapsed, "s"),
        Row("its processor time", processor, "s"),
        at_least("Cycles' time over the photo's", elapsed / seconds, "times", 1),
    ]


def run(quick):
    size = (200, 150) if quick else (800, 600)
    with tempfile.TemporaryDirectory() as name:
        scene, rows = lit_room(Path(name)), []
        for lighting in ("day", "night"):
            image, seconds, processor = photo(scene, size, lighting)
            what = f"a photo of a furnished room, {lighting}, {size[0]} × {size[1]}"
            rows += [at_most(what, seconds, "s", 20), Row("its processor time", processor, "s")]
        if "--blender" in sys.argv:
            ours = noise(image, photo(scene, size, "night", seed=10_000)[0])
            scene.export(glb := Path(name, "room.glb"))
            rows += [Row("its noise", ours, "%"), *beside_cycles(glb, size, ours, seconds)]
    return rows


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
