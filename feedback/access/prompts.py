"""Who may read, change and assign prompts. Reading one shows its key points, so all of this is for authors only."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from feedback.access.classes import taught_classes
from feedback.access.practice import prompts_under_test
from feedback.models import AssignedPrompt, Prompt, User


def require_author(user: User) -> None:
    if not user.is_author:
        raise Http404


def _within_reach(user: User) -> QuerySet[Prompt]:
    """A teacher who sits a colleague's test is a learner as far as its prompts go."""
    if not user.is_author:
        return Prompt.objects.none()
    return Prompt.objects.filter(Q(owner=user) | ~Q(id__in=prompts_under_test(user)))


def _editable(user: User) -> Q:
    return Q(owner=user) | Q(owner=None) | Q(shared=True) if user.is_administrator else Q(owner=user)


def assignable_prompts(user: User) -> QuerySet[Prompt]:
    return _within_reach(user).filter(Q(owner=user) | Q(shared=True), status=Prompt.Status.PUBLISHED)


def readable_prompts(user: User) -> QuerySet[Prompt]:
    taught = AssignedPrompt.objects.filter(assignment__classroom__in=taught_classes(user))
    shared = Q(shared=True, status=Prompt.Status.PUBLISHED)
    return _within_reach(user).filter(_editable(user) | shared | Q(id__in=taught.values("prompt")))


def readable_prompt(user: User, prompt_id: UUID) -> Prompt:
    return get_object_or_404(readable_prompts(user), id=prompt_id)


def editable_prompts(user: User) -> QuerySet[Prompt]:
    return _within_reach(user).filter(_editable(user))


def editable_prompt(user: User, prompt_id: UUID) -> Prompt:
    return get_object_or_404(editable_prompts(user), id=prompt_id)
