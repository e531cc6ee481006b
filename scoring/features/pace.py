"""How fast an answer goes and where it stops. Times come from the voice, because word times stretch across silence."""

from dataclasses import dataclass
from itertools import pairwise

from scoring.features.words import count_words
from scoring.speech.transcript import Interval, Transcript

LONG_PAUSE_S = 1.5  # A breath between sentences is under a second.


@dataclass(frozen=True)
class Pace:
    words_per_minute: float
    speaking_s: float  # From the first voice to the last, with the pauses between.
    long_pauses: tuple[Interval, ...]


def measure_pace(transcript: Transcript) -> Pace | None:
    """None for a typed answer, or one without speech."""
    if not transcript.speech:
        return None
    speaking_s = transcript.speech[-1][1] - transcript.speech[0][0]
    count = count_words(transcript.text)
    pauses = ((before[1], after[0]) for before, after in pairwise(transcript.speech))
    return Pace(
        words_per_minute=60 * count / speaking_s,
        speaking_s=speaking_s,
        long_pauses=tuple((start_s, end_s) for start_s, end_s in pauses if end_s - start_s >= LONG_PAUSE_S),
    )
