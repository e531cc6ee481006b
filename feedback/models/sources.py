"""What is derived from a prompt version. It sits outside the version, so making it changes nothing that is frozen."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.prompts import PromptVersion, Wording
from scoring.speech.transcript import Transcript


class Narration(models.Model):
    """The listening script in a synthetic voice, for a version with no audio of its own."""

    version = models.OneToOneField(PromptVersion, models.CASCADE, related_name="narration")
    audio = models.FileField(upload_to="narrations", blank=True)  # Empty until it has been spoken.
    audio_s = models.FloatField(default=0)
    timings = models.JSONField(default=list)  # A `scoring.script_times.Timing` for each sentence.

    def __str__(self) -> str:
        return f"Narration of {self.version}"


class ListeningTranscript(models.Model):
    """What the recogniser heard in an author's audio. Every version with that audio shares it."""

    audio_digest = models.CharField(max_length=64, primary_key=True)
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Transcript of {self.audio_digest}"

    def load(self) -> Transcript:
        return Transcript.from_json(self.content)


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
