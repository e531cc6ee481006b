"""A learner's assignments, in a fixed number of queries however many there are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Count
from django.utils import timezone

from feedback.access.classes import own_assignments
from feedback.access.practice import prompts_under_test
from feedback.actions.attempts import Allowance, allowance_given
from feedback.counting import counting
from feedback.marking import is_provisional
from feedback.models import AssignedPrompt, Assignment, Attempt, Prompt, User

Pair = tuple[UUID, UUID]  # An assignment and one of its prompts.


@dataclass(frozen=True)
class Homework:
    """An assignment as it stands for one learner."""

    assignment: Assignment
    due_at: datetime | None  # With any extension.
    is_to_do: bool

    @property
    def is_past_due(self) -> bool:
        return self.due_at is not None and self.due_at < timezone.now()

    @property
    def is_extended(self) -> bool:
        return self.due_at != self.assignment.due_at


@dataclass(frozen=True)
class Counted:
    """The attempt that counts."""

    id: UUID
    mark: float | None  # None while it is being marked.
    is_provisional: bool


@dataclass(frozen=True)
class Task:
    """One prompt of an assignment."""

    prompt: Prompt
    allowance: Allowance
    is_answered: bool
    unfinished_id: UUID | None
    counted: Counted | None  # None too while its feedback is held.


class Agenda:
    def __init__(self, learner: User) -> None:
        self._learner = learner
        self._attempts = Attempt.objects.filter(learner=learner, assignment__isnull=False)
        counts = self._attempts.used().values_list("assignment", "version__prompt").annotate(Count("id"))
        self._used: dict[Pair, int] = {(assignment, prompt): count for assignment, prompt, count in counts}
        unfinished = self._attempts.filter(state=Attempt.State.RECORDING).order_by("created_at")
        self._unfinished: dict[Pair, UUID] = {
            (assignment, prompt): attempt
            for assignment, prompt, attempt in unfinished.values_list("assignment", "version__prompt", "id")
        }

    def homework(self) -> list[Homework]:
        """What can still be on time, soonest first; then what is late; then what has no date; then what is over."""
        assignments = own_assignments(self._learner)
        extensions = dict(self._learner.extensions.values_list("assignment", "due_at"))
        pairs = AssignedPrompt.objects.filter(assignment__in=assignments).values_list("assignment", "prompt")
        unanswered = {pair[0] for pair in pairs if pair not in self._used}
        under_way = {assignment for assignment, _ in self._unfinished}
        now = timezone.now()

        def homework_of(assignment: Assignment) -> Homework:
            due_at = extensions.get(assignment.id, assignment.due_at)
            can_be_begun = assignment.id in unanswered and not allowance_given(assignment, due_at, 0, False).refusal
            is_to_do = can_be_begun or assignment.id in under_way
            return Homework(assignment, due_at, is_to_do)

        def urgency(homework: Homework) -> tuple[int, float]:
            if not homework.is_to_do:
                return 3, -homework.assignment.opens_at.timestamp()
            if homework.due_at is None:
                return 2, -homework.assignment.opens_at.timestamp()
            return int(homework.due_at < now), abs((homework.due_at - now).total_seconds())

        return sorted(map(homework_of, assignments.select_related("classroom")), key=urgency)

    def with_tasks(self, chosen: Sequence[Homework]) -> list[tuple[Homework, list[Task]]]:
        by_id = {homework.assignment.id: homework for homework in chosen}
        under_test = set(prompts_under_test(self._learner).values_list("id", flat=True))
        attempts = self._attempts.filter(assignment__in=by_id)
        # Which attempt is the best would itself give something away.
        winners = counting(attempts.exclude(version__prompt__in=under_test))
        columns = ["assignment", "version__prompt", "id", "mark", "analysis__flags", "review__is_finished"]
        counted = {
            (assignment, prompt): Counted(attempt, mark, is_provisional(flags, is_reviewed))
            for assignment, prompt, attempt, mark, flags, is_reviewed in winners.values_list(*columns)
        }
        tasks = defaultdict(list)
        for assigned in AssignedPrompt.objects.filter(assignment__in=by_id).select_related("prompt"):
            pair, homework = (assigned.assignment_id, assigned.prompt_id), by_id[assigned.assignment_id]
            is_held = assigned.prompt_id in under_test
            allowance = allowance_given(homework.assignment, homework.due_at, self._used.get(pair, 0), is_held)
            task = Task(assigned.prompt, allowance, pair in self._used, self._unfinished.get(pair), counted.get(pair))
            tasks[assigned.assignment_id].append(task)
        return [(homework, tasks[homework.assignment.id]) for homework in chosen]
