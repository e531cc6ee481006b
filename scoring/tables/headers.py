"""Recognising the row that names the columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.tables.cells import Line

ASIDE = re.compile(r"\([^()\d]*\)")  # As in "Email (optional)".
NUMBER = re.compile(r"\d{1,4}")


@dataclass(frozen=True)
class Column:
    """A column to look for. Case, spacing and punctuation do not matter, and an earlier alias beats a later one."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = False
    numbered: bool = False  # "Key point 3" and "KP3" are both found as "key point 3".


@dataclass(frozen=True)
class Match:
    position: int
    column: Column
    name: str
    rank: int


def matches_in(line: Line, columns: Sequence[Column]) -> list[Match]:
    spellings = {
        (_bare(spelling), column.numbered): (column, rank)
        for column in columns
        for rank, spelling in enumerate((column.name, *column.aliases))
    }
    matches = []
    for position, heading in enumerate(line.cells):
        bare = _bare(heading)
        number = NUMBER.search(bare)
        if found := spellings.get((bare, False)):
            matches.append(Match(position, found[0], found[0].name, found[1]))
        elif number and (found := spellings.get((NUMBER.sub("", bare, count=1), True))):
            matches.append(Match(position, found[0], f"{found[0].name} {int(number[0])}", found[1]))
    return matches


def positions_in(header: Line, columns: Sequence[Column]) -> dict[str, int]:
    """Where each column is, from left to right."""
    chosen: dict[str, Match] = {}
    for match in sorted(matches_in(header, columns), key=lambda match: match.rank):
        first = chosen.setdefault(match.name, match)
        if first is not match and first.rank == match.rank:
            raise InputError(f"Row {header.number} has two columns called “{match.name}”. Rename or delete one.")
    for column in columns:
        if column.required and all(match.column != column for match in chosen.values()):
            raise InputError(f"The headings in row {header.number} have no column called “{column.name}”.")
    return {match.name: match.position for match in sorted(chosen.values(), key=lambda match: match.position)}


def _bare(heading: str) -> str:
    text = ASIDE.sub("", unicodedata.normalize("NFKD", heading[:200]).casefold())
    return "".join(filter(str.isalnum, text))
