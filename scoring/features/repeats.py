"""Words said again at once: "the the", "she says, she says"."""

from collections.abc import Sequence

from scoring.features.words import FILLERS, words_of
from scoring.keypoints.findings import Span

LONGEST_REPEAT_WORDS = 4
MEANT_TWICE = frozenset({"had", "that", "very", "really", "many", "much", "far", "long", "so", "no", "bye"})


def find_repeats(words: Sequence[str]) -> list[Span]:
    """Each first saying, which the speaker could have left out. A filler between the two makes no difference."""
    spoken = [(index, " ".join(words_of(word))) for index, word in enumerate(words)]
    spoken = [(index, token) for index, token in spoken if token and token not in FILLERS]
    tokens = [token for _, token in spoken]
    repeats, at = [], 0
    while at < len(tokens):
        for length in range(1, LONGEST_REPEAT_WORDS + 1):
            if tokens[at : at + length] == tokens[at + length : at + 2 * length]:
                last = spoken[at + length - 1][0]
                # "... by bus. Bus fares ..." begins a new sentence.
                if not words[last].endswith((".", "?", "!")) or words[last].endswith("..."):
                    if length > 1 or not (tokens[at] in MEANT_TWICE or tokens[at].isdigit()):
                        repeats.append((spoken[at][0], last + 1))
                        at += length - 1
                    break
        at += 1
    return repeats
