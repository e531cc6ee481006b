"""What changed between two attempts at one prompt."""

from dataclasses import dataclass
from functools import cached_property

from feedback.learning.marked_copy import MarkedCopy
from feedback.learning.points import ShownPoint
from feedback.marking import MarkedPoint


@dataclass(frozen=True)
class Change:
    before: MarkedPoint | None  # None for a key point that was added in between.
    after: ShownPoint

    @property
    def gain(self) -> float:
        return self.after.marked.verdict.credit - self.before.verdict.credit if self.before else 0


@dataclass(frozen=True)
class Comparison:
    earlier: MarkedCopy
    later: MarkedCopy

    @cached_property
    def changes(self) -> list[Change]:
        before = {point.wording.key_point_id: point for point in self.earlier.answer.points}
        return [Change(before.get(point.key_point_id), point) for point in self.later.points]

    @property
    def gained(self) -> int:
        return sum(change.gain > 0 for change in self.changes)

    @property
    def lost(self) -> int:
        return sum(change.gain < 0 for change in self.changes)

    @property
    def copies(self) -> tuple[MarkedCopy, MarkedCopy]:
        return self.earlier, self.later
