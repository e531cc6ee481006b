"""Beginning an attempt, and the steps before the learner speaks."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from feedback.access.practice import prompts_under_test
from feedback.actions.listenings import prepare_listening
from feedback.models import Assignment, Attempt, Prompt, PromptVersion, User
from scoring.errors import InputError

SCRIPT_READING_S_PER_WORD = 0.6  # A test shows a script without audio for this long.
NETWORK_GRACE_S = 30


@dataclass(frozen=True)
class Allowance:
    """What one learner may still do on one prompt of an assignment."""

    due_at: datetime | None
    attempts_left: int | None  # None: any number.
    refusal: str | None  # Why no new attempt can be started.


def due_at(assignment: Assignment, learner: User) -> datetime | None:
    extension = assignment.extensions.filter(learner=learner).first()
    return extension.due_at if extension else assignment.due_at


def allowance(assignment: Assignment, prompt: Prompt, learner: User) -> Allowance:
    used = assignment.attempts.filter(learner=learner, version__prompt=prompt).used().count()
    is_under_test = prompts_under_test(learner).filter(id=prompt.id).exists()
    return allowance_given(assignment, due_at(assignment, learner), used, is_under_test)


def allowance_given(assignment: Assignment, due: datetime | None, used: int, is_under_test: bool) -> Allowance:
    """The rule without its queries, for a page that lists many prompts."""
    left = None if assignment.attempts_allowed is None else max(0, assignment.attempts_allowed - used)
    refusal = None
    # Once feedback is out the key points are known, so only a teacher's extension keeps a test open.
    is_given_away = assignment.released_at is not None and due == assignment.due_at
    if left == 0:
        refusal = _("You have used all your attempts for this prompt.")
    elif assignment.is_test and (is_given_away or (due and due < timezone.now())):
        refusal = _("This test has closed. Ask your teacher if you need more time.")
    elif not assignment.is_test and is_under_test:
        refusal = _("This prompt is part of a test. It opens again after the test.")
    return Allowance(due, left, refusal)


@transaction.atomic
def start_attempt(learner: User, prompt: Prompt, assignment: Assignment | None = None) -> Attempt:
    """The learner's unfinished attempt at this prompt, or else a new one."""
    User.objects.select_for_update().get(id=learner.id)  # Two tabs must not each take the last attempt.
    version = prompt.hold_current_version()
    prepare_listening(version)
    unfinished = learner.attempts.filter(version__prompt=prompt, assignment=assignment, state=Attempt.State.RECORDING)
    attempt = unfinished.order_by("created_at").last()
    if attempt and (attempt.take or attempt.is_test or attempt.version == version):
        return attempt
    unfinished.unspoken().delete()  # Opened on an older version. Left open, it would be an attempt too many.
    extra_percent = 0
    if assignment:
        if refusal := allowance(assignment, prompt, learner).refusal:
            raise InputError(refusal)
        extra_percent = assignment.classroom.memberships.get(user=learner).extra_time_percent
    return learner.attempts.create(
        version=version,
        assignment=assignment,
        prepare_s=with_extra_time(version.prepare_s, extra_percent),
        speak_s=with_extra_time(version.speak_s, extra_percent),
    )


def with_extra_time(time_s: int, extra_percent: int) -> int:
    return round(time_s * (1 + extra_percent / 100))


def steps_of(attempt: Attempt) -> list[Attempt.Step]:
    version = attempt.version
    needed = {
        Attempt.Step.READING: bool(version.reading),
        Attempt.Step.LISTENING: bool(version.listening or version.audio),
        Attempt.Step.PREPARING: attempt.prepare_s > 0,
    }
    return [step for step in Attempt.Step if needed.get(step, True)]


def listening_s(version: PromptVersion) -> float:
    recorded = version.recorded_listening()
    return recorded.audio_s if recorded else len(version.listening.split()) * SCRIPT_READING_S_PER_WORD


@transaction.atomic
def reach_step(attempt: Attempt, step: Attempt.Step) -> None:
    """Remember where the learner is, for a reload. A test only goes forward, and its clock starts after the reading."""
    attempt = Attempt.objects.select_for_update().get(id=attempt.id)
    order = Attempt.Step.values
    if attempt.state != Attempt.State.RECORDING or step == attempt.step:
        return
    if attempt.is_test and order.index(step) < order.index(attempt.step):
        return
    attempt.step, attempt.step_started_at = step, timezone.now()
    if attempt.is_test and attempt.must_stop_by is None and order.index(step) >= order.index(Attempt.Step.LISTENING):
        allowed_s = listening_s(attempt.version) + attempt.prepare_s + attempt.speak_s + NETWORK_GRACE_S
        attempt.must_stop_by = attempt.step_started_at + timedelta(seconds=allowed_s)
    attempt.save(update_fields=["step", "step_started_at", "must_stop_by"])


def is_late(attempt: Attempt, stopped_at: datetime) -> bool:
    if attempt.assignment is None:
        return False
    if attempt.is_test and (attempt.must_stop_by is None or stopped_at > attempt.must_stop_by):
        return True
    due = due_at(attempt.assignment, attempt.learner)
    return due is not None and stopped_at > due


def save_notes(attempt: Attempt, notes: str) -> None:
    Attempt.objects.filter(id=attempt.id).update(notes=notes)


@transaction.atomic
def discard_take(attempt: Attempt) -> Attempt:
    """Swap an unfinished practice attempt for a fresh one, so that chunks still on their way have nowhere to land."""
    unfinished = Attempt.objects.filter(id=attempt.id, state=Attempt.State.RECORDING, analysis=None)
    if attempt.is_test or not unfinished.delete()[0]:
        raise InputError(_("This answer has already been handed in."))
    return attempt.learner.attempts.create(
        version=attempt.version,
        assignment=attempt.assignment,
        prepare_s=attempt.prepare_s,
        speak_s=attempt.speak_s,
        notes=attempt.notes,
        step=Attempt.Step.PREPARING if attempt.prepare_s else Attempt.Step.MICROPHONE,
        step_started_at=timezone.now(),
    )
