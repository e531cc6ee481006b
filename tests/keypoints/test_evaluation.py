import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import call_command

from scoring.errors import InputError
from scoring.evaluation.key_points import agreement, as_findings
from scoring.evaluation.spoken import add_noise
from scoring.keypoints.findings import Finding, Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint, read_answers, write_answers


def test_figures_match_a_case_worked_out_on_paper():
    labels = [(Verdict.FULL, [(0, 2)]), (Verdict.PARTIAL, [(2, 4)]), (Verdict.WRONG, [(4, 5)]), (Verdict.MISSING, [])]
    points = tuple(LabelledPoint.from_verdict("", *label) for label in [*labels, (Verdict.MISSING, None)])
    findings = [
        Finding(Verdict.FULL, 1.0, 1.0, ((1, 3),)),  # Shares two of three words: F1 is 2/3.
        Finding(Verdict.PARTIAL, 0.5, 0.85, ((2, 4),)),
        Finding(Verdict.PARTIAL, 0.5, 0.45, ((4, 5),)),
        Finding(Verdict.MISSING, 0.0, 0.85, ()),
        Finding(Verdict.MISSING, 0.0, 1.0, ()),
    ]
    found = agreement([LabelledAnswer("a", "p", "", "one well-known three four five", points)], [findings])
    assert (found.pairs, found.r, found.span_f1) == (5, 0.869, 66.7)
    assert (found.credit_accuracy, found.false_credit, found.accuracy) == (80, 100, 80)
    assert (found.confident_accuracy, found.calibration_error) == (100, 15)


def test_labels_agree_with_themselves(answers):
    found = agreement(answers, [as_findings(answer) for answer in answers])
    assert (found.r, found.span_f1, found.false_credit) == (1, 100, 0)


def test_noise_has_the_level_asked_for():
    tone = (0.1 * np.sin(np.arange(32_000) / 10)).astype(np.float32)
    noise = add_noise(tone, 6.0, np.random.default_rng(0)) - tone
    assert 20 * np.log10(tone.std() / noise.std()) == pytest.approx(6.0, abs=0.2)


def test_the_table_has_both_columns_and_an_agreement_row(untrained_weights, answers, tmp_path, capsys):
    labels, heard, mapped = (tmp_path / name for name in ("labels", "heard", "mapped"))
    write_answers(labels, answers[:3])
    write_answers(heard, [replace(answer, response=" ".join(answer.words[:20]), key_points=()) for answer in answers])
    call_command("evaluate", labels, "--second-labels", labels, "--hypotheses", heard, "--save-mapped", mapped)
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].startswith(untrained_weights.name) and len(lines[2].split()) == 5
    assert lines[3].split() == ["Agreement", "100.0", "1.000", "100.0", "1.000"]
    before, after = (sum(p.label > 0 for a in read_answers(path) for p in a.key_points) for path in (labels, mapped))
    assert after < before
    assert lines[5].endswith(f"lost in mapping: {before - after} of {before}.")


def test_prompts_that_were_trained_on_can_be_left_out(untrained_weights, answers, tmp_path, capsys):
    replace(untrained_weights, trained_on=(answers[0].prompt_id,)).write_description()
    write_answers(tmp_path / "labels", [answers[0], answers[-1]])
    call_command("evaluate", tmp_path / "labels", "--unseen", "--json")
    assert json.loads(capsys.readouterr().out)["rows"][0]["transcripts"]["pairs"] == len(answers[-1].key_points)


def test_second_labels_must_be_of_the_same_words(untrained_weights, answers, tmp_path):
    write_answers(tmp_path / "first", answers[:1])
    write_answers(tmp_path / "second", [replace(answers[1], id=answers[0].id)])
    with pytest.raises(InputError, match="different words"):
        call_command("evaluate", tmp_path / "first", "--second-labels", tmp_path / "second")
