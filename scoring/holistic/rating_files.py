"""A table of recordings or transcripts with their scores."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scoring.errors import InputError
from scoring.holistic.ratings import MAX_SCORE
from scoring.keypoints.formats import MAX_ANSWER_CHARACTERS
from scoring.tables.cells import number_between
from scoring.tables.reading import Column, Row, Table, read_table, read_table_file
from scoring.tables.writing import Format, write_table
from scoring.text_files import read_text_file

MAX_RATINGS = 10_000
MAX_PROBLEMS = 20
MOST_GROUPS = 30  # A column with more values is a date, a comment or the like.
OUT_OF = re.compile(rf"/\s*{MAX_SCORE}$")

COLUMNS = (
    Column("speaker", ("speaker id", "learner", "learner id", "student", "student id", "user name", "name"), True),
    Column("score", ("rating", "holistic", "score 1", "rating 1", "rater 1", "first score", "mark"), True),
    Column("second score", ("second rating", "score 2", "rating 2", "rater 2", "second rater")),
    Column("prompt", ("prompt id", "prompt title", "task")),
    Column("recording", ("audio", "audio file", "file", "file name")),
    Column("transcript", ("response", "answer", "text")),
)


@dataclass(frozen=True)
class Rating:
    row: int
    speaker: str
    prompt: str  # As the file names it.
    recording: Path | None
    transcript: str  # Used only where there is no recording.
    score: float
    second_score: float | None
    groups: Mapping[str, str]


@dataclass(frozen=True)
class RatingFile:
    ratings: tuple[Rating, ...]
    unscored_rows: tuple[int, ...]
    unused_columns: tuple[str, ...]


def read_ratings(path: Path, group_by: Sequence[str] = ()) -> RatingFile:
    """All of the rows, or an error with a line for each problem. Any other column with few values is a grouping."""
    table = _from_lines(path) if path.suffix.lower() == ".jsonl" else read_table_file(path, COLUMNS, MAX_RATINGS)
    if not {"recording", "transcript"} & table.headings.keys():
        raise InputError("The table needs a column called “recording” or “transcript”.")
    scored = [row for row in table.rows if row["score"] or row["second score"]]
    if not scored:
        raise InputError("No row has a score.")
    spellings = {heading: _spellings(scored, heading) for heading in _groupings(table, group_by)}
    ratings, problems = [], []
    for row in scored:
        groups = {name: found[folded(row.others[name])] for name, found in spellings.items() if row.others[name]}
        try:
            ratings.append(_rating(row, path.parent, groups))
        except InputError as error:
            problems.append(f"Row {row.number}: {error}")
    raise_problems(problems)
    return RatingFile(
        tuple(ratings),
        unscored_rows=tuple(sorted({row.number for row in table.rows} - {rating.row for rating in ratings})),
        unused_columns=tuple(heading for heading in table.other_headings if heading not in spellings),
    )


def raise_problems(problems: Sequence[str]) -> None:
    if problems:
        more = [f"And {len(problems) - MAX_PROBLEMS} more."] if len(problems) > MAX_PROBLEMS else []
        raise InputError("\n".join([*problems[:MAX_PROBLEMS], *more]))


def folded(name: str) -> str:
    """However it was typed. Two spellings would split a group, or let a speaker's answers score each other."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".\0 ") or name.strip()


def _rating(row: Row, folder: Path, groups: Mapping[str, str]) -> Rating:
    if not row["speaker"]:
        raise InputError("The speaker is missing. Validation keeps each speaker's answers together.")
    if not (row["recording"] or row["transcript"]):
        raise InputError("There is neither a recording nor a transcript.")
    if len(row["transcript"]) > MAX_ANSWER_CHARACTERS:
        raise InputError(f"The transcript is longer than {MAX_ANSWER_CHARACTERS:,} characters.")
    first, *others = (_score(cell) for cell in (row["score"], row["second score"]) if cell)
    return Rating(
        row=row.number,
        speaker=folded(row["speaker"]),
        prompt=row["prompt"],
        recording=folder / row["recording"].replace("\\", "/") if row["recording"] else None,
        transcript=row["transcript"],
        score=first,
        second_score=others[0] if others else None,
        groups=groups,
    )


def _score(cell: str) -> float:
    if (score := number_between(OUT_OF.sub("", cell), 0, MAX_SCORE)) is None:
        raise InputError(f"“{cell[:40]}” is not a score from 0 to {MAX_SCORE}.")
    return score


def _groupings(table: Table, asked: Sequence[str]) -> list[str]:
    if not asked:
        most = min(MOST_GROUPS, len(table.rows) // 2)
        return [heading for heading in table.other_headings if 1 < len(_spellings(table.rows, heading)) <= most]
    headings = {folded(heading): heading for heading in table.other_headings}
    if unknown := [name for name in asked if folded(name) not in headings]:
        raise InputError(f"There is no column “{unknown[0]}” to group by. Choose from {list(table.other_headings)}.")
    return [headings[folded(name)] for name in asked]


def _spellings(rows: Sequence[Row], heading: str) -> dict[str, str]:
    """“korean” and “Korean” are one group, under its commoner spelling."""
    counts = Counter(row.others[heading] for row in rows if row.others[heading])
    return {folded(value): value for value, _ in reversed(counts.most_common())}


def _from_lines(path: Path) -> Table:
    """Labelled answers, one JSON object a line, such as the corpus's."""
    keys = ("speaker", "holistic", "prompt_id", "response")
    try:
        rows = [
            [json.loads(line).get(key) for key in keys] for line in read_text_file(path).split("\n") if line.strip()
        ]
        return read_table(write_table(keys, rows, Format.CSV), COLUMNS, MAX_RATINGS)
    except (json.JSONDecodeError, AttributeError, TypeError) as error:
        raise InputError(f"{path}: Each line must be a JSON object with {', '.join(keys)}.") from error
