import re

import pytest
from playwright.sync_api import expect

from feedback.actions.attempts import start_attempt
from feedback.models import Assignment, Attempt, Chunk
from scoring.speech.decoding import SAMPLE_RATE, decode
from tests.support.browsers import assert_accessible
from tests.support.cast import MIXED_ANSWER, hand_in, make_assignment, make_prompt
from tests.support.doubles import SPOKEN_ANSWER, work
from tests.support.programs import eventually

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def see(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()


def check_microphone(page):
    press(page, "Turn on the microphone")
    expect(page.get_by_text("We can hear you.")).to_be_visible()
    press(page, "Continue")


def opened(page_of, cast, prompt=None, assignment=None, **options):
    attempt = start_attempt(cast.learner, prompt or cast.prompt, assignment)
    page = page_of(cast.learner, **options)
    page.goto(f"/attempts/{attempt.id}/")
    return page, attempt


def speaking(page_of, cast, **timings):
    page, attempt = opened(page_of, cast, make_prompt(reading="", listening="", prepare_s=0, **timings))
    check_microphone(page)
    see(page, "Speak now")
    return page, attempt


def queued(attempt):
    return eventually(lambda: Attempt.objects.filter(id=attempt.id, state="queued").first())


def test_every_step_is_accessible_and_a_reload_comes_back_to_it(page_of, cast):
    page, attempt = opened(page_of, cast, make_prompt(prepare_s=180, speak_s=180))
    see(page, "Check your microphone")
    assert_accessible(page)
    check_microphone(page)
    see(page, "Read")
    assert_accessible(page)
    press(page, "Continue")
    expect(page.get_by_text("growers pay to borrow hives")).to_be_visible()
    page.get_by_label("Your notes").fill("hives <b>spring")
    assert_accessible(page)
    press(page, "Continue")
    eventually(lambda: Attempt.objects.filter(step="preparing").exclude(notes="").exists())

    page.reload()
    check_microphone(page)
    see(page, "Prepare your answer")
    assert_accessible(page)
    press(page, "Start speaking now")
    expect(page.get_by_label("Your notes")).to_have_value("hives <b>spring")
    assert_accessible(page)
    eventually(Chunk.objects.exists)
    press(page, "Stop and hand in")
    expect(page.get_by_text("Your place in the queue: 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Your place in the queue: 1")).to_be_visible()
    assert_accessible(page)
    work(MIXED_ANSWER)
    expect(page.locator(".transcript mark")).to_have_count(3)
    assert not attempt.chunks.exists()


def test_the_recording_stops_by_itself(page_of, cast):
    _, attempt = speaking(page_of, cast, speak_s=3)
    assert len(decode(queued(attempt).recorded_bytes())) / SAMPLE_RATE > 2


def test_a_recording_survives_going_offline_halfway_and_the_tab_being_closed(page_of, cast):
    page, attempt = speaking(page_of, cast)
    eventually(lambda: attempt.chunks.count() >= 2)
    page.context.set_offline(True)
    expect(page.get_by_text("No connection.")).to_be_visible()
    sent_s = len(decode(attempt.recorded_bytes())) / SAMPLE_RATE
    page.wait_for_timeout(3000)
    press(page, "Stop and hand in")
    expect(page.get_by_text("Sending your answer…")).to_be_visible()
    page.wait_for_timeout(500)
    context = page.context
    page.close()

    context.set_offline(False)
    context.new_page().goto("/")
    assert len(decode(queued(attempt).recorded_bytes())) / SAMPLE_RATE > sent_s + 2


def test_a_reload_while_speaking_keeps_what_was_said(page_of, cast):
    page, attempt = speaking(page_of, cast)
    eventually(lambda: attempt.chunks.count() >= 2)
    page.reload()
    see(page, "Your recording was interrupted")
    assert_accessible(page)
    press(page, "Hand it in")
    assert len(decode(queued(attempt).recorded_bytes())) > SAMPLE_RATE


def test_a_take_can_be_discarded(page_of, cast):
    page, attempt = speaking(page_of, cast)
    eventually(attempt.chunks.exists)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Start over")
    see(page, "Check your microphone")
    assert Attempt.objects.get().id != attempt.id
    assert not Chunk.objects.exists()


def test_a_muted_microphone_is_noticed_during_the_recording(page_of, cast):
    page, _ = opened(page_of, cast, make_prompt(reading="", listening="", prepare_s=0))
    page.evaluate("""() => {
        const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await open(wanted));
    }""")
    check_microphone(page)
    see(page, "Speak now")
    page.evaluate("stream.getAudioTracks()[0].enabled = false")
    expect(page.get_by_text("We cannot hear anything.")).to_be_visible()
    page.evaluate("stream.getAudioTracks()[0].enabled = true")
    expect(page.get_by_text("We cannot hear anything.")).to_be_hidden()
    page.evaluate("stream.getAudioTracks()[0].stop()")
    see(page, "Your recording was interrupted")


def test_a_denied_microphone_gets_instructions_and_a_file_can_be_uploaded(page_of, cast, tmp_path):
    page, attempt = opened(page_of, cast, permissions=[])
    press(page, "Turn on the microphone")
    expect(page.get_by_text("Your browser is blocking the microphone.")).to_be_visible()
    press(page, "Upload a recording instead")
    (tmp_path / "essay.mp3").write_text("This is not sound.")
    page.get_by_label("Your recording").set_input_files(tmp_path / "essay.mp3")
    press(page, "Hand in")
    expect(page.get_by_text("The file is not a recording")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Your recording").set_input_files(SPOKEN_ANSWER)
    press(page, "Hand in")
    assert queued(attempt).recorded_bytes() == SPOKEN_ANSWER.read_bytes()


def test_a_missing_microphone_gets_instructions(page_of, cast, launch_chromium):
    with launch_chromium(["--fail-audio-stream-creation"]) as browser:
        page, _ = opened(page_of, cast, browser=browser)
        press(page, "Turn on the microphone")
        expect(page.get_by_text("We cannot find a microphone.")).to_be_visible()


def test_polling_takes_over_where_sockets_are_blocked(page_of, cast):
    attempt = hand_in(cast.learner, cast.prompt)
    page = page_of(cast.learner)
    page.route_web_socket(re.compile("/sockets/"), lambda socket: None)
    page.goto(f"/attempts/{attempt.id}/")
    work(MIXED_ANSWER)
    expect(page.locator(".transcript mark")).to_have_count(3)


def test_a_test_runs_by_itself_and_holds_the_feedback(page_of, cast):
    prompt = make_prompt(reading="", listening="Bees are busy in the spring.", prepare_s=1, speak_s=2)
    page, attempt = opened(page_of, cast, prompt, make_assignment(cast.classroom, prompt, mode=Assignment.Mode.TEST))
    assert "Bees are busy" not in page.content()
    expect(page.get_by_text("Upload a recording instead")).to_have_count(0)
    check_microphone(page)
    expect(page.get_by_text("Bees are busy")).to_be_visible()
    queued(attempt)
    work(MIXED_ANSWER)
    see(page, "Your answer is handed in")
    assert_accessible(page)
