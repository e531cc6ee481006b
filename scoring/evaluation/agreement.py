"""How well two sets of scores agree. Each is None where it is undefined. Formulas are in docs/scoring.md."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Scores = NDArray[np.float64]

FEWEST_PAIRS = 3
NO_SPREAD = 1e-9


@dataclass(frozen=True)
class Difference:
    t: float
    degrees_of_freedom: int
    p: float  # Two-sided.


def correlation(first: Scores, second: Scores) -> float | None:
    """Pearson's r, over the pairs that have both values."""
    both = ~np.isnan(first) & ~np.isnan(second)
    if both.sum() < FEWEST_PAIRS or min(np.ptp(first[both]), np.ptp(second[both])) < NO_SPREAD:
        return None
    return float(np.corrcoef(first[both], second[both])[0, 1])


def quadratic_weighted_kappa(given: Scores, other: Scores) -> float | None:
    """In the form that needs no table of categories, and so takes half marks too (Haberman, 2019)."""
    chance = given.var() + other.var() + (given.mean() - other.mean()) ** 2
    return float(1 - np.mean((given - other) ** 2) / chance) if chance > NO_SPREAD else None


def standardised_mean_difference(given: Scores, other: Scores, everyone: Scores | None = None) -> float | None:
    """In standard deviations of the given scores. For a group, `everyone` has those of all the groups."""
    scale = given if everyone is None else everyone
    if len(scale) < 2 or np.ptp(scale) < NO_SPREAD:
        return None
    return float((other.mean() - given.mean()) / scale.std(ddof=1))


def hotelling_williams(first_r: float, second_r: float, between_r: float, count: int) -> Difference | None:
    """Whether two predictions of the same scores differ in r (Steiger, 1980, equation 7)."""
    if count <= FEWEST_PAIRS or between_r > 1 - NO_SPREAD:
        return None
    determinant = 1 - first_r**2 - second_r**2 - between_r**2 + 2 * first_r * second_r * between_r
    spread = 2 * (count - 1) / (count - 3) * determinant + ((first_r + second_r) / 2) ** 2 * (1 - between_r) ** 3
    if spread <= 0:
        return None
    t = (first_r - second_r) * math.sqrt((count - 1) * (1 + between_r) / spread)
    return Difference(t, count - 3, float(2 * stats.t.sf(abs(t), count - 3)))
