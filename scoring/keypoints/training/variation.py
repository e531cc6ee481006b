"""Shows each labelled answer in a new guise every time, so that the network learns its meaning and not its wording."""

import json
import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint, read_lines
from scoring.keypoints.training.editing import Traced, covered, retold
from scoring.keypoints.training.mishearing import SoundAlikes
from scoring.prompt import MAX_KEY_POINTS

REWORDED_SHARE = 0.55
CONTRADICTED_SHARE = 0.07
MAX_MISHEARD_SHARE = 0.14
STUMBLE_SHARE = 0.05
SLIGHT_WORDS = {"a", "an", "the", "is", "are", "to", "of"}


@dataclass(frozen=True)
class Rewording:
    same: Sequence[str]
    contradictions: Sequence[str]  # An answer that is full for the original is wrong for these.


def read_rewordings(path: Path) -> dict[str, Rewording]:
    rows = (json.loads(line) for _, line in read_lines(path))
    return {row["text"]: Rewording(row["rewordings"], row["contradictions"]) for row in rows}


class Variation:
    def __init__(self, answers: Sequence[LabelledAnswer], rewordings: Mapping[str, Rewording], seed: int) -> None:
        self._answers = answers
        self._rewordings = rewordings
        self._sound_alikes = SoundAlikes(answer.response for answer in answers)
        self._dice = random.Random(seed)

    def vary(self, answer: LabelledAnswer) -> LabelledAnswer:
        changes: tuple[tuple[float, Callable[[LabelledAnswer], LabelledAnswer]], ...] = (
            (1.0, self.reword_points),
            (0.07, self.excerpt),
            (0.02, self.keyword_salad),
            (0.10, self.reorder_sentences),
            (0.08, self.interrupt),
            (0.04, self.join_another),
            (0.12, self.keep_some_points),
            (0.08, self.add_foreign_point),
            (0.35, self.mishear),
            (0.20, self.stumble),
            (0.18, self.drop_punctuation),
        )
        for chance, change in changes:
            if self._dice.random() < chance:
                answer = change(answer)
        return answer

    def reword_points(self, answer: LabelledAnswer) -> LabelledAnswer:
        return replace(answer, key_points=tuple(self._reword(point) for point in answer.key_points))

    def _reword(self, point: LabelledPoint) -> LabelledPoint:
        other = self._rewordings.get(point.text, Rewording((), ()))
        if other.contradictions and point.verdict is Verdict.FULL and self._dice.random() < CONTRADICTED_SHARE:
            return LabelledPoint.from_verdict(self._dice.choice(other.contradictions), Verdict.WRONG, point.spans)
        if other.same and self._dice.random() < REWORDED_SHARE:
            return replace(point, text=self._dice.choice(other.same))
        return point

    def excerpt(self, answer: LabelledAnswer) -> LabelledAnswer:
        """A few sentences. A point told outside them becomes missing, and one that they cut is left out."""
        sentences = _sentences(answer)
        first = self._dice.randrange(len(sentences))
        words = [word for sentence in sentences[first : first + self._dice.randint(1, 4)] for word in sentence]
        kept = {index for _, index in words}
        points = []
        for point in answer.key_points:
            if not point.spans and point.verdict is not Verdict.MISSING:
                return answer
            told = covered(point.spans or ())
            if told <= kept:
                points.append(point)
            elif told.isdisjoint(kept):
                points.append(_missing(point))
        return retold(replace(answer, key_points=tuple(points)), words) if points else answer

    def keyword_salad(self, answer: LabelledAnswer) -> LabelledAnswer:
        keywords = sorted({word for point in answer.key_points for word in re.findall(r"\w{4,}", point.text)})
        self._dice.shuffle(keywords)
        salad = self._dice.choice([" ", ", ", ". "]).join(keywords[: self._dice.randint(8, 50)])
        return replace(answer, response=salad, key_points=tuple(map(_missing, answer.key_points))) if salad else answer

    def reorder_sentences(self, answer: LabelledAnswer) -> LabelledAnswer:
        sentences = _sentences(answer)
        self._dice.shuffle(sentences)
        return retold(answer, [word for sentence in sentences for word in sentence])

    def interrupt(self, answer: LabelledAnswer) -> LabelledAnswer:
        """A sentence on another subject in the middle of a point, which is then told in two places."""
        words, other = _traced(answer), self._another(answer)
        spans = [span for point in answer.key_points for span in point.spans or ()]
        pauses = [at for start, end in spans for at in range(start + 3, end - 2) if answer.words[at - 1][-1] in ".,"]
        if other is None or not pauses:
            return answer
        at, aside = self._dice.choice(pauses), self._dice.choice(_sentences(other))
        return retold(answer, [*words[:at], *((word, None) for word, _ in aside), *words[at:]])

    def join_another(self, answer: LabelledAnswer) -> LabelledAnswer:
        """A long answer with many points: this one, then one to another prompt."""
        other = self._another(answer)
        if other is None:
            return answer
        later = retold(other, [*((word, None) for word in answer.words), *_traced(other)])
        return replace(later, key_points=(answer.key_points + later.key_points)[:MAX_KEY_POINTS])

    def keep_some_points(self, answer: LabelledAnswer) -> LabelledAnswer:
        count = min(self._dice.choice([1, 1, 2, 3]), len(answer.key_points))
        return replace(answer, key_points=tuple(self._dice.sample(answer.key_points, count)))

    def add_foreign_point(self, answer: LabelledAnswer) -> LabelledAnswer:
        other = self._another(answer)
        if other is None:
            return answer
        # The longest, since a short point such as "The man disagrees" can be true of any answer.
        point = max(other.key_points, key=lambda point: len(point.text))
        return replace(answer, key_points=(*answer.key_points, _missing(point)))

    def mishear(self, answer: LabelledAnswer) -> LabelledAnswer:
        share = self._dice.uniform(0, MAX_MISHEARD_SHARE)
        words: list[Traced] = []
        for word, index in _traced(answer):
            heard = self._sound_alikes.mishear(word, self._dice) if self._dice.random() < share else word
            words += [(part, index) for part in heard.split()]
        return retold(answer, words)

    def stumble(self, answer: LabelledAnswer) -> LabelledAnswer:
        words: list[Traced] = []
        for word, index in _traced(answer):
            if word in SLIGHT_WORDS and words and self._dice.random() < 4 * STUMBLE_SHARE:
                continue
            words.append((word, index))
            if word.isalpha() and self._dice.random() < STUMBLE_SHARE:
                repeat = words[-self._dice.randint(1, 3) :]
                words += self._dice.choice([repeat, repeat, [("like,", index)], [("you", index), ("know,", index)]])
        return retold(answer, words)

    def drop_punctuation(self, answer: LabelledAnswer) -> LabelledAnswer:
        return retold(answer, [(word.strip('.,;:?!"') or word, index) for word, index in _traced(answer)])

    def _another(self, answer: LabelledAnswer) -> LabelledAnswer | None:
        other = self._dice.choice(self._answers)
        return None if other.prompt_id == answer.prompt_id else other


def _missing(point: LabelledPoint) -> LabelledPoint:
    return LabelledPoint.from_verdict(point.text, Verdict.MISSING, ())


def _traced(answer: LabelledAnswer) -> list[Traced]:
    return [(word, index) for index, word in enumerate(answer.words)]


def _sentences(answer: LabelledAnswer) -> list[list[Traced]]:
    words = _traced(answer)
    ends = {index + 1 for index, (word, _) in enumerate(words) if word.endswith((".", "?", "!"))}
    return [words[start:end] for start, end in pairwise(sorted({0, len(words)} | ends))]
