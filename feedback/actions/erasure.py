"""Erasing a person or a finished class, with every file and all that was derived from their answers."""

from contextlib import suppress

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import ProtectedError, Q, QuerySet
from django.utils.translation import gettext as _

from feedback.actions import audit, fitting
from feedback.actions.files import delete_when_unused, delete_with_files, named_after
from feedback.models import Attempt, Classroom, Fit, ListeningTranscript, Membership, Prompt, PromptVersion, User
from scoring.errors import InputError


def attempts_in(classroom: Classroom) -> QuerySet[Attempt]:
    return Attempt.objects.filter(assignment__classroom=classroom)


def accounts_only_of(classroom: Classroom) -> QuerySet[User]:
    """Learners' accounts that the class made, and that have had no part in any other."""
    elsewhere = Q(id__in=Membership.objects.exclude(classroom=classroom).values("user")) | Q(
        id__in=Attempt.objects.exclude(assignment=None).exclude(assignment__classroom=classroom).values("learner")
    )
    return User.objects.filter(created_by=classroom, is_teacher=False, is_administrator=False).exclude(elsewhere)


@transaction.atomic
def erase_person(administrator: User, person: User) -> None:
    if person == administrator:  # Which also means that there is always an administrator left.
        raise InputError(_("You cannot erase your own account. Ask another administrator."))
    audit.record(administrator, audit.Event.ERASED, f"A person; attempts: {person.attempts.count()}")
    _erase_accounts(administrator, User.objects.filter(id=person.id))
    transaction.on_commit(_empty_write_ahead_log, robust=True)


@transaction.atomic
def erase_class(administrator: User, classroom: Classroom) -> None:
    if not Classroom.objects.select_for_update().get(id=classroom.id).archived:
        raise InputError(_("This class is still in use. Its teacher must archive it first."))
    accounts = User.objects.filter(id__in=list(accounts_only_of(classroom).values_list("id", flat=True)))
    detail = f"A class; attempts: {attempts_in(classroom).count()}; accounts: {accounts.count()}"
    audit.record(administrator, audit.Event.ERASED, detail)
    _erase_attempts(administrator, attempts_in(classroom) | Attempt.objects.filter(learner__in=accounts))
    _erase_accounts(administrator, accounts)
    delete_with_files(Classroom.objects.filter(id=classroom.id))
    transaction.on_commit(_empty_write_ahead_log, robust=True)


def _erase_attempts(administrator: User, attempts: QuerySet[Attempt]) -> None:
    # A scoring model holds the words of rated answers, pooled. One being fitted now may have read them too.
    if attempts.filter(review__rating__isnull=False).exists() and Fit.objects.filter(source="").delete()[0]:
        fitting.ask_for_fit(administrator)
    delete_when_unused(named_after(attempts))
    delete_with_files(attempts)


def _erase_accounts(administrator: User, people: QuerySet[User]) -> None:
    ids = {str(user_id) for user_id in people.select_for_update().values_list("id", flat=True)}
    _erase_attempts(administrator, Attempt.objects.filter(learner__in=people))
    for prompt in Prompt.objects.filter(owner__in=people):
        _erase_or_bequeath(prompt)
    ListeningTranscript.objects.exclude(audio_digest__in=PromptVersion.objects.values("audio_digest")).delete()
    theirs = [each.pk for each in Session.objects.iterator() if _user_id(each) in ids]
    Session.objects.filter(pk__in=theirs).delete()
    delete_with_files(people)


def _user_id(session: Session) -> str | None:
    return session.get_decoded().get("_auth_user_id")


def _erase_or_bequeath(prompt: Prompt) -> None:
    """A prompt that the school shares, or that other people's work rests on, becomes the school's."""
    row = Prompt.objects.filter(id=prompt.id)
    if not prompt.shared:
        with suppress(ProtectedError):
            delete_with_files(row)
    row.update(owner=None, slug=prompt.id.hex, bank_edition="")


def _empty_write_ahead_log() -> None:
    """SQLite's log still holds the pages as they were."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
