"""How loud a recording is from moment to moment."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Interval

STEP_S = 0.01
STEP = round(STEP_S * SAMPLE_RATE)
FLOOR_DB = -100

Levels = NDArray[np.float64]


def levels_db(samples: Samples) -> Levels:
    """One for every 10 ms. Taking the variance leaves out a microphone's offset and most of any hum."""
    steps = np.pad(samples, (0, -len(samples) % STEP)).reshape(-1, STEP)
    return np.asarray(10 * np.log10(steps.var(axis=1, dtype=np.float64) + 10 ** (FLOOR_DB / 10)))


def steps_of(start_s: float, end_s: float) -> slice:
    start = round(start_s / STEP_S)
    return slice(start, max(start + 1, round(end_s / STEP_S)))


def inside(intervals: Iterable[Interval], levels: Levels) -> NDArray[np.bool_]:
    """Which of the levels fall in the intervals."""
    found = np.zeros(len(levels), bool)
    for interval in intervals:
        found[steps_of(*interval)] = True
    return found
