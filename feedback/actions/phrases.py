from django.utils.translation import gettext as _

from feedback.models import SavedPhrase, User
from scoring.errors import InputError

MAX_PHRASES = 30


def save_phrase(teacher: User, text: str) -> None:
    if teacher.saved_phrases.count() >= MAX_PHRASES:
        raise InputError(_("You have %(count)s saved phrases. Remove one first.") % {"count": MAX_PHRASES})
    teacher.saved_phrases.get_or_create(text=" ".join(text.split()))


def remove_phrase(phrase: SavedPhrase) -> None:
    phrase.delete()
