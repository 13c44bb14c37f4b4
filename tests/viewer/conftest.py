import pytest
from playwright.sync_api import expect, sync_playwright

from scenewright.core.errors import SceneError
from scenewright.formats import html
from scenewright.serve.viewer import Viewer
from tests.support import require
from tests.viewer.browser import CHROMIUM, FRAMES, PATIENCE_MS, View, launch

WINDOW = {"width": 1100, "height": 480}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def built():
    try:
        html.bundle()
    except SceneError as error:
        require(False, str(error))


@pytest.fixture
def viewer(tools, built):
    return Viewer(tools.service)


# Not for the session: while Playwright runs, its event loop occupies this thread, and other tests need their own.
@pytest.fixture(scope="package")
def tab():
    """One for all tests, since opening a tab takes longer than most of them."""
    require(CHROMIUM, "Chromium is not on PATH")
    with sync_playwright() as playwright, launch(playwright) as browser:
        tab = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        tab.set_default_timeout(PATIENCE_MS)
        tab.add_init_script(path=FRAMES)
        yield tab


@pytest.fixture
def page(tab, built):
    """Fails the test if the page throws, or if three.js or the content policy complains."""
    complaints = []

    def on_error(error):
        complaints.append(error)

    def on_message(message):
        if "THREE." in message.text or "Content Security Policy" in message.text or "WebGL:" in message.text:
            complaints.append(message.text)

    tab.on("pageerror", on_error)
    tab.on("console", on_message)
    yield tab
    tab.remove_listener("pageerror", on_error)
    tab.remove_listener("console", on_message)
    tab.evaluate("void (window.fetch = () => new Promise(() => {}))")  # Quicker than leaving the page.
    tab.unroute_all()
    for key in ("Shift", "Alt"):
        tab.keyboard.up(key)
    assert not complaints


@pytest.fixture
def requests(page):
    """The address of each request that the page makes."""
    addresses = []

    def note(request):
        addresses.append(request.url)

    page.on("request", note)
    yield addresses
    page.remove_listener("request", note)


@pytest.fixture
def touch(page):
    """Makes the window a phone's. Gives a function that lays a finger on one point after another, and lifts it."""
    session = page.context.new_cdp_session(page)
    page.set_viewport_size({"width": 360, "height": 640})
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def stroke(first, *further):
        for kind, points in (("Start", [first]), *(("Move", [point]) for point in further), ("End", [])):
            fingers = [{"x": float(x), "y": float(y)} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    yield stroke
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
    session.detach()
    page.set_viewport_size(WINDOW)


@pytest.fixture
def show(tools, viewer, page):
    """Opens the viewer, once the test has built its scene. frames.js says what is left out unless `in_full`."""

    def open_viewer(in_full=False):
        page.goto(tools.call("open_viewer")["url"] + "#in-full" * in_full)
        return View(page).shows(tools.scene.revision)

    return open_viewer
