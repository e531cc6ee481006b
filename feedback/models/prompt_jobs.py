from django.db import models
from django.utils import timezone

from feedback.models.accounts import User
from feedback.models.base import Addressable
from feedback.models.classes import Assignment
from feedback.models.prompts import PromptVersion


class PromptJob(Addressable):
    """Slow work on a prompt version. The row is what remembers it, so a lost message or worker only delays it."""

    class Kind(models.IntegerChoices):
        """The most urgent first."""

        TRIAL = 1  # Mark an answer that an author typed.
        SAMPLE = 2  # Mark the sample answer, for learners to see.
        CHECK = 3
        NARRATE = 4
        CONVERT = 5  # Make an author's audio playable in every browser.
        TRANSCRIBE = 6
        MARK_AGAIN = 7

    class State(models.TextChoices):
        WAITING = "waiting"
        WORKING = "working"
        DONE = "done"
        FAILED = "failed"

    kind = models.PositiveSmallIntegerField(choices=Kind)
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="jobs")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="prompt_jobs")
    author = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="prompt_jobs")
    answer = models.TextField(blank=True)  # Of a trial.
    result = models.JSONField(default=list)
    is_awaited = models.BooleanField(default=True)  # False for an import's jobs, until someone opens the prompt.

    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    asked_at = models.DateTimeField(default=timezone.now)
    lease = models.UUIDField(null=True, blank=True)
    lease_ends_at = models.DateTimeField(null=True, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.Kind(self.kind).label} {self.version_id}"

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.WAITING, self.State.WORKING)

    @property
    def has_failed(self) -> bool:
        return self.state == self.State.FAILED
