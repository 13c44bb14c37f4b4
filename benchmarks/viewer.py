"""How soon the live page shows a scene and an edit, in headless Chromium.

"Drawn" is when the page has handed the frame to WebGL. "Finished" adds the wait for its pixels, which without a
graphics card is the processor's work, and most of the time.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Row, at_most, print_rows
from scenewright import SceneGraph
from scenewright.serve.viewer import Viewer
from scenewright.service import Service
from scenewright.settings import Settings
from scenewright.tools.tool import Caller
from tests.viewer.browser import launch

_WATCH = """
const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
const frames = new Map();
let draws = 0;
WebGL2RenderingContext.prototype.drawElementsInstanced = function (...all) {
  draws++;
  drawElementsInstanced.apply(this, all);
};
new MutationObserver(() => {
  const revision = Number(document.body.dataset.revision);
  if (!frames.has(revision)) {
    const drawn = Date.now();
    const gl = document.getElementById("canvas").getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    frames.set(revision, { drawn, finished: Date.now(), draws });
    dispatchEvent(new Event("shown"));
  }
  draws = 0;
}).observe(document, { subtree: true, attributeFilter: ["data-revision"] });
window.frameOf = async (revision) => {
  while (!frames.has(revision)) await new Promise((resolve) => addEventListener("shown", resolve, { once: true }));
  return frames.get(revision);
};
"""


def _measure(page: Page, folder: Path, grid: tuple[int, int, int], edits: int) -> list[Row]:
    label = f"{grid[0] * grid[1] * grid[2]:,} objects"
    file = folder / f"{label}.json"
    with Service(Settings(file, folder)) as service, SceneGraph(file) as second_writer:
        scene = service.scene
        scene.add_primitive("box", position=(0, 0.5, 0))
        scene.duplicate("box", grid=grid, spacing=(1.5, 1, 1.5))
        scene.ledger.save()

        def frame_since(start: float) -> dict[str, float]:
            frame = page.evaluate("revision => frameOf(revision)", revision)
            return frame | {key: frame[key] - start * 1000 for key in ("drawn", "finished")}

        url, revision, start = Viewer(service).open(Caller()), scene.revision, time.time()
        page.goto(url)
        first = frame_since(start)
        second_writer.refresh()
        own, other = [], []
        for step in range(2 * edits):
            page.wait_for_timeout(400)  # Edits come apart in time, as a model's do.
            frames, writer = (other, second_writer) if step % 2 else (own, scene)
            start, revision = time.time(), revision + 1
            writer.move("box", dx=-0.01)
            frames.append(frame_since(start))
        page.goto("about:blank")

    def median(frames: list[dict[str, float]], key: str) -> float:
        return statistics.median(frame[key] for frame in frames)

    return [
        Row(f"{label}: page opened and drawn", first["drawn"] / 1000, "s"),
        at_most(f"{label}: an edit drawn", median(own, "drawn"), "ms", 100),
        at_most(f"{label}: a second writer's edit drawn", median(other, "drawn"), "ms", 100),
        Row(f"{label}: the slowest of those", max(frame["drawn"] for frame in other), "ms"),
        Row(f"{label}: an edit finished", median(own, "finished"), "ms"),
        Row(f"{label}: instanced draw calls in a frame", median(own, "draws"), "calls"),
    ]


def run(quick: bool) -> list[Row]:
    sizes = {(10, 1, 10): 3, (100, 1, 100): 3} if quick else {(10, 1, 10): 15, (100, 1, 100): 15, (100, 10, 100): 9}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 800, "height": 600})
        page.add_init_script(_WATCH)
        return [row for grid, edits in sizes.items() for row in _measure(page, Path(folder), grid, edits)]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
