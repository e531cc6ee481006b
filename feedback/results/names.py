import unicodedata
from collections.abc import Iterable

from feedback.models import User


def in_name_order(users: Iterable[User]) -> list[User]:
    """SQLite would put "Zoe" before "adam", and both before "Álvaro"."""
    return sorted(users, key=lambda user: (unicodedata.normalize("NFKD", user.name).casefold(), user.username))
