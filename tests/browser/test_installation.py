"""The main job with every part real: browser, server, broker, worker and models."""

import subprocess

import pytest
import redis
from playwright.sync_api import expect

from scoring.speech.decoding import SAMPLE_RATE, decode
from tests.support.cast import PASSWORD
from tests.support.doubles import SPOKEN_ANSWER
from tests.support.programs import eventually, free_port, program
from tests.support.servers import installation

pytestmark = [pytest.mark.browser, pytest.mark.models]

WORKER_PATIENCE_MS = 240_000


@pytest.fixture(params=["embedded", "redis"])
def broker(request, tmp_path):
    if request.param == "embedded":
        yield {}
        return
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            eventually(lambda: "Ready to accept" in server.stdout.readline())
            yield {"RECOUNT_REDIS_URL": f"redis://127.0.0.1:{port}/0"}
            commands = redis.Redis(port=port).info("commandstats")
        finally:
            server.terminate()
    assert {"cmdstat_lpush", "cmdstat_bzpopmin"} <= set(commands), "Celery and Channels must both have used Redis."


def test_a_spoken_answer_comes_back_marked(broker, new_page, tmp_path):
    with installation(tmp_path / "data", **broker) as recount:
        page = new_page(recount.url)
        page.goto(recount.link)
        page.get_by_label("Name", exact=True).fill("Administrator")
        page.get_by_label("User name").fill("admin")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Type the password again").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        expect(page.get_by_role("button", name="Start").first).to_be_visible()

        page.goto("/practise/?q=bicycle+scheme")
        page.get_by_role("listitem").filter(has_text="bicycle scheme").get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Turn on the microphone").click()
        expect(page.get_by_text("We can hear you.")).to_be_visible()
        for _ in ("microphone", "reading", "listening"):
            page.get_by_role("button", name="Continue").click()
        frames = []
        page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
        page.get_by_role("button", name="Start speaking now").click()
        # The microphone plays the answer in a loop, so this much holds all of it, wherever it begins.
        page.wait_for_timeout(min(58, 1.5 * len(decode(SPOKEN_ANSWER)) / SAMPLE_RATE) * 1000)
        page.get_by_role("button", name="Stop and hand in").click()

        expect(page.locator(".transcript")).to_contain_text("wheelchair", timeout=WORKER_PATIENCE_MS)
        assert '"result"' in frames[-1]
        expect(page.locator(".point-head").filter(has_text="wheelchair")).to_contain_text("Covered")
        expect(page.locator(".point-head").filter(has_text="Truck")).to_contain_text("Missing")
        span = page.locator(".transcript mark[data-points~='5']").first
        page.wait_for_function("() => document.querySelector('audio').readyState")  # Or `played` begins at 0.
        span.get_by_role("button", name="Play key point 5").click()
        page.wait_for_function(
            "() => { const a = document.querySelector('audio'); return a.played.length && a.paused }"
        )
        played = page.evaluate("() => { const { played } = document.querySelector('audio'); return played.start(0) }")
        assert played == pytest.approx(float(span.get_attribute("data-start")), abs=0.2)
        assert page.request.get(recount.link).status == 404
