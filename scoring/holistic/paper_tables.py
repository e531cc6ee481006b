"""The tables and tests of Evanini, Xie and Zechner (2013), on a school's own answers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scoring.evaluation.agreement import Difference, Scores, correlation, hotelling_williams
from scoring.holistic.feature_sets import COMPARISONS, EVERY_FEATURE, PROFICIENCY, TABLE_3
from scoring.holistic.validation import Validation

ENOUGH_FOR_A_FEATURE = 50  # Or a third of the answers. Fewer would fit worse than all of them do without it.


@dataclass(frozen=True)
class FeatureRow:
    feature: str
    answers: int
    r: float | None


@dataclass(frozen=True)
class ModelRow:
    features: str
    answers: int
    response_r: float | None
    speaker_r: float | None


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    difference: Difference | None


@dataclass(frozen=True)
class PaperTables:
    table_1: list[FeatureRow]
    table_3: list[ModelRow]
    hotelling_williams: list[Comparison]


def paper_tables(validation: Validation) -> PaperTables:
    given = validation.given
    predictions = {label: _predict(validation, added) for label, added in TABLE_3.items()}
    return PaperTables(
        table_1=[
            FeatureRow(name, int((~np.isnan(values)).sum()), correlation(values, given))
            for name, values in zip(EVERY_FEATURE, validation.table.T, strict=True)
        ],
        table_3=[model_row(label, validation, predicted) for label, predicted in predictions.items()],
        hotelling_williams=[_compare(first, second, predictions, given) for first, second in COMPARISONS],
    )


def model_row(label: str, validation: Validation, predicted: Scores) -> ModelRow:
    """The paper sums each speaker's four scores. Means give the same r, and allow for unequal numbers of answers."""
    scored = ~np.isnan(predicted)
    _, speaker = np.unique(np.array([answer.speaker for answer in validation.answers])[scored], return_inverse=True)
    means = [np.bincount(speaker, scores[scored]) / np.bincount(speaker) for scores in (validation.given, predicted)]
    return ModelRow(label, int(scored.sum()), correlation(validation.given, predicted), correlation(*means))


def _predict(validation: Validation, added: tuple[str, ...]) -> Scores:
    enough = max(1, min(ENOUGH_FOR_A_FEATURE, len(validation.given) // 3))
    variants = validation.variants(PROFICIENCY + added, enough)
    # Without any of what it adds, a row would only repeat the baseline under another name.
    is_possible = not added or any(set(added).intersection(variant) for variant in variants)
    return validation.predict(variants if is_possible else ())


def _compare(first: str, second: str, predictions: Mapping[str, Scores], given: Scores) -> Comparison:
    both = ~np.isnan(predictions[first]) & ~np.isnan(predictions[second])
    one, other, given = predictions[first][both], predictions[second][both], given[both]
    first_r, second_r, between_r = correlation(given, one), correlation(given, other), correlation(one, other)
    if first_r is None or second_r is None or between_r is None:
        return Comparison(first, second, None)
    return Comparison(first, second, hotelling_williams(first_r, second_r, between_r, len(given)))
