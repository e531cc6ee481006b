"""Setting assignments, and the rules that learners then meet."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from feedback.models import Assignment, Attempt, Narration, SourceLink
from tests.support.cast import KEY_POINTS, answer, hand_in, make_assignment, make_prompt, signed_in, spoken_file
from tests.support.doubles import SPOKEN_ANSWER, work

HOUR = timedelta(hours=1)


def save(teacher, target, prompts, **fields):
    page = reverse("edit_assignment" if isinstance(target, Assignment) else "new_assignment", args=[target.id])
    defaults = {"mode": "practice", "counting": "first", "prompts": [getattr(each, "id", each) for each in prompts]}
    return signed_in(teacher).post(page, defaults | fields)


def typed(moment):
    return f"{timezone.localtime(moment):%Y-%m-%dT%H:%M}"


def start(learner, assignment, prompt):
    """The attempt that the Start button leads to, if any."""
    response = signed_in(learner).post(reverse("start_assigned", args=[assignment.id, prompt.id]))
    return next((each for each in learner.attempts.all() if str(each.id) in response.get("Location", "")), None)


def extend(cast, assignment, until):
    data = {"extension-learner": cast.learner.id, "extension-due_at": typed(until)}
    return signed_in(cast.teacher).post(reverse("grant_extension", args=[assignment.id]), data, follow=True)


def release(cast, assignment):
    signed_in(cast.teacher).post(reverse("release_feedback", args=[assignment.id]))


@pytest.fixture
def exam(cast):
    return make_assignment(cast.classroom, cast.prompt, mode="test", attempts_allowed=1, due_at=timezone.now() + HOUR)


def test_an_assignment_keeps_its_order_and_the_schools_time(cast):
    prompts = [make_prompt(cast.teacher, title="Own"), cast.prompt, make_prompt()]
    save(cast.teacher, cast.classroom, prompts, opens_at="2030-07-01T09:00", due_at="2030-12-01T09:00")
    assignment = cast.classroom.assignments.get(title="Own")
    assert [each.prompt for each in assignment.assigned.all()] == prompts
    assert assignment.opens_at == datetime(2030, 7, 1, 7, tzinfo=UTC)
    assert assignment.due_at == datetime(2030, 12, 1, 8, tzinfo=UTC)
    assert (assignment.attempts_allowed, assignment.counting) == (None, "first")
    assert SourceLink.objects.filter(wording__version__prompt=prompts[0]).exists()
    assert (
        'value="2030-07-01T09:00"' in signed_in(cast.teacher).get(reverse("edit_assignment", args=[assignment.id])).text
    )
    assert start(cast.learner, assignment, cast.prompt) is None


def test_a_test_opens_at_once_with_one_attempt(cast):
    save(cast.teacher, cast.classroom, [cast.prompt], mode="test", hints_first="on")
    exam = cast.classroom.assignments.get(mode="test")
    assert (exam.attempts_allowed, exam.hints_first) == (1, False)
    assert start(cast.learner, exam, cast.prompt)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"prompts": []}, "at least one prompt"),
        ({"prompts": ["nonsense"]}, "“nonsense” is not a valid value"),
        ({"opens_at": "2030-01-02T09:00", "due_at": "2030-01-01T09:00"}, "due after it opens"),
        ({"due_at": "2030-03-31T02:30"}, "may be ambiguous or it may not exist"),
        ({"due_at": "0001-01-01T00:00"}, "Check the year"),
        ({"attempts_allowed": 0}, "greater than or equal to 1"),
    ],
)
def test_a_faulty_assignment_is_not_saved(cast, fields, message):
    assert message in save(cast.teacher, cast.classroom, **{"prompts": [cast.prompt]} | fields).text
    assert Assignment.objects.count() == 1


def test_a_colleagues_private_prompt_can_be_kept_but_not_found_or_assigned(cast):
    private, own = make_prompt(cast.other_teacher, title="Secret"), make_prompt(cast.teacher, title="Wasps")
    found = [
        signed_in(cast.teacher).get(reverse("prompt_choices"), {"q": q}).context["versions"] for q in ("", "WASP why")
    ]
    assert [[version.prompt for version in page] for page in found] == [[own, cast.prompt], [own]]
    refusal = save(cast.teacher, cast.classroom, [private]).text
    assert "no longer available" in refusal and "Secret" not in refusal
    assert save(cast.teacher, make_assignment(cast.classroom, private), [private, own]).status_code == 302


def test_answers_fix_the_mode_and_their_prompts_and_prevent_deletion(cast, exam):
    hand_in(cast.learner, cast.prompt, exam)
    assert "must stay" in save(cast.teacher, exam, [make_prompt()], mode="test").text
    save(cast.teacher, exam, [cast.prompt], mode="practice", title="Renamed")
    signed_in(cast.teacher).post(reverse("delete_assignment", args=[exam.id]))
    exam.refresh_from_db()
    assert (exam.title, exam.mode, exam.assigned.get().prompt) == ("Renamed", "test", cast.prompt)


def test_an_assignment_that_was_only_opened_can_be_deleted(cast):
    start(cast.learner, cast.assignment, cast.prompt)
    signed_in(cast.teacher).post(reverse("delete_assignment", args=[cast.assignment.id]))
    assert not Assignment.objects.exists()


def test_only_a_real_answer_uses_up_an_attempt(cast, exam):
    assert start(cast.learner, exam, cast.prompt) == start(cast.learner, exam, cast.prompt)
    assert answer(cast.learner, cast.prompt, exam, text="").state == "unscorable"
    Attempt.objects.filter(id=hand_in(cast.learner, cast.prompt, exam).id).update(state="failed")
    assert answer(cast.learner, cast.prompt, exam).state == "done"
    assert start(cast.learner, exam, cast.prompt) is None
    assert start(cast.classmate, exam, cast.prompt)


def test_editing_a_prompt_does_not_leave_two_attempts_open(cast):
    first = start(cast.learner, cast.assignment, cast.prompt)
    cast.prompt.versions.update(is_current=False)
    cast.prompt.versions.create(number=2, question="Why?")
    assert start(cast.learner, cast.assignment, cast.prompt) == cast.learner.attempts.get() != first


def test_late_practice_is_taken_and_marked_until_an_extension_covers_it(cast):
    homework = make_assignment(cast.classroom, cast.prompt, due_at=timezone.now() - HOUR / 2)
    attempt = hand_in(cast.learner, cast.prompt, homework)
    lateness = [attempt.late]
    for change in (
        lambda: extend(cast, homework, timezone.now() + HOUR),
        lambda: signed_in(cast.teacher).post(reverse("withdraw_extension", args=[homework.id, cast.learner.id])),
        lambda: save(cast.teacher, homework, [cast.prompt], due_at=typed(timezone.now() + HOUR)),
    ):
        change()
        lateness.append(Attempt.objects.get(id=attempt.id).late)
    assert lateness == [True, False, True, False]


def test_a_test_closes_when_due_except_under_an_extension(cast):
    exam = make_assignment(cast.classroom, cast.prompt, mode="test", due_at=timezone.now() - HOUR / 2)
    assert "must end after" in extend(cast, exam, exam.due_at - HOUR).text
    extend(cast, exam, timezone.now() + HOUR)
    assert start(cast.learner, exam, cast.prompt) and not start(cast.classmate, exam, cast.prompt)
    save(cast.teacher, exam, [cast.prompt], mode="test", due_at=typed(timezone.now() + 5 * HOUR))
    assert not exam.extensions.exists()


def test_a_test_plays_the_listening_once_and_practice_replays_it(cast, exam):
    def statuses(attempt):
        client, seen = signed_in(cast.learner), []
        for step in ("reading", "listening", "preparing", "listening"):
            client.post(reverse("attempt_step", args=[attempt.id, step]))
            seen.append(client.get(reverse("attempt_listening", args=[attempt.id])).status_code)
        return seen

    assert statuses(start(cast.learner, exam, cast.prompt)) == [404, 200, 404, 404]
    release(cast, exam)
    assert statuses(start(cast.learner, cast.assignment, cast.prompt)) == [200] * 4


def test_a_test_answer_that_overruns_its_clock_is_late(cast, exam):
    assert not hand_in(cast.classmate, cast.prompt, exam).late
    client, attempt, take = signed_in(cast.learner), start(cast.learner, exam, cast.prompt), uuid.uuid4()
    client.post(reverse("attempt_step", args=[attempt.id, "listening"]))
    cast.learner.attempts.update(must_stop_by=timezone.now())
    client.post(reverse("attempt_chunk", args=[attempt.id, take, 0]), SPOKEN_ANSWER.read_bytes(), "audio/ogg")
    client.post(reverse("attempt_stop", args=[attempt.id, take, 1]))
    assert cast.learner.attempts.get().late


def test_a_test_takes_no_upload_and_no_second_take(cast, exam):
    client, attempt = signed_in(cast.learner), start(cast.learner, exam, cast.prompt)
    assert client.post(reverse("attempt_upload", args=[attempt.id]), {"recording": spoken_file()}).status_code == 409
    client.post(reverse("attempt_discard", args=[attempt.id]))
    assert cast.learner.attempts.get() == attempt


def test_a_test_holds_its_feedback_and_its_prompts_until_released(cast):
    earlier = answer(cast.learner, cast.prompt)
    exam = make_assignment(cast.classroom, cast.prompt, mode="test")
    client, attempts = signed_in(cast.learner), [earlier, hand_in(cast.learner, cast.prompt, exam)]
    work("Bees carry pollen between flowers and that is all that I remember of it.")

    def shown():
        return [KEY_POINTS[0] in client.get(reverse("attempt", args=[attempt.id])).text for attempt in attempts]

    practise = reverse("start_practice", args=[cast.prompt.id])
    assert shown() == [False, False]
    assert client.post(practise).status_code == 404 and not start(cast.learner, cast.assignment, cast.prompt)
    assert signed_in(cast.stranger).post(practise).status_code == 302
    release(cast, exam)
    assert shown() == [True, True]
    assert client.post(practise).status_code == 302


def test_releasing_closes_a_test_except_under_an_extension(cast, exam):
    start(cast.classmate, exam, cast.prompt)
    release(cast, exam)
    extend(cast, exam, exam.due_at + HOUR)
    assert start(cast.learner, exam, cast.prompt) and not start(cast.classmate, exam, cast.prompt)


def test_accommodations_are_one_learners(cast, exam):
    Narration.objects.create(version=cast.prompt.current_version(), audio="listenings/bees.m4a", audio_s=9)
    opened_before = start(cast.learner, exam, cast.prompt)
    page = reverse("class_learner", args=[cast.learner.memberships.get().id])
    signed_in(cast.teacher).post(page, {"extra_time_percent": 50, "listening_transcript": "on"})

    def terms(learner):
        client, attempt = signed_in(learner), start(learner, exam, cast.prompt)
        client.post(reverse("attempt_step", args=[attempt.id, "listening"]))
        script = "growers pay" in client.get(reverse("attempt_listening", args=[attempt.id])).text
        return attempt.prepare_s, attempt.speak_s, script

    assert terms(cast.learner) == (45, 90, True)
    opened_before.delete()
    assert [terms(cast.learner), terms(cast.classmate)] == [(45, 90, True), (30, 60, False)]
