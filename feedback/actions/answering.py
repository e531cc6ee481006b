"""The worker's round: mark the answers of those who have stopped, or else get ahead on those who are speaking."""

import logging
from collections.abc import Sequence

from django.db.models import F, Q
from django.utils import timezone

from feedback.actions import analyses, leases
from feedback.actions.recordings import ask_for_work, hand_in_abandoned
from feedback.learning.coaching import coaching_before
from feedback.models import Attempt
from feedback.outages import is_outage
from scoring.errors import InputError
from scoring.keypoints.findings import Detector
from scoring.pipeline import analyse
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcriber import Job, Transcriber
from scoring.speech.transcript import Transcript

logger = logging.getLogger(__name__)

BATCH = 4  # Learners heard together. More is cheaper for each, but keeps the first of them waiting.
TEST_OVERRUN_S = 2  # A test's recording is cut this long after its time is up.


def work_on_answers(transcriber: Transcriber, detector: Detector) -> None:
    if attempts := leases.claim(BATCH):
        try:
            with leases.renewing([leases.still_held(attempt) for attempt in attempts]):
                _mark(attempts, transcriber, detector)
        except Exception as error:
            logger.exception("Could not mark %s.", ", ".join(map(str, attempts)))
            for attempt in attempts:
                if is_outage(error):  # Not the recording's fault, so it costs no try. It waits out its lease.
                    leases.still_held(attempt).update(tries=F("tries") - 1)
                else:
                    leases.give_up(leases.still_held(attempt))
                    ask_for_work()
    else:
        _draft(transcriber)


def sweep() -> None:
    """Pick up after browsers, workers and messages that went missing."""
    leases.give_up(leases.expired())
    hand_in_abandoned()
    for _ in range(Attempt.objects.filter(state=Attempt.State.QUEUED).count()):
        ask_for_work()


def _mark(attempts: Sequence[Attempt], transcriber: Transcriber, detector: Detector) -> None:
    jobs = {}
    for attempt in attempts:
        analyses.announce(attempt)
        try:
            jobs[attempt] = _job(attempt, still_speaking=False)
        except InputError:
            analyses.finish_unreadable(attempt)
    for attempt, transcript in zip(jobs, transcriber.transcribe(list(jobs.values())), strict=True):
        result = analyse(attempt.version.for_scoring(), transcript, detector, coaching_before(attempt).texts)
        analyses.finish(attempt, result, transcriber.name, detector.name)


def _draft(transcriber: Transcriber) -> None:
    speaking = Attempt.objects.filter(state=Attempt.State.RECORDING, last_chunk_at__isnull=False)
    behind = speaking.filter(Q(drafted_at=None) | Q(drafted_at__lt=F("last_chunk_at")))
    jobs = {}
    for attempt in behind.select_related("assignment").order_by(F("drafted_at").asc(nulls_first=True))[:BATCH]:
        if not behind.filter(id=attempt.id).update(drafted_at=timezone.now()):
            continue
        try:
            jobs[attempt] = _job(attempt, still_speaking=True)
        except InputError:
            continue  # Too little has arrived to be audio yet.
    for attempt, draft in zip(jobs, transcriber.transcribe(list(jobs.values())), strict=True):
        if draft != jobs[attempt].earlier:
            Attempt.objects.filter(id=attempt.id).update(draft_transcript=draft.as_json())


def _job(attempt: Attempt, still_speaking: bool) -> Job:
    samples = decode(attempt.recorded_bytes())
    if attempt.is_test:
        samples = samples[: (attempt.speak_s + TEST_OVERRUN_S) * SAMPLE_RATE]
    earlier = Transcript.from_json(attempt.draft_transcript) if attempt.draft_transcript else Transcript()
    return Job(samples, earlier, still_speaking)
