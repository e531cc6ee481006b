"""The regressor's arithmetic, its fitting and its corpus, on made-up numbers."""

import json
from dataclasses import replace
from math import exp, log, log1p
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from scoring.delivery import regressor as module
from scoring.delivery.corpus import Examiner, Utterance, read_split, some_of_each
from scoring.delivery.description import Description, describe
from scoring.delivery.regressor import TOTAL, DeliveryRegressor, Kernel, PhoneModel, Scale
from scoring.delivery.training import Example, fit_regressor
from scoring.errors import InputError
from scoring.model_store import ModelSettings
from tests.support.doubles import SPOKEN_ANSWER

WIDTH = 12


def examples(count, seed):
    """The score follows one number of the sound, and one measure."""
    dice, found = np.random.default_rng(seed), []
    for index in range(count):
        sound, measures, phones = dice.normal(size=WIDTH), dice.normal(size=3), dice.integers(0, 4, 6)
        phone_sounds = np.eye(WIDTH)[phones] + dice.normal(size=(6, WIDTH)) / 4
        score = 6 + sound[0] - measures[1]
        utterance = Utterance(str(index), f"speaker {index // 10}", Path(), "Two words", (score,) * 4, (10, 10))
        found.append(Example(utterance, Description(sound, measures, phone_sounds, phones, np.repeat([0, 1], 3))))
    return found


@pytest.fixture(scope="module")
def fitted():
    return fit_regressor(examples(300, seed=0), "a checkpoint")


def test_it_learns_what_holds_for_new_speakers_and_survives_json(fitted):
    new = examples(50, seed=1)
    descriptions, stored = [each.description for each in new], DeliveryRegressor.from_json(fitted.as_json())
    predicted = stored.predict(descriptions)
    assert np.abs(predicted[:, TOTAL] - [each.utterance.total for each in new]).mean() < 0.3
    assert predicted == pytest.approx(fitted.predict(descriptions), abs=0.02)


def test_a_phrase_without_an_alignment_is_scored_by_the_rest(fitted):
    [example] = examples(1, seed=2)
    nothing = np.array([], np.intp)
    bare = replace(example.description, phone_sounds=np.empty((0, WIDTH)), phones=nothing, phone_words=nothing)
    assert fitted.predict([bare])[0, TOTAL] == pytest.approx(example.utterance.total, abs=0.5)


def test_a_phone_is_judged_against_the_others():
    model = PhoneModel(np.zeros(2), 4 * np.eye(2), np.array([4.0, 4.0]))
    said = Description(np.zeros(1), np.zeros(1), np.array([[0.5, 0.0]]), np.array([0]), np.array([0]))
    sureness = -log1p(log(1 + exp(-1)))  # It lies 2 further along its own direction than the other's, which is halved.
    assert model(said) == pytest.approx([sureness, sureness, 0, 0.5, 0.5, 0])


def test_scaling_bounds_the_strange_and_ignores_the_missing():
    assert Scale(np.ones(4), np.full(4, 2.0))(np.array([[3, 101, np.nan, 0]])).tolist() == [[0.5, 2, 0, -0.25]]


def test_the_kernel_adds_nearness_to_a_slope_within_the_scale():
    kernel = Kernel(centres=np.zeros((1, 1)), weights=np.array([[2.0], [1.0]]), average=np.array([5.0]))
    assert kernel(np.array([[1.0], [9.0], [-9.0]])).ravel() == pytest.approx([5 + 2 * exp(-0.3) + 1, 10, 0])


def test_an_answers_estimate_weighs_its_phrases_by_their_words(fitted, monkeypatch):
    monkeypatch.setattr(module, "describe", lambda evidence: evidence.description)
    one, other = (each.description for each in examples(2, seed=3))
    phrases = [
        SimpleNamespace(description=description, phrase=SimpleNamespace(words=("word",) * words))
        for description, words in ((one, 3), (other, 9))
    ]
    first, second = fitted.predict([one, other])[:, TOTAL]
    assert fitted.estimate(phrases) == pytest.approx((first + 3 * second) / 4)
    assert fitted.estimate([]) is None


def test_a_draw_has_every_speaker_and_a_larger_one_includes_it():
    utterances = [each.utterance for each in examples(30, seed=0)]
    few = some_of_each(utterances, 2)
    assert [each.speaker[-1] for each in few] == list("001122")
    assert set(few) < set(some_of_each(utterances, 5)) < set(some_of_each(utterances, None)) == set(utterances)


def test_a_folder_without_the_corpus_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a split of speechocean762"):
        read_split(tmp_path, "train")


@pytest.mark.models
def test_a_cached_sentence_is_described_as_a_fresh_one_is(tmp_path):
    row = {
        "id": "1",
        "speaker": "a",
        "audio": str(SPOKEN_ANSWER),
        "text": SPOKEN_ANSWER.with_suffix(".txt").read_text(),
    }
    (tmp_path / "test.jsonl").write_text(json.dumps(row | dict.fromkeys(module.ASPECTS, 9)))
    [utterance], examiner = read_split(tmp_path, "test"), Examiner(ModelSettings(), tmp_path / "cache")
    fresh, cached = map(describe, examiner.examine([utterance, replace(utterance, audio=tmp_path / "gone.opus")]))
    assert all(np.array_equal(value, vars(cached)[name]) for name, value in vars(fresh).items())
