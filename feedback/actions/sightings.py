"""Remembering what a learner has been shown. Every page that shows a key point, a hint or the sample calls this."""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from feedback.learning.points import ShownPoint
from feedback.models import Attempt, PromptVersion, Sighting, User, Wording

Kind = Sighting.Kind


def saw_feedback(attempt: Attempt, points: Sequence[ShownPoint]) -> None:
    saw_points(attempt.learner, points)
    _record(attempt.learner, Kind.HINT, (point.marked.wording for point in points if point.shows_hint))
    Attempt.objects.filter(id=attempt.id).update(feedback_read_at=timezone.now())


def saw_points(learner: User, points: Iterable[ShownPoint]) -> None:
    _record(learner, Kind.POINT, (point.marked.wording for point in points if point.is_open))


def saw_sample(learner: User, version: PromptVersion) -> None:
    """Its page lists every key point too."""
    learner.sightings.get_or_create(version=version, wording=None, kind=Kind.SAMPLE)
    _record(learner, Kind.POINT, version.wordings.all())


def ask_for(learner: User, kind: Kind, wording: Wording) -> None:
    _record(learner, kind, [wording])
    learner.sightings.filter(wording=wording, kind=kind).update(was_asked_for=True)


def choose_hints_first(learner: User, hints_first: bool) -> None:
    User.objects.filter(id=learner.id).update(hints_first=hints_first)


def _record(learner: User, kind: Kind, wordings: Iterable[Wording]) -> None:
    Sighting.objects.bulk_create(
        (Sighting(learner=learner, version_id=wording.version_id, wording=wording, kind=kind) for wording in wordings),
        ignore_conflicts=True,
    )
