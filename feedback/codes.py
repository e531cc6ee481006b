"""Codes that a child can copy from paper or a whiteboard."""

import unicodedata

from django.utils.crypto import get_random_string

ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # Without I, L, O, 0 and 1, which look alike.
JOIN_CODE_LENGTH = 8
SIGN_IN_CODE_LENGTH = 12
GROUP_LENGTH = 4


def new_code(length: int) -> str:
    return get_random_string(length, ALPHABET)


def as_stored(typed: str) -> str:
    """Case, spaces, hyphens and the full-width letters of an East Asian keyboard make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def as_shown(code: str) -> str:
    return "-".join(code[start : start + GROUP_LENGTH] for start in range(0, len(code), GROUP_LENGTH))
