import pytest
from playwright.sync_api import expect, sync_playwright

from scenewright.core.errors import SceneError
from scenewright.formats import html
from scenewright.serve.viewer import Viewer
from tests.support import require
from tests.viewer.browser import CHROMIUM, PATIENCE_MS, View, launch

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
def context():
    require(CHROMIUM, "Chromium is not on PATH")
    with sync_playwright() as playwright, launch(playwright) as browser:
        context = browser.new_context(viewport={"width": 1100, "height": 480}, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def page(context, built):
    """Fails the test if the page throws, or if three.js or the content policy complains."""
    complaints = []

    def listen(message):
        if "THREE." in message.text or "Content Security Policy" in message.text or "WebGL:" in message.text:
            complaints.append(message.text)

    with context.new_page() as page:
        page.on("pageerror", complaints.append)
        page.on("console", listen)
        yield page
    assert not complaints


@pytest.fixture
def show(tools, viewer, page):
    """Opens the viewer, once the test has built its scene."""

    def open_viewer():
        page.goto(tools.call("open_viewer")["url"])
        return View(page).shows(tools.scene.revision)

    return open_viewer
