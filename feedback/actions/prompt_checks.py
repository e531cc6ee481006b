"""Checking a prompt, and marking its sample or an answer that an author typed."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from django.db import transaction

from feedback.actions import prompt_jobs
from feedback.marking import MarkedAnswer, MarkedWord, marked_point
from feedback.models import Attempt, PromptJob, PromptVersion, User
from feedback.queues import Queue
from scoring.keypoints.findings import Detector, Finding, Verdict
from scoring.prompt_checks import check_prompt
from scoring.speech.transcript import Transcript


@transaction.atomic
def ask_for_trial(version: PromptVersion, author: User, answer: str) -> None:
    version.jobs.filter(kind=PromptJob.Kind.TRIAL, author=author).delete()
    version.jobs.create(kind=PromptJob.Kind.TRIAL, author=author, answer=answer)
    prompt_jobs.wake(Queue.ANSWERS)


@dataclass(frozen=True)
class GivingWay:
    """A detector that lets every waiting learner go first, each time that it is used."""

    detector: Detector
    mark_answers: Callable[[], None]

    @property
    def name(self) -> str:
        return self.detector.name

    def detect(self, question: str, words: Sequence[str], key_points: Sequence[str]) -> list[Finding]:
        while Attempt.objects.filter(state=Attempt.State.QUEUED).exists():
            self.mark_answers()
        return self.detector.detect(question, words, key_points)


def check(job: PromptJob, detector: Detector) -> bool:
    prompt = job.version.for_scoring()
    if job.kind == PromptJob.Kind.CHECK:
        job.result = [asdict(concern) for concern in check_prompt(prompt, detector)]
    else:
        findings = detector.detect(prompt.question, _answer_of(job).split(), prompt.key_points)
        job.result = [{"verdict": finding.verdict, "spans": finding.spans} for finding in findings]
    return True


def marked_sample(version: PromptVersion) -> MarkedAnswer | None:
    """None until a worker has marked it, which the first call asks for."""
    if job := version.jobs.filter(kind=PromptJob.Kind.SAMPLE, state=PromptJob.State.DONE).first():
        return marked_answer(job)
    if version.sample:
        prompt_jobs.ask(PromptJob.Kind.SAMPLE, version)
    return None


def marked_answer(job: PromptJob) -> MarkedAnswer:
    transcript = Transcript.from_text(_answer_of(job))
    points = tuple(
        marked_point(wording, Verdict(found["verdict"]), map(tuple, found["spans"]), transcript.words)
        for wording, found in zip(job.version.wordings.all(), job.result, strict=True)
    )
    return MarkedAnswer(transcript, tuple(MarkedWord(*each) for each in enumerate(transcript.words)), points)


def _answer_of(job: PromptJob) -> str:
    return job.version.sample if job.kind == PromptJob.Kind.SAMPLE else job.answer
