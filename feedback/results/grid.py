"""One prompt of an assignment as a table of learners by key points."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Q
from django.utils.translation import gettext as _

from feedback.counting import counting, mean_mark
from feedback.models import Assignment, Attempt, Dispute, Prompt, User
from feedback.models.analyses import VERDICT_LABELS
from feedback.results.answers import Answer, Point, class_attempts, counting_answers, points_of
from feedback.results.names import in_name_order
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class Cell:
    verdict: Verdict | None  # None: no answer, or one to a version without this key point.
    label: str = ""
    is_changed: bool = False
    is_disputed: bool = False


@dataclass(frozen=True)
class Total:
    """A learner's mark for a whole assignment."""

    mark: float | None = None
    answered: int = 0


@dataclass(frozen=True)
class Row:
    learner: User
    answer: Answer | None
    status: str  # Why there are no verdicts; empty when there are.
    cells: list[Cell]
    disputed_attempt: UUID | None  # It need not be the attempt that counts.
    total: Total

    @property
    def urgency(self) -> int:
        """Lowest for the rows that most need the teacher."""
        answer = self.answer
        needs = [self.disputed_attempt, answer and answer.is_provisional, not answer, answer and not answer.is_reviewed]
        return next((place for place, need in enumerate(needs) if need), len(needs))


@dataclass(frozen=True)
class Grid:
    points: list[Point]
    rows: list[Row]

    @property
    def answers(self) -> list[Answer]:
        return [row.answer for row in self.rows if row.answer]

    @property
    def mean(self) -> float | None:
        return mean_mark(answer.mark for answer in self.answers)

    @property
    def point_means(self) -> list[float | None]:
        return [mean_mark(_credit(row.cells[index]) for row in self.rows) for index in range(len(self.points))]

    @property
    def reviewed(self) -> int:
        return sum(bool(answer.is_reviewed) for answer in self.answers)

    @property
    def flagged(self) -> int:
        return sum(answer.is_provisional for answer in self.answers)

    @property
    def disputed(self) -> int:
        return sum(row.disputed_attempt is not None for row in self.rows)

    def sorted_rows(self, order: str) -> list[Row]:
        """By a column's name or a key point's number, reversed by a minus sign. Rows without a value come last."""
        keys: dict[str, Callable[[Row], Any]] = {
            "status": lambda row: row.urgency,
            "coverage": lambda row: row.answer and row.answer.mark,
            "rating": lambda row: row.answer and row.answer.rating,
            "total": lambda row: row.total.mark,
        } | {str(point.number): _credit_on(point) for point in self.points}
        is_reversed, key = order.startswith("-"), keys.get(order.removeprefix("-"))
        if key is None:
            return self.rows[::-1] if is_reversed else self.rows
        given = sorted((row for row in self.rows if key(row) is not None), key=key, reverse=is_reversed)
        return given + [row for row in self.rows if key(row) is None]


def grid_of(assignment: Assignment, prompt: Prompt) -> Grid:
    answers = {answer.learner_id: answer for answer in counting_answers(assignment, prompt)}
    points, totals = points_of(prompt, answers.values()), totals_of(assignment)
    attempts = class_attempts(assignment).filter(version__prompt=prompt)
    last_states = dict(attempts.order_by("created_at").values_list("learner", "state"))
    disputes = Dispute.objects.filter(attempt__in=attempts, answered_at=None)
    disputed = list(disputes.values_list("attempt__learner", "attempt", "key_point"))
    disputed_attempts = {learner: attempt for learner, attempt, _key_point in disputed}
    disputed_points = {(attempt, key_point) for _learner, attempt, key_point in disputed}
    labels = {verdict: str(label) for verdict, label in VERDICT_LABELS.items()}

    def cell(answer: Answer | None, point: Point) -> Cell:
        if answer is None or (judgement := answer.judgements.get(point.id)) is None:
            return Cell(None)
        is_changed = judgement.verdict != judgement.finding_verdict
        return Cell(judgement.verdict, labels[judgement.verdict], is_changed, (answer.id, point.id) in disputed_points)

    def row(learner: User) -> Row:
        answer = answers.get(learner.id)
        status = _status(answer, last_states.get(learner.id))
        cells = [cell(answer, point) for point in points]
        return Row(learner, answer, status, cells, disputed_attempts.get(learner.id), totals[learner.id])

    return Grid(points, [row(learner) for learner in in_name_order(assignment.classroom.learners())])


def totals_of(assignment: Assignment) -> defaultdict[UUID, Total]:
    marks = defaultdict(list)
    for learner, mark in counting(class_attempts(assignment)).values_list("learner", F("mark")):
        marks[learner].append(mark)
    return defaultdict(Total, {learner: Total(mean_mark(given), len(given)) for learner, given in marks.items()})


def fingerprint(assignment: Assignment) -> str:
    """Differs whenever the grid might, and is cheap enough to take every few seconds."""
    attempts = Attempt.objects.filter(assignment=assignment).order_by("id")
    disputes = Dispute.objects.filter(attempt__assignment=assignment)
    state = (
        list(attempts.values_list("state", "late", "analysis", "analysis__flags", "review__revision")),
        disputes.aggregate(all=Count("id"), open=Count("id", filter=Q(answered_at=None))),
        assignment.classroom.learners().count(),
        (assignment.counting, assignment.released_at),
    )
    return sha256(repr(state).encode()).hexdigest()[:16]


def _status(answer: Answer | None, last_state: str | None) -> str:
    if answer is None:
        return str(Attempt.State(last_state).label) if last_state else _("No answer")
    if answer.state == Attempt.State.UNSCORABLE:
        return _("Too few words")
    return "" if answer.state == Attempt.State.DONE else str(Attempt.State(answer.state).label)


def _credit(cell: Cell) -> float | None:
    return cell.verdict.credit if cell.verdict else None


def _credit_on(point: Point) -> Callable[[Row], float | None]:
    return lambda row: _credit(row.cells[point.number - 1])
