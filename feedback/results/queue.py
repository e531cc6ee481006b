"""The order in which a teacher meets an assignment's answers. Reviewing one never moves it."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, Subquery

from feedback.counting import counting
from feedback.models import Assignment, Attempt, Dispute, Finding, Prompt
from feedback.results.answers import Answer, Point, class_attempts, counting_answers, points_of
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class Place:
    attempt_id: UUID
    is_done: bool


def queue_of(assignment: Assignment, also: Attempt | None = None) -> list[Place]:
    """The answers that count, and others that are disputed or reviewed: disputes, flags, then the least certain."""
    attempts = class_attempts(assignment)
    disputes = Dispute.objects.filter(attempt=OuterRef("id"))
    confidences = Finding.objects.filter(analysis=OuterRef("analysis")).order_by("confidence").values("confidence")
    wanted = Q(id__in=counting(attempts).values("id")) | Q(Exists(disputes)) | Q(review__isnull=False)
    chosen = (Q(id__in=attempts.values("id")) & wanted) | Q(id=also and also.id)
    rows = Attempt.objects.filter(chosen, assignment=assignment, analysis__isnull=False).values(
        *("id", "created_at", "analysis__flags", "review__is_finished"),
        is_disputed=Exists(disputes),
        has_open_dispute=Exists(disputes.filter(answered_at=None)),
        confidence=Subquery(confidences[:1]),
    )
    in_order = sorted(
        rows,
        key=lambda row: (not row["is_disputed"], not row["analysis__flags"], row["confidence"] or 0, row["created_at"]),
    )
    return [Place(row["id"], bool(row["review__is_finished"]) and not row["has_open_dispute"]) for row in in_order]


def across_class(assignment: Assignment, prompt: Prompt, key_point: UUID) -> tuple[list[Point], list[Answer]]:
    """The prompt's key points, and the answers marked on one of them: like findings together, the least sure first."""
    answers = counting_answers(assignment, prompt)
    verdicts = [Verdict.WRONG, Verdict.PARTIAL, Verdict.MISSING, Verdict.FULL]

    def place(answer: Answer) -> tuple[int, float, UUID]:
        judgement = answer.judgements[key_point]
        return verdicts.index(judgement.finding_verdict), judgement.confidence, answer.id

    return points_of(prompt, answers), sorted((each for each in answers if key_point in each.judgements), key=place)
