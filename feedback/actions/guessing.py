"""Limits on wrong passwords and codes, keyed so that one person's mistakes never lock out the rest of the room."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction

from feedback.actions.throttling import Limit
from feedback.models import User

PASSWORDS_FROM_AN_ADDRESS = Limit("passwords from an address", 10, timedelta(minutes=10))
# More than one address can spend, so that nobody can lock a teacher out from afar with a single computer.
PASSWORDS_FROM_ANYWHERE = Limit("passwords from anywhere", 100, timedelta(hours=1))
CODES_FROM_A_BROWSER = Limit("codes from a browser", 10, timedelta(minutes=10))
# A script can drop its cookie, but to find any one code it must keep trying codes that begin like it.
CODES_THAT_BEGIN_ALIKE = Limit("codes that begin alike", 100, timedelta(minutes=10))
BEGINNING_LENGTH = 2


@dataclass(frozen=True)
class Visitor:
    address: str
    browser: str  # A cookie's value. Empty on a first visit.


def guess_password[Found](visitor: Visitor, username: str, check: Callable[[], Found]) -> Found:
    username = User.normalize_username(username).strip()
    return _guess({PASSWORDS_FROM_AN_ADDRESS: (username, visitor.address), PASSWORDS_FROM_ANYWHERE: (username,)}, check)


def guess_code[Found](visitor: Visitor, code: str, find: Callable[[str], Found]) -> Found:
    keys = {CODES_THAT_BEGIN_ALIKE: (code[:BEGINNING_LENGTH], visitor.address)}
    if visitor.browser:
        keys[CODES_FROM_A_BROWSER] = (visitor.browser, visitor.address)
    return _guess(keys, lambda: find(code))


def _guess[Found](keys: Mapping[Limit, tuple[str, ...]], find: Callable[[], Found]) -> Found:
    with transaction.atomic():  # A try that one limit refuses costs nothing under the other.
        for limit, key in keys.items():
            limit.spend(*key)
    if found := find():
        for limit, key in keys.items():
            limit.refund(*key)
    return found
