"""A class, its teachers, and learners who join by code."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from feedback import codes
from feedback.actions.attempts import with_extra_time
from feedback.models import Attempt, Classroom, Extension, Membership, User
from scoring.errors import InputError

MAX_JOINED_LEARNERS = 1000  # So that a leaked code cannot make accounts without end.


@transaction.atomic
def create_class(name: str, teacher: User) -> Classroom:
    classroom = Classroom.objects.create(name=name)
    add_teacher(classroom, teacher)
    change_join_code(classroom)
    return classroom


def rename_class(classroom: Classroom, name: str) -> None:
    Classroom.objects.filter(id=classroom.id).update(name=name)


def set_archived(classroom: Classroom, archived: bool) -> None:
    Classroom.objects.filter(id=classroom.id).update(archived=archived)


def change_join_code(classroom: Classroom) -> None:
    classroom.join_code = codes.new_code(codes.JOIN_CODE_LENGTH)
    classroom.save(update_fields=["join_code"])


def close_joining(classroom: Classroom) -> None:
    Classroom.objects.filter(id=classroom.id).update(join_code=None)


def class_with_code(code: str) -> Classroom | None:
    return Classroom.objects.filter(join_code=code, archived=False).first()


@transaction.atomic
def join(classroom: Classroom, user: User) -> None:
    if classroom.memberships.filter(user=user).exists():
        return
    if classroom.learners().count() >= MAX_JOINED_LEARNERS:
        raise InputError(_("This class is full. Please tell your teacher."))
    classroom.memberships.get_or_create(user=user, defaults={"role": Membership.Role.LEARNER})


@transaction.atomic
def sign_up(classroom: Classroom, user: User) -> None:
    user.created_by = classroom
    try:
        user.save()
    except IntegrityError as error:
        raise InputError(_("Someone has just taken that user name. Please choose another.")) from error
    join(classroom, user)


def invite_teacher(classroom: Classroom, teacher: User) -> None:
    classroom.memberships.get_or_create(user=teacher, defaults={"role": Membership.Role.INVITED})


def add_teacher(classroom: Classroom, teacher: User) -> None:
    classroom.memberships.update_or_create(user=teacher, defaults={"role": Membership.Role.TEACHER})


@transaction.atomic
def remove_teacher(membership: Membership) -> None:
    classroom = Classroom.objects.select_for_update().get(id=membership.classroom_id)
    teachers = classroom.memberships.filter(role=Membership.Role.TEACHER, user__is_active=True)
    if list(teachers) == [membership]:
        raise InputError(_("A class needs a teacher. Invite another first, or archive the class."))
    membership.delete()


@transaction.atomic
def remove_learner(membership: Membership) -> None:
    """The account and its answers stay. Slips that the class printed stop working."""
    learner = membership.user
    if learner.created_by_id == membership.classroom_id:
        learner.sign_in_codes.all().delete()
    Extension.objects.filter(assignment__classroom=membership.classroom_id, learner=learner).delete()
    learner.attempts.filter(assignment__classroom=membership.classroom_id).unspoken().delete()
    membership.delete()


@transaction.atomic
def save_accommodations(membership: Membership) -> None:
    """Extra time also reaches an attempt that has been opened, as long as its clock has not started."""
    membership.save(update_fields=["extra_time_percent", "listening_transcript"])
    opened = Attempt.objects.filter(learner=membership.user, assignment__classroom=membership.classroom_id).unspoken()
    for attempt in opened.filter(must_stop_by=None).select_related("version"):
        attempt.prepare_s = with_extra_time(attempt.version.prepare_s, membership.extra_time_percent)
        attempt.speak_s = with_extra_time(attempt.version.speak_s, membership.extra_time_percent)
        attempt.save(update_fields=["prepare_s", "speak_s"])
