from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.accounts import User
from feedback.models.base import Addressable
from scoring import prompt as scoring
from scoring.prompt import MAX_TIMING_S

if TYPE_CHECKING:
    from feedback.models.sources import Narration


class Prompt(Addressable):
    """How a prompt is filed and who may use it. What learners meet is in its versions."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        PUBLISHED = "published", _("Published")
        ARCHIVED = "archived", _("Archived")

    slug = models.CharField(max_length=200)  # The `id` of imports and exports.
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="prompts")  # None: school's.
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=100, blank=True)
    level = models.CharField(max_length=20, blank=True)
    tags = models.JSONField(default=list, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    shared = models.BooleanField(default=False)  # With the whole school, rather than the owner's classes.
    revision = models.PositiveIntegerField(default=0)  # Counts saves, so that one cannot silently undo another.
    bank_edition = models.CharField(max_length=64, blank=True)  # Of the bank that wrote it; empty once it is edited.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "slug"], name="one_slug_per_owner"),
            models.UniqueConstraint(fields=["slug"], condition=models.Q(owner=None), name="one_slug_in_bank"),
        ]

    def __str__(self) -> str:
        return self.title

    def current_version(self) -> PromptVersion:
        return self.versions.get(is_current=True)

    def hold_current_version(self) -> PromptVersion:
        """The current version, which no author can replace before this transaction ends."""
        Prompt.objects.select_for_update(no_key=True).get(id=self.id)
        return self.current_version()


class PromptVersion(Addressable):
    """A prompt's materials as they were. Frozen once an attempt or an analysis points at it."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    question = models.TextField()
    reading = models.TextField(blank=True)
    listening = models.TextField(blank=True)
    sample = models.TextField(blank=True)
    audio = models.FileField(upload_to="listenings", blank=True)  # The author's own, in a form that browsers play.
    audio_s = models.FloatField(default=0)
    audio_digest = models.CharField(max_length=64, blank=True)  # Of the file as it was given, before any conversion.
    picture = models.FileField(upload_to="pictures", blank=True)
    picture_description = models.TextField(blank=True)
    prepare_s = models.PositiveSmallIntegerField(default=30)
    speak_s = models.PositiveSmallIntegerField(default=60)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["prompt", "number"], name="one_version_per_number"),
            models.UniqueConstraint(fields=["prompt"], condition=models.Q(is_current=True), name="one_current_version"),
            models.CheckConstraint(
                condition=models.Q(prepare_s__lte=MAX_TIMING_S, speak_s__range=(1, MAX_TIMING_S)),
                name="timings_in_range",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.prompt}, version {self.number}"

    def recorded_listening(self) -> PromptVersion | Narration | None:
        """Whichever has the listening's `audio` and `audio_s`: the author's own, else the synthetic voice's."""
        if self.audio:
            return self
        narration = getattr(self, "narration", None)
        return narration if narration and narration.audio else None

    def for_scoring(self) -> scoring.Prompt:
        return scoring.Prompt(
            question=self.question,
            key_points=tuple(wording.text for wording in self.wordings.all()),
            reading=self.reading,
            listening=self.listening,
            sample=self.sample,
        )


class KeyPoint(Addressable):
    """The identity that a key point keeps when it is reworded or moved, so that class results stay together."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="key_points")

    def __str__(self) -> str:
        return str(self.id)


class Wording(models.Model):
    """A key point as one version has it."""

    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="wordings")
    key_point = models.ForeignKey(KeyPoint, models.CASCADE, related_name="wordings")
    number = models.PositiveSmallIntegerField()  # From 1, as shown.
    text = models.TextField()
    weight = models.FloatField(default=1)
    hint = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["version", "key_point"], name="one_wording_per_key_point"),
            models.UniqueConstraint(fields=["version", "number"], name="one_wording_per_number"),
            models.CheckConstraint(condition=models.Q(weight__gt=0), name="weight_is_positive"),
        ]

    def __str__(self) -> str:
        return self.text
