import uuid
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from feedback.actions import analyses, leases, recordings
from feedback.actions.answering import sweep, work_on_answers
from feedback.actions.attempts import start_attempt
from feedback.models import Attempt
from scoring.keypoints.remembering import RememberingDetector
from scoring.pipeline import analyse
from scoring.speech.transcriber import Load
from tests.support.cast import FULL_ANSWER, MIXED_ANSWER, answer, hand_in, make_assignment, make_prompt, signed_in
from tests.support.doubles import SPOKEN_ANSWER, FixedTranscriber, QuotingDetector, timed, work


def fresh(attempt):
    return Attempt.objects.get(id=attempt.id)


def let_leases_run_out():
    Attempt.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    sweep()


def speaking(learner, prompt):
    attempt = start_attempt(learner, prompt)
    recordings.add_chunk(attempt, uuid.uuid4(), 0, SPOKEN_ANSWER.read_bytes())
    return fresh(attempt)


def test_an_analysis_records_its_findings_features_and_models(cast):
    attempt = answer(cast.learner, cast.prompt)
    analysis = attempt.analysis
    assert [f.verdict for f in analysis.findings.order_by("wording__number")] == ["full", "partial", "wrong", "missing"]
    assert (attempt.coverage, analysis.detector, analysis.transcript.recogniser) == (0.375, "quoting", "fixed")
    assert 0 < analysis.features["stimulus_cosine.reading"] < 1


@pytest.mark.parametrize(
    ("heard", "advice"), [("", "We could not hear you"), ("Bees are nice.", "That was very short")]
)
def test_an_unscorable_answer_gets_advice_and_no_mark(cast, heard, advice):
    attempt = answer(cast.learner, cast.prompt, text=heard)
    assert (attempt.state, attempt.coverage) == ("unscorable", None)
    assert advice in signed_in(cast.learner).get(f"/attempts/{attempt.id}/").text


def test_chunks_that_are_not_audio_end_in_a_reason(cast):
    attempt, take = start_attempt(cast.learner, cast.prompt), uuid.uuid4()
    recordings.add_chunk(attempt, take, 0, b"not audio")
    work_on_answers(FixedTranscriber(""), QuotingDetector())
    recordings.stop(attempt, take, 1)
    work(MIXED_ANSWER)
    assert (fresh(attempt).state, fresh(attempt).reason) == ("unscorable", "unreadable")


def test_a_worker_that_lost_its_lease_changes_nothing(cast):
    attempt = hand_in(cast.learner, cast.prompt)
    [stale] = leases.claim(1)
    assert leases.claim(1) == []
    let_leases_run_out()
    work(MIXED_ANSWER)
    analyses.finish(stale, analyse(stale.version.for_scoring(), timed(FULL_ANSWER), QuotingDetector()), "late", "late")
    assert (fresh(attempt).coverage, attempt.transcripts.count()) == (0.375, 1)


def test_a_recording_that_kills_the_worker_fails_alone(cast):
    deadly, innocent = hand_in(cast.learner, cast.prompt), hand_in(cast.classmate, cast.prompt)
    assert leases.claim(4) == [deadly, innocent]
    for _ in range(leases.MAX_TRIES - 1):
        let_leases_run_out()
        assert leases.claim(4) == [deadly]
    let_leases_run_out()
    work(MIXED_ANSWER)
    assert (fresh(deadly).state, fresh(innocent).state) == ("failed", "done")
    assert "your recording is saved" in signed_in(cast.learner).get(f"/attempts/{deadly.id}/").text


def test_an_error_in_a_model_ends_in_failure_after_its_tries(cast):
    class Broken(QuotingDetector):
        def detect(self, *arguments):
            raise RuntimeError

    attempt, states = hand_in(cast.learner, cast.prompt), []
    for _ in range(leases.MAX_TRIES):
        work_on_answers(FixedTranscriber(MIXED_ANSWER), Broken())
        states.append(fresh(attempt).state)
    assert states == ["queued", "queued", "failed"]


def test_a_learner_who_has_stopped_goes_before_one_who_is_speaking(cast):
    still_speaking, stopped = speaking(cast.learner, cast.prompt), hand_in(cast.classmate, cast.prompt)
    work_on_answers(FixedTranscriber(MIXED_ANSWER), QuotingDetector())
    assert (fresh(stopped).state, fresh(still_speaking).draft_transcript) == ("done", None)


def test_what_was_heard_during_the_recording_is_carried_on_at_stop(cast):
    attempt, transcriber = speaking(cast.learner, cast.prompt), FixedTranscriber(MIXED_ANSWER)
    for _ in range(2):
        work_on_answers(transcriber, QuotingDetector())
    recordings.stop(attempt, attempt.take, 1)
    work_on_answers(transcriber, QuotingDetector())
    assert [(job.still_speaking, job.earlier.text) for job in transcriber.jobs] == [(True, ""), (False, MIXED_ANSWER)]


def test_the_server_cuts_a_test_at_its_length(cast):
    prompt = make_prompt(speak_s=5)
    assert answer(cast.learner, prompt, make_assignment(cast.classroom, prompt, mode="test")).duration_s == 7


def test_each_waiting_learner_sees_their_place(cast):
    attempts = [hand_in(learner, cast.prompt) for learner in (cast.learner, cast.classmate)]
    statuses = [signed_in(attempt.learner).get(f"/attempts/{attempt.id}/status/").json() for attempt in attempts]
    assert statuses == [{"state": "queued", "place": 1}, {"state": "queued", "place": 2}]


def test_the_load_goes_by_how_many_are_speaking_for_each_core(cast, monkeypatch):
    monkeypatch.setattr("feedback.actions.answering.CROWD_PER_CORE", 2)
    monkeypatch.setattr("feedback.actions.answering.usable_cores", lambda: 1)
    transcriber = FixedTranscriber(MIXED_ANSWER)
    for learner in (cast.learner, cast.classmate, cast.teacher):
        speaking(learner, cast.prompt)
        work_on_answers(transcriber, QuotingDetector())
    assert [job.load for job in transcriber.jobs] == [Load.LIGHT, Load.BUSY, Load.CROWDED]


@pytest.mark.parametrize(
    ("heard_at_stop", "passes"), [(MIXED_ANSWER, 1), (FULL_ANSWER, 2)], ids=["finished", "went on"]
)
def test_a_learner_who_stays_silent_is_marked_ahead(cast, heard_at_stop, passes):
    detector = Mock(wraps=QuotingDetector())
    detector.name = "counted"
    remembering, attempt = RememberingDetector(detector), speaking(cast.learner, cast.prompt)
    Attempt.objects.update(draft_transcript=timed(MIXED_ANSWER, duration_s=1).as_json())
    work_on_answers(FixedTranscriber(MIXED_ANSWER), remembering)
    assert detector.detect.call_count == 1
    recordings.stop(attempt, attempt.take, 1)
    work_on_answers(FixedTranscriber(heard_at_stop), remembering)
    assert detector.detect.call_count == passes
    assert fresh(attempt).coverage == answer(cast.classmate, cast.prompt, text=heard_at_stop).coverage
