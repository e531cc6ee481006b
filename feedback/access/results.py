from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from feedback.access.attempts import taught_attempts
from feedback.access.classes import taught_classes
from feedback.models import Attempt, SavedPhrase, User


def reviewable_attempt(user: User, attempt_id: UUID) -> Attempt:
    attempts = taught_attempts(user).filter(analysis__isnull=False).with_marks().prefetch_related("disputes")
    return get_object_or_404(attempts.select_related("assignment__classroom", "review__teacher"), id=attempt_id)


def attempts_to_compare(user: User) -> QuerySet[Attempt]:
    """Whose verdicts this person may see counted: their own classes', and an administrator any on shared prompts."""
    if not user.is_author:
        raise Http404
    taught = Q(assignment__classroom__in=taught_classes(user))
    return Attempt.objects.filter(taught | Q(version__prompt__shared=True) if user.is_administrator else taught)


def own_phrase(user: User, phrase_id: UUID) -> SavedPhrase:
    return get_object_or_404(user.saved_phrases, id=phrase_id)
