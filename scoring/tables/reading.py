"""A CSV, TSV or xlsx file as people really save it, read into rows of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from scoring.errors import InputError
from scoring.tables.cells import MAX_CELLS, MAX_ROWS, MAX_TABLE_BYTES, Line
from scoring.tables.delimited import DELIMITERS, delimited_lines
from scoring.tables.headers import Column, matches_in, positions_in
from scoring.tables.workbooks import OLD_OFFICE_SIGNATURE, ZIP_SIGNATURE, visible_sheets
from scoring.text_files import read_text

__all__ = ["Column", "Row", "Table", "read_table", "read_table_file"]

HEADER_WITHIN_ROWS = 30
TOO_MANY_CELLS = f"The table has more than {MAX_CELLS:,} cells. Copy the ones in use to a new file."


@dataclass(frozen=True)
class Row:
    number: int  # As a spreadsheet shows it, for messages.
    cells: Mapping[str, str]  # By the column's name.
    others: Mapping[str, str]  # The columns that were not asked for, by their headings.

    def __getitem__(self, name: str) -> str:
        """The cell's text, which is empty if the file has no such column."""
        return self.cells.get(name, "")

    def numbered(self, name: str) -> dict[int, str]:
        """The filled cells of a numbered column, in the order of their numbers."""
        parts = ((column.rpartition(" "), text) for column, text in self.cells.items() if text)
        return dict(
            sorted((int(number), text) for (stem, _, number), text in parts if stem == name and number.isdigit())
        )


@dataclass(frozen=True)
class Table:
    headings: Mapping[str, str]  # Each column that was found, and how the file spells it.
    other_headings: tuple[str, ...]
    rows: tuple[Row, ...]


def read_table(data: bytes, columns: Sequence[Column], max_rows: int = MAX_ROWS) -> Table:
    """The bytes say which format it is, because file names are often wrong."""
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"The file is larger than {MAX_TABLE_BYTES // 1024**2} MB.")
    if not data.strip():
        raise InputError("The file is empty.")
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError("The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV, with none.")
    table = (_from_workbook if data.startswith(ZIP_SIGNATURE) else _from_text)(data, columns, max_rows)
    if table is None:
        wanted = [column for column in columns if column.required] or columns[:1]
        names = ", ".join(f"“{column.name}”" for column in wanted)
        raise InputError(f"No row of headings was found. Put one above the table, with {names}.")
    return table


def read_table_file(path: Path, columns: Sequence[Column], max_rows: int = MAX_ROWS) -> Table:
    try:
        with path.open("rb") as file:
            return read_table(file.read(MAX_TABLE_BYTES + 1), columns, max_rows)
    except OSError as error:
        raise InputError(f"{path}: The file cannot be opened: {error.strerror}.") from error


def _from_workbook(data: bytes, columns: Sequence[Column], max_rows: int) -> Table | None:
    found = {}
    for title, sheet in visible_sheets(data).items():
        lines = _filled(sheet)
        opening = list(islice(lines, HEADER_WITHIN_ROWS))
        if header := _header(opening, columns):
            found[title] = (_fit(header, columns), header, opening, lines)
    if not found:
        return None
    # A sheet of instructions may mention a column or two, but a sheet for each class is the teacher's to choose from.
    ranks = {title: (header != opening[-1], fit) for title, (fit, header, opening, _) in found.items()}
    best, *rivals = (title for title, rank in ranks.items() if rank == max(ranks.values()))
    if rivals:
        raise InputError(f"The sheets “{best}” and “{rivals[0]}” both have a table. Save the one you want by itself.")
    _, header, opening, lines = found[best]
    return _table(header, [*opening, *islice(lines, max_rows + 1)], columns, max_rows)


def _from_text(data: bytes, columns: Sequence[Column], max_rows: int) -> Table | None:
    """The delimiter is whichever makes the most sense of the headings."""
    text, found = read_text(data), []
    for delimiter in DELIMITERS:
        opening: list[Line] = []
        with suppress(InputError):  # Raised again below, if this is the right delimiter.
            opening.extend(islice(_filled(delimited_lines(text, delimiter)), HEADER_WITHIN_ROWS))
        if header := _header(opening, columns):
            found.append(((_fit(header, columns), len(header.cells)), delimiter, header))
    if not found:
        return None
    _, delimiter, header = max(found, key=lambda candidate: candidate[0])
    row_limit = HEADER_WITHIN_ROWS + max_rows + 1
    lines = list(islice(_filled(delimited_lines(text, delimiter)), row_limit))
    if len(header.cells) == 1 and _overflowing(header, lines):  # A single column, whose commas are part of its text.
        delimiter = "\t"
        lines = list(islice(_filled(delimited_lines(text, delimiter)), row_limit))
    if overflowing := _overflowing(header, lines):
        raise InputError(
            f"Row {overflowing[0].number} has more cells than there are headings. "
            f"Put quotation marks around any cell that has {delimiter!r} in it."
        )
    return _table(header, lines, columns, max_rows)


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    cell_count = 0
    for line in lines:
        cell_count += len(line.cells) or 1
        if cell_count > MAX_CELLS:
            raise InputError(TOO_MANY_CELLS)
        if any(line.cells):
            yield line


def _fit(line: Line, columns: Sequence[Column]) -> int:
    return len({match.name for match in matches_in(line, columns)})


def _header(opening: Sequence[Line], columns: Sequence[Column]) -> Line | None:
    best = max(opening, key=lambda line: _fit(line, columns), default=None)
    return best if best and _fit(best, columns) else None


def _overflowing(header: Line, lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.number > header.number and any(line.cells[len(header.cells) :])]


def _table(header: Line, lines: Sequence[Line], columns: Sequence[Column], max_rows: int) -> Table:
    body = [line for line in lines if line.number > header.number]
    if len(body) > max_rows:
        raise InputError(f"The table has more than {max_rows:,} rows. Split it into smaller files.")
    known = positions_in(header, columns)
    taken = set(known.values())
    others = {heading: at for at, heading in enumerate(header.cells) if heading and at not in taken}
    if len(body) * (len(known) + len(others)) > MAX_CELLS:
        raise InputError(TOO_MANY_CELLS)
    headings = _picked(header, known)
    rows = (Row(line.number, _picked(line, known), _picked(line, others)) for line in body)
    # A printed list repeats its headings on every page.
    return Table(headings, tuple(others), tuple(row for row in rows if row.cells != headings))


def _picked(line: Line, positions: Mapping[str, int]) -> dict[str, str]:
    return {name: line.cells[at] if at < len(line.cells) else "" for name, at in positions.items()}
