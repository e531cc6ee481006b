"""Prompts as a table that imports as the same prompts."""

import zipfile
from collections.abc import Sequence
from typing import IO

from scoring.prompt_sets.content import Point, PromptContent
from scoring.tables.writing import Format, Value, write_table

EXAMPLE = PromptContent(
    id="library-hours",
    title="Longer library hours",
    question="The woman gives her opinion of the library’s plan. Describe the plan, and say what she thinks and why.",
    reading="From next month the library will stay open until midnight. To pay for this, its café will close.",
    listening="Tom: Good news about the library!\nAna: Not for me. The last bus leaves at ten, so I can’t stay late.",
    sample="The library will open until midnight and close its café. She is against it, as her last bus goes at ten.",
    key_points=(
        Point("The library will stay open until midnight"),
        Point("The café will close to pay for it"),
        Point("She cannot stay late because the last bus is at ten", weight=2, hint="How does she get home?"),
    ),
    kind="campus announcement",
    level="B1",
    tags=("campus", "opinions"),
)


def prompts_table(prompts: Sequence[PromptContent], file_format: Format, least_points: int = 1) -> bytes:
    numbers = range(1, max([least_points, *(len(prompt.key_points) for prompt in prompts)]) + 1)
    rows = [_row(prompt, numbers) for prompt in prompts]
    return write_table(list(_row(EXAMPLE, numbers)), [list(row.values()) for row in rows], file_format)


def has_media(prompts: Sequence[PromptContent]) -> bool:
    return any(prompt.audio or prompt.picture for prompt in prompts)


def write_zip(prompts: Sequence[PromptContent], file: IO[bytes]) -> None:
    files = {media.name: media for prompt in prompts for media in (prompt.audio, prompt.picture) if media}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("prompts.xlsx", prompts_table(prompts, Format.XLSX))
        for name, media in files.items():
            archive.writestr(name, media.read())


def _row(prompt: PromptContent, numbers: range) -> dict[str, Value]:
    points = dict(enumerate(prompt.key_points, 1))

    def numbered(heading: str, part: str) -> dict[str, Value]:
        return {f"{heading} {number}": getattr(points.get(number), part, None) for number in numbers}

    return {
        **{name: getattr(prompt, name) for name in ("id", "title", "question", "reading", "listening", "sample")},
        "audio": prompt.audio.name if prompt.audio else None,
        **numbered("key point", "text"),
        "kind": prompt.kind,
        "level": prompt.level,
        "tags": ", ".join(prompt.tags),
        "prepare seconds": prompt.prepare_s,
        "speak seconds": prompt.speak_s,
        "status": prompt.status,
        "shared": "yes" if prompt.shared else "no",
        "picture": prompt.picture.name if prompt.picture else None,
        "picture description": prompt.picture_description,
        **numbered("weight", "weight"),
        **numbered("hint", "hint"),
        **numbered("source", "source"),
    }
