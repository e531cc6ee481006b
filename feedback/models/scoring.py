"""The second stage's measures, and the scoring models fitted to the school's ratings."""

from django.db import models
from django.utils import timezone

from feedback.models.analyses import Transcript


class Work(models.Model):
    """Slow work that the row itself remembers, so that a lost message or worker only delays it."""

    done_at = models.DateTimeField(null=True, blank=True, db_index=True)
    lease_ends_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveSmallIntegerField(default=0)  # Also tells one worker's lease from the next one's.

    class Meta:
        abstract = True


class Measures(Work):
    """What the audio of a transcript says. It stays empty if the recording could not be measured."""

    transcript = models.OneToOneField(Transcript, models.CASCADE, related_name="measures")
    features = models.JSONField(default=dict)
    flags = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Measures of transcript {self.transcript_id}"


class Fit(Work):
    """One fitting of the scoring model. The newest with a report is in use. It names no learner."""

    source = models.CharField(max_length=255, blank=True)  # A file's name, or empty for the ratings in the database.
    problem = models.TextField(blank=True)  # Why there is no report.
    report = models.JSONField(null=True, blank=True)
    regressions = models.JSONField(default=list)
    content_models = models.JSONField(default=dict)  # By the prompt's fingerprint.

    def __str__(self) -> str:
        return f"Fit {self.pk}"
