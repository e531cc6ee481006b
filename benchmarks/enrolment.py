"""Runs inside a benchmark's installation, and puts learners in it."""

import json

from django.conf import settings
from django.test import Client

from feedback.models import Prompt, User


def session_of(user: User) -> str:
    client = Client()
    client.force_login(user)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def enrol(learners: int, key_points: int) -> str:
    """A prompt's id and the learners' session keys, as JSON. The prompt has no script, so nothing is synthesised."""
    model = Prompt.objects.get(owner=None, slug="campus-job-hours-limit").current_version()
    prompt = Prompt.objects.create(slug="benchmark", title="Benchmark", status=Prompt.Status.PUBLISHED, shared=True)
    version = prompt.versions.create(question=model.question, reading=model.reading, sample=model.sample)
    for wording in model.wordings.all()[:key_points]:
        version.wordings.create(key_point=prompt.key_points.create(), number=wording.number, text=wording.text)
    users = [User.objects.create(username=f"learner{n}", name=f"Learner {n}") for n in range(1, learners + 1)]
    return json.dumps([str(prompt.id), [session_of(user) for user in users]])
