"""A teacher's changes to an answer. Each names the state that it was made against, and can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core import signing
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from feedback.actions import audit
from feedback.actions.analyses import update_coverage
from feedback.marking import MarkedAnswer, MarkedPoint, mark, span_of, stretch_of
from feedback.models import Attempt, Correction, Review, User, WordFix
from scoring.errors import InputError
from scoring.keypoints.findings import Span, Verdict


class Conflict(InputError):
    """The answer is no longer as the teacher saw it."""


@dataclass(frozen=True)
class Editor:
    """Changes a review, inside `editing`."""

    attempt: Attempt
    answer: MarkedAnswer
    review: Review
    undo_token: str  # `restore` takes the review back to how it was before this editor.

    def set_verdict(self, key_point: UUID, verdict: Verdict) -> None:
        point = self._point(key_point)
        found = [(start, end) for start, end in point.finding.spans] if point.finding else []
        self._correct(point, verdict, list(point.spans) or found)

    def confirm(self, key_point: UUID) -> None:
        point = self._point(key_point)
        self._correct(point, point.verdict, list(point.spans))

    def set_span(self, key_point: UUID, span: Span, keep_others: bool) -> None:
        point = self._point(key_point)
        self._check_words(span)
        verdict = Verdict.FULL if point.verdict == Verdict.MISSING else point.verdict
        self._correct(point, verdict, _merged([*point.spans, span]) if keep_others else [span])

    def accept_dispute(self, key_point: UUID) -> None:
        point = self._point(key_point)
        dispute = self.attempt.disputes.filter(key_point=key_point).first()
        if dispute is None:
            raise InputError(_("The learner has not disputed this key point."))
        span = span_of(self.answer.transcript.words, (dispute.start_s, dispute.end_s))
        kept = list(point.spans) if point.verdict == Verdict.PARTIAL else []
        self._correct(point, Verdict.FULL, _merged([*kept, span]) if span else kept)

    def fix_word(self, index: int, text: str) -> None:
        self._check_words((index, index + 1))
        marked, text = self.answer.words[index], " ".join(text.split())
        if marked.fix_id:
            self.review.word_fixes.filter(id=marked.fix_id).delete()
        if text != (marked.word.text if marked.heard_as is None else marked.heard_as):
            self.review.word_fixes.create(start_s=marked.word.start_s, end_s=marked.word.end_s, text=text)

    def rate(self, rating: int | None) -> None:
        self.review.rating = rating

    def comment(self, text: str) -> None:
        self.review.comment = text.replace("\r\n", "\n")

    def finish(self) -> None:
        """Confirm every verdict as it stands, which also answers the disputes."""
        for point in self.answer.points:
            if not point.reviewed:
                self.confirm(point.wording.key_point_id)
        self.attempt.disputes.filter(answered_at=None).update(answered_at=timezone.now())
        self.review.is_finished = True

    def restore(self, undo_token: str) -> None:
        try:
            state = signing.loads(undo_token, salt=_salt(self.attempt))
        except signing.BadSignature as error:
            raise InputError(_("That change can no longer be undone.")) from error
        review = self.review
        review.rating, review.comment, review.is_finished = state["rating"], state["comment"], state["is_finished"]
        review.corrections.all().delete()
        review.word_fixes.all().delete()
        Correction.objects.bulk_create(Correction(review=review, **row) for row in state["corrections"])
        WordFix.objects.bulk_create(WordFix(review=review, **row) for row in state["word_fixes"])
        self.attempt.disputes.filter(id__in=state["open_disputes"]).update(answered_at=None)

    def _point(self, key_point: UUID) -> MarkedPoint:
        if point := self.answer.point(key_point):
            return point
        raise InputError(_("This answer was not marked on that key point."))

    def _check_words(self, span: Span) -> None:
        if not 0 <= span[0] < span[1] <= len(self.answer.words):
            raise InputError(_("Select some words of the answer first."))

    def _correct(self, point: MarkedPoint, verdict: Verdict, spans: list[Span]) -> None:
        key_point, words = point.wording.key_point_id, self.answer.transcript.words
        stretches = [] if verdict == Verdict.MISSING else [stretch_of(words, span) for span in spans]
        values = {"verdict": verdict, "stretches": stretches, "finding": point.finding}
        self.review.corrections.update_or_create(key_point_id=key_point, defaults=values)
        self.attempt.disputes.filter(key_point=key_point, answered_at=None).update(answered_at=timezone.now())


def stamp_of(attempt: Attempt) -> str:
    """Names all that a teacher's change relies on: the review, analysis, flags and disputes that they saw."""
    review = getattr(attempt, "review", None)
    concerns = len(attempt.disputes.all()) + len(attempt.analysis.flags if attempt.analysis else ())  # They only grow.
    return f"{review.revision if review else 0}.{attempt.analysis_id}.{concerns}"


@contextmanager
def editing(attempt: Attempt, teacher: User, stamp: str) -> Iterator[Editor]:
    with transaction.atomic():
        Attempt.objects.select_for_update().get(id=attempt.id)
        attempt = Attempt.objects.with_marks().prefetch_related("disputes").get(id=attempt.id)
        answer = mark(attempt)
        if answer is None or stamp != stamp_of(attempt):
            raise Conflict(_what_changed(attempt, teacher, stamp))
        review = answer.review or Review.objects.create(attempt=attempt)
        before = _marks(attempt)
        yield Editor(attempt, answer, review, _undo_token(attempt, review))
        review.teacher, review.revision = teacher, review.revision + 1
        review.save()
        update_coverage(attempt)
        for name, value in _marks(Attempt.objects.with_marks().get(id=attempt.id)).items():
            if value != before.get(name):
                audit.record(
                    teacher, audit.Event.MARK_CHANGED, f"{name}: {before.get(name)} → {value}", attempt=attempt
                )


def _marks(attempt: Attempt) -> dict[str, object]:
    """What the audit log follows. It holds none of the learner's words."""
    answer = mark(attempt)
    assert answer is not None
    return {f"Key point {point.wording.number}": point.verdict for point in answer.points} | {
        "Rating": answer.review.rating if answer.review else None,
        "Words fixed": sum(word.heard_as is not None for word in answer.words),
        "Provisional": answer.is_provisional,
    }


def _what_changed(attempt: Attempt, teacher: User, stamp: str) -> str:
    review = getattr(attempt, "review", None)
    if review and not stamp.startswith(f"{review.revision}."):
        if review.teacher in (teacher, None):
            return _("This review was changed in another window.")
        return _("%(name)s has just changed this review.") % {"name": review.teacher.name}
    if f".{attempt.analysis_id}." not in stamp:
        return _("This answer has just been marked again.")
    return _("This answer has just been disputed or flagged.")


def _undo_token(attempt: Attempt, review: Review) -> str:
    """The browser keeps the history. Signing it lets us take it back without checking every field again."""
    state: dict[str, Any] = {
        "rating": review.rating,
        "comment": review.comment,
        "is_finished": review.is_finished,
        "corrections": [
            {
                "key_point_id": str(c.key_point_id),
                "finding_id": c.finding_id,
                "verdict": c.verdict,
                "stretches": c.stretches,
            }
            for c in review.corrections.all()
        ],
        "word_fixes": [{"start_s": f.start_s, "end_s": f.end_s, "text": f.text} for f in review.word_fixes.all()],
        "open_disputes": [str(dispute.id) for dispute in attempt.disputes.all() if dispute.answered_at is None],
    }
    return signing.dumps(state, salt=_salt(attempt), compress=True)


def _salt(attempt: Attempt) -> str:
    return f"review of {attempt.id}"


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
