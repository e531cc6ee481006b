from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from feedback.actions import leases, prompt_jobs, prompt_work
from feedback.actions.attempts import start_attempt
from feedback.actions.listenings import prepare_listening
from feedback.actions.prompt_changes import content_of
from feedback.actions.prompt_checks import marked_sample
from feedback.actions.prompt_storing import ChangedMeanwhile
from feedback.actions.prompts import save_prompt
from feedback.marking import mark
from feedback.models import Attempt, PromptJob, Review
from scoring.speech import synthesis
from tests.support.authoring import do_jobs, edit, points_of, stored, write
from tests.support.cast import KEY_POINTS, MIXED_ANSWER, answer, hand_in, make_assignment, signed_in
from tests.support.doubles import FixedTranscriber, QuotingDetector
from tests.support.prompt_files import mp3, wav

Kind, State = PromptJob.Kind, PromptJob.State


@pytest.fixture(autouse=True)
def piper(monkeypatch):
    monkeypatch.setattr(synthesis, "is_available", lambda: True)


@pytest.fixture
def messages(monkeypatch):
    sent = []
    monkeypatch.setattr(prompt_jobs, "enqueue", lambda task, queue: sent.append((task, queue)))
    return sent


def link(prompt, number):
    source = prompt.current_version().wordings.get(number=number).source
    return source.passage, source.start_s, source.end_s


def test_opening_a_prompt_links_its_points_at_once_and_has_it_spoken_once(cast, messages):
    for learner in (cast.learner, cast.classmate):
        start_attempt(learner, cast.prompt)
    assert messages == [("work_on_prompts", "background")]
    assert link(cast.prompt, 3) == ("And a jar of honey lasts for years.", None, None)
    do_jobs()
    assert link(cast.prompt, 3)[1:] == (1, 2)
    assert cast.prompt.current_version().recorded_listening().audio_s == 3


def test_without_piper_there_are_links_and_no_job(cast, monkeypatch):
    monkeypatch.setattr(synthesis, "is_available", lambda: False)
    start_attempt(cast.learner, cast.prompt)
    assert "growers pay" in link(cast.prompt, 2)[0]
    assert not PromptJob.objects.exists()


def test_an_assigned_prompt_keeps_its_audio_until_its_script_changes(cast):
    start_attempt(cast.learner, cast.prompt)
    do_jobs()
    edit(cast.administrator, cast.prompt, question="A mended question?")
    assert cast.prompt.current_version().recorded_listening().audio_s == 3
    assert link(cast.prompt, 3)[1:] == (1, 2)
    edit(cast.administrator, cast.prompt, listening="Honey lasts for years.")
    do_jobs()
    assert cast.prompt.current_version().recorded_listening().audio_s == 1


def test_uploaded_audio_becomes_a_script_that_can_be_corrected_without_hearing_it_again(cast):
    prompt = write(cast.teacher, audio=wav())
    do_jobs(heard="Good morning. Bees carry Poland.")
    assert stored(prompt).listening == "Good morning. Bees carry Poland."
    edit(cast.teacher, prompt, listening="Ada: Good morning. Bees carry pollen.")
    prepare_listening(prompt.current_version())
    assert link(prompt, 1) == ("Bees carry pollen.", 0.8, 2.0)
    assert not prompt_jobs.waiting(Kind).exists()


def test_a_prompt_that_someone_has_opened_goes_before_an_imports_backlog(cast):
    backlog, opened = write(cast.teacher, audio=mp3(1)), write(cast.teacher, audio=mp3(2))
    prepare_listening(opened.current_version())
    assert [job.version.prompt for job in prompt_jobs.waiting(Kind)] == [opened, backlog]


def test_the_sweep_makes_up_for_a_lost_message_and_a_killed_worker_a_few_times(cast, messages):
    def killed(job):
        raise SystemExit

    prepare_listening(cast.prompt.current_version())
    for _ in range(leases.MAX_TRIES):
        messages.clear()
        prompt_jobs.sweep()
        assert messages == [("work_on_prompts", "background")]
        with pytest.raises(SystemExit):
            prompt_jobs.carry_out(PromptJob.objects.get(), killed)
        PromptJob.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    prompt_jobs.sweep()
    teacher = signed_in(cast.teacher)
    assert "The work on this listening failed" in teacher.get(reverse("prompt", args=[cast.prompt.id])).text
    teacher.post(reverse("retry_prompt_audio", args=[cast.prompt.id]))
    do_jobs()
    assert PromptJob.objects.get().state == State.DONE


def test_a_check_and_a_trial_show_on_the_page(cast):
    teacher, address = signed_in(cast.teacher), reverse("prompt", args=[cast.prompt.id])
    teacher.post(reverse("check_prompt", args=[cast.prompt.id]))
    assert "Checking…" in teacher.post(address, {"answer": MIXED_ANSWER}, follow=True).text
    do_jobs()
    response = teacher.get(address)
    assert "Key point 4 was not found in the reading or the listening" in response.text
    assert [point.verdict for point in response.context["answer"].points] == ["full", "partial", "wrong", "missing"]
    assert signed_in(cast.other_teacher).get(address).context["answer"] is None


def test_a_check_gives_way_to_a_learner_who_stops_in_the_middle_of_it(cast):
    heard = []

    class Interrupted(QuotingDetector):
        def detect(self, question, words, key_points):
            heard.append(" ".join(words))
            if len(heard) == 1:
                hand_in(cast.learner, cast.prompt)
            return super().detect(question, words, key_points)

    prompt_jobs.ask(Kind.CHECK, cast.prompt.current_version())
    prompt_work.check_prompts(FixedTranscriber(MIXED_ANSWER), Interrupted())
    assert heard.index(MIXED_ANSWER) == 1 < len(heard) - 1


def test_the_sample_is_marked_once_it_is_asked_for(cast):
    assert marked_sample(cast.prompt.current_version()) is None
    do_jobs()
    assert marked_sample(cast.prompt.current_version()).coverage == 1


def test_marking_again_applies_the_new_version_to_one_assignment_and_keeps_corrections(cast):
    attempts = [answer(cast.learner, cast.prompt, cast.assignment) for _ in range(6)]
    elsewhere = answer(cast.learner, cast.prompt, make_assignment(cast.classroom, cast.prompt))
    pollen, _, _, wasps = points_of(cast.prompt)
    review = Review.objects.create(attempt=attempts[0])
    review.corrections.create(key_point_id=wasps["identity"], verdict="full")
    edit(cast.administrator, cast.prompt, [wasps, pollen])
    teacher, address = signed_in(cast.teacher), reverse("mark_again", args=[cast.assignment.id])
    assert signed_in(cast.other_teacher).post(address).status_code == 404
    assert "6 answers were marked before" in teacher.get(address).text
    assert "6 answers to go" in teacher.post(address, follow=True).text
    do_jobs()
    assert "Every answer is marked against the newest" in teacher.get(address).text
    assert [Attempt.objects.get(id=attempt.id).coverage for attempt in attempts] == [1.0] + [0.5] * 5
    assert attempts[0].transcripts.get().analyses.count() == 2
    assert [point.wording.text for point in mark(Attempt.objects.get(id=elsewhere.id)).points] == KEY_POINTS


def test_a_save_cannot_go_back_to_audio_that_has_just_been_converted(cast):
    version = write(cast.teacher, audio=wav()).current_version()
    do_jobs()
    with pytest.raises(ChangedMeanwhile):
        save_prompt(version, replace(content_of(version), question="Another?"))
