from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from feedback.models import Assignment, Classroom, Membership, User


def taught_classes(user: User) -> QuerySet[Classroom]:
    return Classroom.objects.filter(memberships__user=user, memberships__role=Membership.Role.TEACHER)


def taught_class(user: User, classroom_id: UUID) -> Classroom:
    return get_object_or_404(taught_classes(user), id=classroom_id)


def taught_assignment(user: User, assignment_id: UUID) -> Assignment:
    assignments = Assignment.objects.filter(classroom__in=taught_classes(user)).select_related("classroom")
    return get_object_or_404(assignments, id=assignment_id)


def attended_classes(user: User) -> QuerySet[Classroom]:
    return Classroom.objects.filter(archived=False, memberships__user=user, memberships__role=Membership.Role.LEARNER)


def own_assignments(user: User) -> QuerySet[Assignment]:
    """The assignments that have opened for this learner."""
    return Assignment.objects.filter(classroom__in=attended_classes(user), opens_at__lte=timezone.now())


def own_assignment(user: User, assignment_id: UUID) -> Assignment:
    return get_object_or_404(own_assignments(user).select_related("classroom"), id=assignment_id)
