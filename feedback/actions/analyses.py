"""Storing what the models found."""

from django.db import transaction

from feedback.actions import leases
from feedback.marking import mark
from feedback.models import Attempt, Finding, Measures, PromptVersion, Transcript
from feedback.models.attempts import UNREADABLE
from feedback.nudges import nudge
from scoring import pipeline
from scoring.flags import combined


@transaction.atomic
def finish(attempt: Attempt, result: pipeline.Analysis, recogniser: str, detector: str) -> None:
    """End a claimed attempt with its analysis, unless the lease has passed to someone else."""
    ended = leases.still_held(attempt).update(
        state=Attempt.State.UNSCORABLE if result.unscorable else Attempt.State.DONE,
        reason=result.unscorable or "",
        duration_s=result.transcript.heard_until_s,
        playable="",
        lease=None,
        draft_transcript=None,
    )
    if not ended:
        return
    if stale := attempt.playable.name:  # Of the part that was marked before more chunks came.
        transaction.on_commit(lambda: attempt.playable.storage.delete(stale))
    transcript = attempt.transcripts.create(recogniser=recogniser, content=result.transcript.as_json())
    add_analysis(transcript, attempt.version, result, detector)


def finish_unreadable(attempt: Attempt) -> None:
    leases.still_held(attempt).update(state=Attempt.State.UNSCORABLE, reason=UNREADABLE, lease=None)
    announce(attempt)


@transaction.atomic
def add_analysis(transcript: Transcript, version: PromptVersion, result: pipeline.Analysis, detector: str) -> None:
    """Make this the attempt's newest analysis. A teacher's review stays as it is."""
    heard = () if result.unscorable else _audio_flags(transcript)
    analysis = transcript.analyses.create(
        version=version,
        detector=detector,
        features=result.features,
        flags=combined(result.flags, heard),
        copied=result.copied,
    )
    if not result.unscorable:
        Finding.objects.bulk_create(
            Finding(
                analysis=analysis,
                wording=wording,
                verdict=finding.verdict,
                quality=finding.quality,
                confidence=finding.confidence,
                spans=finding.spans,
            )
            for wording, finding in zip(version.wordings.all(), result.findings, strict=True)
        )
    Attempt.objects.filter(id=transcript.attempt_id).update(analysis=analysis)
    update_coverage(transcript.attempt)


def update_coverage(attempt: Attempt) -> None:
    """Call this after any change to an attempt's analysis or corrections."""
    stored = Attempt.objects.filter(id=attempt.id)
    answer = mark(stored.with_marks().get())
    stored.update(coverage=answer.coverage if answer else None)
    announce(attempt)


def announce(attempt: Attempt) -> None:
    nudge(attempt.id)
    if attempt.assignment_id:
        nudge(attempt.assignment_id)


def _audio_flags(transcript: Transcript) -> list[str]:
    """List the transcript for the second stage, and hold its row so that no flag slips past a new analysis."""
    measures, _ = Measures.objects.select_for_update().get_or_create(transcript=transcript)
    return list(measures.flags)
