from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.keypoints.decoding import best_spans, decode, to_clause_ends
from scoring.keypoints.findings import Verdict
from scoring.keypoints.trained_detector import windows
from scoring.keypoints.wording import read_terms

TERMS = read_terms(["well", "um", "she", "uh", "agrees", "today"])
INSIDE = np.array([0.1, 0.9, 0.9, 0.1])


@pytest.mark.parametrize(
    ("chances", "verdict", "quality", "confidence"),
    [
        ([0.7, 0.2, 0.05, 0.05], Verdict.FULL, 0.8, 0.7),
        ([0.25, 0.35, 0.0, 0.4], Verdict.PARTIAL, 0.425, 0.35),
        ([0.4, 0.05, 0.3, 0.25], Verdict.WRONG, 0.425, 0.3),
    ],
)
def test_credit_is_given_only_when_it_is_likelier_than_not(chances, verdict, quality, confidence):
    finding = decode(np.array(chances), INSIDE, TERMS)
    assert (finding.verdict, finding.confidence, finding.spans) == (verdict, confidence, ((2, 5),))
    assert finding.quality == pytest.approx(quality)


def test_a_missing_point_has_no_span():
    assert decode(np.array([0.1, 0.1, 0.1, 0.7]), INSIDE, TERMS).spans == ()


def test_a_point_told_in_two_places_has_two_spans():
    assert best_spans(np.array([0.9] * 4 + [0.02] * 9 + [0.9] * 3 + [0.02])) == [(0, 4), (13, 16)]


@pytest.mark.parametrize(
    ("spans", "finished"),
    [([(0, 4)], [(0, 5)]), ([(0, 5)], [(0, 5)]), ([(0, 2)], [(0, 2)]), ([(0, 4), (5, 6)], [(0, 4), (5, 7)])],
    ids=["just short", "already there", "far short", "would touch the next"],
)
def test_a_span_runs_on_to_a_nearby_end_of_its_clause(spans, finished):
    assert to_clause_ends(spans, read_terms(["They", "stop", "the", "old", "ferry,", "sadly", "enough."])) == finished


def test_one_doubtful_word_does_not_split_a_span():
    assert best_spans(np.array([0.02, 0.9, 0.9, 0.9, 0.35, 0.9, 0.9, 0.9, 0.02])) == [(1, 8)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=60))
def test_there_is_always_a_span_and_spans_never_touch(inside):
    edges = [edge for span in best_spans(np.array(inside)) for edge in span]
    assert edges[0] >= 0 and edges[-1] <= len(inside)
    assert all(before < after for before, after in pairwise(edges))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=200))
def test_windows_fit_overlap_and_leave_nothing_out(counts):
    found = windows(counts, 30)
    assert (found[0].start, found[-1].stop) == (0, len(counts))
    assert all(sum(counts[window]) <= 30 for window in found)
    assert all(one.start < other.start < one.stop for one, other in pairwise(found))
