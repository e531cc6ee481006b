"""The people and things that tests share."""

import uuid
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from feedback.actions import recordings
from feedback.actions.attempts import reach_step, start_attempt
from feedback.models import Attempt, Classroom, Membership, Prompt, User
from tests.support.doubles import SPOKEN_ANSWER, work

PASSWORD = "a long test password"
KEY_POINTS = [
    "Bees carry pollen between flowers.",
    "Farmers rent hives in spring.",
    "Honey keeps for years.",
    "Wasps hunt other insects.",
]
# To the quoting detector: full, partial, wrong and missing.
MIXED_ANSWER = (
    "First, bees carry pollen between flowers. Then farmers rent something. And not honey keeps for years. That is all."
)
FULL_ANSWER = " ".join(KEY_POINTS)


def make_user(username, **fields):
    user = User(username=username, **{"name": username.replace("_", " ").title(), **fields})
    user.set_password(PASSWORD)
    user.save()
    return user


def make_prompt(owner=None, key_points=KEY_POINTS, title="Bees on farms", **version_fields):
    prompt = Prompt.objects.create(
        slug=uuid.uuid4().hex, owner=owner, title=title, status=Prompt.Status.PUBLISHED, shared=owner is None
    )
    texts = {
        "question": "Explain why bees matter to farmers.",
        "reading": "Many crops depend on insects. As they feed, bees move pollen from one flower to the next.",
        "listening": "Ada: Each spring, growers pay to borrow hives. "
        "Ben: And a jar of honey lasts for years. Wasps are hunters.",
        "sample": "As the sources explain, " + " ".join(key_points),
    }
    version = prompt.versions.create(**texts | version_fields)
    for number, text in enumerate(key_points, 1):
        version.wordings.create(key_point=prompt.key_points.create(), number=number, text=text)
    return prompt


def make_class(name, teachers, learners=()):
    classroom = Classroom.objects.create(name=name)
    for role, users in ((Membership.Role.TEACHER, teachers), (Membership.Role.LEARNER, learners)):
        for user in users:
            classroom.memberships.create(user=user, role=role)
    return classroom


def make_assignment(classroom, *prompts, **fields):
    defaults = {"title": "Week one", "opens_at": timezone.now() - timedelta(hours=1)}
    assignment = classroom.assignments.create(**defaults | fields)
    for number, prompt in enumerate(prompts, 1):
        assignment.assigned.create(prompt=prompt, number=number)
    return assignment


def hand_in(learner, prompt, assignment=None):
    """A queued attempt with a real recording."""
    attempt, take = start_attempt(learner, prompt, assignment), uuid.uuid4()
    reach_step(attempt, Attempt.Step.SPEAKING)
    recordings.add_chunk(attempt, take, 0, SPOKEN_ANSWER.read_bytes())
    recordings.stop(attempt, take, 1)
    return Attempt.objects.get(id=attempt.id)


def answer(learner, prompt, assignment=None, text=MIXED_ANSWER):
    """A marked attempt in which the learner said `text`."""
    attempt = hand_in(learner, prompt, assignment)
    work(text)
    return Attempt.objects.get(id=attempt.id)


def spoken_file():
    return SimpleUploadedFile("answer.opus", SPOKEN_ANSWER.read_bytes())


def signed_in(user):
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


@pytest.fixture
def cast(db):
    """One class with a practice assignment, and someone in every position around it."""
    teacher, other_teacher = make_user("teacher", is_teacher=True), make_user("other_teacher", is_teacher=True)
    learner, classmate = make_user("learner"), make_user("classmate")
    classroom, prompt = make_class("Year 9", [teacher], [learner, classmate]), make_prompt()
    return SimpleNamespace(
        administrator=make_user("administrator", is_administrator=True),
        teacher=teacher,
        other_teacher=other_teacher,
        learner=learner,
        classmate=classmate,
        stranger=make_user("stranger"),
        classroom=classroom,
        other_classroom=make_class("Year 10", [other_teacher]),
        prompt=prompt,
        assignment=make_assignment(classroom, prompt),
    )
