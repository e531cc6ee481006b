"""What administrators reach in running the installation. None of it shows what a learner said."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from feedback.access.accounts import require_administrator
from feedback.models import Attempt, AuditEntry, Classroom, User


def failed_attempts(user: User) -> QuerySet[Attempt]:
    require_administrator(user)
    return Attempt.objects.filter(state=Attempt.State.FAILED, audio_deleted=False)


def audit_entries(user: User) -> QuerySet[AuditEntry]:
    require_administrator(user)
    return AuditEntry.objects.select_related("actor", "person", "classroom").order_by("-pk")


def finished_classes(user: User) -> QuerySet[Classroom]:
    require_administrator(user)
    return Classroom.objects.filter(archived=True).order_by("name")


def finished_class(user: User, classroom_id: UUID) -> Classroom:
    return get_object_or_404(finished_classes(user), id=classroom_id)
