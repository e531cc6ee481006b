"""Whisper's tokens as words, and the checks that they were heard rather than made up. Both engines use these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from scoring.speech.transcript import Word

# Fast speech is about 5 tokens a second.
MOST_TOKENS_PER_S = 8
SPARE_TOKENS = 10
MOST_S_PER_TOKEN = 1.4  # With the silences taken out, even a halting speaker is faster.
MOST_TOKENS = 220  # Whisper writes at most 224.
# Whisper's own rule: it thinks that there is no speech, and is unsure of what it wrote.
NO_SPEECH_CHANCE = 0.6
UNSURE_LOG_PROBABILITY = -1.0
LONGEST_LOOP_TOKENS = 40
REPEATS_KEPT = 2


@dataclass(frozen=True)
class Guess:
    tokens: tuple[int, ...]
    mean_log_probability: float
    no_speech_chance: float
    duration_s: float

    @property
    def ran_on(self) -> bool:
        """More words than anyone could say in the time. Real repeats never get here."""
        return len(self.tokens) >= token_limit(self.duration_s)

    @property
    def fell_short(self) -> bool:
        """Far too few words for the speech, as when a repeated phrase is written once."""
        return self.duration_s > MOST_S_PER_TOKEN * max(len(self.tokens), 1)

    @property
    def heard_tokens(self) -> tuple[int, ...]:
        if self.no_speech_chance > NO_SPEECH_CHANCE and self.mean_log_probability < UNSURE_LOG_PROBABILITY:
            return ()
        return without_loop(self.tokens[: token_limit(self.duration_s)]) if self.ran_on else self.tokens


def token_limit(duration_s: float) -> int:
    return min(round(duration_s * MOST_TOKENS_PER_S) + SPARE_TOKENS, MOST_TOKENS)


def without_loop(tokens: Sequence[int]) -> tuple[int, ...]:
    """The tokens, with the phrase that they end by repeating kept only twice."""
    end = len(tokens)
    for period in range(1, min(LONGEST_LOOP_TOKENS, len(tokens) // 2) + 1):
        start = len(tokens) - period
        while start > 0 and tokens[start - 1] == tokens[start - 1 + period]:
            start -= 1
        end = min(end, start + REPEATS_KEPT * period)
    return tuple(tokens[:end])


def timed_words(
    tokens: Sequence[int],
    times_s: Sequence[float],
    probabilities: Sequence[float],
    text_of: Callable[[list[int]], str],
) -> list[Word]:
    """`times_s` has each token's start, and then the end of the last."""
    if not tokens:
        return []
    starts = [0, *(index for index in range(1, len(tokens)) if text_of([tokens[index]])[:1].isspace())]
    words = []
    for start, end in pairwise([*starts, len(tokens)]):
        text = "".join(text_of(list(tokens[start:end])).split())
        if any(character.isalnum() for character in text):  # Not a dash or a music note on its own.
            words.append(Word(text, times_s[start], times_s[end], round(fmean(probabilities[start:end]), 3)))
    return words
