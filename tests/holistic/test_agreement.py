import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from scoring.evaluation.agreement import (
    correlation,
    hotelling_williams,
    quadratic_weighted_kappa,
    standardised_mean_difference,
)


@pytest.mark.parametrize("seed", range(5))
def test_r_and_kappa_agree_with_scipy_and_scikit_learn(seed):
    dice = np.random.default_rng(seed)
    given = dice.integers(0, 5, 60)
    other = np.clip(given + dice.integers(-1, 3, 60), 0, 4)
    kappa = cohen_kappa_score(given, other, weights="quadratic", labels=range(5))
    assert quadratic_weighted_kappa(given * 1.0, other * 1.0) == pytest.approx(kappa)
    assert correlation(given * 1.0, other * 1.0) == pytest.approx(stats.pearsonr(given, other).statistic)


def test_r_skips_missing_values_and_is_undefined_without_spread():
    assert correlation(np.array([1, 2, np.nan, 3]), np.array([2.0, 4, 0, 6])) == pytest.approx(1)
    assert correlation(np.array([0.1, 0.1, 0.1]), np.array([1.0, 2, 3])) is None
    assert correlation(np.array([]), np.array([])) is None
    assert quadratic_weighted_kappa(np.ones(4), np.ones(4)) is None


def test_mean_difference_is_in_standard_deviations_of_the_given_scores():
    given, other = np.array([1.0, 2, 3]), np.array([2.0, 2, 3.5])
    assert standardised_mean_difference(given, other) == pytest.approx(0.5)
    assert standardised_mean_difference(given, other, everyone=np.array([0.0, 2, 4])) == pytest.approx(0.25)
    assert standardised_mean_difference(np.ones(3), other) is None


def test_hotelling_williams_gives_steigers_worked_example():
    found = hotelling_williams(0.4, 0.5, 0.1, 103)
    assert (found.t, found.degrees_of_freedom, found.p) == pytest.approx((-0.891, 100, 0.375), abs=0.001)


def test_a_model_is_not_compared_with_itself():
    assert hotelling_williams(0.7, 0.7, 1.0, 100) is None
