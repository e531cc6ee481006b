"""Changes to an answer's words that carry its labels along."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from scoring.keypoints.findings import Span
from scoring.keypoints.formats import LabelledAnswer

# A word of the new answer, and the index of the old word that it stands for, if any.
Traced = tuple[str, int | None]


def retold(answer: LabelledAnswer, words: Sequence[Traced]) -> LabelledAnswer:
    """The answer in new words, each of which lies in the spans that its old word lay in."""
    points = []
    for point in answer.key_points:
        old = covered(point.spans or ())
        spans = runs(source in old for _, source in words)
        points.append(point if point.spans is None else replace(point, spans=spans))
    return replace(answer, response=" ".join(word for word, _ in words), key_points=tuple(points))


def covered(spans: Iterable[Span]) -> set[int]:
    return {index for start, end in spans for index in range(start, end)}


def runs(inside: Iterable[bool]) -> tuple[Span, ...]:
    spans, start = [], 0
    for is_inside, group in groupby(inside):
        end = start + len(list(group))
        if is_inside:
            spans.append((start, end))
        start = end
    return tuple(spans)
