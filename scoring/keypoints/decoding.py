"""From the network's chances to a finding."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.keypoints.findings import Finding, Span, Verdict
from scoring.keypoints.weights import Calibration
from scoring.keypoints.wording import Term

Chances = NDArray[np.float64]

MAX_SPANS = 3
MIN_EXTRA_SPAN_TERMS = 3
MAX_SPAN_TERMS = 120
MAX_TERMS_TO_CLAUSE_END = 2
CLAUSE_ENDS = tuple(".,;:?!")


def verdict_chances(logits: Chances, calibration: Calibration) -> Chances:
    scaled = logits / calibration.temperature + np.array(calibration.offsets)
    odds = np.exp(scaled - scaled.max(axis=-1, keepdims=True))
    chances: Chances = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def decode(chances: Chances, inside: Chances, terms: Sequence[Term]) -> Finding:
    """`chances` has one entry for each verdict, and `inside` one for each term."""
    chance = dict(zip(Verdict, chances.tolist(), strict=True))
    # Credit or none is the decision that matters to a learner, so it is taken first.
    credited = chance[Verdict.FULL] + chance[Verdict.PARTIAL] > 0.5
    candidates = (Verdict.FULL, Verdict.PARTIAL) if credited else (Verdict.WRONG, Verdict.MISSING)
    verdict = max(candidates, key=chance.__getitem__)
    spans = [] if verdict is Verdict.MISSING else to_clause_ends(best_spans(inside), terms)
    return Finding(
        verdict=verdict,
        quality=sum(each.credit * chance[each] for each in Verdict),
        confidence=chance[verdict],
        spans=tuple((terms[start].start, terms[end - 1].end) for start, end in spans),
    )


def best_spans(inside: Chances) -> list[Span]:
    """The runs of terms with the highest expected F1: always one, and more while they raise it."""
    sums = np.concatenate([[0.0], inside.cumsum()])
    starts = np.arange(len(inside))[:, None]
    ends = np.minimum(starts + np.arange(1, MAX_SPAN_TERMS + 1), len(inside))
    hits, lengths = sums[ends] - sums[starts], ends - starts
    allowed = np.ones_like(ends, dtype=bool)
    spans: list[Span] = []
    found, taken, best = 0.0, 0, -1.0
    while len(spans) < MAX_SPANS:
        f1 = np.where(allowed, 2 * (found + hits) / (taken + lengths + sums[-1]), -1.0)
        at = np.unravel_index(f1.argmax(), f1.shape)
        if f1[at] <= best:
            break
        start, end = int(at[0]), int(ends[at])
        spans.append((start, end))
        found, taken, best = found + hits[at], taken + end - start, f1[at]
        allowed &= ((ends < start) | (starts > end)) & (lengths >= MIN_EXTRA_SPAN_TERMS)
    return sorted(spans)


def to_clause_ends(spans: Sequence[Span], terms: Sequence[Term]) -> list[Span]:
    """A span is quoted and played, so it should not stop just short of its clause's end. Spans still never touch."""
    limits = [*(start - 1 for start, _ in spans[1:]), len(terms)]
    result = []
    for (start, end), limit in zip(spans, limits, strict=True):
        nearby = range(end, min(end + MAX_TERMS_TO_CLAUSE_END, limit) + 1)
        result.append((start, next((at for at in nearby if terms[at - 1].text.endswith(CLAUSE_ENDS)), end)))
    return result
