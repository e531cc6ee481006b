import json
from dataclasses import replace

import pytest
import torch
from django.core.management import call_command
from safetensors.torch import load_file

from scoring.errors import InputError
from scoring.evaluation.key_points import Agreement
from scoring.keypoints.detector import load_detector
from scoring.keypoints.formats import LabelledPoint, write_answers
from scoring.keypoints.network import Network
from scoring.keypoints.training import descent, school
from scoring.keypoints.training.calibration import fit_calibration
from scoring.keypoints.training.fitting import Lesson, Source, fit
from scoring.keypoints.training.holding_out import hold_out
from scoring.keypoints.training.objective import Objective, verdict_shares
from scoring.keypoints.weights import SHIPPED, Design, Weights, active_weights, detector_dir, sole_trainer

SCORES = Agreement(100, 0.8, 70.0, None, 10.0, None, None, None)


@pytest.mark.parametrize("base", ["tiny_deberta", "tiny_bert"])
def test_training_lowers_all_three_losses(request, base, answers, tmp_path):
    torch.manual_seed(0)
    points = (LabelledPoint("bikes", 1.0, spans=((0, 2),)), LabelledPoint("late", 1.0, spans=((4, 6),)))
    few = [replace(answers[0], response="shared bikes and he is late", key_points=points)]
    network = Network(Design(request.getfixturevalue(base)))
    before = Objective(network).task_losses(few)
    fit(network, Lesson([Source(few, 1)], rate_scale=4), 8, tmp_path / "checkpoint")
    assert (Objective(network).task_losses(few) < before).all()


def test_uncertainty_settles_where_each_loss_puts_it(tiny_deberta, answers):
    objective = Objective(Network(Design(tiny_deberta)))
    losses = objective.task_losses(answers[:2]).detach()
    objective.log_variances.data = torch.log(losses * torch.tensor([2, 1, 2]))
    objective(answers[:2]).backward()
    assert objective.log_variances.grad.abs().max() < 1e-4


def test_a_share_of_raters_becomes_verdicts_with_the_same_credit():
    assert verdict_shares(LabelledPoint("", 0.75)) == [0.5, 0.5, 0, 0]
    assert verdict_shares(LabelledPoint("", 0.25)) == [0, 0.5, 0, 0.5]
    assert verdict_shares(LabelledPoint("", 0, wrong=True)) == [0, 0, 1, 0]


def test_calibration_undoes_overconfidence():
    honest = torch.randn(500, 4, generator=torch.Generator().manual_seed(0))
    assert fit_calibration(3 * honest, honest.softmax(-1)).temperature == pytest.approx(3, abs=0.02)


def test_an_interrupted_run_resumes_to_the_same_weights(tiny_deberta, small_corpus, tmp_path, monkeypatch):
    def train(name):
        call_command("train", base=tiny_deberta, corpus=small_corpus, steps=5, output=tmp_path / name)
        return Weights.read(tmp_path / name)

    whole, forward, calls = train("whole"), Objective.forward, []

    def interrupted_once(self, batch):
        calls.append(batch)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return forward(self, batch)

    monkeypatch.setattr(descent, "CHECKPOINT_EVERY_S", 0)
    monkeypatch.setattr(Objective, "forward", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    assert train("resumed").name == whole.name
    assert len(calls) == 6
    assert active_weights().folder == SHIPPED
    with pytest.raises(InputError, match="already holds weights"):
        train("whole")


def test_an_adapted_base_lives_in_the_data_directory_and_can_be_trained(tiny_bert, small_corpus, tmp_path, capsys):
    call_command("train", adapt=small_corpus / "train.jsonl", base=tiny_bert, steps=3)
    name = capsys.readouterr().out.split()[-1]
    old, new = load_file(f"{tiny_bert}/model.safetensors"), load_file(detector_dir() / name / "model.safetensors")
    assert not any(torch.equal(old[key], new[key]) for key in old if key.endswith("dense.weight"))
    call_command("train", base=name, corpus=small_corpus, steps=1, output=tmp_path / "out")
    assert len(load_detector(Weights.read(tmp_path / "out")).detect("", ["bikes"], ["Bikes."])) == 1


def test_a_base_without_a_language_model_head_cannot_be_adapted(tiny_deberta, small_corpus):
    with pytest.raises(InputError, match="no masked-language-model head"):
        call_command("train", adapt=small_corpus / "train.jsonl", base=tiny_deberta)


def test_whole_unseen_prompts_are_held_out(answers):
    taught, held = hold_out(answers)
    assert (len(taught), len(held)) == (30, 10)
    assert {answer.prompt_id for answer in held}.isdisjoint(answer.prompt_id for answer in taught)
    assert set(hold_out(answers[::-1])[1]) == set(held)
    assert set(hold_out(answers, {held[0].prompt_id})[1]).isdisjoint(held)


def test_a_schools_weights_become_active_when_they_do_better(untrained_weights, answers, tmp_path, capsys, monkeypatch):
    """Its labels follow a rule that even a tiny model can learn: only the first point is ever told."""
    monkeypatch.setattr(school, "RATE_SCALE", 10)
    points = (LabelledPoint("Shared bikes", 1.0), LabelledPoint("The man is late", 0.0))
    write_answers(tmp_path / "own", [replace(a, response=" ".join(a.words[:5]), key_points=points) for a in answers])
    before = untrained_weights.name
    call_command("train", tmp_path / "own", steps=25)
    assert "now active" in capsys.readouterr().out
    assert active_weights().name != before
    assert len(active_weights().trained_on) == 3
    assert Weights.read(detector_dir() / "previous").name == before


def test_weights_that_do_no_better_change_nothing(untrained_weights, answers, monkeypatch):
    monkeypatch.setattr(school, "RATE_SCALE", 1e-9)
    before = untrained_weights.name
    assert not school.fine_tune(answers, untrained_weights, steps=1).is_better
    assert active_weights().name == before


@pytest.mark.parametrize(
    ("change", "is_better"),
    [({"r": 0.82}, True), ({}, False), ({"r": 0.9, "span_f1": 60}, False), ({"r": 0.9, "false_credit": 20}, False)],
)
def test_a_higher_r_does_not_excuse_worse_spans_or_more_false_credit(change, is_better):
    assert school.Trial(1, SCORES, replace(SCORES, **change)).is_better is is_better


@pytest.mark.parametrize(("chosen", "cause"), [(slice(10), "two prompts"), (slice(9, 11), "Label more answers")])
def test_too_few_labels_are_refused(untrained_weights, answers, chosen, cause):
    with pytest.raises(InputError, match=cause):
        school.fine_tune(answers[chosen], untrained_weights)


def test_only_one_run_trains_at_a_time():
    with sole_trainer(), pytest.raises(InputError, match="Another training run"):
        call_command("train")


def test_detect_prints_a_line_for_each_answer(untrained_weights, answers, tmp_path, capsys):
    write_answers(tmp_path / "answers", answers[:2])
    call_command("detect", tmp_path / "answers")
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["id"], len(row["key_points"])) for row in rows] == [(a.id, len(a.key_points)) for a in answers[:2]]
