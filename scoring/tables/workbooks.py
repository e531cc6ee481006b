"""The lines of an xlsx workbook, with each cell as its sheet shows it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from scoring.errors import InputError
from scoring.tables.cells import MAX_UNPACKED_BYTES, Line, tidy

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ZERO_PADDED = re.compile(r'(?:"(?P<quoted>[^"]*)"|(?P<escaped>(?:\\.)*))(?P<zeros>0+)')  # 00000, or "S"0000.
UNREADABLE = "The file is damaged, or is not an xlsx workbook. Open it and save it as .xlsx or CSV."


def visible_sheets(data: bytes) -> dict[str, Iterator[Line]]:
    import openpyxl  # Slow to import, and most processes never see a workbook.

    try:
        unpacked_bytes = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked_bytes <= MAX_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not read.
                workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return {sheet.title: _lines(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError(UNREADABLE) from error
    raise InputError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 1024**2} MB.")


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs record the wrong size.
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield Line(number, tuple("" if cell.value is None else _shown(cell) for cell in row))
    except Exception as error:
        raise InputError(UNREADABLE) from error


def _shown(cell: Any) -> str:
    match cell.value:
        case bool(value):
            return str(value).upper()
        case int(value) | float(value) if value == int(value):
            if padding := ZERO_PADDED.fullmatch(cell.number_format or ""):
                prefix = padding["quoted"] or (padding["escaped"] or "")[1::2]
                return prefix + str(int(value)).zfill(len(padding["zeros"]))
            return str(int(value))
        case float(value):
            return f"{value:.15g}"
        case datetime() as moment if moment.time() == time.min:
            return moment.date().isoformat()
        case value:
            return tidy(str(value).replace("_x000D_", "\r"))  # Excel's spelling of a carriage return.
