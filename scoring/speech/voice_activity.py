"""Where a recording holds a voice. Whisper invents words over anything else."""

import numpy as np
from numpy.typing import NDArray

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Interval

FRAME = 512  # Samples for each of Silero's judgements.
FRAME_S = FRAME / SAMPLE_RATE
# A voice must be likely to begin and unlikely to end, so that it doesn't flicker within a word.
BEGIN_CHANCE = 0.5
END_CHANCE = 0.35
SHORTEST_PAUSE_S = 0.15  # Less is the closure of a consonant.
WARM_UP_S = 1.0  # The model has a memory, so it hears a little of what came before.


def find_speech(samples: Samples, from_s: float = 0.0) -> list[Interval]:
    from faster_whisper.vad import get_vad_model

    first_frame = int(max(0.0, from_s - WARM_UP_S) / FRAME_S)
    audio = samples[first_frame * FRAME :]
    if not len(audio):
        return []
    chances = get_vad_model()(np.pad(audio, (0, -len(audio) % FRAME))).ravel()
    offset_s, duration_s = first_frame * FRAME_S, len(samples) / SAMPLE_RATE
    clipped = (
        (round(max(offset_s + start_s, from_s), 3), round(min(offset_s + end_s, duration_s), 3))
        for start_s, end_s in voiced_intervals(chances)
    )
    return [(start_s, end_s) for start_s, end_s in clipped if end_s > start_s]


def voiced_intervals(chances: NDArray[np.float32]) -> list[Interval]:
    """From each frame's chance of being a voice to intervals with real pauses between them."""
    intervals: list[Interval] = []
    voiced = False
    for index, chance in enumerate(chances.tolist()):
        voiced = chance >= (END_CHANCE if voiced else BEGIN_CHANCE)
        if voiced:
            start_s = index * FRAME_S
            if intervals and start_s - intervals[-1][1] < SHORTEST_PAUSE_S:
                start_s = intervals.pop()[0]
            intervals.append((start_s, (index + 1) * FRAME_S))
    return intervals
