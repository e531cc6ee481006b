from django.db import models
from django.utils import timezone

from feedback.models.accounts import User
from feedback.models.prompts import PromptVersion, Wording


class Sighting(models.Model):
    """The first time that a learner was shown part of a prompt's answer. Deleting an attempt does not unsee it."""

    class Kind(models.TextChoices):
        HINT = "hint"  # A key point's source, and its author's hint.
        POINT = "point"
        SAMPLE = "sample"

    learner = models.ForeignKey(User, models.CASCADE, related_name="sightings")
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="sightings")
    wording = models.ForeignKey(Wording, models.CASCADE, null=True, blank=True, related_name="sightings")
    kind = models.CharField(max_length=10, choices=Kind)
    seen_at = models.DateTimeField(default=timezone.now)
    was_asked_for = models.BooleanField(default=False)  # Then "hints first" does not cover it up again.

    class Meta:
        indexes = [models.Index(fields=["learner", "version"], name="sightings_of_a_version")]
        constraints = [
            models.UniqueConstraint(fields=["learner", "wording", "kind"], name="one_sighting_per_wording"),
            models.UniqueConstraint(
                fields=["learner", "version"], condition=models.Q(wording=None), name="one_sighting_per_sample"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} seen by {self.learner_id}"
