"""A class of any size in which everyone has answered everything, made quickly."""

import random
import uuid

from django.utils import timezone

from feedback.models import Analysis, Attempt, Correction, Dispute, Finding, Membership, Review, Transcript, User
from tests.support.cast import MIXED_ANSWER, make_assignment, make_class, make_prompt
from tests.support.doubles import timed

SPANS = {"full": [[1, 6]], "partial": [[7, 9]], "wrong": [[11, 16]], "missing": []}


def make_large_class(teacher, learners, assignments, text=MIXED_ANSWER, **prompt_fields):
    """Every other answer is reviewed, and every third disputed."""
    classroom, chance, content = make_class("Large", [teacher]), random.Random(0), timed(text).as_json()
    users = User.objects.bulk_create(User(username=uuid.uuid4().hex, name=f"Learner {n}") for n in range(learners))
    Membership.objects.bulk_create(Membership(classroom=classroom, user=user, role="learner") for user in users)
    for number in range(assignments):
        prompt = make_prompt(**prompt_fields)
        version = prompt.current_version()
        wordings = list(version.wordings.all())
        done = {"state": "done", "prepare_s": 30, "speak_s": 60, "duration_s": 20, "stopped_at": timezone.now()}
        assignment = make_assignment(classroom, prompt, title=f"Week {number}")
        attempts = Attempt.objects.bulk_create(
            Attempt(learner=user, version=version, assignment=assignment, coverage=chance.random(), **done)
            for user in users
        )
        transcripts = Transcript.objects.bulk_create(Transcript(attempt=each, content=content) for each in attempts)
        analyses = Analysis.objects.bulk_create(Analysis(transcript=each, version=version) for each in transcripts)
        for attempt, analysis in zip(attempts, analyses, strict=True):
            attempt.analysis = analysis
        Attempt.objects.bulk_update(attempts, ["analysis"])
        findings = Finding.objects.bulk_create(
            Finding(
                analysis=analysis,
                wording=wording,
                verdict=verdict,
                spans=SPANS[verdict],
                quality=0.5,
                confidence=chance.random(),
            )
            for analysis in analyses
            for wording, verdict in zip(wordings, chance.choices(list(SPANS), k=len(wordings)), strict=True)
        )
        reviews = Review.objects.bulk_create(
            Review(attempt=attempt, teacher=teacher, rating=3, is_finished=True) for attempt in attempts[::2]
        )
        Correction.objects.bulk_create(
            Correction(
                review=review,
                key_point_id=wording.key_point_id,
                finding=findings[2 * index * len(wordings) + place],
                verdict="full",
                stretches=[[0.4, 2.4]],
            )
            for index, review in enumerate(reviews)
            for place, wording in enumerate(wordings)
        )
        Dispute.objects.bulk_create(
            Dispute(attempt=attempt, key_point_id=wordings[0].key_point_id, start_s=0, end_s=2)
            for attempt in attempts[::3]
        )
    return classroom
