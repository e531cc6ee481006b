"""Which of a learner's own attempts may show their feedback, and what may be done from there."""

from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404

from feedback.access.attempts import own_attempts
from feedback.access.classes import own_assignments
from feedback.access.practice import prompts_under_test
from feedback.models import Assignment, Attempt, User
from feedback.models.attempts import AttemptQuerySet


def held(user: User) -> Q:
    """`feedback_is_held`, for a query of this learner's attempts."""
    unreleased = Assignment.objects.filter(mode=Assignment.Mode.TEST, released_at=None)
    return Q(assignment__in=unreleased) | Q(version__prompt__in=prompts_under_test(user))


def unheld_attempts(user: User) -> AttemptQuerySet:
    return own_attempts(user).exclude(held(user))


def marked_attempts(user: User) -> AttemptQuerySet:
    return unheld_attempts(user).filter(state=Attempt.State.DONE)


def marked_attempt(user: User, attempt_id: UUID) -> Attempt:
    return get_object_or_404(marked_attempts(user).with_marks(), id=attempt_id)


def downloadable_attempt(user: User, attempt_id: UUID) -> Attempt:
    ended = [Attempt.State.DONE, Attempt.State.UNSCORABLE, Attempt.State.FAILED]
    return get_object_or_404(unheld_attempts(user).with_marks(), id=attempt_id, state__in=ended)


def deletable_attempt(user: User, attempt_id: UUID) -> Attempt:
    """An answer to an assignment belongs to the class's record too."""
    return get_object_or_404(own_attempts(user), id=attempt_id, assignment=None)


def disputable_attempt(user: User, attempt_id: UUID) -> Attempt:
    """There must be a teacher to hear it."""
    attempts = marked_attempts(user).filter(assignment__in=own_assignments(user))
    return get_object_or_404(attempts.with_marks(), id=attempt_id)
