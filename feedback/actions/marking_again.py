"""Marking an assignment's answers against the newest versions of its prompts. Nothing is transcribed again."""

from dataclasses import dataclass

from django.db import transaction

from feedback.actions import audit, prompt_jobs
from feedback.actions.analyses import add_analysis
from feedback.actions.listenings import prepare_listening
from feedback.learning.coaching import coaching_before
from feedback.marking import mark
from feedback.models import Assignment, Attempt, Prompt, PromptJob, User
from feedback.models.attempts import AttemptQuerySet
from scoring.keypoints.findings import Detector
from scoring.pipeline import Analysis, analyse

ANSWERS_AT_A_TIME = 5  # Then the worker looks whether a listening is waiting to be spoken.


def outdated_attempts(assignment: Assignment) -> AttemptQuerySet:
    return Attempt.objects.filter(assignment=assignment, state=Attempt.State.DONE, analysis__version__is_current=False)


@dataclass(frozen=True)
class Progress:
    outdated: int  # Answers whose marks are against an earlier version.
    is_pending: bool
    has_failed: bool


def progress(assignment: Assignment) -> Progress:
    outdated = outdated_attempts(assignment).count()
    jobs = list(assignment.prompt_jobs.filter(version__is_current=True)) if outdated else []
    return Progress(outdated, any(job.is_pending for job in jobs), any(job.has_failed for job in jobs))


@transaction.atomic
def ask_to_mark_again(assignment: Assignment, teacher: User) -> None:
    if count := outdated_attempts(assignment).count():
        detail = f"{count} answers to be marked again, against edited prompts"
        audit.record(teacher, audit.Event.MARK_CHANGED, detail, classroom=assignment.classroom)
    for prompt in Prompt.objects.filter(id__in=outdated_attempts(assignment).values("version__prompt")).order_by("id"):
        version = prompt.hold_current_version()
        prepare_listening(version)
        prompt_jobs.ask(PromptJob.Kind.MARK_AGAIN, version, assignment, insist=True)


def mark_some_again(job: PromptJob, detector: Detector) -> bool:
    """Returns whether they are all done."""
    behind = Attempt.objects.filter(
        assignment=job.assignment_id,
        state=Attempt.State.DONE,
        analysis__version__prompt=job.version.prompt_id,
        analysis__version__number__lt=job.version.number,
    )
    prompt = job.version.for_scoring()
    for attempt in behind.with_marks().order_by("stopped_at")[:ANSWERS_AT_A_TIME]:
        answer = mark(attempt)
        assert answer is not None and attempt.analysis is not None
        shown = coaching_before(attempt).texts
        result = analyse(prompt, answer.transcript, detector, shown)
        if result.unscorable:  # A teacher has struck out nearly all its words.
            result = analyse(prompt, attempt.analysis.transcript.load(), detector, shown)
        _store(attempt, job, result, detector.name)
    return not behind.exists()


@transaction.atomic
def _store(attempt: Attempt, job: PromptJob, result: Analysis, detector: str) -> None:
    """Unless more of the recording has arrived meanwhile, and been marked."""
    assert attempt.analysis is not None
    unchanged = Attempt.objects.select_for_update().filter(id=attempt.id, analysis=attempt.analysis)
    if unchanged.filter(state=Attempt.State.DONE).first():
        add_analysis(attempt.analysis.transcript, job.version, result, detector)
