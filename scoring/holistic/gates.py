"""What a model must achieve before its scores are shown. The limits follow Williamson, Xi and Breyer (2012)."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

FEWEST_ANSWERS = 100
LEAST_AGREEMENT = 0.70
MOST_MEAN_DIFFERENCE = 0.15
MOST_GROUP_DIFFERENCE = 0.10
MOST_BELOW_RATERS = 0.10
SIZEABLE_GROUP = 30
FEWEST_RATED_TWICE = 20


@dataclass(frozen=True)
class Agreement:
    answers: int
    r: float | None
    kappa: float | None
    mean_difference: float | None


@dataclass(frozen=True)
class Raters:
    """On the answers that two people rated."""

    with_each_other: Agreement
    model_with_first: Agreement


@dataclass(frozen=True)
class Group:
    column: str
    value: str
    agreement: Agreement


@dataclass(frozen=True)
class Performance:
    overall: Agreement
    raters: Raters | None
    groups: tuple[Group, ...]


class Check(StrEnum):
    ANSWERS = "answers"
    R = "r"
    KAPPA = "kappa"
    MEAN_DIFFERENCE = "mean_difference"
    GROUP_DIFFERENCE = "group_difference"
    R_BELOW_RATERS = "r_below_raters"
    KAPPA_BELOW_RATERS = "kappa_below_raters"


@dataclass(frozen=True)
class Gate:
    check: Check
    value: float | None
    limit: float
    passed: bool
    group: str = ""


def gates(performance: Performance) -> Iterator[Gate]:
    overall, raters = performance.overall, performance.raters
    yield _at_least(Check.ANSWERS, overall.answers, FEWEST_ANSWERS)
    yield _at_least(Check.R, overall.r, LEAST_AGREEMENT)
    yield _at_least(Check.KAPPA, overall.kappa, LEAST_AGREEMENT)
    yield _within(Check.MEAN_DIFFERENCE, overall.mean_difference, MOST_MEAN_DIFFERENCE)
    for group in performance.groups:
        if group.agreement.answers >= SIZEABLE_GROUP:
            name = f"{group.column}: {group.value}"
            yield _within(Check.GROUP_DIFFERENCE, group.agreement.mean_difference, MOST_GROUP_DIFFERENCE, name)
    if raters and raters.with_each_other.answers >= FEWEST_RATED_TWICE:
        people, model = raters.with_each_other, raters.model_with_first
        if people.r is not None:
            yield _at_least(Check.R_BELOW_RATERS, model.r, people.r - MOST_BELOW_RATERS)
        if people.kappa is not None:
            yield _at_least(Check.KAPPA_BELOW_RATERS, model.kappa, people.kappa - MOST_BELOW_RATERS)


def passes(performance: Performance) -> bool:
    return all(gate.passed for gate in gates(performance))


def _at_least(check: Check, value: float | None, limit: float) -> Gate:
    return Gate(check, value, limit, value is not None and value >= limit)


def _within(check: Check, value: float | None, limit: float, group: str = "") -> Gate:
    return Gate(check, value, limit, value is not None and abs(value) <= limit, group)
