from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feedback.models.accounts import User
from feedback.models.base import Addressable
from feedback.models.classes import Assignment
from feedback.models.prompts import PromptVersion
from scoring.pipeline import Reason

UNREADABLE = "unreadable"  # A reason beside the pipeline's own: the recording could not be decoded.
STILL_SPEAKING = timedelta(seconds=10)  # Since the last chunk.


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def used(self) -> Self:
        """The attempts that use up an allowance and can count. A technical failure does neither."""
        under_way_or_marked = [Attempt.State.QUEUED, Attempt.State.ANALYSING, Attempt.State.DONE]
        return self.filter(models.Q(state__in=under_way_or_marked) | models.Q(reason=Reason.TOO_FEW_WORDS))

    def unspoken(self) -> Self:
        """Opened, but with nothing recorded: deleting one loses no answer."""
        return self.filter(state=Attempt.State.RECORDING, take=None)

    def spoken(self) -> Self:
        return self.exclude(state=Attempt.State.RECORDING, take=None)

    def speaking(self) -> Self:
        return self.filter(state=Attempt.State.RECORDING, last_chunk_at__gt=timezone.now() - STILL_SPEAKING)

    def with_marks(self) -> Self:
        """Fetch all that `feedback.marking.mark` reads, in a fixed number of queries."""
        return self.select_related("analysis__transcript", "analysis__version", "review").prefetch_related(
            "analysis__findings", "analysis__version__wordings", "review__corrections", "review__word_fixes"
        )


class Attempt(Addressable):
    class State(models.TextChoices):
        RECORDING = "recording", _("Not finished")
        QUEUED = "queued", _("Waiting")
        ANALYSING = "analysing", _("Being marked")
        DONE = "done", _("Marked")
        UNSCORABLE = "unscorable", _("Could not be marked")
        FAILED = "failed", _("Technical problem")

    class Step(models.TextChoices):
        """Where the learner is while the state is `recording`, in order."""

        MICROPHONE = "microphone", _("Microphone")
        READING = "reading", _("Read")
        LISTENING = "listening", _("Listen")
        PREPARING = "preparing", _("Prepare")
        SPEAKING = "speaking", _("Speak")

    learner = models.ForeignKey(User, models.CASCADE, related_name="attempts")
    version = models.ForeignKey(PromptVersion, models.PROTECT, related_name="attempts")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, blank=True, related_name="attempts")
    state = models.CharField(max_length=10, choices=State, default=State.RECORDING)
    reason = models.CharField(max_length=30, blank=True)  # Why it is unscorable.

    step = models.CharField(max_length=10, choices=Step, default=Step.MICROPHONE)
    step_started_at = models.DateTimeField(null=True, blank=True)
    prepare_s = models.PositiveSmallIntegerField()  # With this learner's extra time.
    speak_s = models.PositiveSmallIntegerField()
    must_stop_by = models.DateTimeField(null=True, blank=True)  # In a test, set when its clock starts.
    notes = models.TextField(blank=True)

    # Names the one run of the recorder that chunks are taken from, so that two tabs cannot mix theirs.
    take = models.UUIDField(null=True, blank=True)
    last_chunk_at = models.DateTimeField(null=True, blank=True)
    chunk_count = models.PositiveIntegerField(null=True, blank=True)  # As the browser reported it at Stop.
    is_whole = models.BooleanField(default=False)  # False while more chunks may yet come, even after it is marked.
    stopped_at = models.DateTimeField(null=True, blank=True)
    late = models.BooleanField(default=False)
    recording = models.FileField(upload_to="recordings", blank=True)  # As the learner's device made it.
    playable = models.FileField(upload_to="recordings", blank=True)
    duration_s = models.FloatField(null=True, blank=True)
    audio_deleted = models.BooleanField(default=False)  # The school keeps audio for a limited time.

    # What was transcribed while the learner spoke. Losing it costs only time.
    draft_transcript = models.JSONField(null=True, blank=True)
    drafted_at = models.DateTimeField(null=True, blank=True)

    lease = models.UUIDField(null=True, blank=True)
    lease_ends_at = models.DateTimeField(null=True, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)

    analysis = models.OneToOneField("Analysis", models.SET_NULL, null=True, blank=True, related_name="+")  # The newest.
    coverage = models.FloatField(null=True, blank=True)  # Of that analysis, with corrections; stored for the tables.
    feedback_read_at = models.DateTimeField(null=True, blank=True)  # A later review is news to the learner.

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["state", "stopped_at"], name="attempts_in_queue_order"),
            models.Index(fields=["learner", "created_at"], name="attempts_of_a_learner"),
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def is_test(self) -> bool:
        return self.assignment is not None and self.assignment.is_test

    @property
    def is_waiting(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.ANALYSING)

    @property
    def has_audio(self) -> bool:
        return bool(self.duration_s) and not self.audio_deleted

    def recorded_bytes(self) -> bytes:
        """The recording, or as much of it as has arrived without a gap."""
        if self.is_whole:
            with self.recording.open("rb") as file:
                return bytes(file.read())
        chunks = self.chunks.order_by("number").values_list("number", "data")
        return b"".join(data for expected, (number, data) in enumerate(chunks) if number == expected)

    def place_in_queue(self) -> int:
        """One for the next to be marked."""
        return Attempt.objects.filter(state=self.State.QUEUED, stopped_at__lt=self.stopped_at).count() + 1


class Chunk(models.Model):
    """A piece of a recording. Chunks are rows until they are joined, so that any web process can take the next."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="chunks")
    number = models.PositiveIntegerField()  # From 0.
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "number"], name="one_chunk_per_number")]

    def __str__(self) -> str:
        return f"Chunk {self.number} of {self.attempt_id}"
