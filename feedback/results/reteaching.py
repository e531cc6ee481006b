"""The key points that a class most needs to hear again, with examples in the learners' own words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from uuid import UUID

from feedback.marking import MarkedPoint, mark
from feedback.models import Assignment, Attempt, Prompt
from feedback.models.analyses import VERDICT_LABELS
from feedback.results.answers import Answer, Point, counting_answers, points_of
from scoring.keypoints.findings import Verdict

EXAMPLES = 3  # Of each kind, for each key point.


@dataclass(frozen=True)
class Example:
    attempt: Attempt
    point: MarkedPoint


@dataclass(frozen=True)
class Share:
    verdict: Verdict
    label: str
    count: int
    start_percent: float
    width_percent: float


@dataclass(frozen=True)
class Lesson:
    point: Point
    counts: Counter[Verdict]
    good: list[Example]
    poor: list[Example]

    @property
    def answers(self) -> int:
        return self.counts.total()

    @property
    def lost(self) -> int:
        return self.counts[Verdict.MISSING] + self.counts[Verdict.WRONG]

    @property
    def shares(self) -> list[Share]:
        shares, start = [], 0.0
        for verdict, label in VERDICT_LABELS.items():
            width = 100 * self.counts[verdict] / self.answers
            shares.append(Share(verdict, str(label), self.counts[verdict], start, width))
            start += width
        return shares


def lessons_of(assignment: Assignment, prompt: Prompt) -> list[Lesson]:
    """The most missed first. A wrong idea is more urgent than a missing one, and that than a partial one."""
    answers = counting_answers(assignment, prompt)
    points = [point for point in points_of(prompt, answers) if any(point.id in each.judgements for each in answers)]
    chosen = {point: _choose_examples(point, answers) for point in points}
    wanted = {attempt for kinds in chosen.values() for kind in kinds for attempt in kind}
    attempts = Attempt.objects.filter(id__in=wanted).with_marks().select_related("learner")
    examples = {
        (attempt.id, point.wording.key_point_id): Example(attempt, point)
        for attempt in attempts
        if (marked := mark(attempt))
        for point in marked.points
        if point.quote
    }

    def lesson(point: Point) -> Lesson:
        counts = Counter(answer.judgements[point.id].verdict for answer in answers if point.id in answer.judgements)
        good, poor = ([examples[id, point.id] for id in kind if (id, point.id) in examples] for kind in chosen[point])
        return Lesson(point, counts, good, poor)

    def urgency(lesson: Lesson) -> tuple[int, int, int]:
        return lesson.lost, lesson.counts[Verdict.WRONG], lesson.counts[Verdict.PARTIAL]

    return sorted(map(lesson, points), key=urgency, reverse=True)


def _choose_examples(point: Point, answers: Sequence[Answer]) -> tuple[list[UUID], list[UUID]]:
    """Good ones and poor ones. These may be shown to the whole class, so the surest verdicts come first."""
    judged = [(answer.judgements[point.id], answer) for answer in answers if point.id in answer.judgements]
    judged.sort(key=lambda pair: (not pair[0].is_reviewed, -pair[0].confidence, pair[1].id))

    def saying(verdict: Verdict) -> list[UUID]:
        return [answer.id for judgement, answer in judged if judgement.verdict == verdict and not answer.is_provisional]

    poor = [id for pair in zip_longest(saying(Verdict.WRONG), saying(Verdict.PARTIAL)) for id in pair if id]
    return saying(Verdict.FULL)[:EXAMPLES], poor[:EXAMPLES]
