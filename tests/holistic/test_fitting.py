import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.holistic.feature_sets import EVERY_FEATURE, OPTIONAL, TABLE_3
from scoring.holistic.fitting import fit
from scoring.holistic.gates import Agreement, Group, Performance, Raters, gates
from scoring.holistic.model import Regression, ScoringModel
from scoring.holistic.paper_tables import model_row
from scoring.holistic.performance import performance
from scoring.holistic.validation import Validation
from tests.support.ratings import rated_answers


@pytest.fixture(scope="module")
def answers():
    return rated_answers(220, prompts=("bees", "lecture"), lacking={"lecture": ["reading"]})


@pytest.fixture(scope="module")
def fitted(answers):
    return fit(answers)


def test_the_weights_are_found_and_survive_json(fitted, answers):
    model = ScoringModel.from_json(json.loads(json.dumps(fitted.model.as_json())))
    weights = model.regressions[0].coefficients
    assert fitted.report["passed"] and model == fitted.model
    assert (weights["key_point_coverage"], weights["speaking_rate"]) == pytest.approx((1, 0.5), abs=0.15)


def test_the_report_has_the_papers_tables(fitted):
    report = json.loads(json.dumps(fitted.report, allow_nan=False))
    table_1 = {row["feature"]: row for row in report["table_1"]}
    assert list(table_1) == list(EVERY_FEATURE) and [row["features"] for row in report["table_3"]] == list(TABLE_3)
    assert table_1["stimulus_cosine.reading"]["answers"] == 110 and table_1["delivery_estimate"]["r"] is None
    assert table_1["key_point_coverage"]["r"] > 0.8 > report["table_3"][0]["response_r"] > 0.2
    assert [
        (test["first"], test["second"], test["difference"]["degrees_of_freedom"])
        for test in report["hotelling_williams"]
    ] == [
        ("all prompt-based", "CVA", 217),
        ("all content", "CVA and PMI", 217),
    ]
    assert sum(point["answers"] for point in report["plot"]) == 220 and "speaker 1" not in json.dumps(report)


@pytest.mark.parametrize("part", ["reading", "listening", "sample", "rated answers"])
def test_a_missing_part_is_left_out_rather_than_taken_as_zero(fitted, answers, part):
    features = dict.fromkeys(EVERY_FEATURE, 0.0) | {"delivery_estimate": None} | dict.fromkeys(OPTIONAL[part])
    score = fitted.model.score(features)
    assert score.contributions.keys() == {name for name, value in features.items() if value is not None}
    assert score.value == pytest.approx(2, abs=0.4)


def test_contributions_add_up_to_the_score_within_the_scale():
    regression = Regression(2.5, {"a": 2.0, "b": -1.0}, {"a": 0.5, "b": 3.0})
    score = regression.score({"a": 1.0, "b": 3.25})
    assert (score.value, score.contributions) == (3.25, {"a": 1.0, "b": -0.25})
    assert regression.score({"a": 9, "b": 0}).value == 4 and regression.score({"a": 1, "b": None}) is None


def test_a_kind_of_answer_that_cannot_be_scored_well_gets_no_score():
    # Here the score is all in the audio, so the regression for typed answers is guessing.
    answers = [
        replace(
            each,
            features={**each.features, "key_point_coverage": 0.5, "disfluencies": each.features["key_point_coverage"]},
        )
        for each in rated_answers(lacking={"bees": ["reading", "listening", "sample"]})
    ]
    model = fit(answers).model
    assert model.score(answers[0].features)
    assert model.score(answers[0].features | dict.fromkeys(OPTIONAL["audio"])) is None


@pytest.mark.parametrize("changes", [{"count": 99}, {"noise": 3}])
def test_a_model_that_fails_a_gate_keeps_no_weights(changes):
    fitted = fit(rated_answers(**changes, lacking={"bees": ["reading", "listening", "sample"]}))
    assert not fitted.report["passed"] and not fitted.model.regressions


def test_ratings_that_are_all_the_same_give_a_report_without_figures():
    report = fit([replace(each, score=3) for each in rated_answers(20, lacking={"bees": ["reading", "audio"]})]).report
    assert not report["passed"] and report["overall"]["r"] is None and json.dumps(report, allow_nan=False)


def test_too_few_answers_are_refused():
    with pytest.raises(InputError, match="has 12 from 6"):
        fit(rated_answers(12))


def test_a_speakers_own_answers_never_help_to_score_them():
    # Each speaker has one score and a word of their own, and nothing else says what the score is.
    answers = [
        replace(each, score=1 + index // 2 % 4, words=Counter({"bees": 1, f"own{index // 2}": 5, f"take{index}": 1}))
        for index, each in enumerate(rated_answers(80))
    ]
    validation = Validation(answers)
    names = ("cva.sim_1", "cva.sim_2", "cva.sim_3", "cva.sim_4")
    assert np.nanmax(validation.table[:, EVERY_FEATURE.index("cva.sim_1")]) == 0
    assert model_row("", validation, validation.predict([names])).response_r < 0.2


def test_speaker_r_is_that_of_their_summed_scores():
    validation = Validation(rated_answers(20))
    predicted = np.arange(20.0) % 7
    expected = np.corrcoef(validation.given.reshape(10, 2).sum(1), predicted.reshape(10, 2).sum(1))[0, 1]
    assert model_row("", validation, predicted).speaker_r == pytest.approx(expected)


def test_raters_and_groups_are_compared_and_tiny_groups_hidden():
    answers = rated_answers(
        62,
        second_score=lambda index, score: score if index < 30 else None,
        groups=lambda index, score: {"Language": ["Korean", "Spanish", "Welsh"][index // 30]},
    )
    given = np.array([answer.score for answer in answers])
    found = performance(answers, given + 0.25 * (np.arange(62) < 30))
    assert found.raters.with_each_other == Agreement(30, pytest.approx(1), 1, 0)
    assert {group.value: group.agreement.mean_difference for group in found.groups} == pytest.approx(
        {"Korean": 0.25 / given.std(ddof=1), "Spanish": 0}
    )


GOOD = Agreement(100, 0.70, 0.70, -0.15)


@pytest.mark.parametrize(
    ("overall", "raters", "group", "failed"),
    [
        (GOOD, replace(GOOD, r=0.79, kappa=0.79), Agreement(30, 0.5, 0.5, 0.10), []),
        (replace(GOOD, answers=99), None, None, ["answers"]),
        (replace(GOOD, r=0.699, kappa=None), None, None, ["r", "kappa"]),
        (replace(GOOD, mean_difference=-0.151), None, None, ["mean_difference"]),
        (GOOD, None, Agreement(30, 0.9, 0.9, -0.101), ["group_difference"]),
        (GOOD, None, Agreement(29, 0.9, 0.9, 0.5), []),
        (GOOD, replace(GOOD, r=0.81, kappa=0.81), None, ["r_below_raters", "kappa_below_raters"]),
    ],
)
def test_gates(overall, raters, group, failed):
    found = Performance(overall, raters and Raters(raters, overall), (Group("L1", "Korean", group),) if group else ())
    assert [gate.check for gate in gates(found) if not gate.passed] == failed
