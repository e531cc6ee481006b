import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from playwright.sync_api import expect

from feedback.actions import prompt_work
from feedback.actions.attempts import start_attempt
from feedback.models import Analysis, Attempt, Chunk, Dispute, Narration, Review, SourceLink, User
from tests.support.browsers import PHONE, assert_accessible
from tests.support.cast import KEY_POINTS, answer, make_prompt
from tests.support.doubles import SPOKEN_ANSWER, WORD_S, FixedTranscriber, QuotingDetector, work
from tests.support.programs import eventually

pytestmark = pytest.mark.browser

BEES, HIVES, HONEY, WASPS = KEY_POINTS


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def feedback(page_of, attempt, **options):
    page = page_of(attempt.learner, **options)
    page.goto(reverse("attempt", args=[attempt.id]))
    return page


def played(page, control):
    """Where the sound starts, and where it stops by itself, when this is clicked."""
    page.evaluate("""() => {
        window.times = [];
        addEventListener("seeked", ({ target }) => (times[0] = target.currentTime), true);
        addEventListener("pause", ({ target }) => (times[1] = target.currentTime), true);
    }""")
    control.click()
    return page.wait_for_function("() => times[1] && times").json_value()


def test_a_miss_a_hint_a_retry_and_the_comparison(page_of, cast):
    User.objects.update(hints_first=True)
    first = answer(cast.learner, make_prompt(reading="", prepare_s=0))
    narration, _ = Narration.objects.get_or_create(version=first.version)
    narration.audio.save("narration.opus", ContentFile(SPOKEN_ANSWER.read_bytes()))
    SourceLink.objects.update(start_s=5, end_s=6)
    page = feedback(page_of, first, viewport=PHONE)

    follow(page, "Go back to the listening")
    missed = page.locator("#point-3")
    expect(missed).to_be_focused()
    press(missed, "Show a hint")
    expect(missed).to_contain_text("a jar of honey lasts for years")
    assert HONEY not in page.content()
    start_s, end_s = played(page, missed.get_by_role("button", name="Hear it again"))
    assert 5 <= start_s < 6 <= end_s < 10
    assert_accessible(page)
    press(missed, "Show the key point")
    expect(missed).to_contain_text(HONEY)

    press(page.locator(".next-step"), "Try again")
    for name in ("Turn on the microphone", "Continue", "Continue"):
        press(page, name)
    eventually(Chunk.objects.exists)
    expect(page.get_by_label("Your notes")).to_be_in_viewport(ratio=1)
    press(page, "Stop and hand in")
    eventually(Attempt.objects.filter(state="queued").exists)
    work(f"I remember now that {HONEY} That is the thing which he told her about the jar.")

    follow(page, "Compare with your last attempt")
    changes = page.locator(".changes li")
    expect(changes.nth(0)).to_contain_text("Lost")
    expect(changes.nth(2)).to_contain_text("Gained")
    expect(page.get_by_role("region", name="Before")).to_contain_text("Unaided")
    expect(page.get_by_role("region", name="After")).to_contain_text("Hints seen: 3.")
    assert WASPS not in page.content()
    assert_accessible(page)


def test_a_highlight_plays_its_stretch_and_a_word_seeks(page_of, cast):
    page = feedback(page_of, answer(cast.learner, cast.prompt))
    words, position_s = page.locator(".word"), "document.querySelector('audio').currentTime"
    page.get_by_label("Speed").select_option("2")
    start_s, end_s = played(page, words.nth(5))
    assert WORD_S - 0.01 < start_s < 5 * WORD_S and 6 * WORD_S - 0.01 < end_s < 10
    assert page.evaluate("document.querySelector('audio').playbackRate") == 2
    expect(page.locator("#point-1")).to_contain_class("lit")

    page.evaluate("document.querySelector('audio').play = async () => {}")  # Hold it still, to see where it goes.
    for index in (4, 16):
        words.nth(index).click()
        assert page.evaluate(position_s) == pytest.approx(index * WORD_S)
        expect(words.nth(index)).to_contain_class("current")
    for key in ("Home", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate(position_s) == pytest.approx(2 * WORD_S)


def test_a_dispute_is_made_by_keyboard_alone(page_of, cast):
    page = feedback(page_of, answer(cast.learner, cast.prompt, cast.assignment))
    page.locator("#point-4").get_by_role("link", name="I did say this").press("Enter")
    page.wait_for_url("**/dispute/")
    page.get_by_role("checkbox").first.focus()
    for key in ("ArrowRight", "Space", "ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#point-4")).to_contain_text("You asked your teacher to check this.")
    assert Dispute.objects.values_list("start_s", "end_s").get() == pytest.approx((WORD_S, 4 * WORD_S))


def test_late_flags_and_the_samples_highlights_appear_without_a_reload(page_of, cast):
    page = feedback(page_of, answer(cast.learner, cast.prompt))
    Analysis.objects.update(flags=["poor_audio"])
    expect(page.locator(".next-step")).to_contain_text("We heard noise or another voice.")
    expect(page.locator(".mark-head")).to_contain_text("Provisional mark")
    follow(page, "See a sample answer")
    expect(page.get_by_text("The colours will appear in a moment.")).to_be_visible()
    prompt_work.check_prompts(FixedTranscriber(""), QuotingDetector())
    expect(page.locator(".transcript mark")).to_have_count(4)
    assert_accessible(page)


def test_the_other_pages_are_accessible(page_of, cast):
    reviewed = answer(cast.learner, cast.prompt, cast.assignment)
    review = Review.objects.create(attempt=reviewed, rating=3, comment="Well done.", is_finished=True)
    review.corrections.create(key_point=reviewed.version.wordings.last().key_point, verdict="full")
    review.word_fixes.create(start_s=WORD_S, end_s=2 * WORD_S, text="Bees")
    unmarked = answer(cast.learner, make_prompt(), text="Too short.")
    start_attempt(cast.learner, make_prompt())
    make_prompt()
    page = page_of(cast.learner, reduced_motion="reduce")
    for name, *arguments in (
        ["home"],
        ["own_assignments"],
        ["progress"],
        ["attempt", reviewed.id],
        ["attempt", unmarked.id],
    ):
        assert page.goto(reverse(name, args=arguments)).ok
        assert_accessible(page)
