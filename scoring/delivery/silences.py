"""The silences within an answer, to the hundredth of a second."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring.speech.decoding import Samples
from scoring.speech.loudness import STEP_S, inside, levels_db
from scoring.speech.transcript import Interval

# Voice detection runs on for a moment after a voice stops, so its pauses are too short. Loudness finds their edges.
ABOVE_THE_NOISE_DB = 6
BELOW_THE_VOICE_DB = (20, 35)  # Whatever the noise, silence starts between these.
SHORTEST_SOUND_S = 0.03  # A click does not end a silence.


def sounds(samples: Samples, speech: Sequence[Interval]) -> list[Interval]:
    """Where the voice is really sounding. `speech` is not empty."""
    levels = levels_db(samples)
    voiced = inside(speech, levels)
    voice_db, noise_db = np.percentile(levels[voiced], 95), np.percentile(levels, 5)
    threshold_db = voice_db - np.clip(voice_db - noise_db - ABOVE_THE_NOISE_DB, *BELOW_THE_VOICE_DB)
    edges = np.flatnonzero(np.diff(voiced & (levels > threshold_db), prepend=False, append=False)).reshape(-1, 2)
    found = [
        (start * STEP_S, end * STEP_S) for start, end in edges.tolist() if end - start >= SHORTEST_SOUND_S / STEP_S
    ]
    return found or list(speech)


def silences_s(sounding: Sequence[Interval]) -> list[float]:
    return [round(after[0] - before[1], 3) for before, after in pairwise(sounding)]
