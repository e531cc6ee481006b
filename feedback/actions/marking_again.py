"""Marking an assignment's answers against the newest versions of its prompts. Nothing is transcribed again."""

from django.db import transaction
from django.db.models import QuerySet

from feedback.actions import prompt_jobs
from feedback.actions.analyses import add_analysis
from feedback.actions.listenings import prepare_listening
from feedback.marking import mark
from feedback.models import Assignment, Attempt, Prompt, PromptJob
from feedback.models.attempts import AttemptQuerySet
from scoring.keypoints.findings import Detector
from scoring.pipeline import Analysis, analyse

ANSWERS_AT_A_TIME = 5  # Then the worker looks whether a listening is waiting to be spoken.


def outdated_attempts(assignment: Assignment) -> AttemptQuerySet:
    return Attempt.objects.filter(assignment=assignment, state=Attempt.State.DONE, analysis__version__is_current=False)


def jobs_of(assignment: Assignment) -> QuerySet[PromptJob]:
    return assignment.prompt_jobs.filter(kind=PromptJob.Kind.MARK_AGAIN, version__is_current=True)


@transaction.atomic
def ask_to_mark_again(assignment: Assignment) -> None:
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
        result = analyse(prompt, answer.transcript, detector)
        if result.unscorable:  # A teacher has struck out nearly all its words.
            result = analyse(prompt, attempt.analysis.transcript.load(), detector)
        _store(attempt, job, result, detector.name)
    return not behind.exists()


@transaction.atomic
def _store(attempt: Attempt, job: PromptJob, result: Analysis, detector: str) -> None:
    """Unless more of the recording has arrived meanwhile, and been marked."""
    assert attempt.analysis is not None
    unchanged = Attempt.objects.select_for_update().filter(id=attempt.id, analysis=attempt.analysis)
    if unchanged.filter(state=Attempt.State.DONE).first():
        add_analysis(attempt.analysis.transcript, job.version, result, detector)
