import pytest
from django.conf import settings

from feedback.actions.attempts import start_attempt
from feedback.models import Attempt
from scoring.speech.decoding import SAMPLE_RATE, decode
from tests.support.cast import MIXED_ANSWER, make_prompt, signed_in
from tests.support.doubles import work
from tests.support.firefox import firefox
from tests.support.programs import eventually

pytestmark = pytest.mark.browser


def test_an_answer_is_recorded_and_handed_in_with_firefox(site, cast, tmp_path):
    attempt = start_attempt(cast.learner, make_prompt(reading="", listening="", prepare_s=0))
    session = signed_in(cast.learner).cookies[settings.SESSION_COOKIE_NAME]
    with firefox(tmp_path) as browser:
        browser.set_cookie("127.0.0.1", session.key, session.value)
        browser.goto(f"{site}/attempts/{attempt.id}/")
        browser.click("[data-do=microphone]")
        browser.click("[data-do=continue]")
        eventually(lambda: attempt.chunks.count() >= 3)
        browser.click("[data-do=stop]")
        samples = decode(eventually(Attempt.objects.filter(state="queued").first).recorded_bytes())
        assert len(samples) > 2 * SAMPLE_RATE and samples.std() > 0.01

        work(MIXED_ANSWER)
        eventually(lambda: browser.evaluate("document.querySelectorAll('.transcript mark').length") == 3)
