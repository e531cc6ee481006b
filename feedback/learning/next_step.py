"""The one thing to fix, and the way back in to fix it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse

from feedback.access.classes import own_assignments
from feedback.access.practice import practice_prompts
from feedback.actions.attempts import allowance
from feedback.learning.points import ShownPoint
from feedback.models import Attempt
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class Retry:
    url: str
    attempts_left: int | None = None
    is_only_practice: bool = False  # The assignment takes no more answers, but its prompt is open to all.


def point_to_fix(points: Iterable[ShownPoint]) -> ShownPoint | None:
    """The point with the most to gain. Between equals a misunderstanding comes first, then the earlier point."""

    def worth(point: ShownPoint) -> tuple[float, bool, int]:
        marked = point.marked
        return marked.wording.weight * (1 - marked.verdict.credit), marked.verdict == Verdict.WRONG, -point.number

    return max((point for point in points if point.is_missed), key=worth, default=None)


def retry_of(attempt: Attempt) -> Retry | None:
    """None when no new attempt at this prompt could be started."""
    learner, prompt, assignment = attempt.learner, attempt.version.prompt, attempt.assignment
    if assignment and own_assignments(learner).filter(id=assignment.id, assigned__prompt=prompt).exists():
        allowed = allowance(assignment, prompt, learner)
        if not allowed.refusal:
            return Retry(reverse("start_assigned", args=[assignment.id, prompt.id]), allowed.attempts_left)
    if practice_prompts(learner).filter(id=prompt.id).exists():
        return Retry(reverse("start_practice", args=[prompt.id]), is_only_practice=assignment is not None)
    return None
