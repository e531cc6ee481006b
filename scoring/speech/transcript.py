from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

# A start and an end, in seconds from the beginning of the recording.
Interval = tuple[float, float]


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
    speech: tuple[Interval, ...] = ()  # Where the audio holds a voice. Word times stretch across pauses; these don't.
    drafts_from_s: tuple[float, ...] = ()  # While the learner speaks: the start of each stretch to be heard again.

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @classmethod
    def from_text(cls, text: str) -> Transcript:
        """A typed answer: every time is zero."""
        return cls(words=tuple(Word(word, 0.0, 0.0, 1.0) for word in text.split()))

    def as_json(self) -> dict[str, Any]:
        return {
            "words": [asdict(word) for word in self.words],
            "heard_until_s": self.heard_until_s,
            "speech": [list(interval) for interval in self.speech],
            "drafts_from_s": list(self.drafts_from_s),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Transcript:
        return cls(
            words=tuple(Word(**word) for word in data["words"]),
            heard_until_s=data["heard_until_s"],
            speech=tuple((start_s, end_s) for start_s, end_s in data["speech"]),
            drafts_from_s=tuple(data.get("drafts_from_s", ())),
        )
