"""The workers' rounds of jobs on prompts. Models are passed as functions, so only those that are needed get loaded."""

import time
from collections.abc import Callable
from functools import partial

from feedback.actions import listening_work, marking_again, prompt_checks, prompt_jobs
from feedback.actions.answering import work_on_answers
from feedback.models import PromptJob
from feedback.queues import Queue
from scoring.keypoints.findings import Detector
from scoring.speech.transcriber import Transcriber

ROUND_S = 120  # Then other background work has its turn.


def check_prompts(transcriber: Transcriber, detector: Detector) -> None:
    giving_way = prompt_checks.GivingWay(detector, partial(work_on_answers, transcriber, detector))
    _round(Queue.ANSWERS, partial(prompt_checks.check, detector=giving_way), longest_s=0)


def work_on_prompts(transcriber: Callable[[], Transcriber], detector: Callable[[], Detector]) -> None:
    def work(job: PromptJob) -> bool:
        match job.kind:
            case PromptJob.Kind.NARRATE:
                return listening_work.narrate(job)
            case PromptJob.Kind.CONVERT:
                return listening_work.convert(job)
            case PromptJob.Kind.TRANSCRIBE:
                return listening_work.transcribe(job, transcriber())
        return marking_again.mark_some_again(job, detector())

    _round(Queue.BACKGROUND, work, ROUND_S)


def _round(queue: Queue, work: Callable[[PromptJob], bool], longest_s: float) -> None:
    """Jobs of one kind only: the background process is replaced between rounds, and so never holds two models."""
    waiting, started = prompt_jobs.waiting(prompt_jobs.KINDS[queue]), time.monotonic()
    job = first = waiting.first()
    while job and first:
        prompt_jobs.carry_out(job, work)
        job = waiting.first()
        if job and (job.kind != first.kind or time.monotonic() - started >= longest_s):
            prompt_jobs.wake(queue)
            return
