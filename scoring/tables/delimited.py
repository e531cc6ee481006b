"""The lines of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.tables.cells import FORMULA_START, Line, tidy

DELIMITERS = ",;\t|"
GUARDED_TEXT = re.compile(r'="([^"]*)"')  # How school systems stop Excel from dropping leading zeros.


def delimited_lines(text: str, delimiter: str) -> Iterator[Line]:
    # Strict, because a quotation mark that is never closed would otherwise swallow the rows after it.
    records = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, record in enumerate(records, 1):
            yield Line(number, tuple(_unguarded(tidy(cell)) for cell in record))
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1} has a quotation mark that is not closed at the end of its cell, or a cell of more than "
            f"{csv.field_size_limit():,} characters."
        ) from error


def _unguarded(cell: str) -> str:
    if cell.startswith("'") and FORMULA_START.match(cell):
        return cell[1:].lstrip()
    guarded = GUARDED_TEXT.fullmatch(cell)
    return guarded[1] if guarded else cell
