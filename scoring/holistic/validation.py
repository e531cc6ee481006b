"""Regressions cross-validated by speaker.

No missing feature is filled in. There is a regression for each thing that an answer can lack, fitted to every answer
that has the rest, and an answer is predicted by the fullest one that it can use.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from scoring.evaluation.agreement import Scores
from scoring.features.content_models import Bag, ContentModel
from scoring.holistic.feature_sets import EVERY_FEATURE, OPTIONAL
from scoring.holistic.model import Regression
from scoring.holistic.ratings import MAX_SCORE, RatedAnswer

FOLDS = 10
FEWEST_TO_FIT = 5
# Many of the features are nearly the same, and plain least squares on a hundred ratings would chase their noise.
PENALTIES = np.logspace(-1, 3, 9)

Names = tuple[str, ...]
Table = NDArray[np.float64]  # An answer a row and a feature a column, with NaN for what is missing.


class Validation:
    def __init__(self, answers: Sequence[RatedAnswer]) -> None:
        self.answers = answers
        self.given = np.array([answer.score for answer in answers], float)
        self.table = _table(answers, range(len(answers)))
        speakers = [answer.speaker for answer in answers]
        splitter = GroupKFold(min(FOLDS, len(set(speakers))), shuffle=True, random_state=0)
        self._folds = [
            (kept, held, _table(answers, kept)) for kept, held in splitter.split(self.table, groups=speakers)
        ]
        self._predictions: dict[Names, Scores] = {}

    def variants(self, names: Iterable[str], fewest_answers: int) -> list[Names]:
        """The features, and what is left of them without each optional part, where enough answers have them all."""
        wanted = set(names)
        found = {
            tuple(name for name in EVERY_FEATURE if name in wanted.difference(*lost))
            for count in range(len(OPTIONAL) + 1)
            for lost in combinations(OPTIONAL.values(), count)
        }
        usable = (variant for variant in found if variant and _having(self.table, variant).sum() >= fewest_answers)
        return sorted(usable, key=lambda variant: (-len(variant), variant))

    def predict(self, variants: Iterable[Names]) -> Scores:
        """Each answer's score from the first variant that it can use, fitted without its speaker. Otherwise NaN."""
        predicted = np.full(len(self.given), np.nan)
        for variant in variants:
            if (np.isnan(predicted) & _having(self.table, variant)).any():
                if variant not in self._predictions:
                    self._predictions[variant] = self._held_out(variant)
                predicted = np.where(np.isnan(predicted), self._predictions[variant], predicted)
        return predicted

    def fit(self, variant: Names) -> Regression:
        """To all the answers."""
        rows = _having(self.table, variant)
        intercept, coefficients, means = _ridge(_columns(self.table, variant)[rows], self.given[rows])
        return Regression(
            intercept,
            dict(zip(variant, coefficients.tolist(), strict=True)),
            dict(zip(variant, means.tolist(), strict=True)),
        )

    def _held_out(self, variant: Names) -> Scores:
        predicted = np.full(len(self.given), np.nan)
        for kept, held, table in self._folds:
            values, rows = _columns(table, variant), kept[_having(table, variant)[kept]]
            if len(rows) >= FEWEST_TO_FIT:
                intercept, coefficients, means = _ridge(values[rows], self.given[rows])
                predicted[held] = intercept + ((values[held] - means) * coefficients).sum(axis=1)
        return np.asarray(np.clip(predicted, 0, MAX_SCORE))


def content_models(answers: Iterable[RatedAnswer]) -> dict[str, ContentModel]:
    """For each prompt that has enough answers at every score."""
    by_prompt: dict[str, list[tuple[Bag, int]]] = defaultdict(list)
    for answer in answers:
        by_prompt[answer.prompt].append((answer.words, math.floor(answer.score + 0.5)))
    return {prompt: model for prompt, rated in by_prompt.items() if (model := ContentModel.pooled(rated)).is_ready}


def _table(answers: Sequence[RatedAnswer], known: Iterable[int]) -> Table:
    """Content features come from the `known` answers, less every one by the same speaker: a retry is a near copy."""
    models = content_models(answers[index] for index in known)
    by_speaker = defaultdict(list)
    for answer in answers:
        by_speaker[answer.speaker, answer.prompt].append(answer.words)
    rows = []
    for answer in answers:
        features = dict(answer.features)
        if model := models.get(answer.prompt):
            features |= model.without(by_speaker[answer.speaker, answer.prompt]).similarities(answer.words)
        rows.append([features.get(name) for name in EVERY_FEATURE])
    return np.array(rows, float)


def _columns(table: Table, names: Names) -> Table:
    return table[:, [EVERY_FEATURE.index(name) for name in names]]


def _having(table: Table, names: Names) -> NDArray[np.bool_]:
    return np.asarray(~np.isnan(_columns(table, names)).any(axis=1))


def _ridge(values: Table, scores: Scores) -> tuple[float, Scores, Scores]:
    """The prediction at the means, a coefficient for each feature in its own unit, and the means."""
    scaler = StandardScaler().fit(values)
    ridge = RidgeCV(PENALTIES).fit(scaler.transform(values), scores)
    return float(ridge.intercept_), ridge.coef_ / scaler.scale_, scaler.mean_
