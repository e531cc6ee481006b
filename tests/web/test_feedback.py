import io
import re
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from feedback.actions import prompt_work
from feedback.learning.coaching import coaching_before, was_coached
from feedback.learning.delivery import Pause, pauses_in
from feedback.models import Assignment, Attempt, Dispute, Review, User
from scoring.speech.decoding import decode
from scoring.speech.transcript import Transcript, Word
from tests.support.cast import FULL_ANSWER, KEY_POINTS, answer, make_assignment, signed_in
from tests.support.doubles import WORD_S, FixedTranscriber, QuotingDetector

BEES, HIVES, HONEY, WASPS = KEY_POINTS


def url(name, attempt, *more):
    return reverse(name, args=[attempt.id, *more])


def page(attempt, name="attempt", *more):
    response = signed_in(attempt.learner).get(url(name, attempt, *more))
    assert response.status_code == 200
    return response.text


def post(attempt, name, *more, **data):
    return signed_in(attempt.learner).post(url(name, attempt, *more), data)


def section(html, name):
    return re.search(rf'<section[^>]* aria-labelledby="{name}".*?</section>', html, re.DOTALL)[0]


def point(html, number):
    return re.search(rf'<li id="point-{number}".*?</li>', html, re.DOTALL)[0]


def downloaded(attempt):
    return ZipFile(io.BytesIO(signed_in(attempt.learner).get(url("download_attempt", attempt)).content))


def test_the_page_opens_with_praise_and_the_misunderstanding(cast):
    html = page(answer(cast.learner, cast.prompt))
    assert "You covered 1 of 4 key points" in html
    assert "bees carry pollen between flowers" in section(html, "went-well")
    assert "Check key point 3" in section(html, "next-step")
    assert "not honey keeps for years" in point(html, 3)
    assert "a jar of honey lasts for years" in point(html, 3)


def test_the_next_step_is_the_point_with_the_most_to_gain(cast):
    cast.prompt.current_version().wordings.filter(number=2).update(weight=3)
    assert "Say more about key point 2" in section(page(answer(cast.learner, cast.prompt)), "next-step")


def test_a_whole_answer_leads_on_to_a_new_prompt(cast):
    assert "ready for a new prompt" in page(answer(cast.learner, cast.prompt, text=FULL_ANSWER))


@pytest.mark.parametrize("chosen_by", ["learner", "assignment"])
def test_hints_first_gives_out_nothing_until_it_is_asked_for(cast, chosen_by):
    User.objects.update(hints_first=chosen_by == "learner")
    Assignment.objects.update(hints_first=chosen_by == "assignment")
    cast.prompt.current_version().wordings.filter(number=3).update(hint="Think of jars")
    earlier, attempt = (answer(cast.learner, cast.prompt, cast.assignment) for _ in range(2))

    def given_out():
        pages = [page(attempt), page(attempt, "attempt_status"), page(attempt, "compare", earlier.id)]
        pages += [signed_in(cast.learner).get(url("dispute", attempt, 4), follow=True).text]
        pages += [downloaded(attempt).read("feedback.txt").decode()]
        secrets = [HIVES, HONEY, WASPS, "Think of jars", "honey lasts", "As the sources explain"]
        return [secret for secret in secrets if secret in "".join(pages)]

    assert BEES in page(attempt)
    assert given_out() == []
    post(attempt, "reveal_hint", 3)
    assert given_out() == ["Think of jars", "honey lasts"]
    post(attempt, "reveal_point", 3)
    assert given_out() == [HONEY, "Think of jars", "honey lasts"]


@pytest.mark.parametrize("came_from, goes_to", [("/progress/", "/progress/"), ("//elsewhere.invalid/", "/")])
def test_a_learner_chooses_hints_first(cast, came_from, goes_to):
    response = signed_in(cast.learner).post(reverse("hints_first"), {"hints_first": "on", "next": came_from})
    assert response.url == f"{goes_to}#hints-first"
    assert list(User.objects.filter(hints_first=True)) == [cast.learner]


def test_what_was_seen_before_an_attempt_is_recorded(cast):
    User.objects.update(hints_first=True)
    first, unread_retry = answer(cast.learner, cast.prompt), answer(cast.learner, cast.prompt)
    page(first)
    post(first, "reveal_hint", 3)
    post(first, "reveal_point", 4)
    hinted = answer(cast.learner, cast.prompt, cast.assignment)
    page(first, "attempt_sample")
    post(first, "delete_attempt")
    last, classmates = answer(cast.learner, cast.prompt), answer(cast.classmate, cast.prompt)

    assert not coaching_before(unread_retry)
    seen = coaching_before(hinted)
    assert (seen.hint_numbers, seen.point_numbers, seen.samples) == ([3], [1, 4], ())
    assert coaching_before(last).samples == (last.version.sample,)
    coached = dict(Attempt.objects.annotate(coached=was_coached()).values_list("id", "coached"))
    assert coached == {unread_retry.id: False, hinted.id: True, last.id: True, classmates.id: False}


def test_a_miss_that_was_shown_openly_counts_as_seen(cast):
    page(answer(cast.learner, cast.prompt))
    seen = coaching_before(answer(cast.learner, cast.prompt))
    assert (seen.hint_numbers, seen.point_numbers) == ([2, 3, 4], [1, 2, 3, 4])


def test_the_sample_is_readable_at_once_and_highlighted_when_a_worker_has_marked_it(cast):
    attempt = answer(cast.learner, cast.prompt)
    assert "As the sources explain" in page(attempt, "attempt_sample")
    prompt_work.check_prompts(FixedTranscriber(""), QuotingDetector())
    assert page(attempt, "attempt_sample").count("<mark") == 4


def test_a_comparison_shows_points_gained_and_lost(cast):
    earlier = answer(cast.learner, cast.prompt)
    later = answer(cast.learner, cast.prompt, text=f"{HIVES} {WASPS}")
    for html in (page(later, "compare", earlier.id), page(earlier, "compare", later.id)):
        assert re.findall(r">(Gained|Lost)<", html) == ["Lost", "Gained", "Gained"]
    assert "better on 2 key points than last time" in page(later)
    classmates = answer(cast.classmate, cast.prompt)
    assert signed_in(cast.learner).get(url("compare", later, classmates.id)).status_code == 404


def test_try_again_is_offered_only_when_it_can_succeed(cast):
    Assignment.objects.update(attempts_allowed=2)
    first = answer(cast.learner, cast.prompt, cast.assignment)
    assert "Try again" in page(first) and "1 attempt left" in page(first)
    second = answer(cast.learner, cast.prompt, cast.assignment)
    assert "Try again" not in page(second) and "Practise on your own" in page(second)
    assert "This attempt counts" in page(first) and "This attempt counts" not in page(second)
    cast.prompt.status = "archived"
    cast.prompt.save()
    assert "/start/" not in page(second)


def test_a_dispute_keeps_the_time_of_the_chosen_words_and_shows_its_answer(cast):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    assert "Choose the words first." in post(attempt, "dispute", 4, word=["999", "x"]).text
    for words in (["6", "9"], ["0"]):
        post(attempt, "dispute", 4, word=words)
    post(attempt, "dispute", 1, word=["0"])
    dispute = Dispute.objects.get()
    assert (dispute.start_s, dispute.end_s) == pytest.approx((6 * WORD_S, 10 * WORD_S))
    assert "You asked your teacher" in point(page(attempt), 4)

    Dispute.objects.update(answered_at=timezone.now())
    assert "did not change it" in point(page(attempt), 4)
    review = Review.objects.create(attempt=attempt)
    review.corrections.create(key_point=dispute.key_point, verdict="full", stretches=[[2.4, 4]])
    assert "checked it and changed it" in point(page(attempt), 4)


def test_free_practice_has_no_teacher_to_dispute_with(cast):
    attempt = answer(cast.learner, cast.prompt)
    assert "I did say this" not in page(attempt)
    assert post(attempt, "dispute", 4, word=["0"]).status_code == 404


def test_the_learner_sees_what_the_teacher_changed(cast):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    review = Review.objects.create(attempt=attempt, rating=0, comment="Slow <b>down")
    review.corrections.create(key_point=attempt.version.wordings.get(number=2).key_point, verdict="full")
    review.word_fixes.create(start_s=0, end_s=WORD_S, text="Firstly,")
    note = section(page(attempt), "teacher")
    for change in ("0 out of 4", "Slow &lt;b&gt;down", "<del>Partly covered</del> <ins>Covered", "<ins>Firstly,"):
        assert change in note


def test_a_held_test_shows_nothing_anywhere(cast):
    practice = answer(cast.learner, cast.prompt, cast.assignment)
    test = make_assignment(cast.classroom, cast.prompt, mode=Assignment.Mode.TEST)
    sat, client = answer(cast.learner, cast.prompt, test), signed_in(cast.learner)

    def shown():
        lists = [reverse(name) for name in ("home", "progress", "own_assignments")]
        return [client.get(address).text for address in [*lists, url("attempt", sat), url("attempt", practice)]]

    assert not any(secret in html for html in shown() for secret in ("38%", "pollen", "Words a minute"))
    for attempt, other in ((practice, sat), (sat, practice)):
        for name, *more in (["attempt_sample"], ["download_attempt"], ["compare", other.id], ["dispute", 4]):
            assert client.get(url(name, attempt, *more)).status_code == 404
        for name in ("reveal_hint", "reveal_point"):
            assert post(attempt, name, 4).status_code == 404
    assert not cast.learner.sightings.exists()
    Assignment.objects.update(released_at=timezone.now())
    assert all("38%" in html for html in shown())


def test_a_test_stays_held_after_its_class_is_archived(cast):
    sat = answer(cast.learner, cast.prompt, make_assignment(cast.classroom, cast.prompt, mode=Assignment.Mode.TEST))
    cast.classroom.archived = True
    cast.classroom.save()
    assert "38%" not in signed_in(cast.learner).get(reverse("progress")).text
    assert signed_in(cast.learner).get(url("download_attempt", sat)).status_code == 404


def test_a_download_holds_the_recording_and_the_feedback(cast):
    attempt = answer(cast.learner, cast.prompt, text=f"{BEES} It's <all> I know.")
    archive = downloaded(attempt)
    text_name, audio_name = archive.namelist()
    assert "It's <all> I know." in archive.read(text_name).decode()
    assert f"4. Missing: {WASPS}" in archive.read(text_name).decode()
    assert len(decode(archive.read(audio_name))) > 0


def test_an_answer_without_audio_has_nothing_to_play(cast):
    attempt = answer(cast.learner, cast.prompt)
    Attempt.objects.update(duration_s=None, recording="")
    assert "<audio" not in page(attempt) and "Play key point" not in page(attempt)
    assert downloaded(attempt).namelist() == ["feedback.txt"]


def test_only_its_learner_can_delete_a_practice_attempt_and_its_files_go_too(cast, django_capture_on_commit_callbacks):
    practice, assigned = answer(cast.learner, cast.prompt), answer(cast.learner, cast.prompt, cast.assignment)
    downloaded(practice)
    files = Attempt.objects.values_list("recording", "playable").get(id=practice.id)
    assert all(map(default_storage.exists, files))
    assert post(assigned, "delete_attempt").status_code == 404
    assert signed_in(cast.teacher).post(url("delete_attempt", practice)).status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        post(practice, "delete_attempt")
    assert list(Attempt.objects.all()) == [assigned]
    assert not any(map(default_storage.exists, files))


@pytest.mark.parametrize("times", [[(0, 1), (1, 5), (5, 6)], [(0, 1), (1, 2), (2, 6)], [(0, 1), (1, 2), (5, 6)]])
def test_a_pause_falls_between_the_right_words_whichever_stretches_across_it(times):
    words = tuple(Word("word", start_s, end_s, 1) for start_s, end_s in times)
    assert pauses_in(Transcript(words, 6, ((0, 2), (5, 6)))) == [Pause(after_word=1, length_s=3)]
