"""A set of prompts from a CSV, xlsx, YAML or JSON file, or from a zip of one of these with its audio and pictures."""

import re
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath, PurePosixPath
from typing import IO

from scoring.documents import JSON_SUFFIXES, YAML_SUFFIXES
from scoring.errors import InputError
from scoring.prompt_sets import media
from scoring.prompt_sets.attachments import DAMAGED, Archive, Opener, no_attachments
from scoring.prompt_sets.entries import Entry, entry_from
from scoring.prompt_sets.records import Records, document_records, table_records
from scoring.tables.cells import MAX_TABLE_BYTES
from scoring.tables.workbooks import ZIP_SIGNATURE
from scoring.text_files import read_text

MAX_ZIP_BYTES = 500 * 1024**2
MAX_PROBLEMS = 20
DOCUMENT_SUFFIXES = (*JSON_SUFFIXES, *YAML_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
OPENING_OF_A_DOCUMENT = re.compile(rb"\W{0,3}?\s*(?:[\[{]|---|- |```|\w+:\s)")  # After any byte-order mark.


@dataclass(frozen=True)
class PromptSet:
    entries: tuple[Entry, ...]
    ignored: tuple[str, ...]  # Columns or keys that were not read.


def read_prompt_set(file: IO[bytes], name: str, attachments: Opener = no_attachments) -> PromptSet:
    """All of the prompts, or an error with a line for each problem. Keep `file` open while their audio is needed."""
    data = file.read(MAX_TABLE_BYTES + 1)
    if data.startswith(ZIP_SIGNATURE) and (archive := _archive(file)):
        path = _prompts_file(archive)
        return _read(
            archive.read(path, MAX_TABLE_BYTES), path.name, lambda name: archive.read(archive.find(name, path.parent))
        )
    return _read(data, name, attachments)


def _archive(file: IO[bytes]) -> Archive | None:
    """None for a workbook, which is a zip too."""
    if file.seek(0, 2) > MAX_ZIP_BYTES:
        raise InputError(f"The zip is larger than {MAX_ZIP_BYTES // 1024**2} MB. Split it.")
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError) as error:
        raise InputError(DAMAGED.replace("zip", "zip or workbook")) from error
    return None if "[Content_Types].xml" in archive.namelist() else Archive(archive)


def _prompts_file(archive: Archive) -> PurePosixPath:
    match [path for path in archive.members if path.suffix.lower() in (*TABLE_SUFFIXES, *DOCUMENT_SUFFIXES)]:
        case [only]:
            return only
        case [first, second, *_]:
            raise InputError(f"The zip has both “{first}” and “{second}”. Keep one file of prompts in it.")
    raise InputError("No CSV, xlsx, YAML or JSON file was found. From Numbers or LibreOffice, export as xlsx or CSV.")


def _records(data: bytes, suffix: str) -> Records:
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"The file is larger than {MAX_TABLE_BYTES // 1024**2} MB. Split it.")
    is_document = suffix in DOCUMENT_SUFFIXES or (suffix not in TABLE_SUFFIXES and OPENING_OF_A_DOCUMENT.match(data))
    return document_records(read_text(data), suffix) if is_document else table_records(data)


def _read(data: bytes, name: str, attachments: Opener) -> PromptSet:
    @cache
    def find_media(field: str, file_name: str) -> media.Media:
        return (media.listening_audio if field == "audio" else media.picture)(lambda: attachments(file_name))

    found = _records(data, PurePath(name).suffix.lower())
    entries, problems = [], []
    places: dict[str, str] = {}
    for record in found.records:
        try:
            entry = entry_from(record, find_media)
            if (first := places.setdefault(entry.content.id, record.place)) != record.place:
                cell = record.cells.get("id") or record.cell("id")
                same = f"the id “{entry.content.id}”" if "id" in entry.given else "the same title and materials"
                raise cell.refusal(f"{first.lower()} also has {same}. Give each prompt an id of its own.")
            entries.append(entry)
        except InputError as error:
            problems.append(str(error))
            if len(problems) == MAX_PROBLEMS:
                problems.append(f"Checking stopped after {MAX_PROBLEMS} problems.")
                break
    if problems or not entries:
        raise InputError("\n".join(problems) or "There are no prompts in the file.")
    return PromptSet(tuple(entries), found.ignored)
