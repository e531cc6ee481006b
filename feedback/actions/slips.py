"""One-time codes with which someone chooses a password."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from feedback import codes
from feedback.access.classes import resettable_accounts
from feedback.models import Classroom, Membership, SignInCode, User
from scoring.errors import InputError

VALID_FOR = timedelta(days=14)


@dataclass(frozen=True)
class Slip:
    user: User
    code: str
    expires_at: datetime


def issue(users: Iterable[User]) -> list[Slip]:
    """Earlier slips keep working, so that printing again does not spoil those already handed out."""
    now = timezone.now()
    SignInCode.objects.filter(expires_at__lte=now).delete()
    slips = [Slip(user, codes.new_code(codes.SIGN_IN_CODE_LENGTH), now + VALID_FOR) for user in users]
    SignInCode.objects.bulk_create(
        SignInCode(user=slip.user, digest=_digest(slip.code), expires_at=slip.expires_at) for slip in slips
    )
    return slips


def newcomers(classroom: Classroom) -> QuerySet[User]:
    return resettable_accounts(classroom).filter(password__startswith=UNUSABLE_PASSWORD_PREFIX)


@transaction.atomic
def issue_to_newcomers(classroom: Classroom) -> list[Slip]:
    return issue(newcomers(classroom).select_for_update().order_by("name", "username"))


@transaction.atomic
def start_afresh(user: User) -> Slip:
    """End the account's password, sessions and earlier slips, which leaves the new slip as the only way in."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    user.sign_in_codes.all().delete()
    return issue([user])[0]


@transaction.atomic
def reset_learner(membership: Membership) -> Slip:
    learner = resettable_accounts(membership.classroom).select_for_update().filter(id=membership.user_id).first()
    if learner is None:
        raise InputError(_("This class cannot reset that account. An administrator can."))
    return start_afresh(learner)


def holder_of(code: str) -> User | None:
    return User.objects.filter(
        is_active=True, sign_in_codes__digest=_digest(code), sign_in_codes__expires_at__gt=timezone.now()
    ).first()


@transaction.atomic
def redeem(code: str, user: User) -> bool:
    """Store the password that has been set on `user`, unless the code was used or withdrawn in the meantime."""
    User.objects.select_for_update().get(id=user.id)
    if holder_of(code) != user:
        return False
    keep_password(user)
    return True


@transaction.atomic
def keep_password(user: User) -> None:
    user.save(update_fields=["password"])
    user.sign_in_codes.all().delete()


def _digest(code: str) -> str:
    return salted_hmac(__name__, code, algorithm="sha256").hexdigest()
