"""A table's rows and a document's mappings, brought to one shape before anything in them is judged."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from scoring.documents import Pairs, Value, as_written, read_documents
from scoring.errors import InputError
from scoring.prompt_sets.content import BULLET, clean_text
from scoring.tables.reading import Column, Row, read_table

MAX_PROMPTS = 5000
MAX_KEYS = 200

FIELDS = {  # Each with the other names that it may go by.
    "id": ("prompt id",),
    "title": ("prompt title",),
    "question": ("questions", "question text"),
    "reading": ("reading passage", "reading text"),
    "listening": ("listening script", "listening text", "script", "transcript"),
    "sample": ("sample answer", "sample response", "model answer"),
    "audio": ("audio file", "listening audio"),
    "picture": ("image", "picture file"),
    "picture_description": ("image description",),
    "kind": (),
    "level": (),
    "tags": ("tag",),
    "prepare_s": ("prepare", "prepare seconds", "seconds to prepare", "preparation time"),
    "speak_s": ("speak", "speak seconds", "seconds to speak", "speaking time"),
    "status": (),
    "shared": (),
    "key_points": ("key point",),
}
POINT_PARTS = ("weight", "hint", "source")
COLUMNS = (
    *(Column(name, aliases, required=name == "question") for name, aliases in FIELDS.items()),
    Column("key point", ("key points", "key point no", "point", "kp"), numbered=True),
    *(Column(part, (f"key point {part}",), numbered=True) for part in POINT_PARTS),
)
SEVERAL_ON_A_LINE = re.compile(r"^\(?1[.)] ?\D.*\s\(?2[.)] ?\D|.\s•|;.*;.|\|")


@dataclass(frozen=True)
class Cell:
    place: str  # As a message names it: “Row 4, column “speak””.
    text: str

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")


@dataclass
class Record:
    place: str
    noun: str  # What the file has for each field: a column or a key.
    cells: dict[str, Cell] = field(default_factory=dict)  # Only the fields that the file has.
    points: list[dict[str, Cell]] = field(default_factory=list)  # Each with "text", and any of POINT_PARTS.
    problem: InputError | None = None

    def cell(self, name: str, text: str = "") -> Cell:
        return Cell(f"{self.place}, {self.noun} “{name}”", text)


@dataclass(frozen=True)
class Records:
    records: list[Record]
    ignored: tuple[str, ...]  # Columns or keys that mean nothing to us.


def table_records(data: bytes) -> Records:
    table = read_table(data, COLUMNS, MAX_PROMPTS)
    _refuse_misspellings(table.other_headings, table.headings, "column")
    if not any(name.startswith(("key_points", "key point")) for name in table.headings):
        raise InputError("The table has no column called “key points”, nor “key point 1”, “key point 2” and so on.")
    return Records([_from_row(row, table.headings) for row in table.rows], table.other_headings)


def document_records(text: str, suffix: str) -> Records:
    ignored: dict[str, None] = {}
    records: list[Record] = []
    for line, value in _prompts_in(read_documents(text, suffix)):
        if len(records) == MAX_PROMPTS:
            raise InputError(f"The file has more than {MAX_PROMPTS:,} prompts. Split it into smaller files.")
        record = Record(f"Prompt {len(records) + 1}" + (f" (line {line})" if line else ""), "key")
        records.append(record)
        try:
            ignored |= dict.fromkeys(_fill_from_mapping(record, value))
        except InputError as error:
            record.problem = error
    _refuse_misspellings(ignored, {}, "key")
    return Records(records, tuple(ignored))


def _from_row(row: Row, headings: Mapping[str, str]) -> Record:
    record = Record(f"Row {row.number}", "column")
    cells = {name: record.cell(heading, row[name]) for name, heading in headings.items()}
    record.cells = {name: cell for name, cell in cells.items() if name in FIELDS}
    texts = {number: cells[f"key point {number}"] for number in row.numbered("key point")}
    try:
        if row["key_points"] and texts:
            raise cells["key_points"].refusal("the row has numbered key points too. Use one or the other.")
        if row["key_points"]:
            texts = dict(enumerate(_lines_of(cells["key_points"]), 1))
        for part in POINT_PARTS:
            for number in row.numbered(part).keys() - texts.keys():
                raise cells[f"{part} {number}"].refusal(f"there is no key point {number} for it to belong to.")
    except InputError as error:
        record.problem = error
    for number, text in texts.items():
        parts = {part: cells[name] for part in POINT_PARTS if (name := f"{part} {number}") in cells}
        record.points.append({"text": text, **parts})
    return record


def _lines_of(cell: Cell) -> list[Cell]:
    lines = [line.strip() for line in clean_text(cell.text).split("\n") if line.strip()]
    if len(lines) == 1 and SEVERAL_ON_A_LINE.search(lines[0][:2000]):
        raise cell.refusal(
            "this looks like several key points on one line. Put each on a line of its own (Alt+Enter in Excel), "
            "or in the columns “key point 1”, “key point 2” and so on."
        )
    bulleted = [bool(BULLET.match(line + " ")) for line in lines]
    if bulleted.count(True) > 1 and not all(bulleted):
        stray = lines[bulleted.index(False)][:60]
        raise cell.refusal(f"“{stray}” has no number or bullet like the others. Give it one, or join it to its line.")
    return [Cell(cell.place, line) for line in lines]


def _prompts_in(documents: list[tuple[int, Value]]) -> Iterator[tuple[int | None, Value]]:
    """One prompt, a list of them, or a list under “prompts”; and any number of such documents."""
    for line, document in documents:
        if isinstance(document, Pairs):
            document = next((value for key, value in document.items if _bare(key) == "prompts"), document)
        if isinstance(document, list):
            yield from ((getattr(item, "line", None), item) for item in document if item is not None)
        else:
            yield line, document


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:100].casefold())


NAMES = {_bare(spelling): name for name, aliases in FIELDS.items() for spelling in (name, *aliases)}


def _fill_from_mapping(record: Record, mapping: Value) -> list[str]:
    """Returns the keys that were not understood."""
    if not isinstance(mapping, Pairs) or len(mapping.items) > MAX_KEYS:
        raise InputError(f"{record.place}: a prompt must have keys such as “question” and “key_points”.")
    for key, value in mapping.items:
        if (name := NAMES.get(_bare(key))) is None:
            continue
        cell = record.cell(key)
        if name in record.cells:
            raise cell.refusal("this is given twice. In a list of prompts, each one starts with “- ”.")
        if isinstance(value, list) and len(value) > MAX_KEYS:
            raise cell.refusal(f"a list of {len(value):,} is too long.")
        if name == "key_points" and isinstance(value, list):
            record.cells[name], record.points = cell, [_point(cell, item) for item in value]
            continue
        texts = [_text(cell, as_written(item)) for item in value] if isinstance(value, list) else [_text(cell, value)]
        record.cells[name] = cell = Cell(cell.place, "\n".join(texts))
        if name == "key_points":
            record.points = [{"text": line} for line in _lines_of(cell)]
    return [key for key, _ in mapping.items if _bare(key) not in NAMES]


def _point(cell: Cell, item: Value) -> dict[str, Cell]:
    item = as_written(item)
    parts = {_bare(key): value for key, value in item.items[:MAX_KEYS]} if isinstance(item, Pairs) else {"text": item}
    if "text" not in parts or parts.keys() - {"text", *POINT_PARTS}:
        raise cell.refusal("a key point is a text, or has the keys “text”, “weight”, “hint” and “source”.")
    return {part: Cell(cell.place, _text(cell, value)) for part, value in parts.items()}


def _text(cell: Cell, value: Value) -> str:
    if value is not None and not isinstance(value, str):
        raise cell.refusal("this must be text. In YAML, write a text that has a colon in it within quotation marks.")
    return value or ""


def _refuse_misspellings(unknown: Iterable[str], present: Mapping[str, str], noun: str) -> None:
    """Ignoring “listenning” would quietly make prompts that have no listening."""
    spellings = {bare: name for bare, name in NAMES.items() if name not in present} | {"keypoint": "key point"}
    for written in list(unknown)[:MAX_KEYS]:
        letters = re.sub(r"\d", "", _bare(written))
        for close in get_close_matches(letters, spellings, n=1, cutoff=0.85):
            raise InputError(f"There is no {noun} “{written[:100]}”. Did you mean “{spellings[close]}”?")
