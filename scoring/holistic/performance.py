"""How predictions agree with the ratings: overall, beside a second rater, and group by group."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scoring.evaluation.agreement import Scores, correlation, quadratic_weighted_kappa, standardised_mean_difference
from scoring.holistic.gates import SIZEABLE_GROUP, Agreement, Group, Performance, Raters
from scoring.holistic.ratings import RatedAnswer

SMALLEST_GROUP_SHOWN = 5  # Figures for fewer would be somebody's own marks.


def performance(answers: Sequence[RatedAnswer], predicted: Scores) -> Performance:
    """Over the answers that have a prediction."""
    scored = ~np.isnan(predicted)
    given = np.array([answer.score for answer in answers], float)
    second = np.array([answer.second_score for answer in answers], float)
    rounded = np.floor(predicted + 0.5)  # Kappa compares whole marks, as it does between raters.

    def of_model(rows: Sequence[int] | np.ndarray, everyone: Scores | None = None) -> Agreement:
        return _agreement(given[rows], predicted[rows], rounded[rows], everyone)

    members = defaultdict(list)
    for row in np.flatnonzero(scored).tolist():
        for column_and_value in answers[row].groups.items():
            members[column_and_value].append(row)
    twice = scored & ~np.isnan(second)
    return Performance(
        overall=of_model(scored),
        raters=Raters(_agreement(given[twice], second[twice], second[twice]), of_model(twice)) if twice.any() else None,
        groups=tuple(
            Group(column, value, of_model(rows, everyone=given[scored]))
            for (column, value), rows in sorted(members.items())
            if len({answers[row].speaker for row in rows}) >= SMALLEST_GROUP_SHOWN or len(rows) >= SIZEABLE_GROUP
        ),
    )


def _agreement(given: Scores, other: Scores, rounded: Scores, everyone: Scores | None = None) -> Agreement:
    if not len(given):
        return Agreement(0, None, None, None)
    return Agreement(
        answers=len(given),
        r=correlation(given, other),
        kappa=quadratic_weighted_kappa(given, rounded),
        mean_difference=standardised_mean_difference(given, other, everyone),
    )
