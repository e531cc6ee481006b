"""A detector that can be asked ahead of time."""

from collections.abc import Sequence
from functools import lru_cache

from scoring.keypoints.findings import Detector, Finding

REMEMBERED_ANSWERS = 32


class RememberingDetector:
    """Gives its earlier findings again for exactly the same words and key points."""

    def __init__(self, detector: Detector) -> None:
        self.name = detector.name
        self._detect = lru_cache(REMEMBERED_ANSWERS)(detector.detect)

    def detect(self, question: str, words: Sequence[str], key_points: Sequence[str]) -> list[Finding]:
        return list(self._detect(question, tuple(words), tuple(key_points)))
