"""Cutting a recording at its pauses into stretches that Whisper hears one at a time, without the silences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Interval, Word

LONGEST_STRETCH_S = 28.0  # Whisper hears 30 s, and needs some silence at the end to know that it is the end.
MARGIN_S = 0.2  # Kept on each side of a voice, for soft first and last sounds.
QUIET_SPOT_S = 0.1
SHORTEST_WORD_S = 0.02


@dataclass(frozen=True)
class Stretch:
    pieces: tuple[Interval, ...]

    @property
    def duration_s(self) -> float:
        return total_s(self.pieces)

    def audio(self, samples: Samples) -> Samples:
        return np.concatenate([samples[_index(start_s) : _index(end_s)] for start_s, end_s in self.pieces])

    def place(self, word: Word) -> Word:
        """From times within the stretch to times within the recording, inside the piece that holds most of the word."""
        bounds_s = list(pairwise(accumulate((end_s - start_s for start_s, end_s in self.pieces), initial=0.0)))
        overlaps_s = [min(word.end_s, until_s) - max(word.start_s, from_s) for from_s, until_s in bounds_s]
        best = overlaps_s.index(max(overlaps_s))
        first_s, last_s = self.pieces[best]
        shift_s = first_s - bounds_s[best][0]
        start_s = max(first_s, min(word.start_s + shift_s, last_s - SHORTEST_WORD_S))
        end_s = min(last_s, max(word.end_s + shift_s, start_s + SHORTEST_WORD_S))
        return replace(word, start_s=round(start_s, 3), end_s=round(end_s, 3))


def total_s(intervals: Sequence[Interval]) -> float:
    return sum(end_s - start_s for start_s, end_s in intervals)


def cut_into_stretches(samples: Samples, speech: Sequence[Interval], from_s: float, until_s: float) -> list[Stretch]:
    """As few stretches as will hold the speech, of about equal length."""
    if not speech:
        return []
    limits_s = [from_s, *((before[1] + after[0]) / 2 for before, after in pairwise(speech)), until_s]
    pieces = [
        (max(start_s - MARGIN_S, earliest_s), min(end_s + MARGIN_S, latest_s))
        for (start_s, end_s), (earliest_s, latest_s) in zip(speech, pairwise(limits_s), strict=True)
    ]
    pauses_s = [after[0] - before[1] for before, after in pairwise(speech)]
    return _split(samples, pieces, pauses_s)


def quietest_moment_s(samples: Samples, from_s: float, until_s: float) -> float:
    """The best place to cut speech that has no pause."""
    width = _index(QUIET_SPOT_S)
    audio = samples[_index(from_s) : _index(until_s)]
    spots = audio[: len(audio) // width * width].reshape(-1, width)
    return round(from_s + (int(np.square(spots).sum(axis=1).argmin()) + 0.5) * QUIET_SPOT_S, 3)


def _split(samples: Samples, pieces: list[Interval], pauses_s: list[float]) -> list[Stretch]:
    stretches = []
    while (remaining_s := total_s(pieces)) > LONGEST_STRETCH_S:
        even_s = remaining_s / np.ceil(remaining_s / LONGEST_STRETCH_S)
        shortest_s, longest_s = 0.7 * even_s, min(1.3 * even_s, LONGEST_STRETCH_S)
        lengths_s = list(accumulate(end_s - start_s for start_s, end_s in pieces))
        choices = [index for index, length_s in enumerate(lengths_s[:-1]) if shortest_s <= length_s <= longest_s]
        if choices:
            last = max(choices, key=pauses_s.__getitem__)  # The longest pause is the likeliest end of a sentence.
        else:
            last = next(index for index, length_s in enumerate(lengths_s) if length_s > longest_s)
            start_s, end_s = pieces[last]
            origin_s = end_s - lengths_s[last]
            cut_s = quietest_moment_s(samples, origin_s + shortest_s, origin_s + longest_s)
            pieces = [*pieces[:last], (start_s, cut_s), (cut_s, end_s), *pieces[last + 1 :]]
            pauses_s = [*pauses_s[:last], 0.0, *pauses_s[last:]]
        stretches.append(Stretch(tuple(pieces[: last + 1])))
        pieces, pauses_s = pieces[last + 1 :], pauses_s[last + 1 :]
    return [*stretches, Stretch(tuple(pieces))]


def _index(time_s: float) -> int:
    return round(time_s * SAMPLE_RATE)
