"""How an answer sounded, for its learner."""

from dataclasses import dataclass

from scoring.features.pace import measure_pace
from scoring.speech.transcript import Transcript


@dataclass(frozen=True)
class Pause:
    after_word: int
    length_s: float


def pauses_in(transcript: Transcript) -> list[Pause]:
    """The long pauses. Either neighbour's time can stretch across one, but not so far that its middle does."""
    pace = measure_pace(transcript)
    middles = [(word.start_s + word.end_s) / 2 for word in transcript.words]
    return [
        Pause(sum(middle <= (start_s + end_s) / 2 for middle in middles) - 1, end_s - start_s)
        for start_s, end_s in (pace.long_pauses if pace else ())
    ]
