"""Attempts as tables need them: verdicts and marks, without the cost of reading transcripts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F

from feedback.counting import counting
from feedback.learning.coaching import was_coached
from feedback.marking import colour_of, is_provisional
from feedback.models import Assignment, Attempt, Correction, Finding, Prompt, Wording
from feedback.models.attempts import AttemptQuerySet
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class Judgement:
    """The verdict that stands on one key point of one answer."""

    verdict: Verdict
    finding_verdict: Verdict
    confidence: float
    is_reviewed: bool


@dataclass(frozen=True)
class Answer:
    id: UUID
    learner_id: UUID
    analysis_id: int | None
    state: str
    mark: float | None
    late: bool
    flags: list[str] | None
    rating: int | None
    is_reviewed: bool | None
    is_coached: bool
    judgements: dict[UUID, Judgement]  # By key point.

    @property
    def is_provisional(self) -> bool:
        return is_provisional(self.flags, self.is_reviewed)


@dataclass(frozen=True)
class Point:
    """A key point across all the versions of its prompt, in its newest wording."""

    id: UUID
    number: int
    text: str
    is_removed: bool  # Only answers to an earlier version were marked on it.

    @property
    def colour(self) -> int:
        return colour_of(self.number)


def class_attempts(assignment: Assignment) -> AttemptQuerySet:
    """The attempts of those who are in the class now."""
    return Attempt.objects.filter(assignment=assignment, learner__in=assignment.classroom.learners())


def counting_answers(assignment: Assignment, prompt: Prompt) -> list[Answer]:
    attempts = counting(class_attempts(assignment).filter(version__prompt=prompt))
    rows = attempts.values(
        *("id", "learner_id", "analysis_id", "state", "mark", "late"),
        flags=F("analysis__flags"),
        rating=F("review__rating"),
        is_reviewed=F("review__is_finished"),
        is_coached=was_coached(),
    )
    judgements = _judgements(prompt, [row["analysis_id"] for row in rows if row["state"] == Attempt.State.DONE])
    return [Answer(**row, judgements=judgements[row["analysis_id"]]) for row in rows]


def points_of(prompt: Prompt, answers: Iterable[Answer]) -> list[Point]:
    """The prompt's key points, followed by any removed ones that these answers were marked on."""
    judged = {key_point for answer in answers for key_point in answer.judgements}
    wordings = Wording.objects.filter(version__prompt=prompt).order_by("-version__number", "number")
    points: dict[UUID, Point] = {}
    for key_point, text, is_current in wordings.values_list("key_point", "text", "version__is_current"):
        if key_point not in points and (is_current or key_point in judged):
            points[key_point] = Point(key_point, len(points) + 1, text, is_removed=not is_current)
    return list(points.values())


def _judgements(prompt: Prompt, analyses: list[int]) -> defaultdict[int, dict[UUID, Judgement]]:
    key_points = dict(Wording.objects.filter(version__prompt=prompt).values_list("id", "key_point"))
    corrections = Correction.objects.filter(review__attempt__analysis__in=analyses)
    corrected = {
        (analysis, key_point): verdict
        for analysis, key_point, verdict in corrections.values_list("review__attempt__analysis", "key_point", "verdict")
    }
    findings = Finding.objects.filter(analysis__in=analyses)
    judgements: defaultdict[int, dict[UUID, Judgement]] = defaultdict(dict)
    for analysis, wording, found, confidence in findings.values_list("analysis", "wording", "verdict", "confidence"):
        given = corrected.get((analysis, key_points[wording]))
        judgements[analysis][key_points[wording]] = Judgement(
            Verdict(given or found), Verdict(found), confidence, is_reviewed=given is not None
        )
    return judgements
