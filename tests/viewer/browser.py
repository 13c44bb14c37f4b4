"""Driving the page in Chromium as a person would, and judging it by its pixels."""

import base64
import io
import shutil
from pathlib import Path

import numpy as np
import PIL.Image

# The first has no window of its own to draw, which the others do even when headless.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
PATIENCE_MS = 60_000
FRAMES = Path(__file__).with_name("frames.js")

# Pure colours that the page itself never uses, by which channels are on.
CHANNELS = {"lime": (0, 1, 0), "magenta": (1, 0, 1), "yellow": (1, 1, 0), "cyan": (0, 1, 1), "red": (1, 0, 0)}


_NEEDLESS_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,BackForwardCache"
_PICTURE = """async (hasOne) => {
  await new Promise(requestAnimationFrame);
  return !window.paint() && hasOne ? null : document.getElementById("canvas").toDataURL();
}"""


def launch(playwright):
    """WebGL runs on an emulated graphics card. The rest of a page is drawn sooner without one."""
    off = ("background-networking", "component-update", "gpu-compositing", "accelerated-2d-canvas")
    flags = [*(f"--disable-{each}" for each in off), f"--disable-features={_NEEDLESS_FEATURES}"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*flags, "--enable-unsafe-swiftshader"])


def _pixels(picture, color):
    """The (x, y) of each pixel in one of CHANNELS, lit or in shade."""
    on, off = ([picture[..., at] for at in range(3) if CHANNELS[color][at] == wanted] for wanted in (1, 0))
    found = (np.minimum.reduce(on) > 1.8 * np.maximum.reduce(off) + 40) & (picture[..., 3] == 255)
    return np.argwhere(found)[:, ::-1]


class View:
    """The viewer in `page`, or in its `frame`."""

    def __init__(self, page, frame=None):
        self.page = page
        self.frame = frame or page
        self.locator = self.frame.locator
        self._picture = None

    def shows(self, revision):
        self.frame.wait_for_selector(f"body[data-revision='{revision}'] #canvas[aria-busy=false]")
        return self

    def row(self, name):
        return self.frame.get_by_role("treeitem").filter(has=self.frame.get_by_text(name, exact=True))

    def press(self, label):
        self.frame.get_by_role("button", name=label, exact=True).click()

    def field(self, name):
        return self.locator(f"#record dt:text-is('{name}') + dd")

    def tab(self, name):
        self.frame.get_by_role("tab", name=name).click()

    def find(self, words):
        """By the keyboard: selects and frames the best match."""
        self.page.keyboard.press("/")
        self.page.keyboard.type(words)
        self.page.keyboard.press("Enter")

    def middle_of(self, selector):
        box = self.locator(selector).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def picture(self):
        """The next frame, as RGBA."""
        if url := self.frame.evaluate(_PICTURE, self._picture is not None):
            image = PIL.Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
            self._picture = np.asarray(image.convert("RGBA"), "int16")
        return self._picture

    def pixels(self, color):
        return _pixels(self.picture(), color)

    def colors(self):
        picture = self.picture()
        return {color for color in CHANNELS if len(_pixels(picture, color)) > 20}

    def point_at(self, color):
        """The middle of what has that colour, in the window."""
        pixels, canvas = self.pixels(color), self.locator("#canvas").bounding_box()
        assert len(pixels), f"nothing {color} is in sight"
        return np.median(pixels, axis=0) + np.array([canvas["x"], canvas["y"]])

    def click(self, color):
        self.page.mouse.click(*self.point_at(color))

    def drag(self, start, by, button="left", let_go=True):
        self.page.mouse.move(*start)
        self.page.mouse.down(button=button)
        self.page.mouse.move(*np.add(start, by), steps=2)
        if let_go:
            self.page.mouse.up(button=button)
