"""The flags that need the recording."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.loudness import STEP_S, Levels, inside, levels_db, steps_of
from scoring.speech.transcript import Interval, Transcript, Word

LEAST_SIGNAL_TO_NOISE_DB = 13
CLIPPED_SHARE = 0.05
CLIPPED_FROM = 0.9  # Of the largest samples. A codec ripples the flat tops.

SYLLABLE_S = 0.1
SHORTEST_SECOND_VOICE_S = 2.0  # Of speech: about the least that can earn a key point.
SECOND_VOICE_BELOW_DB = 9.0
FAINT_WORD_BELOW_DB = 8.0
FAINT_WORDS_SHARE = 0.15
FAINT_WORDS_IN_A_ROW = 3  # Anybody swallows one or two.

LANGUAGE_WINDOW_S = 10
MOST_LANGUAGE_WINDOWS = 4
FEWEST_FOREIGN_WINDOWS = 2
UNLIKELY_ENGLISH = 0.05  # A strong accent can halve the chance, but another language all but removes it.


def is_poor_audio(samples: Samples, transcript: Transcript) -> bool:
    levels = levels_db(samples)
    voiced = inside(transcript.speech, levels)
    return (
        signal_to_noise_db(levels, voiced) < LEAST_SIGNAL_TO_NOISE_DB
        or clipped_share(samples, transcript.speech) > CLIPPED_SHARE
        or quietest_speech_db(levels[voiced]) < -SECOND_VOICE_BELOW_DB
        or follows_a_fainter_voice(levels, transcript.words)
    )


def signal_to_noise_db(levels: Levels, voiced: np.ndarray) -> float:
    """Loud speech over the quietest moments between the first word and the last."""
    first, last = np.flatnonzero(voiced)[[0, -1]]
    return float(np.percentile(levels[voiced], 90) - np.percentile(levels[first : last + 1], 5))


def clipped_share(samples: Samples, speech: Sequence[Interval]) -> float:
    sizes = np.abs(_joined(samples, speech))
    return float(np.mean(sizes >= CLIPPED_FROM * np.percentile(sizes, 99.5)))


def quietest_speech_db(speech_levels: Levels) -> float:
    """How far the quietest few seconds of speech lie below the loud ones. Any sentence has one strong syllable."""
    window = round(SHORTEST_SECOND_VOICE_S / STEP_S)
    if len(speech_levels) < 2 * window:
        return 0.0
    syllables = sliding_window_view(10 ** (speech_levels / 10), round(SYLLABLE_S / STEP_S)).mean(axis=1)
    peaks = 10 * np.log10(sliding_window_view(syllables, window).max(axis=1))
    return float(peaks.min() - np.percentile(peaks, 75))


def follows_a_fainter_voice(levels: Levels, words: Sequence[Word]) -> bool:
    """Whisper can prefer a fluent neighbour to a halting learner. Many words then fall in the learner's pauses."""
    steps = round(SYLLABLE_S / STEP_S)
    syllables = 10 * np.log10(np.convolve(10 ** (levels / 10), np.ones(steps) / steps, "same"))
    peaks = [during.max() for word in words if len(during := syllables[steps_of(word.start_s, word.end_s)])]
    if len(peaks) < FAINT_WORDS_IN_A_ROW:
        return False
    faint = np.array(peaks) < np.percentile(peaks, 75) - FAINT_WORD_BELOW_DB
    return bool(faint.mean() > FAINT_WORDS_SHARE and sliding_window_view(faint, FAINT_WORDS_IN_A_ROW).all(axis=1).any())


def english_chances(
    samples: Samples, speech: Sequence[Interval], english_chance: Callable[[Samples], float | None]
) -> list[float]:
    """For a few windows spread over the speech."""
    voice = _joined(samples, speech)
    windows = np.array_split(voice, max(1, round(len(voice) / SAMPLE_RATE / LANGUAGE_WINDOW_S)))
    chosen = np.unique(np.linspace(0, len(windows) - 1, MOST_LANGUAGE_WINDOWS).round().astype(int))
    return [chance for index in chosen if (chance := english_chance(windows[index])) is not None]


def sounds_foreign(
    samples: Samples,
    speech: Sequence[Interval],
    english_chance: Callable[[Samples], float | None],
) -> bool:
    chances = english_chances(samples, speech, english_chance)
    unlikely = sum(chance < UNLIKELY_ENGLISH for chance in chances)
    # A strong accent can sink one window, so one is enough only where there is no other.
    return bool(chances) and unlikely >= min(FEWEST_FOREIGN_WINDOWS, len(chances))


def _joined(samples: Samples, speech: Sequence[Interval]) -> Samples:
    return np.concatenate(
        [samples[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)] for start_s, end_s in speech]
    )
