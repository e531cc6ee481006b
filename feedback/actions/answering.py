"""The worker's round: mark the answers of those who have stopped, or else get ahead on those who are speaking."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from feedback.actions import analyses, leases
from feedback.actions.recordings import ask_for_work, hand_in_abandoned
from feedback.learning.coaching import coaching_before
from feedback.models import Attempt
from feedback.outages import is_outage
from scoring.errors import InputError
from scoring.keypoints.findings import Detector
from scoring.model_store import usable_cores
from scoring.pipeline import analyse
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcriber import Job, Load, Transcriber, needed_from_s
from scoring.speech.transcript import Transcript

logger = logging.getLogger(__name__)

BATCH = 4  # Learners heard together. More is cheaper for each, but keeps the first of them waiting.
CROWDED_BATCH = 8
CROWD_PER_CORE = 10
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
        _draft(transcriber, detector)


def sweep() -> None:
    """Pick up after browsers, workers and messages that went missing."""
    leases.give_up(leases.expired())
    hand_in_abandoned()
    for _ in range(Attempt.objects.filter(state=Attempt.State.QUEUED).count() + _behind().count()):
        ask_for_work()


def _mark(attempts: Sequence[Attempt], transcriber: Transcriber, detector: Detector) -> None:
    jobs = {}
    for attempt in attempts:
        analyses.announce(attempt)
        try:
            jobs[attempt] = _job(attempt)
        except InputError:
            analyses.finish_unreadable(attempt)
    for attempt, transcript in zip(jobs, transcriber.transcribe(list(jobs.values())), strict=True):
        result = analyse(attempt.version.for_scoring(), transcript, detector, coaching_before(attempt).texts)
        analyses.finish(attempt, result, transcriber.name, detector.name)


def _draft(transcriber: Transcriber, detector: Detector) -> None:
    load, jobs = _load(), {}
    longest_unheard = _behind().select_related("assignment").order_by(F("drafted_at").asc(nulls_first=True))
    for attempt in longest_unheard[: CROWDED_BATCH if load is Load.CROWDED else BATCH]:
        if not _behind().filter(id=attempt.id).update(drafted_at=timezone.now()):
            continue
        with suppress(InputError):  # Too little has arrived to be audio yet.
            jobs[attempt] = replace(_job(attempt), still_speaking=True, load=load)
    for attempt, draft in zip(jobs, transcriber.transcribe(list(jobs.values())), strict=True):
        if draft != jobs[attempt].earlier:
            Attempt.objects.filter(id=attempt.id).update(draft_transcript=draft.as_json())
        if load is Load.LIGHT and _has_stayed_silent(jobs[attempt].earlier, draft):
            # The detector remembers, so if the learner has finished, nothing is left to do at Stop.
            analyse(attempt.version.for_scoring(), draft, detector)


def _has_stayed_silent(earlier: Transcript, draft: Transcript) -> bool:
    return draft.heard_until_s > earlier.heard_until_s and draft.speech == earlier.speech


def _load() -> Load:
    speakers_per_core = Attempt.objects.speaking().count() / usable_cores()
    if speakers_per_core <= 1:
        return Load.LIGHT
    return Load.BUSY if speakers_per_core <= CROWD_PER_CORE else Load.CROWDED


def _behind() -> QuerySet[Attempt]:
    """Recordings with chunks that no worker has looked at."""
    return Attempt.objects.speaking().filter(Q(drafted_at=None) | Q(drafted_at__lt=F("last_chunk_at")))


def _job(attempt: Attempt) -> Job:
    earlier = Transcript.from_json(attempt.draft_transcript) if attempt.draft_transcript else Transcript()
    samples = decode(attempt.recorded_bytes(), needed_from_s(earlier))
    if attempt.is_test:
        samples = samples[: (attempt.speak_s + TEST_OVERRUN_S) * SAMPLE_RATE]
    return Job(samples, earlier)
