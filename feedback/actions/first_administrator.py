"""The one-time link that a new installation prints. It works only while there is no administrator."""

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from feedback.models import User


def token() -> str | None:
    if User.objects.filter(is_administrator=True).exists():
        return None
    return salted_hmac(__name__, "", algorithm="sha256").hexdigest()[:40]


def accepts(given: str) -> bool:
    expected = token()
    return expected is not None and constant_time_compare(given, expected)


@transaction.atomic
def create(user: User, given: str) -> bool:
    if not accepts(given):
        return False
    user.is_administrator = user.is_teacher = True
    user.save()
    return True
