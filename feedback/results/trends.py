"""Marks across a class's assignments."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from django.db.models import Avg, CharField, Count
from django.db.models.functions import Cast
from django.utils import timezone

from feedback.counting import counting, mean_mark
from feedback.models import Assignment, Attempt, Classroom, User
from feedback.results.names import in_name_order

RECENT = 3  # A learner's change is the mean of this many latest marks, less the mean of as many before them.


@dataclass(frozen=True)
class Result:
    """A learner's work on one assignment."""

    mark: float | None
    answered: int  # Prompts.
    rating: float | None


@dataclass(frozen=True)
class LearnerTrend:
    learner: User
    results: list[Result | None]  # One for each assignment, in order.

    @cached_property
    def marks(self) -> list[float | None]:
        return [result.mark if result else None for result in self.results]

    @cached_property
    def given_marks(self) -> list[float]:
        return [mark for mark in self.marks if mark is not None]

    @property
    def answered(self) -> int:
        return sum(result is not None for result in self.results)

    @property
    def mean(self) -> float | None:
        return mean_mark(self.marks)

    @property
    def latest(self) -> float | None:
        return next(reversed(self.given_marks), None)

    @property
    def change_points(self) -> int | None:
        marks = self.given_marks
        count = min(RECENT, len(marks) // 2)
        return round(100 * (fmean(marks[-count:]) - fmean(marks[-2 * count : -count]))) if count else None


@dataclass(frozen=True)
class Trends:
    assignments: list[Assignment]
    learners: list[LearnerTrend]

    @property
    def means(self) -> list[float | None]:
        return [mean_mark(trend.marks[index] for trend in self.learners) for index in range(len(self.assignments))]


def trends_of(classroom: Classroom) -> Trends:
    assignments = list(classroom.assignments.filter(opens_at__lte=timezone.now()).order_by("opens_at", "created_at"))
    results = _results(classroom)
    learners = [
        LearnerTrend(learner, [results[learner.id.int].get(assignment.id.int) for assignment in assignments])
        for learner in in_name_order(classroom.learners())
    ]
    return Trends(assignments, learners)


def _results(classroom: Classroom) -> defaultdict[int, dict[int, Result]]:
    """By learner, then assignment. Making and hashing a UUID for each of many thousand rows would double the time."""
    rows = (
        counting(Attempt.objects.filter(assignment__classroom=classroom))
        .values_list(Cast("learner", CharField()), Cast("assignment", CharField()))
        .annotate(Avg("mark"), Count("id"), Avg("review__rating"))
    )
    results: defaultdict[int, dict[int, Result]] = defaultdict(dict)
    for learner, assignment, mark, answered, rating in rows:
        results[_number(learner)][_number(assignment)] = Result(mark, answered, rating)
    return results


def _number(uuid: str) -> int:
    return int(uuid.replace("-", ""), 16)
