"""A long history for one learner, without recording or marking each answer."""

import copy
import uuid
from datetime import timedelta

from feedback.actions.listenings import link_sources
from feedback.models import Analysis, Attempt, Finding, Transcript


def repeat(attempt, places):
    """Later copies of a marked attempt, a minute apart: one for each (prompt, assignment) pair."""
    versions = {prompt: prompt.current_version() for prompt in {prompt for prompt, _ in places}}
    for version in versions.values():
        link_sources(version)
    attempts = []
    for minutes, (prompt, assignment) in enumerate(places, 1):
        twin = copy.copy(attempt)
        twin.id, twin.version, twin.assignment, twin.analysis = uuid.uuid4(), versions[prompt], assignment, None
        twin.created_at = twin.stopped_at = attempt.created_at + timedelta(minutes=minutes)
        attempts.append(twin)
    Attempt.objects.bulk_create(attempts)
    content, findings = attempt.analysis.transcript.content, list(attempt.analysis.findings.order_by("wording__number"))
    transcripts = Transcript.objects.bulk_create(Transcript(attempt=twin, content=content) for twin in attempts)
    analyses = Analysis.objects.bulk_create(Analysis(transcript=t, version=t.attempt.version) for t in transcripts)
    wordings = {version: list(version.wordings.all()) for version in versions.values()}
    Finding.objects.bulk_create(
        Finding(analysis=analysis, wording=wording, verdict=found.verdict, quality=0, confidence=1, spans=found.spans)
        for analysis in analyses
        for wording, found in zip(wordings[analysis.version], findings, strict=True)
    )
    for twin, analysis in zip(attempts, analyses, strict=True):
        twin.analysis = analysis
    Attempt.objects.bulk_update(attempts, ["analysis"])
    return attempts
