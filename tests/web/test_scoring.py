import json
from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.template import Context, Template
from django.urls import reverse
from django.utils import timezone

from feedback import holistic, scoring_report
from feedback.actions import analyses, fitting, measuring
from feedback.marking import mark
from feedback.models import Attempt, Fit, Measures, Review
from scoring import both_stages
from scoring.delivery.meter import Delivery
from scoring.features.content_models import ContentModel, bag_of, fingerprint
from scoring.holistic.feature_sets import EVERY_FEATURE
from scoring.holistic.fitting import Fitted, fit
from scoring.holistic.model import Regression, ScoringModel
from scoring.pipeline import analyse
from tests.support.cast import FULL_ANSWER, KEY_POINTS, answer, hand_in, make_user, signed_in
from tests.support.doubles import QuotingDetector
from tests.support.ratings import rated_answers


class FixedMeter:
    def __init__(self, *flags):
        self.flags, self.calls = flags, 0

    def measure(self, samples, transcript):
        self.calls += 1
        return Delivery({"speaking_rate": 3.0}, self.flags)


def measure(*flags):
    meter = FixedMeter(*flags)
    measuring.measure_waiting(lambda: meter)
    return meter.calls


def fresh(attempt):
    return Attempt.objects.with_marks().get(id=attempt.id)


def shown(attempt):
    return Template("{% load scores %}{% holistic_score attempt %}").render(Context({"attempt": fresh(attempt)}))


def adopt(*regressions, **content_models):
    model = ScoringModel(regressions, content_models)
    fitting.adopt(Fitted(model, {"passed": bool(regressions), "answers": 100}), "ratings.csv")


def let_leases_end():
    Measures.objects.update(lease_ends_at=timezone.now())


@pytest.fixture
def attempt(cast):
    return answer(cast.learner, cast.prompt, cast.assignment)


@pytest.fixture
def queued(monkeypatch):
    tasks = []
    monkeypatch.setattr(measuring, "enqueue", lambda task, queue: tasks.append((task, queue)))
    return tasks


def test_the_sweep_finds_the_second_stage_and_it_runs_once(attempt, queued):
    measuring.sweep()
    assert (measure(), measure()) == (1, 0) and Measures.objects.get().features == {"speaking_rate": 3.0}
    measuring.sweep()
    assert queued == [("measure_delivery", "background")]


def test_it_gives_way_to_learners_but_not_for_ever(cast, attempt):
    hand_in(cast.classmate, cast.prompt)
    assert measure() == 0
    attempt.transcripts.update(created_at=timezone.now() - timedelta(minutes=11))
    assert measure() == 1


def test_a_failure_is_tried_three_times_and_leaves_the_marks(attempt, queued):
    tries = []
    for _ in range(5):
        measuring.measure_waiting(lambda: tries.append(1))  # No meter, so measuring raises.
        let_leases_end()
    measuring.sweep()
    assert len(tries) == 3 and not queued and Measures.objects.get().done_at and fresh(attempt).state == "done"


def test_deleted_audio_is_not_read(attempt):
    Attempt.objects.update(audio_deleted=True)
    assert measure() == 0 and Measures.objects.get().done_at


def test_an_audio_flag_makes_the_mark_provisional_and_survives_marking_again(cast, attempt):
    measure("poor_audio")
    assert mark(fresh(attempt)).is_provisional
    assert "another voice" in signed_in(cast.learner).get(reverse("attempt", args=[attempt.id])).text
    transcript = attempt.analysis.transcript
    result = analyse(attempt.version.for_scoring(), transcript.load(), QuotingDetector())
    analyses.add_analysis(transcript, attempt.version, result, "quoting")
    assert fresh(attempt).analysis.flags == ["poor_audio"] and measure() == 0


def test_key_points_count_as_copied_only_once_the_learner_has_seen_them(cast):
    first = answer(cast.learner, cast.prompt, text=FULL_ANSWER)
    signed_in(cast.learner).get(reverse("attempt", args=[first.id]))
    second = mark(fresh(answer(cast.learner, cast.prompt, text=f"Well. {FULL_ANSWER}")))
    assert fresh(first).analysis.flags == [] and second.flags == ("copied",) and second.copied == set(range(1, 19))


def test_a_score_waits_for_a_passing_model_and_the_measures(attempt):
    assert "100 more rated answers" in shown(attempt)
    adopt()
    assert "does not yet agree" in shown(attempt)
    weights = {"key_point_coverage": 2.0, "speaking_rate": 0.5}
    adopt(Regression(2.0, weights, {"key_point_coverage": 0.5, "speaking_rate": 2.0}))
    assert "will follow" in shown(attempt)
    measure()
    page = shown(attempt)  # Coverage is 1.5 of 4.
    assert "Automatic score: 2.2 of 4" in page and "+0.50" in page and "-0.25" in page and Fit.objects.count() == 1


def test_a_flagged_answer_gets_no_score_and_teaches_nothing(attempt):
    adopt(Regression(2.0, {"key_point_coverage": 1.0}, {"key_point_coverage": 0.5}))
    Review.objects.create(attempt=attempt, rating=3)
    measure("poor_audio")
    assert "flagged answer gets no" in shown(attempt) and not list(fitting.rated_answers())


def test_a_prompts_content_model_is_used_when_there_is_one(attempt):
    measure()
    regression = Regression(2.0, {"cva.sim_4": 1.0}, {"cva.sim_4": 0.0})
    adopt(regression)
    assert "not yet reliable" in shown(attempt)
    content = ContentModel.pooled((bag_of(text), score) for score, text in enumerate(KEY_POINTS[::-1], 1))
    adopt(regression, **{fingerprint(attempt.version.for_scoring()): content})
    assert holistic.outcome_of(fresh(attempt)).score.contributions["cva.sim_4"] > 0.3


def test_every_feature_has_a_family_to_be_shown_in():
    assert sorted(name for _, names in scoring_report.FAMILIES for name in names) == sorted(EVERY_FEATURE)


def test_the_button_fits_the_teachers_ratings(cast):
    administrator = signed_in(cast.administrator)
    administrator.post(reverse("fit_scoring_model"))
    assert "Fitting the model" in administrator.get(reverse("scoring_model")).text
    fitting.fit_waiting()
    assert "has 0 from 0" in administrator.get(reverse("scoring_model")).text
    for number in range(20):
        text = "I think that the answer is this. " + " ".join(KEY_POINTS[: number % 5])
        Review.objects.create(attempt=answer(make_user(f"pupil_{number}"), cast.prompt, text=text), rating=number % 5)
    Measures.objects.update(done_at=timezone.now())
    for _ in range(2):
        administrator.post(reverse("fit_scoring_model"))
    fitting.fit_waiting()
    teacher = signed_in(cast.teacher)
    report, page = teacher.get(reverse("scoring_report_json")).json(), teacher.get(reverse("scoring_model")).text
    assert Fit.objects.count() == 1 and report["overall"]["r"] > 0.9 and not report["passed"]
    assert "80 more rated answers" in page and "Fit to" not in page and "upil" not in page + json.dumps(report)


def test_only_administrators_fit_and_learners_see_nothing(cast):
    assert signed_in(cast.teacher).post(reverse("fit_scoring_model")).status_code == 404 and not Fit.objects.exists()
    assert signed_in(cast.administrator).get(reverse("fit_scoring_model")).status_code == 405
    adopt()
    for name in ("scoring_model", "scoring_report_json"):
        assert signed_in(cast.learner).get(reverse(name)).status_code == 404


def test_the_report_shows_groups_as_text(cast):
    answers = rated_answers(20, lacking={"bees": ["reading", "listening", "sample", "audio"]})
    fitting.adopt(fit([replace(each, groups={"L1": "<b>Thai"}, second_score=2) for each in answers]), "<i>.csv")
    page = signed_in(cast.teacher).get(reverse("scoring_model")).text
    assert "L1: &lt;b&gt;Thai" in page and "&lt;i&gt;.csv" in page and "one rater with the other" in page


def test_fitting_a_file_gives_analyse_its_content_features_and_score(db, tmp_path, monkeypatch):
    monkeypatch.setattr(both_stages, "load_detector", QuotingDetector)
    prompt, ratings, typed = tmp_path / "prompt.json", tmp_path / "ratings.csv", tmp_path / "answer.txt"
    prompt.write_text(json.dumps({"question": "Why do bees matter?", "key_points": KEY_POINTS}))
    rows = (f"s{n},I think that it is number {n}. {' '.join(KEY_POINTS[: n % 5])},{n % 5}\n" for n in range(100))
    ratings.write_text("speaker,transcript,score\nquiet,Bees.,0\n" + "".join(rows))
    typed.write_text("As I see it, " + " ".join(KEY_POINTS[:3]))

    def run(*arguments):
        call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
        return json.loads(out.getvalue())

    report = run("fit", ratings, "--prompts", prompt, "--output", tmp_path / "model.json")
    assert report["passed"] and report["answers"] == 100
    without = run("analyse", "--prompt", prompt, "--text", typed)
    assert without["features"].keys() == set(EVERY_FEATURE) and without["holistic"] is None
    assert without["features"]["cva.sim_3"] is without["features"]["speaking_rate"] is None
    line = run("analyse", "--prompt", prompt, "--text", typed, "--model", tmp_path / "model.json")
    assert line["features"]["cva.sim_3"] > line["features"]["cva.sim_1"]
    assert line["holistic"]["value"] == pytest.approx(3, abs=0.4)
