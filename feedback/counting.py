"""Which attempt counts towards an assignment, and the mark that it earns."""

from collections.abc import Iterable
from statistics import fmean

from django.db.models import Case, F, Value, When, Window
from django.db.models.functions import RowNumber

from feedback.models import Assignment, Attempt
from feedback.models.attempts import AttemptQuerySet
from scoring.pipeline import Reason

# Saying next to nothing is an answer that covers nothing. An attempt that is still being marked has no mark.
MARK = Case(When(reason=Reason.TOO_FEW_WORDS, then=Value(0.0)), When(state=Attempt.State.DONE, then="coverage"))


def counting(attempts: AttemptQuerySet) -> AttemptQuerySet:
    """Of these attempts, the one that counts for each learner and assigned prompt, annotated with its `mark`.

    Narrow `attempts` only by class, assignment, learner or prompt: anything else would hide an attempt's rivals.
    """
    preference = [
        Case(When(assignment__counting=Assignment.Counting.BEST, then=MARK)).desc(nulls_last=True),
        Case(When(assignment__counting=Assignment.Counting.LAST, then="created_at")).desc(nulls_last=True),
        F("created_at").asc(),
    ]
    place = Window(RowNumber(), partition_by=["assignment", "learner", "version__prompt"], order_by=preference)
    winners = attempts.used().annotate(place=place).filter(place=1)
    return Attempt.objects.filter(id__in=winners.values("id")).annotate(mark=MARK)


def mean_mark(marks: Iterable[float | None]) -> float | None:
    """The mean of the marks that there are: no answer is no mark, not a zero."""
    given = [mark for mark in marks if mark is not None]
    return fmean(given) if given else None
