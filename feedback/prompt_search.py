"""Narrowing a list of prompts by what a visitor typed or chose."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from feedback.models import PromptVersion

MOST_WORDS = 20


@dataclass(frozen=True)
class Found:
    ids: list[UUID]  # Of the prompts, in order.
    page: Page[UUID]
    versions: list[PromptVersion]  # Those on the page.
    kinds: list[str]  # To choose from.
    levels: list[str]
    is_narrowed: bool


def search(versions: QuerySet[PromptVersion], asked: Mapping[str, str], per_page: int) -> Found:
    """Only what a card shows is searched: matching a script or a key point would give it away a word at a time."""
    words, kind, level = _folded(asked.get("q", "")).split()[:MOST_WORDS], asked.get("kind"), asked.get("level")
    # In Python, because SQLite ignores case only in ASCII and neither database ignores accents.
    rows = versions.values_list("prompt", "prompt__kind", "prompt__level", "prompt__title", "question", "prompt__tags")
    ids = []
    for prompt_id, its_kind, its_level, title, question, tags in rows:
        text = _folded(" ".join([its_kind, its_level, title, question, *tags])) if words else ""
        if all(word in text for word in words) and its_kind == (kind or its_kind) and its_level == (level or its_level):
            ids.append(prompt_id)
    page = Paginator(ids, per_page).get_page(asked.get("page"))
    return Found(
        ids=ids,
        page=page,
        versions=list(versions.filter(prompt__in=page.object_list).select_related("prompt__owner")),
        kinds=sorted({row[1] for row in rows} - {""}),
        levels=sorted({row[2] for row in rows} - {""}),
        is_narrowed=bool(words or kind or level),
    )


def _folded(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return decomposed if decomposed.isascii() else "".join(c for c in decomposed if not unicodedata.combining(c))
