"""The second stage with the real aligner, Whisper and shipped regressor."""

import numpy as np
import pytest
from scipy.signal import resample_poly

from scoring.delivery.alignment import Aligner
from scoring.delivery.meter import DeliveryMeter
from scoring.delivery.regressor import DeliveryRegressor
from scoring.features.words import words_of
from scoring.holistic.feature_sets import AUDIO
from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcriber import Job, Transcriber
from tests.support.doubles import SPOKEN_ANSWER


@pytest.fixture(scope="module")
def voice():
    return decode(SPOKEN_ANSWER)


@pytest.fixture(scope="module")
def measure():
    transcriber, meter = Transcriber.load(ModelSettings()), DeliveryMeter.load(ModelSettings())

    def measure(samples):
        [transcript] = transcriber.transcribe([Job(samples.astype(np.float32))])
        return transcript, meter.measure(samples.astype(np.float32), transcript)

    return measure


def test_unknown_words_keep_their_places_in_the_alignment(voice):
    aligner, words = Aligner(), words_of(SPOKEN_ANSWER.with_suffix(".txt").read_text())
    known = aligner.align(voice, words)
    odd = aligner.align(voice, [{1: "üñiversité", 5: "200", 12: "大学"}.get(at, word) for at, word in enumerate(words)])
    assert [at for at, word in enumerate(odd.words) if not word.known] == [1, 5, 12]
    assert [word.start_s for word in odd.words[16:]] == pytest.approx([w.start_s for w in known.words[16:]], abs=0.05)


def test_words_that_cannot_fit_give_no_alignment_and_spoil_no_other(voice):
    aligner, clip = Aligner(), voice[: 2 * SAMPLE_RATE]
    before = aligner.align(clip, ["the", "university"])
    assert aligner.align(clip[:3200], ["university"] * 20) is None
    assert aligner.align(clip, ["the", "university"]) == before is not None


@pytest.mark.models
def test_fluent_speech_measures_better_than_halting_speech(voice, measure):
    _, fluent = measure(voice)
    pieces = np.array_split(resample_poly(voice[: 8 * SAMPLE_RATE], 5, 4), 10)
    _, halting = measure(np.concatenate([np.pad(piece, (0, SAMPLE_RATE * 3 // 4)) for piece in pieces]))
    assert tuple(fluent.features) == AUDIO and fluent.flags == ()
    assert 2 < fluent.features["speaking_rate"] < 4 and 7.5 < fluent.features["delivery_estimate"] <= 10
    for name in ("speaking_rate", "mean_chunk_length", "acoustic_model_score", "delivery_estimate"):
        assert halting.features[name] < fluent.features[name], name


@pytest.mark.models
@pytest.mark.parametrize("below_db", [10, 15])
def test_a_neighbours_words_are_not_heard_or_are_flagged(voice, measure, below_db):
    own, neighbour = voice[: 9 * SAMPLE_RATE], resample_poly(voice[9 * SAMPLE_RATE :], 8, 7) * 10 ** (-below_db / 20)
    start = 6 * SAMPLE_RATE  # Under the learner at first, and then alone.
    room = np.pad(neighbour, (start, 0))
    room[: len(own)] += own
    transcript, delivery = measure(room)
    assert "poor_audio" in delivery.flags or "wheelchair" not in transcript.text


def test_there_is_no_estimate_under_another_checkpoint():
    assert DeliveryRegressor.shipped_for("openai/whisper-small") is not None
    assert DeliveryRegressor.shipped_for("openai/whisper-small.en") is None
