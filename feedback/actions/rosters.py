"""Bringing the people of a roster into a class. Importing one again changes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from feedback.access.classes import taught_classes
from feedback.models import Classroom, Membership, User
from feedback.roster_files import Entry, with_usernames
from scoring.errors import InputError


class Outcome(TextChoices):
    NEW = "new", _("New account")
    ENROLLED = "enrolled", _("Added with the account they have")
    PRESENT = "present", _("Already in the class")
    TAKEN = "taken", _("Left out: the user name is taken")


@dataclass(frozen=True)
class Placement:
    entry: Entry  # With the user name that the person has, or will have.
    outcome: Outcome
    account: User | None = None


def plan(classroom: Classroom, entries: Sequence[Entry], teacher: User | None) -> list[Placement]:
    """What an import would do. `teacher` is None on the command line, whose user may enrol any learner."""
    taken = set(User.objects.values_list("username", flat=True))
    members = {user.username: user for user in User.objects.filter(memberships__classroom=classroom)}
    enrollable = {user.username: user for user in _enrollable(classroom, teacher)}
    recognised = _recognised(classroom, entries)
    unrecognised = {entry.row: entry for entry in with_usernames([e for e in entries if e not in recognised], taken)}
    placements = []
    for listed in entries:
        if account := recognised.get(listed):
            entry = Entry(listed.row, listed.name, account.username, listed.email)
        else:
            entry = unrecognised[listed.row]
            account = members.get(entry.username) or enrollable.get(entry.username)
        if account and _comparable(account.name) == _comparable(entry.name):
            outcome = Outcome.PRESENT if entry.username in members else Outcome.ENROLLED
            placements.append(Placement(entry, outcome, account))
        else:
            placements.append(Placement(entry, Outcome.TAKEN if entry.username in taken else Outcome.NEW))
    return placements


@transaction.atomic
def import_roster(classroom: Classroom, entries: Sequence[Entry], teacher: User | None) -> list[Placement]:
    Classroom.objects.select_for_update().get(id=classroom.id)  # A double click must not make everyone twice.
    placements = plan(classroom, entries, teacher)
    newcomers = [_newcomer(placed.entry, classroom) for placed in placements if placed.outcome == Outcome.NEW]
    enrolled = [placed.account for placed in placements if placed.account and placed.outcome == Outcome.ENROLLED]
    try:
        User.objects.bulk_create(newcomers)
        Membership.objects.bulk_create(
            Membership(classroom=classroom, user=user, role=Membership.Role.LEARNER) for user in newcomers + enrolled
        )
    except IntegrityError as error:
        raise InputError(_("Someone was adding learners at the same moment. Nothing changed: try again.")) from error
    return placements


def _newcomer(entry: Entry, classroom: Classroom) -> User:
    user = User(name=entry.name, username=entry.username, email=entry.email, created_by=classroom)
    user.set_unusable_password()
    return user


def _enrollable(classroom: Classroom, teacher: User | None) -> QuerySet[User]:
    """A teacher can list only learners whom they teach already. Anyone else must choose to join."""
    learners = User.objects.filter(is_teacher=False, is_administrator=False)
    if teacher is None:
        return learners
    taught = Membership.objects.filter(classroom__in=taught_classes(teacher))
    return learners.filter(Q(id__in=taught.values("user")) | Q(created_by=classroom))


def _recognised(classroom: Classroom, entries: Sequence[Entry]) -> dict[Entry, User]:
    """Pair rows that give no user name with the class's own learners, one to one, so that namesakes stay apart."""
    listed = {entry.username for entry in entries}
    namesakes: dict[str, list[User]] = defaultdict(list)
    known = User.objects.filter(Q(id__in=classroom.learners()) | Q(created_by=classroom))
    for user in known.order_by("created_at", "username"):
        if user.username not in listed:
            namesakes[_comparable(user.name)].append(user)
    pairs: dict[Entry, User] = {}
    for agrees in (_same_email, _no_email_to_compare):
        for entry in entries:
            if entry.username or entry in pairs:
                continue
            candidates = namesakes[_comparable(entry.name)]
            if match := next((user for user in candidates if agrees(entry, user)), None):
                candidates.remove(match)
                pairs[entry] = match
    return pairs


def _same_email(entry: Entry, user: User) -> bool:
    return entry.email.casefold() == user.email.casefold()


def _no_email_to_compare(entry: Entry, user: User) -> bool:
    return not (entry.email and user.email)


def _comparable(name: str) -> str:
    """The same for "Ana García" and "GARCÍA, Ana"."""
    family, _comma, given = name.casefold().partition(",")
    return " ".join(f"{given} {family}".split())
