"""How an answer's words overlap with the prompt's materials. The formulas and their source are in docs/speech.md."""

import math
from collections import Counter
from dataclasses import dataclass

from scoring.features.words import content_words, words_of
from scoring.prompt import Prompt

# For each unique_* feature, the materials that must hold a word. The others must not.
COMBINATIONS = {
    "L'RS": {"reading", "sample"},
    "L'RS'": {"reading"},
    "LR'S": {"listening", "sample"},
    "LR'S'": {"listening"},
}


@dataclass(frozen=True)
class SourceShares:
    """Where an answer's content words can be found. The four shares add up to one, unless it has no such words."""

    listening_only: float
    reading_only: float
    both: float
    neither: float
    content_words: int


def overlap_features(text: str, prompt: Prompt) -> dict[str, float | None]:
    """All 17 features. One that needs a material which the prompt lacks is None."""
    answer = Counter(words_of(text))
    materials = {
        "listening": Counter(words_of(prompt.listening)),
        "reading": Counter(words_of(prompt.reading)),
        "sample": Counter(words_of(prompt.sample)),
    }
    features: dict[str, float | None] = {}
    for feature in (stimulus_cosine, tokens_per_response, types_per_response):
        for name, material in materials.items():
            features[f"{feature.__name__}.{name}"] = feature(answer, material) if material else None
    holders = {word: {name for name, material in materials.items() if word in material} for word in answer}
    for unit, measure in (("tokens", sum), ("types", len)):
        for label, required in COMBINATIONS.items():
            counts = [count for word, count in answer.items() if holders[word] == required]
            features[f"unique_{unit}.{label}"] = measure(counts) if all(materials[m] for m in required) else None
    return features


def stimulus_cosine(answer: Counter[str], material: Counter[str]) -> float:
    product = sum(count * material[word] for word, count in answer.items())
    return min(1.0, _ratio(product, math.hypot(*answer.values()) * math.hypot(*material.values())))


def tokens_per_response(answer: Counter[str], material: Counter[str]) -> float:
    return _ratio(sum(count for word, count in answer.items() if word in material), answer.total())


def types_per_response(answer: Counter[str], material: Counter[str]) -> float:
    return _ratio(len(answer.keys() & material.keys()), len(answer))


def source_shares(text: str, prompt: Prompt) -> SourceShares:
    """The learner's figure. The features above would credit the listening with every "the" and "of"."""
    listening, reading = set(content_words(prompt.listening)), set(content_words(prompt.reading))
    found = Counter((word in listening, word in reading) for word in content_words(text))
    return SourceShares(
        listening_only=_ratio(found[True, False], found.total()),
        reading_only=_ratio(found[False, True], found.total()),
        both=_ratio(found[True, True], found.total()),
        neither=_ratio(found[False, False], found.total()),
        content_words=found.total(),
    )


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
