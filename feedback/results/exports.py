"""Results as spreadsheets, with the teacher's corrections applied. A cell with nothing to say is empty, never 0."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from feedback.counting import MARK, counting
from feedback.flags import explain
from feedback.learning.coaching import was_coached
from feedback.marking import MarkedAnswer, is_provisional, mark
from feedback.models import Assignment, Attempt, Classroom, Review, Wording
from feedback.models.attempts import AttemptQuerySet
from feedback.results.grid import Row, grid_of, totals_of
from feedback.results.names import in_name_order
from feedback.results.trends import trends_of
from scoring.tables.writing import Value

ATTEMPTS_AT_A_TIME = 200


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    rows: list[list[Value]]


def assignment_by_learner(assignment: Assignment) -> Sheet:
    """A row for each learner, from the attempts that count."""
    headings = [_("Name"), _("User name"), _("Mark (%)"), _("Prompts answered")]
    totals = totals_of(assignment)
    rows: dict[object, list[Value]] = {
        learner.id: [learner.name, learner.username, _percent(totals[learner.id].mark), totals[learner.id].answered]
        for learner in in_name_order(assignment.classroom.learners())
    }
    comments = dict(Review.objects.filter(attempt__assignment=assignment).values_list("attempt", "comment"))
    for assigned in assignment.assigned.select_related("prompt"):
        grid = grid_of(assignment, assigned.prompt)
        columns = [_("Status"), _("Coverage (%)"), _("Rating"), _("Comment")]
        columns += [_key_point(point.number) for point in grid.points]
        headings += [f"{assigned.prompt.title}: {column}" for column in columns]
        for row in grid.rows:
            answer = row.answer
            marks = [_percent(answer.mark), answer.rating, comments.get(answer.id)] if answer else [None] * 3
            # Whoever joined the class a moment ago has no row.
            rows.get(row.learner.id, []).extend([_status(row), *marks, *(cell.label for cell in row.cells)])
    return Sheet(headings, list(rows.values()))


def class_by_learner(classroom: Classroom) -> Sheet:
    """A mark book: a row for each learner, and columns for each assignment."""
    trends = trends_of(classroom)
    provisional = _provisional(classroom)
    prompt_counts = dict(classroom.assignments.annotate(count=Count("assigned")).values_list("id", "count"))
    headings = [_("Name"), _("User name"), _("Mean mark (%)"), _("Assignments answered")]
    for assignment in trends.assignments:
        headings += [f"{assignment.title}: {column}" for column in (_("Mark (%)"), _("Rating"), _("Note"))]
    rows = []
    for trend in trends.learners:
        row: list[Value] = [trend.learner.name, trend.learner.username, _percent(trend.mean), trend.answered]
        for assignment, result in zip(trends.assignments, trend.results, strict=True):
            if result is None:
                row += [None, None, _("No answer")]
                continue
            counts = {"answered": result.answered, "prompts": prompt_counts[assignment.id]}
            notes = [
                _("%(answered)s of %(prompts)s prompts") % counts
                if result.answered < prompt_counts[assignment.id]
                else "",
                _("Provisional") if (trend.learner.id, assignment.id) in provisional else "",
            ]
            row += [_percent(result.mark), result.rating and round(result.rating, 2), "; ".join(filter(None, notes))]
        rows.append(row)
    return Sheet(headings, rows)


def by_attempt(attempts: AttemptQuerySet) -> Sheet:
    """A row for each attempt that was handed in. Key points are numbered as in the version that marked it."""
    headings = [_("Name"), _("User name"), _("Assignment"), _("Prompt"), _("Prompt version"), _("Attempt")]
    headings += [_("Counts"), _("Handed in"), _("Status"), _("Late"), _("Coached"), _("Coverage (%)")]
    headings += [_("Provisional"), _("Flags"), _("Rating"), _("Comment"), _("Reviewed by"), _("Transcript")]
    wordings = Wording.objects.filter(version__in=attempts.values("analysis__version"))
    most_points = wordings.aggregate(most=Max("number", default=0))["most"]
    headings += [_key_point(number) for number in range(1, most_points + 1)]
    return Sheet(headings, [row + [None] * (len(headings) - len(row)) for row in _attempt_rows(attempts)])


def _attempt_rows(attempts: AttemptQuerySet) -> Iterator[list[Value]]:
    yes_or_no = {True: _("Yes"), False: _("No")}
    counted = set(counting(attempts).values_list("id", flat=True))
    handed_in = (
        attempts.exclude(state=Attempt.State.RECORDING)
        .with_marks()
        .select_related("learner", "assignment", "version__prompt", "review__teacher")
        .annotate(mark=MARK, is_coached=was_coached())
        .order_by("assignment__opens_at", "assignment", "learner__name", "learner", "created_at")
    )
    numbers: Counter[object] = Counter()
    for attempt in handed_in.iterator(ATTEMPTS_AT_A_TIME):
        series = attempt.assignment_id, attempt.learner_id, attempt.version.prompt_id
        numbers[series] += 1
        answer = mark(attempt)
        yield [
            attempt.learner.name,
            attempt.learner.username,
            str(attempt.assignment),
            attempt.version.prompt.title,
            (attempt.analysis or attempt).version.number,
            numbers[series],
            yes_or_no[attempt.id in counted],
            timezone.localtime(attempt.stopped_at) if attempt.stopped_at else None,
            str(attempt.get_state_display()),
            yes_or_no[attempt.late],
            yes_or_no[attempt.is_coached],
            _percent(attempt.mark),
            *([yes_or_no[answer.is_provisional], *_marking(answer)] if answer else []),
        ]


def _marking(answer: MarkedAnswer) -> list[Value]:
    review = answer.review or Review()
    return [
        ", ".join(str(flag.label) for flag in explain(answer.flags)),
        review.rating,
        review.comment,
        review.teacher.name if review.teacher and review.is_finished else None,
        " ".join(answer.transcript.text.split()),
        *(str(point.label) for point in answer.points),
    ]


def _provisional(classroom: Classroom) -> set[tuple[object, object]]:
    counted = counting(Attempt.objects.filter(assignment__classroom=classroom))
    rows = counted.values_list("learner", "assignment", "analysis__flags", "review__is_finished")
    return {(learner, assignment) for learner, assignment, flags, reviewed in rows if is_provisional(flags, reviewed)}


def _status(row: Row) -> str:
    if row.answer is None:
        return row.status
    notes = {
        row.status or (_("Reviewed") if row.answer.is_reviewed else _("Marked")): True,
        _("Provisional"): row.answer.is_provisional,
        _("Disputed"): row.disputed_attempt is not None,
        _("Late"): row.answer.late,
        _("Coached"): row.answer.is_coached,
    }
    return "; ".join(note for note, applies in notes.items() if applies)


def _key_point(number: int) -> str:
    return _("Key point %(number)s") % {"number": number}


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 1)
