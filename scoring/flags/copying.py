"""Stretches of an answer that repeat a text word for word."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from scoring.features.words import FILLERS, words_of
from scoring.keypoints.findings import Span

SEED_WORDS = 4
LONGEST_SLIP_WORDS = 2  # A word or two misread or misheard does not end a stretch.
SHORTEST_STRETCH_WORDS = 8  # A term or a stock phrase is shorter.
COPIED_SHARE = 0.5
LONGEST_DEFINITION_WORDS = 25  # One quotation of this length is allowed, beside some words of the learner's own.
FEWEST_OWN_WORDS = 8


def copied_spans(words: Sequence[str], sources: Sequence[str]) -> tuple[Span, ...]:
    """The repeated stretches if they are much of the answer, and otherwise nothing."""
    tokens = [(index, token) for index, word in enumerate(words) for token in words_of(word) if token not in FILLERS]
    stretches = _stretches([token for _, token in tokens], sources)
    repeated = sum(end - start for start, end in stretches)
    is_one_quotation = len(stretches) == 1 and repeated <= LONGEST_DEFINITION_WORDS
    if repeated < COPIED_SHARE * len(tokens) or (is_one_quotation and len(tokens) - repeated >= FEWEST_OWN_WORDS):
        return ()
    return tuple((tokens[start][0], tokens[end - 1][0] + 1) for start, end in stretches)


def _stretches(tokens: Sequence[str], sources: Sequence[str]) -> list[Span]:
    known = {seed for source in sources for seed in _seeds([w for w in words_of(source) if w not in FILLERS])}
    matched = [False] * len(tokens)
    for start, seed in enumerate(_seeds(tokens)):
        if seed in known:
            matched[start : start + SEED_WORDS] = [True] * SEED_WORDS
    joined: list[Span] = []
    for is_match, run in groupby(range(len(tokens)), matched.__getitem__):
        if is_match:
            places = list(run)
            start = joined.pop()[0] if joined and places[0] - joined[-1][1] <= LONGEST_SLIP_WORDS else places[0]
            joined.append((start, places[-1] + 1))
    return [(start, end) for start, end in joined if end - start >= SHORTEST_STRETCH_WORDS]


def _seeds(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(tokens[start : start + SEED_WORDS]) for start in range(len(tokens) - SEED_WORDS + 1))
