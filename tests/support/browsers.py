"""Real Chromium, with a spoken answer as its microphone."""

import shutil
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from scoring.speech.decoding import SAMPLE_RATE, decode
from tests.support.cast import signed_in
from tests.support.doubles import SPOKEN_ANSWER
from tests.support.programs import unavailable

PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def playwright():
    """Not for the whole session, because Django's test client cannot work beside its event loop."""
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def launch_chromium(playwright, tmp_path_factory):
    path = shutil.which("chromium") or shutil.which("google-chrome") or playwright.chromium.executable_path
    if not Path(path).exists() and subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
        unavailable("Chromium is not installed and could not be downloaded")
    microphone = tmp_path_factory.mktemp("microphone") / "answer.wav"
    with wave.open(str(microphone), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((decode(SPOKEN_ANSWER).clip(-1, 1) * 32767).astype("<i2").tobytes())

    def launch(
        microphone_flags=("--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone}"),
    ):
        return playwright.chromium.launch(executable_path=path, args=["--disable-quic", *microphone_flags])

    return launch


@pytest.fixture(scope="module")
def chromium(launch_chromium):
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def new_page(chromium):
    """Opens pages, each in a fresh profile. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def open_page(base_url, browser=chromium, **options):
        context = browser.new_context(
            **{"base_url": base_url, "viewport": LAPTOP, "permissions": ["microphone"]} | options
        )
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        if context.browser.is_connected():
            context.close()
    assert not errors


@pytest.fixture
def page_of(site, new_page):
    """Opens a page of `site` as a signed-in user."""

    def open_page(user, **options):
        page = new_page(site, **options)
        session = signed_in(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": site}])
        return page

    return open_page


def assert_accessible(page):
    """No axe-core violation, light or dark, and no sideways scrolling on a phone."""
    viewport = page.viewport_size
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
    for scheme, size in (("dark", PHONE), ("light", viewport)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        results = Axe().run(page, options={"runOnly": tags, "resultTypes": ["violations"]})
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
