"""What a teacher does to an assignment. What a learner may do with one is in `attempts`."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from feedback.actions import audit
from feedback.actions.attempts import is_late
from feedback.actions.listenings import prepare_listening
from feedback.models import AssignedPrompt, Assignment, Attempt, Prompt, User
from feedback.nudges import nudge
from scoring.errors import InputError


def answered_prompts(assignment: Assignment) -> QuerySet[Prompt]:
    spoken = Attempt.objects.filter(assignment=assignment.id).spoken()
    return Prompt.objects.filter(id__in=spoken.values("version__prompt"))


@transaction.atomic
def save_assignment(assignment: Assignment, prompts: Sequence[Prompt]) -> None:
    if before := Assignment.objects.select_for_update().filter(id=assignment.id).first():
        _make_way(before, assignment, prompts)
        assignment.released_at = before.released_at if assignment.is_test else None
    assignment.save()
    assignment.assigned.all().delete()
    AssignedPrompt.objects.bulk_create(
        AssignedPrompt(assignment=assignment, prompt=prompt, number=number) for number, prompt in enumerate(prompts, 1)
    )
    if before and before.due_at != assignment.due_at:
        extensions = assignment.extensions.all()
        (extensions.filter(due_at__lte=assignment.due_at) if assignment.due_at else extensions).delete()
        _judge_lateness(assignment.attempts.all())
    for prompt in prompts:
        prepare_listening(prompt.current_version())
    nudge(assignment.id)


@transaction.atomic
def delete_assignment(assignment: Assignment, teacher: User) -> None:
    Assignment.objects.select_for_update().filter(id=assignment.id).first()
    if answered_prompts(assignment).exists():
        raise InputError(_("This assignment has answers, so it cannot be deleted."))
    assignment.attempts.all().unspoken().delete()
    assignment.delete()
    audit.record(teacher, audit.Event.ERASED, "An unanswered assignment", classroom=assignment.classroom)


@transaction.atomic
def release_feedback(assignment: Assignment) -> None:
    """This also closes the test, because its key points are no longer a secret."""
    held = Assignment.objects.filter(id=assignment.id, mode=Assignment.Mode.TEST, released_at=None)
    if held.update(released_at=timezone.now()):
        assignment.attempts.all().unspoken().filter(must_stop_by=None).delete()
    nudge(assignment.id)


@transaction.atomic
def set_extension(assignment: Assignment, learner: User, due_at: datetime | None) -> None:
    """Give one learner a later due time, or with None take it away."""
    if due_at is None:
        assignment.extensions.filter(learner=learner).delete()
    elif not (assignment.due_at or assignment.released_at):
        raise InputError(_("The assignment has no due time, so nobody needs an extension."))
    elif assignment.due_at and due_at <= assignment.due_at:
        raise InputError(_("An extension must end after the assignment is due."))
    else:
        assignment.extensions.update_or_create(learner=learner, defaults={"due_at": due_at})
    _judge_lateness(assignment.attempts.filter(learner=learner))
    nudge(assignment.id)


def _make_way(before: Assignment, after: Assignment, prompts: Sequence[Prompt]) -> None:
    """Refuse a change that would strand answers, and drop attempts that were only opened under the old terms."""
    answered = list(answered_prompts(before))
    if answered and before.mode != after.mode:
        raise InputError(_("Learners have answered, so the mode cannot change."))
    if dropped := [prompt for prompt in answered if prompt not in prompts]:
        raise InputError(_("Learners have answered “%s”, so it must stay in the assignment.") % dropped[0].title)
    opened = before.attempts.all().unspoken()
    (opened if before.mode != after.mode else opened.exclude(version__prompt__in=prompts)).delete()


def _judge_lateness(attempts: QuerySet[Attempt]) -> None:
    for attempt in attempts.select_related("assignment", "learner"):
        if attempt.stopped_at and is_late(attempt, attempt.stopped_at) != attempt.late:
            Attempt.objects.filter(id=attempt.id).update(late=not attempt.late)
