from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from feedback.models import Classroom, Membership, User


def require_teacher(user: User) -> None:
    if not user.is_teacher:
        raise Http404


def require_administrator(user: User) -> None:
    if not user.is_administrator:
        raise Http404


def managed_accounts(user: User) -> QuerySet[User]:
    require_administrator(user)
    return User.objects.all()


def managed_account(user: User, account_id: UUID) -> User:
    return get_object_or_404(managed_accounts(user), id=account_id)


def active_teachers() -> QuerySet[User]:
    return User.objects.filter(is_teacher=True, is_active=True).order_by("name")


def orphaned_classes(user: User) -> QuerySet[Classroom]:
    """Classes that nobody can open. An administrator has no say over any other."""
    require_administrator(user)
    teaching = Membership.objects.filter(role=Membership.Role.TEACHER, user__is_active=True)
    return Classroom.objects.exclude(id__in=teaching.values("classroom")).order_by("archived", "name")
