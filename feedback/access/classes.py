from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from feedback.models import Assignment, Classroom, Membership, User


def taught_classes(user: User) -> QuerySet[Classroom]:
    return Classroom.objects.filter(memberships__user=user, memberships__role=Membership.Role.TEACHER)


def taught_class(user: User, classroom_id: UUID) -> Classroom:
    return get_object_or_404(taught_classes(user), id=classroom_id)


def current_class(user: User, classroom_id: UUID) -> Classroom:
    """A class to which its teacher can still add learners and assignments."""
    return get_object_or_404(taught_classes(user), id=classroom_id, archived=False)


def taught_learner(user: User, membership_id: UUID) -> Membership:
    learners = Membership.objects.filter(classroom__in=taught_classes(user), role=Membership.Role.LEARNER)
    return get_object_or_404(learners.select_related("classroom", "user"), id=membership_id)


def fellow_teacher(user: User, membership_id: UUID) -> Membership:
    """A teacher of one of this teacher's classes, or someone invited to be one."""
    teachers = Membership.objects.filter(classroom__in=taught_classes(user)).exclude(role=Membership.Role.LEARNER)
    return get_object_or_404(teachers.select_related("classroom", "user"), id=membership_id)


def own_invitations(user: User) -> QuerySet[Membership]:
    return user.memberships.filter(role=Membership.Role.INVITED).select_related("classroom")


def resettable_accounts(classroom: Classroom) -> QuerySet[User]:
    """The only accounts that a class's teachers can give a slip: plain learners that the class itself created."""
    return classroom.learners().filter(created_by=classroom, is_active=True, is_teacher=False, is_administrator=False)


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
