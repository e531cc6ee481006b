"""Importing and exporting many prompts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from feedback.actions.prompt_changes import Change, change_from_entry, content_of, current_versions
from feedback.models import Prompt, User
from scoring.errors import InputError
from scoring.prompt_sets.content import LONGEST, PromptContent
from scoring.prompt_sets.entries import Entry
from scoring.prompt_sets.media import digest_of


@dataclass(frozen=True)
class ImportPlan:
    added: list[Change]
    changed: list[Change]
    unchanged: list[Change]

    @property
    def changes(self) -> list[Change]:
        return self.changed + self.added

    @property
    def fingerprint(self) -> str:
        """Differs if the file, or any prompt that it would change, is not as it was in the preview."""
        state = [
            (
                change.content.id,
                change.differences,
                change.content.for_scoring(),
                change.version and change.version.prompt.revision,
            )
            for change in self.changes
        ]
        return digest_of(repr(state).encode())


def plan_import(entries: Iterable[Entry], owner: User | None) -> ImportPlan:
    """An entry replaces the prompt of `owner` that has its id. With no owner, the prompts are the whole school's."""
    if owner is None:
        entries = [replace(entry, content=replace(entry.content, shared=True)) for entry in entries]
    by_id = {entry.content.id: entry for entry in entries}
    stored = {v.prompt.slug: v for v in current_versions(Prompt.objects.filter(owner=owner, slug__in=by_id))}
    changes = [change_from_entry(entry, stored.get(slug)) for slug, entry in by_id.items()]
    return ImportPlan(
        added=[change for change in changes if not change.version],
        changed=[change for change in changes if change.version and change.differences],
        unchanged=[change for change in changes if not change.differences],
    )


def exported(prompts: QuerySet[Prompt], user: User | None) -> list[PromptContent]:
    """Other people's prompts come out unshared, so that importing copies of them does not offer those to the school."""
    seen: Counter[str] = Counter()
    contents = []
    for version in current_versions(prompts).order_by("prompt__created_at", "prompt__slug"):
        content, prompt = content_of(version), version.prompt
        seen[content.id] += 1
        if seen[content.id] > 1:  # Two teachers may use the same id.
            content = replace(content, id=f"{content.id}-{prompt.id.hex[:8]}"[-LONGEST["id"] :])
        contents.append(content if prompt.owner_id == (user and user.id) else replace(content, shared=False))
    return contents


def author_named(username: str | None) -> User | None:
    """None, for the whole school, if no name is given."""
    if username is None:
        return None
    user = User.objects.filter(username=User.normalize_username(username)).first()
    if user is None or not user.is_author:
        raise InputError(f"No teacher or administrator has the user name “{username}”.")
    return user
