"""The people listed in a spreadsheet. Nothing here needs a database."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from feedback.models import User
from feedback.usernames import UsernameMaker
from scoring.errors import InputError
from scoring.tables.cells import tidy
from scoring.tables.reading import Column, Row, Table

MAX_ROSTER_ROWS = 10_000
MAX_PROBLEMS_SHOWN = 10
COLUMNS = (
    Column("name", ("full name", "student name", "learner name", "pupil name", "names", "student", "learner", "pupil")),
    Column("first name", ("given name", "given names", "first names", "forename", "student first name", "first")),
    Column("last name", ("family name", "surname", "student last name", "last")),
    Column("username", ("login", "login name", "user")),
    Column("email", ("email address", "student email", "mail")),
)
UNREADABLE = re.compile("[\x00-\x1f\ufffd]")
ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+e\+\d+")


@dataclass(frozen=True)
class Entry:
    row: int
    name: str
    username: str  # Empty if the file gives none.
    email: str


def entries_in(table: Table) -> list[Entry]:
    """Everyone, in the file's order, or an error that lists the rows to mend."""
    if "name" not in table.headings and not {"first name", "last name"} <= table.headings.keys():
        raise InputError(_("The roster needs a column called “name”, or two called “first name” and “last name”."))
    entries, problems = [], []
    by_username: dict[str, Entry] = {}
    for row in table.rows:
        if not any(map(str.isalnum, "".join(row.cells.values()))):  # A line of dashes, or a note in another column.
            continue
        entry = Entry(row.number, _name(row), User.normalize_username(row["username"]), row["email"])
        earlier = by_username.setdefault(entry.username, entry) if entry.username else entry
        if problem := _problem(entry, earlier):
            problems.append(_("Row %(row)d: %(problem)s") % {"row": entry.row, "problem": problem})
        elif earlier is entry:
            entries.append(entry)
    if len(problems) > MAX_PROBLEMS_SHOWN:
        problems[MAX_PROBLEMS_SHOWN:] = [_("There are more problems below these.")]
    if problems or not entries:
        raise InputError("\n".join(problems) or _("There is nobody under the headings."))
    return entries


def entries_typed(names: str) -> list[Entry]:
    rows = tuple(
        Row(number, {"name": tidy(line)}, {}) for number, line in enumerate(names.splitlines(), 1) if tidy(line)
    )
    if len(rows) > MAX_ROSTER_ROWS:
        raise InputError(_("Add up to %d learners at a time.") % MAX_ROSTER_ROWS)
    return entries_in(Table({"name": "name"}, (), rows))


def with_usernames(entries: Sequence[Entry], taken: Iterable[str] = ()) -> list[Entry]:
    maker = UsernameMaker([*taken, *(entry.username for entry in entries)])
    return [entry if entry.username else replace(entry, username=maker.make(entry.name)) for entry in entries]


def _name(row: Row) -> str:
    name, first, last = (" ".join(row[column].split()) for column in ("name", "first name", "last name"))
    if name and first and last:
        return name
    # Beside only "Surname", or only "First name", a "Name" column may hold the other half or the whole.
    words = set(name.replace(",", " ").split())
    first, last = (part if not words > set(part.split()) else "" for part in (first, last))
    return " ".join(filter(None, (first, name, last)))


def _problem(entry: Entry, earlier: Entry) -> str | None:
    if not entry.name:
        return _("The name is missing.")
    if UNREADABLE.search(entry.name + entry.email):
        return _("The row has a damaged character. Type the name again, and save the file as xlsx.")
    if not _fits("name", entry.name):
        return _("The name is too long.")
    if ROUNDED_BY_A_SPREADSHEET.fullmatch(entry.username):
        return _("The spreadsheet has rounded the user name to “%s”. Format that column as text.") % entry.username
    if not _fits("username", entry.username):
        return _("The user name “%s” may have only letters, digits and @ . + - _, up to 150.") % entry.username[:160]
    if not _fits("email", entry.email):
        return _("“%s” is not an email address. Correct it or leave it empty.") % entry.email[:160]
    if (earlier.name, earlier.email) != (entry.name, entry.email):
        return _("The user name “%(name)s” is also in row %(row)d.") % {"name": entry.username, "row": earlier.row}
    return None


def _fits(field: str, value: str) -> bool:
    try:
        getattr(User, field).field.run_validators(value)
    except ValidationError:
        return False
    return True
