"""Moves labels from a human transcript onto a recogniser's hypothesis, by edit distance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from scoring.keypoints.findings import Span, Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint
from scoring.keypoints.wording import Term, read_terms


@dataclass(frozen=True)
class Mapped:
    answer: LabelledAnswer  # With the hypothesis as its response.
    lost_points: int  # Points that earned credit and of which not one word was recognised. They become missing.
    word_errors: int
    reference_words: int


@dataclass(frozen=True)
class Link:
    said: Term
    heard: Term

    def within(self, span: Span) -> bool:
        return span[0] < self.said.end and self.said.start < span[1]


def map_labels(answer: LabelledAnswer, hypothesis: str) -> Mapped:
    """Case, punctuation, fillers and the spelling of numbers are not errors."""
    said, heard = _bare_terms(answer.words), _bare_terms(hypothesis.split())
    edits = Levenshtein.editops([term.text for term in said], [term.text for term in heard])
    links = [
        Link(*pair)
        for block in edits.as_opcodes()
        if block.tag in ("equal", "replace")
        for pair in zip(said[block.src_start : block.src_end], heard[block.dest_start : block.dest_end], strict=True)
    ]
    points = tuple(_map_point(point, links) for point in answer.key_points)
    lost = sum(new.verdict.credit < old.verdict.credit for old, new in zip(answer.key_points, points, strict=True))
    return Mapped(replace(answer, response=hypothesis, key_points=points), lost, len(edits), len(said))


def _map_point(point: LabelledPoint, links: Sequence[Link]) -> LabelledPoint:
    if not point.spans:
        return point
    by_span = [[link for link in links if link.within(span)] for span in point.spans]
    if not any(link.said.text == link.heard.text for linked in by_span for link in linked):
        return LabelledPoint.from_verdict(point.text, Verdict.MISSING, ())
    return replace(point, spans=tuple((linked[0].heard.start, linked[-1].heard.end) for linked in by_span if linked))


def _bare_terms(words: Sequence[str]) -> list[Term]:
    parts = ((part, term) for term in read_terms(words) for part in re.findall(r"\w+(?:'\w+)*", term.text))
    return [replace(term, text=part) for part, term in parts]
