"""Tables that a spreadsheet opens rightly, in which text is never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum

from scoring.errors import InputError
from scoring.tables.cells import FORMULA_START

Value = str | int | float | datetime | None  # A time is written as its own clock shows it, without the zone.

MAX_XLSX_CELL = 32_767  # Excel's limit, at which openpyxl would cut the text without a word.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
COLUMN_WIDTHS = range(10, 51)


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"

    @property
    def content_type(self) -> str:
        if self == Format.CSV:
            return "text/csv; charset=utf-8"
        return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def write_table(headings: Sequence[str], rows: Iterable[Sequence[Value]], file_format: Format) -> bytes:
    lines = [headings, *rows]
    return _as_csv(lines) if file_format == Format.CSV else _as_xlsx(lines)


def _as_csv(lines: Sequence[Sequence[Value]]) -> bytes:
    text = io.StringIO()
    for line in lines:
        # Quoting all text keeps a cell whole where Excel splits on semicolons.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_csv_cell, line))
    return text.getvalue().encode("utf-8-sig")  # Without the byte-order mark, Excel assumes a Windows code page.


def _csv_cell(value: Value) -> Value:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, str):
        value = NOT_IN_XML.sub(" ", value)
        return f"'{value}" if FORMULA_START.match(value) else value
    return value


def _as_xlsx(lines: Sequence[Sequence[Value]]) -> bytes:
    import openpyxl  # Slow to import, and most processes never write a workbook.
    from openpyxl.styles import Font

    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    for row, line in enumerate(lines, 1):
        for column, value in enumerate(line, 1):
            if isinstance(value, datetime):
                sheet.cell(row, column, value.replace(tzinfo=None, microsecond=0))
            elif not isinstance(value, str):
                sheet.cell(row, column, value)
            elif len(value) > MAX_XLSX_CELL:
                raise InputError(f"Row {row} has a cell that is too long for Excel. Export it as CSV instead.")
            elif value:
                cell = sheet.cell(row, column, NOT_IN_XML.sub(" ", value))
                cell.data_type, cell.quotePrefix = "s", bool(FORMULA_START.match(value))
    for cells in sheet.columns:
        cells[0].font = Font(bold=True)
        longest = max(len(str(cell.value or "")) for cell in cells)
        width = min(max(longest + 2, COLUMN_WIDTHS[0]), COLUMN_WIDTHS[-1])
        sheet.column_dimensions[cells[0].coordinate.removesuffix("1")].width = width
    sheet.freeze_panes = "A2"
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()
