import csv
import io

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from feedback.actions.attempts import start_attempt
from feedback.actions.reviews import editing, stamp_of
from feedback.models import Assignment, Attempt, Review, User
from tests.support.browsers import PHONE, assert_accessible
from tests.support.cast import FULL_ANSWER, MIXED_ANSWER, answer, hand_in
from tests.support.doubles import work
from tests.support.programs import eventually
from tests.support.reviewing import flag, key_point, marked, raise_dispute, verdicts

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def saved(page, word="Saved"):
    expect(page.get_by_text(word, exact=True)).to_be_visible()


def showing(page, name):
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def reviewing(page_of, cast, attempt, **options):
    page = page_of(cast.teacher, **options)
    page.goto(reverse("review", args=[attempt.id]))
    showing(page, attempt.learner.name)
    return page


def test_from_an_empty_class_to_the_export(cast, page_of):
    cast.prompt.versions.update(reading="", listening="", prepare_s=0)
    teacher = page_of(cast.teacher)
    teacher.goto(reverse("classes"))
    teacher.get_by_label("Name of the class").fill("Year 7")
    press(teacher, "Create class")
    press(teacher, "Add learners")
    roster = {"name": "7.csv", "mimeType": "text/csv", "buffer": "Name\nJosé Muñoz\nWei Chen\nZoë Hall\n".encode()}
    teacher.get_by_label("A spreadsheet").set_input_files(roster)
    press(teacher, "Preview")
    press(teacher, "Add 3 learners")
    press(teacher, "New assignment")
    press(teacher, "Add Bees on farms")
    teacher.get_by_label("Test:").check()
    press(teacher, "Set the assignment")
    press(teacher, "Bees on farms")
    row = teacher.get_by_role("row", name="José Muñoz")
    expect(row).to_contain_text("No answer")

    assignment, jose = Assignment.objects.get(mode="test"), User.objects.get(name="José Muñoz")
    hand_in(User.objects.get(name="Wei Chen"), cast.prompt, assignment)
    work(FULL_ANSWER)
    attempt = start_attempt(jose, cast.prompt, assignment)
    learner = page_of(jose, viewport=PHONE)
    learner.goto(reverse("attempt", args=[attempt.id]))
    press(learner, "Turn on the microphone")
    expect(learner.get_by_text("We can hear you.")).to_be_visible()
    press(learner, "Continue")
    eventually(attempt.chunks.exists)
    press(learner, "Stop")
    eventually(Attempt.objects.filter(id=attempt.id, state="queued").exists)
    work(MIXED_ANSWER)
    expect(row).to_contain_text("38%")
    assert_accessible(teacher)

    press(teacher, "Review 2 answers")
    showing(teacher, "José Muñoz")
    keys(teacher, "ArrowDown", "c", "3", "t")
    teacher.keyboard.type("Check the honey.")
    keys(teacher, "Escape", "Enter")
    showing(teacher, "Wei Chen")
    keys(teacher, "4", "Enter")
    saved(teacher)
    learner.reload()
    expect(learner.get_by_text("Check the honey.")).to_be_hidden()

    teacher.once("dialog", lambda dialog: dialog.accept())
    press(teacher, "Release feedback")
    expect(row).to_contain_text("Reviewed")
    learner.reload()
    expect(learner.get_by_text("Check the honey.")).to_be_visible()

    with teacher.expect_download() as download:
        press(teacher, "By learner, CSV")
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [(row["Name"], row["Mark (%)"], row["Bees on farms: Rating"]) for row in rows] == [
        ("José Muñoz", "50.0", "3"),
        ("Wei Chen", "100.0", "4"),
        ("Zoë Hall", "", ""),
    ]


def test_everything_is_done_and_undone_by_keyboard(cast, page_of):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    following = answer(cast.classmate, cast.prompt, cast.assignment, FULL_ANSWER)
    raise_dispute(attempt, 4, (16, 19))
    flag(attempt)
    cast.teacher.saved_phrases.create(text="Give the reason.")
    page = reviewing(page_of, cast, attempt)
    eventually(lambda: Attempt.objects.get(id=following.id).playable)  # Its audio has been fetched ahead.
    assert_accessible(page)

    keys(page, "s", "s", "s", "h")
    page.wait_for_function("() => document.querySelector('audio').played.length === 3")
    assert page.locator("audio").evaluate("audio => audio.playbackRate") == 2

    keys(page, "a", "ArrowUp", "ArrowUp", "ArrowRight", "Shift+Alt+ArrowRight", "x")
    keys(page, "ArrowRight", "ArrowRight", "ArrowRight", "e")
    page.keyboard.type("hives.")
    keys(page, "Enter", "2", "f", "1", "Enter")
    showing(page, "Classmate")
    saved(page)
    now = marked(attempt)
    assert [point.quote for point in now.points[1::2]] == ["farmers rent hives.", "That is all."]
    assert (now.review.rating, now.review.comment, now.review.is_finished) == (2, "Give the reason.", True)

    keys(page, *"zzzzzz")
    showing(page, "Learner")
    saved(page, "Undone")
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    expect(page.get_by_label("Comment for the learner")).to_have_value("")
    assert not any(point.reviewed for point in marked(attempt).points)


def test_a_conflict_is_explained_and_loses_nobodys_words(cast, page_of):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    cast.classroom.memberships.create(user=cast.other_teacher, role="teacher")
    page = reviewing(page_of, cast, attempt)
    keys(page, "3")
    saved(page)
    with editing(attempt, cast.other_teacher, stamp_of(attempt)) as editor:
        editor.comment("Theirs.")

    page.get_by_label("Comment for the learner").fill("Mine.")
    expect(page.get_by_role("alertdialog")).to_contain_text("Other Teacher has just changed this review.")
    keys(page, "1", "Enter", "Escape")  # The first two were already on their way.
    expect(page.get_by_role("alert")).to_have_text("This comment was not saved: Mine.")
    expect(page.get_by_label("Comment for the learner")).to_have_value("Theirs.")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert Review.objects.values_list("comment", "rating", "is_finished").get() == ("Theirs.", 3, False)


def test_touch_is_enough_and_a_dropped_connection_loses_nothing(cast, page_of):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    page = reviewing(page_of, cast, attempt, viewport=PHONE, has_touch=True)
    page.context.set_offline(True)
    page.locator("[data-choice]").last.locator("p").first.tap()
    page.get_by_text("That", exact=True).tap()
    page.get_by_text("all.", exact=True).tap()
    page.get_by_role("button", name="Use for key point 4").tap()
    page.get_by_role("button", name="Strong").tap()
    expect(page.get_by_text("No connection")).to_be_visible()
    page.context.set_offline(False)

    saved(page)
    assert (marked(attempt).points[3].quote, Review.objects.get().rating) == ("That is all.", 4)


def test_one_key_point_across_the_class_and_the_other_pages(cast, page_of):
    first = answer(cast.learner, cast.prompt, cast.assignment)
    second = answer(cast.classmate, cast.prompt, cast.assignment, FULL_ANSWER)
    page = page_of(cast.teacher)
    page.goto(reverse("review_point", args=[cast.assignment.id, key_point(first, 2)]))
    assert_accessible(page)
    keys(page, "w", "Enter", "m", "z", "p")
    saved(page)
    assert (verdicts(first)[1], verdicts(second)[1]) == ("wrong", "partial")

    page.goto(reverse("reteach", args=[cast.assignment.id]))
    clip = page.get_by_role("button", name="Play").first
    clip.click()
    expect(clip).to_have_attribute("aria-pressed", "true")
    expect(clip).to_have_attribute("aria-pressed", "false")
    assert_accessible(page)
    for url in (
        reverse("projector", args=[cast.assignment.id]),
        reverse("class_trends", args=[cast.classroom.id]),
        reverse("learner_trend", args=[cast.classroom.id, cast.learner.id]),
        reverse("agreement"),
    ):
        page.goto(url)
        assert_accessible(page)
