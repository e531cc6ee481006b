from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404

from feedback.access.classes import taught_classes
from feedback.access.practice import prompts_under_test
from feedback.models import Attempt, Membership, User
from feedback.models.attempts import AttemptQuerySet


def _attempts() -> AttemptQuerySet:
    return Attempt.objects.select_related("version__prompt", "assignment", "learner")


def own_attempts(user: User) -> AttemptQuerySet:
    return _attempts().filter(learner=user)


def own_attempt(user: User, attempt_id: UUID) -> Attempt:
    return get_object_or_404(own_attempts(user), id=attempt_id)


def taught_attempts(user: User) -> AttemptQuerySet:
    """Answers to this teacher's assignments. Free practice is the learner's alone."""
    return _attempts().filter(assignment__classroom__in=taught_classes(user))


def taught_attempt(user: User, attempt_id: UUID) -> Attempt:
    return get_object_or_404(taught_attempts(user), id=attempt_id)


def audible_attempt(user: User, attempt_id: UUID) -> Attempt:
    allowed = Q(learner=user) | Q(assignment__classroom__in=taught_classes(user))
    return get_object_or_404(_attempts().filter(allowed, duration_s__gt=0, audio_deleted=False), id=attempt_id)


def feedback_is_held(attempt: Attempt) -> bool:
    """Feedback shows the key points, so a test also holds back what was earned on its prompts elsewhere."""
    if attempt.assignment and attempt.assignment.holds_feedback:
        return True
    return prompts_under_test(attempt.learner).filter(id=attempt.version.prompt_id).exists()


def may_listen(attempt: Attempt) -> bool:
    """A test's listening is there for one step only."""
    if not feedback_is_held(attempt):
        return True
    return attempt.is_test and attempt.state == Attempt.State.RECORDING and attempt.step == Attempt.Step.LISTENING


def may_read_script(attempt: Attempt) -> bool:
    """Whether the listening is shown as text: when there is no audio, or as an accommodation."""
    if attempt.version.recorded_listening() is None:
        return True
    accommodated = Membership.objects.filter(user=attempt.learner, listening_transcript=True)
    return (
        accommodated.filter(classroom=attempt.assignment.classroom_id) if attempt.assignment else accommodated
    ).exists()
