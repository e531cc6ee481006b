from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

# A half-open range of word indices.
Span = tuple[int, int]


class Verdict(StrEnum):
    FULL = "full"
    PARTIAL = "partial"
    WRONG = "wrong"
    MISSING = "missing"

    @property
    def credit(self) -> float:
        return {Verdict.FULL: 1.0, Verdict.PARTIAL: 0.5}.get(self, 0.0)


@dataclass(frozen=True)
class Finding:
    """What an answer does with one key point. Only a missing point has no spans."""

    verdict: Verdict
    quality: float
    confidence: float  # The calibrated chance that the verdict is right.
    spans: tuple[Span, ...]


class Detector(Protocol):
    @property
    def name(self) -> str:
        """The base model and weights, recorded with each analysis."""

    def detect(self, question: str, words: Sequence[str], key_points: Sequence[str]) -> list[Finding]:
        """One finding for each key point, in order."""
