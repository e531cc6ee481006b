"""Storing changes to prompts, one or a thousand, in the same few queries."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from feedback.actions import prompt_jobs, prompt_media
from feedback.actions.files import delete_when_unused
from feedback.actions.listenings import prepare_listening
from feedback.actions.prompt_changes import FILING, MATERIALS, Change
from feedback.models import (
    Analysis,
    Attempt,
    KeyPoint,
    Narration,
    Prompt,
    PromptJob,
    PromptVersion,
    SourceLink,
    User,
    Wording,
)
from feedback.queues import Queue
from scoring.errors import InputError
from scoring.prompt_sets.content import PromptContent
from scoring.prompt_sets.media import UNCONVERTED_SUFFIX
from scoring.source_links import find_quotation


class ChangedMeanwhile(InputError):
    def __init__(self) -> None:
        super().__init__(_("Someone else saved the same prompt a moment ago, so nothing was stored. Try again."))


def store_changes(changes: Sequence[Change], owner: User | None, bank_edition: str = "") -> list[Prompt]:
    """All or nothing. New prompts go to `owner`. Returns the prompts that were added or changed."""
    changes = [change for change in changes if change.differences or change.needs_version]
    _store_files(changes)  # Slow, so before the database is locked.
    try:
        with transaction.atomic():
            prompts = [_filed(change, owner, bank_edition) for change in changes]
            Prompt.objects.bulk_create(p for p, change in zip(prompts, changes, strict=True) if not change.version)
            _add_versions([(c, prompt) for c, prompt in zip(changes, prompts, strict=True) if c.needs_version])
            for change in changes:
                if change.version and not change.needs_version and "key_points" in change.differences:
                    SourceLink.objects.filter(wording__version=change.version).delete()
                    SourceLink.objects.bulk_create(_chosen_links(change.content, list(change.version.wordings.all())))
            _prepare_those_in_use([change.version.prompt for change in changes if change.version])
    except IntegrityError as error:  # Two imports added the same id.
        raise ChangedMeanwhile from error
    return prompts


def _store_files(changes: Sequence[Change]) -> None:
    new = (getattr(c.content, name) for c in changes for name in ("audio", "picture") if name in c.differences)
    for media in dict.fromkeys(filter(None, new)):
        prompt_media.store(media.name, media.read())


def _filed(change: Change, owner: User | None, bank_edition: str) -> Prompt:
    """A stored prompt is updated, which also locks it. A new one is only made."""
    filing = {name: getattr(change.content, name) for name in FILING} | {"bank_edition": bank_edition}
    if change.version is None:
        return Prompt(slug=change.content.id, owner=owner, **filing)
    prompt = change.version.prompt
    if not Prompt.objects.filter(id=prompt.id, revision=prompt.revision).update(revision=F("revision") + 1, **filing):
        raise ChangedMeanwhile
    audio = str(change.version.audio)
    if audio.endswith(UNCONVERTED_SUFFIX) and not prompt.versions.select_for_update().filter(audio=audio).first():
        raise ChangedMeanwhile  # The worker has converted it, and deleted the file that this change refers to.
    return prompt


def _add_versions(changes: Sequence[tuple[Change, Prompt]]) -> None:
    """A version is never edited. One that nobody has answered is deleted, and its successor takes its number."""
    outgoing = PromptVersion.objects.filter(id__in=[change.version.id for change, _prompt in changes if change.version])
    answered = (
        Q(id__in=Attempt.objects.filter(version__in=outgoing).values("version"))
        | Q(id__in=Analysis.objects.filter(version__in=outgoing).values("version"))
        | Q(id__in=PromptJob.objects.filter(kind=PromptJob.Kind.MARK_AGAIN).values("version"))
    )
    kept = set(outgoing.filter(answered).values_list("id", flat=True))
    outgoing.update(is_current=False)
    outgoing.exclude(id__in=kept).delete()

    versions, key_points, narrations = [], [], []
    wordings: list[list[Wording]] = []
    for change, prompt in changes:
        old = change.version
        versions.append(version := _version(change.content, prompt, old.number + (old.id in kept) if old else 1))
        unclaimed = {point.identity for point in change.before.key_points} if change.before else set()
        wordings.append([])
        for number, point in enumerate(change.content.key_points, 1):
            identity = point.identity
            if identity is None or identity not in unclaimed:
                key_points.append(KeyPoint(prompt_id=prompt.id))
                identity = key_points[-1].id
            unclaimed.discard(identity)
            wording = {"number": number, "text": point.text, "weight": point.weight, "hint": point.hint}
            wordings[-1].append(Wording(version_id=version.id, key_point_id=identity, **wording))
        spoken = getattr(old, "narration", None)
        if spoken and not {"listening", "audio"} & set(change.differences):
            narrations.append(
                Narration(version=version, audio=spoken.audio, audio_s=spoken.audio_s, timings=spoken.timings)
            )
    PromptVersion.objects.bulk_create(versions)
    KeyPoint.objects.bulk_create(key_points)
    Wording.objects.bulk_create(wording for each in wordings for wording in each)
    Narration.objects.bulk_create(narrations)
    SourceLink.objects.bulk_create(
        link
        for (change, _prompt), each in zip(changes, wordings, strict=True)
        for link in _chosen_links(change.content, each)
    )
    _queue_audio_work(versions)
    delete_when_unused(name for c, _prompt in changes if c.version for name in prompt_media.files_of(c.version))


def _version(content: PromptContent, prompt: Prompt, number: int) -> PromptVersion:
    version = PromptVersion(prompt_id=prompt.id, number=number, **{name: getattr(content, name) for name in MATERIALS})
    if audio := content.audio:
        version.audio, version.audio_s, version.audio_digest = audio.name, audio.duration_s, audio.given_digest
    if content.picture:
        version.picture = content.picture.name
    return version


def _chosen_links(content: PromptContent, wordings: Sequence[Wording]) -> list[SourceLink]:
    return [
        SourceLink(wording=wording, material=passage.material, start=passage.start, end=passage.end, set_by_author=True)
        for point, wording in zip(content.key_points, wordings, strict=True)
        if point.source and (passage := find_quotation(content.for_scoring(), point.source))
    ]


def _queue_audio_work(versions: Sequence[PromptVersion]) -> None:
    """Only what makes a prompt usable. The rest waits until somebody opens it."""
    with_audio = [version for version in versions if version.audio]
    needed = [(PromptJob.Kind.CONVERT, v) for v in with_audio if str(v.audio).endswith(UNCONVERTED_SUFFIX)]
    needed += [(PromptJob.Kind.TRANSCRIBE, v) for v in with_audio if not v.listening]
    if PromptJob.objects.bulk_create(PromptJob(kind=kind, version=v, is_awaited=False) for kind, v in needed):
        prompt_jobs.wake(Queue.BACKGROUND)


def _prepare_those_in_use(prompts: Sequence[Prompt]) -> None:
    in_use = Prompt.objects.filter(id__in=[prompt.id for prompt in prompts], assigned__isnull=False)
    for version in PromptVersion.objects.filter(is_current=True, prompt__in=in_use):
        prepare_listening(version)
