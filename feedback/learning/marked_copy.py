from dataclasses import dataclass
from functools import cached_property

from django_stubs_ext import StrOrPromise

from feedback.delivery_tips import delivery_tip
from feedback.learning.coaching import Coaching, coaching_before
from feedback.learning.delivery import Pause, pauses_in
from feedback.learning.points import ShownPoint, shown_points
from feedback.marking import MarkedAnswer, MarkedPoint, MarkedWord, mark
from feedback.models import Attempt, PromptVersion
from feedback.models.reviews import MAX_RATING, RUBRIC
from scoring.features.pace import Pace, measure_pace
from scoring.features.repeats import find_repeats
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class Rating:
    number: int
    name: StrOrPromise
    description: StrOrPromise
    top: int = MAX_RATING


@dataclass(frozen=True)
class MarkedCopy:
    """A marked attempt with all that its learner's pages show of it."""

    attempt: Attempt
    version: PromptVersion  # The one that it was marked against.
    answer: MarkedAnswer

    @classmethod
    def of(cls, attempt: Attempt) -> MarkedCopy:
        answer = mark(attempt)
        assert answer is not None and attempt.analysis is not None
        return cls(attempt, attempt.analysis.version, answer)

    @cached_property
    def points(self) -> list[ShownPoint]:
        return shown_points(self.attempt, self.answer)

    @cached_property
    def pace(self) -> Pace | None:
        return measure_pace(self.answer.transcript)

    @cached_property
    def pauses(self) -> list[Pause]:
        return pauses_in(self.answer.transcript)

    @cached_property
    def repeats(self) -> list[str]:
        words = [word.text for word in self.answer.transcript.words]
        return [" ".join(words[start:end]).strip(".,") for start, end in find_repeats(words)]

    @cached_property
    def tip(self) -> str | None:
        return delivery_tip(self.answer.transcript)

    @cached_property
    def coaching(self) -> Coaching:
        return coaching_before(self.attempt)

    @property
    def covered(self) -> int:
        return self.answer.count(Verdict.FULL)

    @property
    def partly_covered(self) -> int:
        return self.answer.count(Verdict.PARTIAL)

    @property
    def best_point(self) -> MarkedPoint | None:
        """The one to praise: the best verdict, and then the one that the detector thought was said best."""
        credited = [point for point in self.answer.points if point.verdict.credit]
        return max(credited, key=lambda p: (p.verdict.credit, p.finding.quality if p.finding else 0), default=None)

    @property
    def has_doubtful_words(self) -> bool:
        return any(word.doubtful for word in self.answer.words)

    @property
    def fixed_words(self) -> list[MarkedWord]:
        return [word for word in self.answer.words if word.heard_as is not None]

    @property
    def rating(self) -> Rating | None:
        review = self.answer.review
        return Rating(review.rating, *RUBRIC[review.rating]) if review and review.rating is not None else None

    @property
    def has_news_from_teacher(self) -> bool:
        review, is_changed = self.answer.review, any(point.changed_from for point in self.answer.points)
        return bool(review and (review.is_finished or review.comment or self.rating or self.fixed_words or is_changed))
