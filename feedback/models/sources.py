"""What is derived from a prompt version. It sits outside the version, so making it changes nothing that is frozen."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.prompts import PromptVersion, Wording


class Narration(models.Model):
    """The listening script in a synthetic voice, for a version with no audio of its own."""

    version = models.OneToOneField(PromptVersion, models.CASCADE, related_name="narration")
    audio = models.FileField(upload_to="narrations", blank=True)  # Empty until it has been spoken.
    audio_s = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"Narration of {self.version}"


class SourceLink(models.Model):
    """The passage that a key point comes from."""

    class Material(models.TextChoices):
        READING = "reading", _("Reading")
        LISTENING = "listening", _("Listening")

    wording = models.OneToOneField(Wording, models.CASCADE, related_name="source")
    material = models.CharField(max_length=10, choices=Material)
    start = models.PositiveIntegerField()  # Half-open character offsets into the material.
    end = models.PositiveIntegerField()
    start_s = models.FloatField(null=True, blank=True)  # In the listening's audio, where there is any.
    end_s = models.FloatField(null=True, blank=True)
    set_by_author = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.passage

    @property
    def passage(self) -> str:
        return str(getattr(self.wording.version, self.material)[self.start : self.end])
