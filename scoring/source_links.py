"""Finding the passage that a key point comes from, by the rare words that they share. It needs no model."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from scoring.features.words import content_words
from scoring.keypoints.wording import read_terms
from scoring.prompt import Prompt
from scoring.script import script_sentences

MOST_SENTENCES = 3
EXTRA_SENTENCE_COST = 0.12  # The share of a point's words that one more sentence must bring.
SAMPLE_WEIGHT = 0.5
STEM_LETTERS = 5  # Enough for "immune" to meet "immunity".


@dataclass(frozen=True)
class Passage:
    material: str  # "reading" or "listening".
    start: int  # Half-open character offsets into that material.
    end: int


def find_passages(prompt: Prompt) -> list[Passage | None]:
    """One to three sentences for each key point, or None where the sources have none of its words."""
    sentences = [
        (Passage(material, s.start, s.end), _stems(text[s.start : s.end]))
        for material, text in _materials(prompt)
        for s in script_sentences(text, find_speakers=material == "listening")
    ]
    counts = Counter(stem for _, stems in sentences for stem in stems)
    rarity = {stem: math.log(1 + len(sentences) / count) for stem, count in counts.items()}
    sample = [_stems(prompt.sample[s.start : s.end]) for s in script_sentences(prompt.sample, find_speakers=False)]

    def share(wanted: set[str], stems: set[str]) -> float:
        return sum(rarity[stem] for stem in wanted & stems) / (sum(rarity.get(stem, 0) for stem in wanted) or 1)

    def best(point: set[str]) -> Passage | None:
        # A key point is a note in its author's words. The sample says it at length, nearer to the source's.
        retold = max(sample, key=lambda stems: len(point & stems), default=set())
        retold = retold if point & retold else set()
        scores = {}
        for index, (first, _) in enumerate(sentences):
            stems: set[str] = set()
            for extra, (last, more) in enumerate(sentences[index : index + MOST_SENTENCES]):
                stems = stems | more
                if last.material == first.material and point & stems:
                    score = (share(point, stems) + SAMPLE_WEIGHT * share(retold, stems)) / (1 + SAMPLE_WEIGHT)
                    scores[Passage(first.material, first.start, last.end)] = score - EXTRA_SENTENCE_COST * extra
        return max(scores, key=scores.__getitem__, default=None)

    return [best(_stems(point)) for point in prompt.key_points]


def find_quotation(prompt: Prompt, quotation: str) -> Passage | None:
    """Where these words stand, whatever their case, spacing and punctuation."""
    if words := re.findall(r"\w+", quotation):
        pattern = re.compile(r"\b" + r"\W+".join(words) + r"\b[.?!]?", re.IGNORECASE)
        for material, text in _materials(prompt):
            if found := pattern.search(text):
                return Passage(material, *found.span())
    return None


def _materials(prompt: Prompt) -> list[tuple[str, str]]:
    return [("reading", prompt.reading), ("listening", prompt.listening)]


def _stems(text: str) -> set[str]:
    spelt_alike = " ".join(term.text for term in read_terms(text.split()))  # "$30" and "thirty dollars"
    return {word[:STEM_LETTERS] for word in content_words(spelt_alike)}
