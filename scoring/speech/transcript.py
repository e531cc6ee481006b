from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    text: str  # With its punctuation, and never with white space.
    start_s: float
    end_s: float
    probability: float


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()
    heard_until_s: float = 0.0  # The recording's length, or less while the learner is still speaking.

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)
