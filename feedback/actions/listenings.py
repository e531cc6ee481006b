"""Getting a prompt version ready for learners: its audio, and the links from its key points to its sources."""

from django.db import transaction

from feedback.actions import prompt_jobs
from feedback.models import ListeningTranscript, Narration, PromptJob, PromptVersion, SourceLink
from scoring.script import script_sentences
from scoring.script_times import Timing, align, stretch_of
from scoring.source_links import find_passages
from scoring.speech import synthesis
from scoring.speech.encoding import PLAYABLE_SUFFIX


@transaction.atomic
def prepare_listening(version: PromptVersion, *, insist: bool = False) -> None:
    """Link the key points now, and queue whatever audio work is missing. Cheap, and safe to repeat."""
    links = SourceLink.objects.filter(wording__version=version)
    if not links.filter(set_by_author=False).exists():
        link_sources(version)
    for kind in missing_audio_work(version):
        prompt_jobs.ask(kind, version, insist=insist)


def missing_audio_work(version: PromptVersion) -> list[PromptJob.Kind]:
    if not version.audio:
        can_speak = synthesis.is_available() and script_sentences(version.listening)
        return [PromptJob.Kind.NARRATE] if can_speak and not version.recorded_listening() else []
    needed = {
        PromptJob.Kind.CONVERT: not str(version.audio).endswith(PLAYABLE_SUFFIX),
        PromptJob.Kind.TRANSCRIBE: _transcript(version) is None,
    }
    return [kind for kind, is_needed in needed.items() if is_needed]


def link_sources(version: PromptVersion) -> None:
    """Give a passage to each key point that has none, and to each passage of the listening its stretch of audio."""
    SourceLink.objects.bulk_create(
        (
            SourceLink(wording=wording, material=passage.material, start=passage.start, end=passage.end)
            for wording, passage in zip(version.wordings.all(), find_passages(version.for_scoring()), strict=True)
            if passage
        ),
        ignore_conflicts=True,
    )
    timings = _timings(version)
    for link in SourceLink.objects.filter(wording__version=version, material=SourceLink.Material.LISTENING):
        if stretch := stretch_of(timings, link.start, link.end):
            SourceLink.objects.filter(id=link.pk).update(start_s=stretch[0], end_s=stretch[1])


def _transcript(version: PromptVersion) -> ListeningTranscript | None:
    return ListeningTranscript.objects.filter(audio_digest=version.audio_digest).first()


def _timings(version: PromptVersion) -> list[Timing]:
    if version.audio:
        transcript = _transcript(version)
        return align(version.listening, transcript.load()) if transcript else []
    narration = Narration.objects.filter(version=version).first()
    return [Timing(*timing) for timing in narration.timings] if narration else []
