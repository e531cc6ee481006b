"""Labelled answers and findings as JSON Lines. Files count characters; everything in memory counts words."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.keypoints.findings import Finding, Span, Verdict
from scoring.prompt import MAX_KEY_POINTS
from scoring.text_files import read_text

# Twice what anyone says in the ten minutes that a recording may last.
MAX_ANSWER_CHARACTERS = 25_000
MAX_KEY_POINT_CHARACTERS = 1_000


@dataclass(frozen=True)
class LabelledPoint:
    text: str
    label: float = 0.0  # 1 for full, 0.5 for partial, or the share of raters who found the point.
    wrong: bool = False
    spans: tuple[Span, ...] | None = None  # Ranges of `response.split()`; None where nobody marked them.

    @classmethod
    def from_verdict(cls, text: str, verdict: Verdict, spans: Iterable[Span] | None) -> LabelledPoint:
        return cls(text, verdict.credit, verdict is Verdict.WRONG, None if spans is None else tuple(spans))

    @property
    def verdict(self) -> Verdict:
        if self.wrong:
            return Verdict.WRONG
        if self.label < 0.5:
            return Verdict.MISSING
        return Verdict.FULL if self.label > 0.75 else Verdict.PARTIAL


@dataclass(frozen=True)
class LabelledAnswer:
    id: str | int
    prompt_id: str
    question: str
    response: str
    key_points: tuple[LabelledPoint, ...]
    holistic: float | None = None

    @property
    def words(self) -> list[str]:
        return self.response.split()


def character_spans(spans: Iterable[Span], text: str) -> list[list[int]]:
    words = list(re.finditer(r"\S+", text))
    return [[words[start].start(), words[end - 1].end()] for start, end in spans]


def word_spans(offsets: Iterable[Sequence[int]], text: str) -> tuple[Span, ...]:
    """The words that each range of characters touches."""
    words = list(re.finditer(r"\S+", text))
    touched = (
        [i for i, word in enumerate(words) if start < word.end() and word.start() < end] for start, end in offsets
    )
    return tuple((indices[0], indices[-1] + 1) for indices in touched if indices)


def finding_as_json(finding: Finding, text: str) -> dict[str, Any]:
    return {
        "verdict": finding.verdict.value,
        "quality": round(finding.quality, 4),
        "confidence": round(finding.confidence, 4),
        "spans": character_spans(finding.spans, text),
    }


def answer_as_json(answer: LabelledAnswer) -> dict[str, Any]:
    """One line of a corpus file."""
    return {
        "id": answer.id,
        "prompt_id": answer.prompt_id,
        "question": answer.question,
        "response": answer.response,
        "holistic": answer.holistic,
        "key_points": [
            {
                "text": point.text,
                "label": point.label,
                "wrong": point.wrong,
                "spans": None if point.spans is None else character_spans(point.spans, answer.response),
            }
            for point in answer.key_points
        ],
    }


def answers_as_lines(answers: Iterable[LabelledAnswer]) -> Iterator[str]:
    return (json.dumps(answer_as_json(answer), ensure_ascii=False) + "\n" for answer in answers)


def write_answers(path: Path, answers: Iterable[LabelledAnswer]) -> None:
    try:
        path.write_text("".join(answers_as_lines(answers)), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path}: The file cannot be written: {error.strerror}.") from error


def read_answers(path: Path, *, labelled: bool = True) -> list[LabelledAnswer]:
    """Every answer in a file. With `labelled=False`, labels are neither needed nor read."""
    return _read_rows(path, lambda row: _answer(row, labelled))


def read_transcripts(path: Path) -> dict[str | int, str]:
    """The "response" or "text" of each line, by its "id"."""
    return dict(_read_rows(path, lambda row: (_id(row), _transcript(row))))


def read_unlabelled(path: Path) -> list[str]:
    """Transcripts, one to a line: plain text, or JSON objects with a "response" or "text"."""
    lines = [line for _, line in read_lines(path)]
    return _read_rows(path, _transcript) if lines and lines[0].lstrip().startswith("{") else lines


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    try:
        text = read_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: The file cannot be opened: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]


def _read_rows[Row](path: Path, convert: Callable[[dict[str, Any]], Row]) -> list[Row]:
    rows = []
    for number, line in read_lines(path):
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError("each line must be one JSON object")
            rows.append(convert(row))
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: each line must be one JSON object ({error.msg}).") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}.") from error
    return rows


def _id(row: dict[str, Any]) -> str | int:
    given = row.get("id")
    if not isinstance(given, str | int):
        raise ValueError('"id" must be given, as text or a whole number')
    return given


def _transcript(row: dict[str, Any]) -> str:
    return _text(row.get("response", row.get("text")), "response", MAX_ANSWER_CHARACTERS)


def _answer(row: dict[str, Any], labelled: bool) -> LabelledAnswer:
    response = _text(row.get("response"), "response", MAX_ANSWER_CHARACTERS)
    question = _text(row.get("question") or "", "question", MAX_ANSWER_CHARACTERS)
    points = row.get("key_points")
    if not isinstance(points, list) or not 1 <= len(points) <= MAX_KEY_POINTS:
        raise ValueError(f'"key_points" must be a list of 1 to {MAX_KEY_POINTS} points')
    key_points = tuple(_point(point, response, labelled) for point in points)
    prompt_id = str(row.get("prompt_id") or " ".join([question, *(point.text for point in key_points)]))
    holistic = row.get("holistic")
    return LabelledAnswer(
        _id(row), prompt_id, question, response, key_points, holistic if isinstance(holistic, int | float) else None
    )


def _point(given: object, response: str, labelled: bool) -> LabelledPoint:
    point = given if isinstance(given, dict) else {"text": given}
    text = _text(point.get("text"), "text", MAX_KEY_POINT_CHARACTERS)
    if not text.strip():
        raise ValueError('a key point\'s "text" is empty')
    if not labelled:
        return LabelledPoint(text)
    label, wrong, spans = point.get("label"), point.get("wrong") or False, point.get("spans")
    if not isinstance(label, int | float) or not 0 <= label <= 1:
        raise ValueError('each key point needs a "label" from 0 to 1')
    if not isinstance(wrong, bool) or (wrong and label):
        raise ValueError('"wrong" must be true or false, and a wrong point has the label 0')
    if spans is not None and not (isinstance(spans, list) and all(_is_span(span, response) for span in spans)):
        raise ValueError('"spans" must be null or a list of [start, end] character offsets into "response"')
    return LabelledPoint(text, float(label), wrong, None if spans is None else word_spans(spans, response))


def _text(value: object, name: str, limit: int) -> str:
    if not isinstance(value, str):
        raise ValueError(f'"{name}" must be given, as text')
    if len(value) > limit:
        raise ValueError(f'"{name}" is longer than {limit:,} characters')
    return value.encode(errors="replace").decode()  # JSON can spell half a character, which no tokenizer takes.


def _is_span(span: object, response: str) -> bool:
    match span:
        case [int(start), int(end)]:
            return 0 <= start <= end <= len(response)
    return False
