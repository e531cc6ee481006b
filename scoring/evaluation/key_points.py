"""How well findings agree with labels, over all pairs of an answer and a key point."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from scoring.keypoints.findings import Detector, Finding, Span
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint

WORD = re.compile(r"\w+(?:['’]\w+)*")
CALIBRATION_BINS = 10
CONFIDENT_SHARE = 0.8


@dataclass(frozen=True)
class Pair:
    words: Sequence[str]
    label: LabelledPoint
    finding: Finding

    @property
    def is_right(self) -> bool:
        return self.label.verdict is self.finding.verdict


@dataclass(frozen=True)
class Agreement:
    """All but `pairs` and `r` are percentages. None means that the labels cannot tell."""

    pairs: int
    r: float | None  # Pearson's, of quality with the label.
    span_f1: float | None
    credit_accuracy: float | None  # Points rightly credited or not.
    false_credit: float | None  # Points said wrongly that still earn credit.
    accuracy: float | None  # Of the four verdicts.
    confident_accuracy: float | None  # The same, on the most confident 80%.
    calibration_error: float | None


def judge(detector: Detector, answers: Sequence[LabelledAnswer]) -> Agreement:
    findings = [
        detector.detect(answer.question, answer.words, [point.text for point in answer.key_points])
        for answer in tqdm(answers, "Detecting", unit="answer", disable=None, leave=False)
    ]
    return agreement(answers, findings)


def as_findings(answer: LabelledAnswer) -> list[Finding]:
    """A second set of labels, ready to be judged as a detector would be."""
    return [Finding(point.verdict, point.label, 1.0, point.spans or ()) for point in answer.key_points]


def agreement(answers: Sequence[LabelledAnswer], findings: Sequence[Sequence[Finding]]) -> Agreement:
    pairs = [
        Pair(answer.words, point, finding)
        for answer, found in zip(answers, findings, strict=True)
        for point, finding in zip(answer.key_points, found, strict=True)
    ]
    by_confidence = sorted(pairs, key=lambda pair: -pair.finding.confidence)
    return Agreement(
        pairs=len(pairs),
        r=_correlation(pairs),
        span_f1=_percent(span_f1(pair) for pair in pairs if pair.label.spans is not None),
        credit_accuracy=_percent(bool(p.label.verdict.credit) == bool(p.finding.verdict.credit) for p in pairs),
        false_credit=_percent(pair.finding.verdict.credit > 0 for pair in pairs if pair.label.wrong),
        accuracy=_percent(pair.is_right for pair in pairs),
        confident_accuracy=_percent(pair.is_right for pair in by_confidence[: round(CONFIDENT_SHARE * len(pairs))]),
        calibration_error=calibration_error(pairs) if pairs else None,
    )


def span_f1(pair: Pair) -> float:
    """Word overlap as in SQuAD 2.0 (Rajpurkar et al., 2018). Only credited points have spans, and two empties agree."""
    wanted = _words_in(pair.words, pair.label.spans or ()) if pair.label.verdict.credit else set()
    found = _words_in(pair.words, pair.finding.spans) if pair.finding.verdict.credit else set()
    return 2 * len(wanted & found) / (len(wanted) + len(found)) if wanted or found else 1.0


def calibration_error(pairs: Sequence[Pair]) -> float:
    """The mean gap between confidence and accuracy, over ten equal bands of confidence (Guo et al., 2017)."""
    gaps = [0.0] * CALIBRATION_BINS
    for pair in pairs:
        band = min(int(pair.finding.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        gaps[band] += pair.finding.confidence - pair.is_right
    return round(100 * sum(map(abs, gaps)) / len(pairs), 1)


def _words_in(words: Sequence[str], spans: Iterable[Span]) -> set[tuple[int, int]]:
    indices = (index for start, end in spans for index in range(start, end))
    return {(index, part.start()) for index in indices for part in WORD.finditer(words[index])}


def _correlation(pairs: Sequence[Pair]) -> float | None:
    try:
        return round(statistics.correlation([p.label.label for p in pairs], [p.finding.quality for p in pairs]), 3)
    except statistics.StatisticsError:
        return None


def _percent(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(100 * statistics.fmean(listed), 1) if listed else None
