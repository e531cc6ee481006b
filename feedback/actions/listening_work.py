"""The background worker's jobs on a listening. Each returns True, as it finishes in one go."""

from django.db import transaction

from feedback.actions import prompt_media
from feedback.actions.files import delete_when_unused
from feedback.actions.listenings import link_sources
from feedback.models import ListeningTranscript, Narration, PromptJob, PromptVersion
from scoring.prompt_sets.content import LONGEST, clean_text
from scoring.prompt_sets.media import UNCONVERTED_SUFFIX, digest_of
from scoring.speech import narration
from scoring.speech.decoding import SAMPLE_RATE, Samples, decode
from scoring.speech.encoding import PLAYABLE_SUFFIX, playable_copy
from scoring.speech.transcriber import Job, Transcriber


def narrate(job: PromptJob) -> bool:
    narrated = narration.narrate(job.version.listening)
    name = f"narrations/{digest_of(narrated.audio)}{PLAYABLE_SUFFIX}"
    prompt_media.store(name, narrated.audio)
    with transaction.atomic():
        Narration.objects.update_or_create(
            version=job.version, defaults={"audio": name, "audio_s": narrated.duration_s, "timings": narrated.timings}
        )
        link_sources(job.version)
    return True


def convert(job: PromptJob) -> bool:
    given = str(job.version.audio)
    if given.endswith(UNCONVERTED_SUFFIX):
        samples = _samples(job.version)
        audio = playable_copy(samples)
        name = f"listenings/{digest_of(audio)}{PLAYABLE_SUFFIX}"
        prompt_media.store(name, audio)
        PromptVersion.objects.filter(audio=given).update(audio=name, audio_s=len(samples) / SAMPLE_RATE)
        delete_when_unused([given])
    return True


def transcribe(job: PromptJob, transcriber: Transcriber) -> bool:
    """Gives the script to a version that has none, and the times in any case."""
    digest = job.version.audio_digest
    heard = ListeningTranscript.objects.filter(audio_digest=digest).first()
    if heard is None:
        [transcript] = transcriber.transcribe([Job(_samples(job.version))])
        heard = ListeningTranscript(digest, transcript.as_json())
    with transaction.atomic():
        heard.save()
        versions = PromptVersion.objects.filter(audio_digest=digest).exclude(audio="")
        versions.filter(listening="").update(listening=clean_text(heard.load().text[: LONGEST["listening"]]))
        for version in versions:
            link_sources(version)
    return True


def _samples(version: PromptVersion) -> Samples:
    with version.audio.open("rb") as file:
        return decode(file.read())
