"""What running an installation needs beside the school's work."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feedback.models.accounts import User
from feedback.models.classes import Classroom


class AuditEntry(models.Model):
    """Who changed a mark, took data out or erased it. People are links, never text, so that erasing one is complete."""

    class Event(models.TextChoices):
        MARK_CHANGED = "mark", _("Mark changed")
        EXPORTED = "export", _("Export")
        ERASED = "erasure", _("Erasure")
        SETTING_CHANGED = "setting", _("Setting changed")

    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    event = models.CharField(max_length=10, choices=Event)
    detail = models.TextField()
    by_server = models.BooleanField(default=False)  # A command or a timer. Otherwise, no actor means an erased one.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="audited_acts")
    person = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="audit_entries")
    classroom = models.ForeignKey(Classroom, models.SET_NULL, null=True, blank=True, related_name="audit_entries")
    attempt = models.ForeignKey("Attempt", models.SET_NULL, null=True, blank=True, related_name="audit_entries")

    def __str__(self) -> str:
        return self.detail


class Retention(models.Model):
    """How long learners' audio is kept. Without a row, it is kept for ever."""

    audio_days = models.PositiveSmallIntegerField(validators=[MinValueValidator(1), MaxValueValidator(3650)])

    def __str__(self) -> str:
        return f"{self.audio_days} days"


class PendingDeletion(models.Model):
    """A file whose row has gone. Storage has no transactions, so this remembers the file until it has gone too."""

    name = models.CharField(max_length=255)

    def __str__(self) -> str:
        return self.name


class SchoolWeights(models.Model):
    """The detector that the school trained, where every worker can fetch it. The newest row counts."""

    created_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64, blank=True)  # Empty: the school went back to the shipped weights.
    archive = models.FileField(upload_to="weights", blank=True)

    def __str__(self) -> str:
        return self.digest


class Heartbeat(models.Model):
    """When a worker was last known to be alive."""

    host = models.CharField(max_length=255)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "queue"], name="one_heartbeat_per_worker")]

    def __str__(self) -> str:
        return f"{self.queue} on {self.host}"
