from collections.abc import Collection

from django.utils.translation import gettext as _

from feedback.actions.analyses import announce
from feedback.marking import MarkedAnswer, MarkedPoint, stretch_of
from feedback.models import Attempt
from scoring.errors import InputError


def dispute(attempt: Attempt, answer: MarkedAnswer, point: MarkedPoint, word_indices: Collection[int]) -> None:
    """Tell the teacher that the learner said this key point, from the first of these words to the last."""
    if not word_indices:
        raise InputError(_("Choose the words first."))
    start_s, end_s = stretch_of(answer.transcript.words, (min(word_indices), max(word_indices) + 1))
    attempt.disputes.get_or_create(
        key_point_id=point.wording.key_point_id, defaults={"start_s": start_s, "end_s": end_s}
    )
    announce(attempt)
