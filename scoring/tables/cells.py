"""What the readers of both formats produce, and their limits."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

MAX_TABLE_BYTES = 20 * 1024**2
MAX_UNPACKED_BYTES = 50 * 1024**2
MAX_ROWS = 20_000
MAX_CELLS = 3_000_000  # Empty ones too: a workbook can claim millions in a few bytes.

INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
# What a spreadsheet would run. Apostrophes count, so that adding one and taking it off again is exact.
FORMULA_START = re.compile(r"['\s]*[=+\-@]")


@dataclass(frozen=True)
class Line:
    number: int  # As a spreadsheet shows it.
    cells: tuple[str, ...]


def tidy(cell: str) -> str:
    text = cell.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip().strip(INVISIBLE).strip()


def number_between(cell: str, least: float, most: float) -> float | None:
    """With a decimal point or comma, an exponent or full-width digits. None if it is no such number."""
    with suppress(ValueError):
        if least <= (number := float(unicodedata.normalize("NFKC", cell).replace(",", "."))) <= most:
            return number
    return None
