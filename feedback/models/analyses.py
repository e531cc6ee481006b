"""What the models made of a recording. These rows are added to, and only flags change: the audio's come later."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feedback.models.attempts import Attempt
from feedback.models.prompts import PromptVersion, Wording
from scoring.keypoints.findings import Verdict
from scoring.speech import transcript as speech

VERDICT_LABELS = {
    Verdict.FULL: _("Covered"),
    Verdict.PARTIAL: _("Partly covered"),
    Verdict.WRONG: _("Said wrongly"),
    Verdict.MISSING: _("Missing"),
}
VERDICT_CHOICES = [(verdict.value, label) for verdict, label in VERDICT_LABELS.items()]


class Transcript(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="transcripts")
    created_at = models.DateTimeField(default=timezone.now)
    recogniser = models.CharField(max_length=500)
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Transcript of {self.attempt_id}"

    def load(self) -> speech.Transcript:
        return speech.Transcript.from_json(self.content)


class Analysis(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="analyses")
    # The attempt's own version, or a newer one if it was marked again.
    version = models.ForeignKey(PromptVersion, models.PROTECT, related_name="analyses")
    created_at = models.DateTimeField(default=timezone.now)
    detector = models.CharField(max_length=500)
    features = models.JSONField(default=dict)
    flags = models.JSONField(default=list)
    copied = models.JSONField(default=list)  # Half-open ranges of word indices.

    def __str__(self) -> str:
        return f"Analysis {self.pk}"


class Finding(models.Model):
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="findings")
    wording = models.ForeignKey(Wording, models.PROTECT, related_name="findings")
    verdict = models.CharField(max_length=10, choices=VERDICT_CHOICES)
    quality = models.FloatField()
    confidence = models.FloatField()
    spans = models.JSONField(default=list)  # Half-open ranges of word indices.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["analysis", "wording"], name="one_finding_per_key_point")]

    def __str__(self) -> str:
        return self.verdict
