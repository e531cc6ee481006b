"""Runs inside a benchmark's installation, and fills it with classes that have answered everything."""

import json
import uuid
from copy import copy

from django.core.files.base import ContentFile
from django.db import transaction
from tqdm import trange

from benchmarks.enrolment import session_of
from feedback.actions import classes
from feedback.actions.attempts import start_attempt
from feedback.models import Attempt, Prompt, User
from tests.support.cast import make_user
from tests.support.doubles import SPOKEN_ANSWER
from tests.support.history import repeat
from tests.support.large_class import make_large_class

ASSIGNMENTS = 50
LARGEST_CLASS = 200


@transaction.atomic
def fill(learners: int) -> str:
    """As JSON: the sessions of a teacher who is also the administrator and of a learner, and values for addresses."""
    model = Prompt.objects.get(owner=None, slug="campus-job-hours-limit").current_version().for_scoring()
    head = make_user("head", is_teacher=True, is_administrator=True)
    size = min(learners, LARGEST_CLASS)
    for number in trange(learners // size, desc="Classes", leave=False):
        teacher = head if number == 0 else make_user(f"teacher{number}", is_teacher=True)
        texts = {"key_points": model.key_points, "reading": model.reading, "listening": model.listening}
        make_large_class(teacher, size, ASSIGNMENTS, model.sample, **texts)
    taught = Attempt.objects.filter(assignment__classroom__memberships__user=head)
    attempt = taught.filter(review__isnull=False).latest("created_at")
    assert attempt.assignment is not None
    attempt.recording.save(str(attempt.id), ContentFile(SPOKEN_ANSWER.read_bytes()))
    taught.filter(id=attempt.id).update(is_whole=True)
    learner, classroom, prompt = attempt.learner, attempt.assignment.classroom, attempt.version.prompt
    classes.change_join_code(classroom)
    practice = copy(attempt)
    practice.recording = ""
    repeat(practice, [(prompt, None)] * (learners // 2))  # The keenest learner in the school.
    values = {
        **dict.fromkeys(["account_id", "user_id", "learner_id"], learner.id),
        "assignment_id": attempt.assignment_id,
        "attempt_id": attempt.id,
        "other_id": _hand_over(learner, taught.filter(assignment=attempt.assignment).exclude(id=attempt.id)[0]),
        "classroom_id": classroom.id,
        "membership_id": learner.memberships.get().id,
        "prompt_id": prompt.id,
        "key_point_id": prompt.key_points.all()[0].id,
        "code": classroom.join_code,
        "number": 1,
        "unfinished_id": start_attempt(learner, prompt).id,
    }
    return json.dumps([[session_of(head), session_of(learner)], values], default=str)


def _hand_over(learner: User, attempt: Attempt) -> uuid.UUID:
    """Gives the learner a second attempt to compare with."""
    Attempt.objects.filter(id=attempt.id).update(learner=learner)
    return attempt.id
