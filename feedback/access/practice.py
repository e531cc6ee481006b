"""Which prompts a person may answer outside an assignment."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from feedback.access.classes import attended_classes
from feedback.models import Assignment, Membership, Prompt, User


def prompts_under_test(user: User) -> QuerySet[Prompt]:
    """Closed to this learner from when a test is set until its feedback is released."""
    return Prompt.objects.filter(
        assigned__assignment__classroom__in=attended_classes(user),
        assigned__assignment__mode=Assignment.Mode.TEST,
        assigned__assignment__released_at=None,
    )


def practice_prompts(user: User) -> QuerySet[Prompt]:
    teachers = Membership.objects.filter(classroom__in=attended_classes(user), role=Membership.Role.TEACHER)
    published = Q(status=Prompt.Status.PUBLISHED) & (Q(shared=True) | Q(owner__in=teachers.values("user")))
    authored = Q(owner=user) | Q(owner=None) if user.is_administrator else Q(owner=user)
    own = authored & ~Q(status=Prompt.Status.ARCHIVED)  # Drafts too, so that an author can try them.
    return Prompt.objects.filter(published | own).exclude(id__in=prompts_under_test(user))


def practice_prompt(user: User, prompt_id: UUID) -> Prompt:
    return get_object_or_404(practice_prompts(user), id=prompt_id)
