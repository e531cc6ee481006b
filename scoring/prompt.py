from dataclasses import dataclass

MAX_KEY_POINTS = 20
MAX_TIMING_S = 180


@dataclass(frozen=True)
class Prompt:
    """The texts that an answer is marked against. An empty string means that there is no such material."""

    question: str
    key_points: tuple[str, ...]
    reading: str = ""
    listening: str = ""
    sample: str = ""
