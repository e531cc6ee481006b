"""Judging each field of a record, to make a prompt of it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from scoring.errors import InputError
from scoring.prompt import MAX_KEY_POINTS, MAX_TIMING_S
from scoring.prompt_sets import content
from scoring.prompt_sets.content import LONGEST, MAX_WEIGHT, MIN_WEIGHT, Point, PromptContent
from scoring.prompt_sets.media import Media, digest_of
from scoring.prompt_sets.records import Cell, Record
from scoring.source_links import find_quotation
from scoring.tables.cells import number_between

MediaFinder = Callable[[str, str], Media]  # From the field ("audio" or "picture") and a file's name.

STATUSES = ("draft", "published", "archived")
YES_OR_NO = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
# These have no empty value, so an empty cell says nothing about them.
SETTINGS = ("id", "title", "prepare_s", "speak_s", "status", "shared")
DURATION = re.compile(
    r"(?P<minutes>\d):(?P<seconds>[0-5]\d)"
    r"|(?P<number>\d{1,4}(?:[.,]\d\d?)?) ?(?:s|secs?|seconds?|(?P<unit>mins?|minutes?))?"
)
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|N/A|ERROR!|DIV/0!|SPILL!)")


@dataclass(frozen=True)
class Entry:
    content: PromptContent
    given: frozenset[str]  # The fields that the file speaks of. A stored prompt keeps its others.
    point_parts_given: frozenset[str]


def entry_from(record: Record, find_media: MediaFinder) -> Entry:
    if record.problem:
        raise record.problem
    values: dict[str, Any] = {
        name: _value(name, cell, find_media)
        for name, cell in record.cells.items()
        if name != "key_points" and (cell.text.strip() or name not in SETTINGS)
    }
    if not values.get("question"):
        cell = record.cells.get("question") or record.cell("question")
        raise cell.refusal("the question is empty. Each prompt needs one. In a table, a prompt takes a single row.")
    given = frozenset(values)
    values.setdefault("title", content.title_from(values["question"]))
    if "id" not in values:
        values["id"] = _made_up_id(values)
    prompt = PromptContent(key_points=(), **values)
    points = [point for index, cells in enumerate(record.points) if (point := _point(cells, index, prompt)).text]
    if not 1 <= len(points) <= MAX_KEY_POINTS:
        cell = record.cells.get("key_points") or record.cell("key point 1" if record.noun == "column" else "key_points")
        raise cell.refusal(f"a prompt has 1 to {MAX_KEY_POINTS} key points, and this has {len(points)}.")
    parts = frozenset(part for cells in record.points for part in cells)
    return Entry(replace(prompt, key_points=tuple(points)), given, parts)


def _value(name: str, cell: Cell, find_media: MediaFinder) -> object:
    match name:
        case "question" | "reading" | "listening" | "sample" | "picture_description":
            return content.clean_text(_checked(cell, name))
        case "tags":
            return content.split_tags(_checked(cell, name))
        case "prepare_s" | "speak_s":
            return _seconds(cell, least=0 if name == "prepare_s" else 1)
        case "status":
            return _choice(cell, {status: status for status in STATUSES}, "draft, published or archived")
        case "shared":
            return _choice(cell, YES_OR_NO, "yes or no")
        case "audio" | "picture":
            try:
                return find_media(name, cell.text.strip()) if cell.text.strip() else None
            except InputError as error:
                raise cell.refusal(f"“{cell.text[:200]}”: {error}") from error
    return content.clean_line(_checked(cell, name))


def _checked(cell: Cell, name: str) -> str:
    if len(cell.text) > LONGEST[name]:
        raise cell.refusal(f"this has {len(cell.text):,} characters, and the most is {LONGEST[name]:,}.")
    if SPREADSHEET_ERROR.fullmatch(cell.text):
        raise cell.refusal(f"the spreadsheet took this for a formula and saved {cell.text}. Type ' before the text.")
    return cell.text


def _choice(cell: Cell, choices: Mapping[str, object], listed: str) -> object:
    if (word := cell.text.strip().lower()) not in choices:
        raise cell.refusal(f"write {listed}, not “{cell.text[:40]}”.")
    return choices[word]


def _seconds(cell: Cell, least: int) -> int:
    if found := DURATION.fullmatch(content.clean_line(cell.text).lower()):
        if found["minutes"]:
            seconds = 60.0 * int(found["minutes"]) + int(found["seconds"])
        else:
            seconds = float(found["number"].replace(",", ".")) * (60 if found["unit"] else 1)
        if seconds.is_integer() and least <= seconds <= MAX_TIMING_S:
            return int(seconds)
    raise cell.refusal(f"write a whole number of seconds from {least} to {MAX_TIMING_S}, not “{cell.text[:40]}”.")


def _weight(cell: Cell) -> float:
    if (weight := number_between(cell.text, MIN_WEIGHT, MAX_WEIGHT)) is not None:
        return weight
    raise cell.refusal(f"a weight is a number from {MIN_WEIGHT} to {MAX_WEIGHT}, not “{cell.text[:40]}”.")


def _point(cells: Mapping[str, Cell], index: int, prompt: PromptContent) -> Point:
    filled = {part: cell for part, cell in cells.items() if cell.text.strip()}
    texts = {part: content.clean_line(_checked(filled[part], part)) for part in ("hint", "source") if part in filled}
    if "source" in texts and not find_quotation(prompt.for_scoring(), texts["source"]):
        raise filled["source"].refusal("these words are not in the reading or the listening. Copy them exactly.")
    return Point(
        text=content.clean_point(_checked(cells["text"], "key_point"), index),
        weight=_weight(filled["weight"]) if "weight" in filled else 1.0,
        hint=texts.get("hint", ""),
        source=texts.get("source", ""),
    )


def _made_up_id(values: Mapping[str, Any]) -> str:
    """The same each time the file is imported, and different for two prompts that only share a title or question."""
    texts = [values.get(name, "") for name in ("title", "question", "reading", "listening")]
    files = [values[name].given_digest for name in ("audio", "picture") if values.get(name)]
    words = re.findall(r"\w+", values["title"].lower())
    return "-".join([*words[:6], digest_of("\0".join(texts + files).encode())[:8]])[-LONGEST["id"] :]
