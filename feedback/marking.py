"""An answer as people see it: the newest analysis with the teacher's corrections laid over it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from uuid import UUID

from django_stubs_ext import StrOrPromise

from feedback.models import Attempt, Correction, Finding, Review, WordFix, Wording
from feedback.models.analyses import VERDICT_LABELS
from scoring.keypoints.findings import Span, Verdict
from scoring.speech.transcript import Interval, Transcript, Word

COLOURS = 8  # The stylesheet's .colour-1 to .colour-8.
DOUBTFUL_BELOW = 0.4  # The recogniser's probability for a word.


@dataclass(frozen=True)
class MarkedPoint:
    wording: Wording
    verdict: Verdict
    spans: tuple[Span, ...]
    stretches: tuple[Interval, ...]  # The spans in audio time.
    quote: str  # The learner's words in the spans.
    finding: Finding | None = None
    reviewed: bool = False  # A teacher confirmed or changed it.

    @property
    def label(self) -> StrOrPromise:
        return VERDICT_LABELS[self.verdict]

    @property
    def colour(self) -> int:
        return colour_of(self.wording.number)

    @property
    def changed_from(self) -> StrOrPromise | None:
        """The detector's verdict, where a teacher gave another."""
        if self.finding is None or self.finding.verdict == self.verdict:
            return None
        return VERDICT_LABELS[Verdict(self.finding.verdict)]


@dataclass(frozen=True)
class MarkedWord:
    index: int
    word: Word
    heard_as: str | None = None  # What the recogniser wrote, where a teacher fixed it.
    fix_id: int | None = None

    @property
    def doubtful(self) -> bool:
        return self.heard_as is None and self.word.probability < DOUBTFUL_BELOW


@dataclass(frozen=True)
class Run:
    """Neighbouring words that belong to the same key points, or to none."""

    words: tuple[MarkedWord, ...]
    points: tuple[MarkedPoint, ...]  # The one with the latest start first: it gives the run its colour.
    beginning: tuple[MarkedPoint, ...]  # Those with a span that starts here.
    stretch: Interval | None  # Of the first point's whole span.


@dataclass(frozen=True)
class MarkedAnswer:
    transcript: Transcript  # With the teacher's fixes.
    words: tuple[MarkedWord, ...]
    points: tuple[MarkedPoint, ...]
    review: Review | None = None
    flags: tuple[str, ...] = ()
    copied: frozenset[int] = frozenset()  # Word indices.

    @property
    def is_provisional(self) -> bool:
        return is_provisional(self.flags, bool(self.review and self.review.is_finished))

    @property
    def coverage(self) -> float | None:
        return coverage((point.wording.weight, point.verdict) for point in self.points)

    def point(self, key_point: UUID) -> MarkedPoint | None:
        return next((point for point in self.points if point.wording.key_point_id == key_point), None)

    def count(self, verdict: Verdict) -> int:
        return sum(point.verdict == verdict for point in self.points)

    @property
    def runs(self) -> list[Run]:
        claims = sorted(((span, point) for point in self.points for span in point.spans), key=lambda c: -c[0][0])
        runs = []
        for inside, group in groupby(self.words, lambda w: [c for c in claims if c[0][0] <= w.index < c[0][1]]):
            words = tuple(group)
            runs.append(
                Run(
                    words=words,
                    points=tuple(point for _, point in inside),
                    beginning=tuple(point for (start, _), point in inside if start == words[0].index),
                    stretch=stretch_of(self.transcript.words, inside[0][0]) if inside else None,
                )
            )
        return runs


def colour_of(number: int) -> int:
    return (number - 1) % COLOURS + 1


def coverage(verdicts: Iterable[tuple[float, Verdict]]) -> float | None:
    """The mark: the mean credit of (weight, verdict) pairs."""
    pairs = list(verdicts)
    if not pairs:
        return None
    return sum(weight * verdict.credit for weight, verdict in pairs) / sum(weight for weight, _ in pairs)


def is_provisional(flags: Sequence[str] | None, is_reviewed: bool | None) -> bool:
    """A flagged answer's mark is not to be relied on until a teacher has been through it."""
    return bool(flags) and not is_reviewed


def stretch_of(words: Sequence[Word], span: Span) -> Interval:
    return words[span[0]].start_s, words[span[1] - 1].end_s


def span_of(words: Sequence[Word], stretch: Interval) -> Span | None:
    """The words whose middles fall in a stretch of the audio."""
    inside = [i for i, word in enumerate(words) if stretch[0] <= (word.start_s + word.end_s) / 2 <= stretch[1]]
    return (inside[0], inside[-1] + 1) if inside else None


def marked_point(wording: Wording, verdict: Verdict, spans: Iterable[Span], words: Sequence[Word]) -> MarkedPoint:
    spans = sorted(spans)
    quotes = (" ".join(word.text for word in words[start:end] if word.text) for start, end in spans)
    return MarkedPoint(wording, verdict, tuple(spans), tuple(stretch_of(words, s) for s in spans), " … ".join(quotes))


def mark(attempt: Attempt) -> MarkedAnswer | None:
    """None until there is an analysis. For many attempts, fetch them `with_marks()`."""
    analysis = attempt.analysis
    if analysis is None:
        return None
    review: Review | None = getattr(attempt, "review", None)
    heard = analysis.transcript.load()
    marked_words = _fixed(heard.words, review.word_fixes.all() if review else ())
    words = tuple(marked.word for marked in marked_words)
    findings = {finding.wording_id: finding for finding in analysis.findings.all()}
    corrections = {correction.key_point_id: correction for correction in review.corrections.all()} if review else {}
    points = tuple(
        _point(wording, findings[wording.pk], corrections.get(wording.key_point_id), words)
        for wording in analysis.version.wordings.all()
        if wording.pk in findings
    )
    copied = frozenset(index for start, end in analysis.copied for index in range(start, end))
    return MarkedAnswer(replace(heard, words=words), marked_words, points, review, tuple(analysis.flags), copied)


def _fixed(words: Sequence[Word], fixes: Iterable[WordFix]) -> tuple[MarkedWord, ...]:
    marked = [MarkedWord(index, word) for index, word in enumerate(words)]
    for fix in fixes:
        if span := span_of(words, (fix.start_s, fix.end_s)):
            index = min(
                range(*span), key=lambda i: abs(words[i].start_s - fix.start_s) + abs(words[i].end_s - fix.end_s)
            )
            marked[index] = MarkedWord(index, replace(words[index], text=fix.text), words[index].text, fix.pk)
    return tuple(marked)


def _point(wording: Wording, finding: Finding, correction: Correction | None, words: Sequence[Word]) -> MarkedPoint:
    verdict, spans = finding.verdict, [(start, end) for start, end in finding.spans]
    if correction is not None:
        # Time alone cannot say which side of an edge a word of no length is on, so a confirmed span is kept as it is.
        found = {stretch_of(words, span): span for span in spans}
        verdict = correction.verdict
        spans = [
            s for start, end in correction.stretches if (s := found.get((start, end)) or span_of(words, (start, end)))
        ]
    point = marked_point(wording, Verdict(verdict), spans, words)
    return replace(point, finding=finding, reviewed=correction is not None)
