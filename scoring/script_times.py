"""Where in its audio each part of a listening script is said."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from scoring.features.words import words_of
from scoring.script import script_sentences
from scoring.speech.transcript import Interval, Transcript

FEWEST_HEARD = 0.4  # The share of a sentence's words that must be heard for it to count as said.


class Timing(NamedTuple):
    start: int  # Half-open character offsets into the script.
    end: int
    start_s: float
    end_s: float


def align(script: str, heard: Transcript) -> list[Timing]:
    """The times of the sentences that were heard. An author's script may differ from what the recogniser wrote."""
    sentences = [(s, words_of(script[s.start : s.end])) for s in script_sentences(script)]
    written = [word for _, words in sentences for word in words]
    said = [(part, word) for word in heard.words for part in words_of(word.text)]
    matcher = SequenceMatcher(None, written, [part for part, _ in said], autojunk=False)
    same = {a + i: b + i for a, b, size in matcher.get_matching_blocks() for i in range(size)}
    timings, first = [], 0
    for sentence, words in sentences:
        last = first + len(words) - 1
        found = [index for index in range(first, last + 1) if index in same]
        if found and len(found) >= FEWEST_HEARD * len(words):
            # A misheard word at either end still took its turn in the audio.
            opening = max(0, same[found[0]] - (found[0] - first))
            closing = min(len(said) - 1, same[found[-1]] + (last - found[-1]))
            timings.append(Timing(sentence.start, sentence.end, said[opening][1].start_s, said[closing][1].end_s))
        first = last + 1
    return timings


def stretch_of(timings: Iterable[Timing], start: int, end: int) -> Interval | None:
    """The audio of the whole sentences that these characters touch."""
    touched = [timing for timing in timings if timing.start < end and start < timing.end]
    return (touched[0].start_s, touched[-1].end_s) if touched else None
