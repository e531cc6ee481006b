"""What saving would do to a prompt, worked out before anything is stored."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from django.db.models import QuerySet
from rapidfuzz import fuzz, utils

from feedback.actions.prompt_media import stored_media
from feedback.models import Prompt, PromptVersion, Wording
from scoring.prompt_sets.content import Point, PromptContent
from scoring.prompt_sets.entries import Entry
from scoring.prompt_sets.records import POINT_PARTS
from scoring.source_links import find_quotation

# What a prompt is filed under, which can change without a new version. "id" is stored as the slug.
FILING = ("title", "kind", "level", "tags", "status", "shared")
MATERIALS = ("question", "reading", "listening", "sample", "picture_description", "prepare_s", "speak_s")
REWORDED_FROM = 60  # The likeness, out of 100, at which an imported key point carries on a stored one.


@dataclass(frozen=True)
class Change:
    content: PromptContent
    version: PromptVersion | None = None  # The current one, unless the prompt is new.
    before: PromptContent | None = None

    @cached_property
    def differences(self) -> list[str]:
        names = [field.name for field in fields(PromptContent)]
        return [name for name in names if not self.before or getattr(self.before, name) != getattr(self.content, name)]

    @property
    def needs_version(self) -> bool:
        """Source links are left out: they change nothing that a learner was asked or marked on."""
        if self.before is None or set(self.differences) - {"id", *FILING, "key_points"}:
            return True
        old, new = ([(p.identity, p.text, p.weight, p.hint) for p in c.key_points] for c in (self.before, self.content))
        return old != new


def current_versions(prompts: QuerySet[Prompt]) -> QuerySet[PromptVersion]:
    """With all that `content_of` reads."""
    versions = PromptVersion.objects.filter(is_current=True, prompt__in=prompts)
    return versions.select_related("prompt", "narration").prefetch_related("wordings__source")


def content_of(version: PromptVersion) -> PromptContent:
    prompt = version.prompt
    return PromptContent(
        id=prompt.slug,
        tags=tuple(prompt.tags),
        **{name: getattr(prompt, name) for name in FILING if name != "tags"},
        **{name: getattr(version, name) for name in MATERIALS},
        audio=stored_media(str(version.audio), version.audio_digest, version.audio_s),
        picture=stored_media(str(version.picture)),
        key_points=tuple(_point_of(wording) for wording in version.wordings.all()),
    )


def change_to(content: PromptContent, version: PromptVersion | None = None) -> Change:
    before = content_of(version) if version else None
    if before:
        for name in ("audio", "picture"):
            old, new = getattr(before, name), getattr(content, name)
            if old and new and new.is_same_as(old):
                content = replace(content, **{name: old})
        if content.audio and content.audio == before.audio and not content.listening:
            content = replace(content, listening=before.listening)  # It was transcribed, and would be again.
    points = tuple(replace(point, source=_as_quoted(content, point.source)) for point in content.key_points)
    return Change(replace(content, key_points=points), version, before)


def change_from_entry(entry: Entry, version: PromptVersion | None) -> Change:
    """A stored prompt keeps whatever the file does not speak of."""
    if version is None:
        return change_to(entry.content)
    before = content_of(version)
    kept_parts = ["identity", *(part for part in POINT_PARTS if part not in entry.point_parts_given)]
    points = tuple(
        replace(point, **{part: getattr(old, part) for part in kept_parts}) if old else point
        for point, old in zip(entry.content.key_points, _forerunners(entry.content, before), strict=True)
    )
    given = {name: getattr(entry.content, name) for name in entry.given}
    return change_to(replace(before, **given, key_points=points), version)


def _point_of(wording: Wording) -> Point:
    link = getattr(wording, "source", None)
    source = " ".join(link.passage.split()) if link and link.set_by_author else ""
    return Point(wording.text, wording.weight, wording.hint, source, wording.key_point_id)


def _as_quoted(content: PromptContent, source: str) -> str:
    """In the material's own spelling, or empty if the words are no longer there."""
    passage = find_quotation(content.for_scoring(), source) if source else None
    return " ".join(getattr(content, passage.material)[passage.start : passage.end].split()) if passage else ""


def _forerunners(new: PromptContent, old: PromptContent) -> list[Point | None]:
    """A file does not say which key point is which, so they are paired by their wording, the most alike first."""
    if [point.text for point in new.key_points] == [point.text for point in old.key_points]:
        return list(old.key_points)
    likenesses = sorted(
        (-fuzz.token_sort_ratio(point.text, other.text, processor=utils.default_process), index, old_index)
        for index, point in enumerate(new.key_points)
        for old_index, other in enumerate(old.key_points)
    )
    pairs: dict[int, int] = {}
    for unlikeness, index, old_index in likenesses:
        if -unlikeness >= REWORDED_FROM and index not in pairs and old_index not in pairs.values():
            pairs[index] = old_index
    return [old.key_points[pairs[index]] if index in pairs else None for index in range(len(new.key_points))]
