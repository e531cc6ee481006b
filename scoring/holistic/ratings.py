from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.features.content_models import Bag

MAX_SCORE = 4
FEWEST_FOR_A_REPORT = 20
FEWEST_SPEAKERS = 5

Features = Mapping[str, float | None]


@dataclass(frozen=True)
class RatedAnswer:
    speaker: str
    prompt: str  # Its fingerprint.
    words: Bag
    features: Features  # All but the content models', which depend on the other answers.
    score: float
    second_score: float | None = None  # Another rater's.
    groups: Mapping[str, str] = field(default_factory=dict)  # Such as {"First language": "Korean"}.


def require_enough(speakers: Sequence[str]) -> None:
    """`speakers` has the speaker of each answer."""
    if len(speakers) < FEWEST_FOR_A_REPORT or len(set(speakers)) < FEWEST_SPEAKERS:
        raise InputError(
            f"Fitting needs at least {FEWEST_FOR_A_REPORT} rated answers from {FEWEST_SPEAKERS} speakers, "
            f"and has {len(speakers)} from {len(set(speakers))}."
        )
