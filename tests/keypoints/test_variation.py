import random

import pytest

from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import read_answers
from scoring.keypoints.training.editing import covered
from scoring.keypoints.training.mishearing import SoundAlikes
from scoring.keypoints.training.variation import Rewording, Variation, read_rewordings
from scoring.keypoints.weights import SHIPPED, Weights


def told(answer, point):
    return sorted(answer.words[index].strip('.,;:?!"') for index in covered(point.spans))


@pytest.mark.parametrize("change", ["reorder_sentences", "interrupt", "drop_punctuation", "join_another"])
def test_spans_keep_their_words(answers, change):
    variation = Variation(answers, {}, seed=0)
    changed = [getattr(variation, change)(answer) for answer in answers]
    assert changed != answers
    for old, new in zip(answers, changed, strict=True):
        for before, after in zip(old.key_points, new.key_points, strict=False):
            assert (before.verdict, told(old, before)) == (after.verdict, told(new, after))


def test_only_missing_points_are_ever_left_without_a_span(answers, corpus):
    variation = Variation(answers, read_rewordings(corpus / "rewordings.jsonl"), seed=0)
    for answer in map(variation.vary, answers * 10):
        for point in answer.key_points:
            assert bool(point.spans) == (point.verdict is not Verdict.MISSING)
            assert all(0 <= start < end <= len(answer.words) for start, end in point.spans)


def test_only_a_full_point_is_contradicted(answers):
    rewordings = {point.text: Rewording([], ["No."]) for answer in answers for point in answer.key_points}
    variation = Variation(answers, rewordings, seed=0)
    pairs = [zip(a.key_points, variation.reword_points(a).key_points, strict=True) for a in answers * 3]
    changes = {(old.verdict, new.verdict) for each in pairs for old, new in each if new.text == "No."}
    assert changes == {(Verdict.FULL, Verdict.WRONG)}


def test_mishearing_sounds_alike_and_spares_numbers_and_negation():
    alikes, dice = SoundAlikes(["glass table dirty lever"]), random.Random(0)
    assert [alikes.mishear(word, dice) for word in ("class.", "thirty", "never")] == ["glass.", "thirty", "never"]


def test_the_shipped_weights_never_saw_the_prompts_that_test_them(corpus):
    files = [*corpus.glob("dev*.jsonl"), corpus / "under-credited.jsonl", corpus / "calibration.jsonl"]
    testing = {answer.prompt_id for path in files for answer in read_answers(path)}
    training = {answer.prompt_id for path in corpus.glob("train*.jsonl") for answer in read_answers(path)}
    assert testing.isdisjoint(training)
    assert testing.isdisjoint(Weights.read(SHIPPED).trained_on)
    assert training <= set(Weights.read(SHIPPED).trained_on)
