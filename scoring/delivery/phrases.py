"""An answer as phrases of a few seconds, which align reliably and are the size that the delivery regressor knows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scoring.features.words import words_of
from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Interval, Transcript, Word

MARGIN_S = 0.25
LEVEL = 0.05  # Root mean square. Every phrase is brought to it, so that a microphone's gain changes nothing.
LONGEST_PHRASE_S = 10.0
FEWEST_WORDS = 3
CLEAR_PAUSE_S = 0.3
SHORTEST_PHRASE_S = 0.1


@dataclass(frozen=True)
class Phrase:
    samples: Samples
    words: tuple[str, ...]  # In lower case, without punctuation.
    speech: tuple[Interval, ...]  # From the start of `samples`.
    start_s: float = 0.0  # Of `samples`, in the recording.

    @classmethod
    def cut(cls, samples: Samples, words: Sequence[str], speech: Sequence[Interval], limits: Interval) -> Phrase:
        """The speech, with a margin that stays within the limits."""
        from_s, until_s = max(limits[0], speech[0][0] - MARGIN_S), min(limits[1], speech[-1][1] + MARGIN_S)
        clip = samples[round(from_s * SAMPLE_RATE) : round(until_s * SAMPLE_RATE)]
        clip = clip - clip.mean()
        return cls(
            samples=(clip * (LEVEL / max(float(clip.std()), 1e-6))).astype(np.float32),
            words=tuple(words),
            speech=tuple((start_s - from_s, end_s - from_s) for start_s, end_s in speech),
            start_s=from_s,
        )


@dataclass(frozen=True)
class _Gap:
    before_word: int
    at_s: float
    pause_s: float


def phrases_of(samples: Samples, transcript: Transcript) -> Iterator[Phrase]:
    """Cut where a sentence ends in a pause, and then at the longest pauses until no phrase is too long."""
    words = transcript.words
    gaps = [_gap(transcript, index) for index in range(1, len(words))]
    cuts = [_Gap(0, 0.0, 0.0)]
    for gap in gaps:
        ends_sentence = words[gap.before_word - 1].text.endswith((".", "?", "!")) and gap.pause_s >= CLEAR_PAUSE_S
        if ends_sentence and min(gap.before_word - cuts[-1].before_word, len(words) - gap.before_word) >= FEWEST_WORDS:
            cuts.append(gap)
    pending = list(pairwise([*cuts, _Gap(len(words), len(samples) / SAMPLE_RATE, 0.0)]))[::-1]
    while pending:
        first, last = pending.pop()
        speech = [
            (max(a, first.at_s), min(b, last.at_s)) for a, b in transcript.speech if a < last.at_s and b > first.at_s
        ]
        if not speech or last.at_s - first.at_s < SHORTEST_PHRASE_S:
            continue
        choices = gaps[first.before_word : last.before_word - 1]
        if speech[-1][1] - speech[0][0] > LONGEST_PHRASE_S and choices:
            middle_s = (speech[0][0] + speech[-1][1]) / 2
            inner = choices[FEWEST_WORDS - 1 : 1 - FEWEST_WORDS] or choices
            cut = max(inner, key=lambda gap: (gap.pause_s, -abs(gap.at_s - middle_s)))
            pending += [(cut, last), (first, cut)]
        elif spoken := words_of(" ".join(word.text for word in words[first.before_word : last.before_word])):
            yield Phrase.cut(samples, spoken, speech, (first.at_s, last.at_s))


def _gap(transcript: Transcript, index: int) -> _Gap:
    """Word times stretch across a pause, but their middles stay on either side of it."""
    before, after = transcript.words[index - 1], transcript.words[index]
    pauses = [
        (next_start_s - end_s, (end_s + next_start_s) / 2)
        for (_, end_s), (next_start_s, _) in pairwise(transcript.speech)
        if _middle_s(before) <= (end_s + next_start_s) / 2 < _middle_s(after)
    ]
    pause_s, at_s = max(pauses, default=(0.0, after.start_s))
    return _Gap(index, at_s, pause_s)


def _middle_s(word: Word) -> float:
    return (word.start_s + word.end_s) / 2
