"""How like the rated answers at each score an answer's words are. The formulas are in docs/features.md."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from scoring.features.words import words_of
from scoring.prompt import Prompt

SCORES = (1, 2, 3, 4)
FEWEST_AT_EACH_SCORE = 5
CVA = tuple(f"cva.sim_{score}" for score in SCORES)
PMI = tuple(f"pmi.sim_{score}" for score in SCORES)

Bag = Counter[str]


@dataclass(frozen=True)
class ContentModel:
    """One prompt's rated answers, pooled by score."""

    pools: Mapping[int, Bag]
    answers_with: Bag  # How many of the answers have each word.
    members: Mapping[str, list[int]]  # The scores given to each answer, by its digest, so that it can be left out.

    @classmethod
    def pooled(cls, answers: Iterable[tuple[Bag, int]]) -> ContentModel:
        pools: dict[int, Bag] = {score: Counter() for score in SCORES}
        answers_with: Bag = Counter()
        members: dict[str, list[int]] = {}
        for words, score in answers:
            if score in pools:
                pools[score].update(words)
                answers_with.update(words.keys())
                members.setdefault(_digest(sorted(words.items())), []).append(score)
        return cls(pools, answers_with, members)

    @property
    def is_ready(self) -> bool:
        counts = Counter(score for scores in self.members.values() for score in scores)
        return all(counts[score] >= FEWEST_AT_EACH_SCORE for score in SCORES)

    def without(self, answers: Iterable[Bag]) -> ContentModel:
        """The model as it would be had these answers never been rated. One that was not makes no difference."""
        pools, answers_with, members = dict(self.pools), self.answers_with, dict(self.members)
        for words in answers:
            for score in members.pop(_digest(sorted(words.items())), ()):
                pools[score] = pools[score] - words
                answers_with = answers_with - Counter(words.keys())
        return ContentModel(pools, answers_with, members)

    def similarities(self, words: Bag) -> dict[str, float | None]:
        others = self.without([words])
        if not words or not all(others.pools.values()):
            return no_similarities()
        return dict(zip(CVA + PMI, [*others._cosines(words), *others._mutual_information(words)], strict=True))

    def _cosines(self, words: Bag) -> list[float]:
        count = sum(map(len, self.members.values()))
        idf = {word: math.log((1 + count) / (1 + self.answers_with[word])) for word in {*self.answers_with, *words}}

        def length(bag: Bag) -> float:
            return math.hypot(*(times * idf[word] for word, times in bag.items()))

        def cosine(pool: Bag) -> float:
            product = sum(times * pool[word] * idf[word] ** 2 for word, times in words.items())
            return product / (length(words) * length(pool)) if product else 0.0

        return [cosine(self.pools[score]) for score in SCORES]

    def _mutual_information(self, words: Bag) -> list[float]:
        sizes = {score: pool.total() for score, pool in self.pools.items()}
        overall = {word: sum(pool[word] for pool in self.pools.values()) / sum(sizes.values()) for word in words}

        def information(word: str, score: int) -> float:
            if not overall[word]:
                return 0.0
            # Half of the chance comes from all the pools, so that a word which one lacks is not impossible there.
            return math.log((self.pools[score][word] / sizes[score] + overall[word]) / 2 / overall[word])

        return [fmean(information(word, score) for word in words) for score in SCORES]

    def as_json(self) -> dict[str, Any]:
        """Sorted, so that nothing is left of the order in which words were said."""
        return {
            "pools": {str(score): dict(sorted(pool.items())) for score, pool in self.pools.items()},
            "answers_with": dict(sorted(self.answers_with.items())),
            "members": dict(sorted(self.members.items())),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> ContentModel:
        pools = {int(score): Counter(pool) for score, pool in data["pools"].items()}
        return cls(pools, Counter(data["answers_with"]), data["members"])


def bag_of(text: str) -> Bag:
    return Counter(words_of(text))


def no_similarities() -> dict[str, float | None]:
    return dict.fromkeys(CVA + PMI)


def fingerprint(prompt: Prompt) -> str:
    """Names a prompt by what a learner is given, so that a file and the database agree on it."""
    return "prompt-" + _digest([words_of(text) for text in (prompt.question, prompt.reading, prompt.listening)])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
