import numpy as np
import pytest

from scoring.flags.sound import is_poor_audio, sounds_foreign
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcript import Transcript
from scoring.speech.voice_activity import find_speech
from tests.support.doubles import SPOKEN_ANSWER


@pytest.fixture(scope="module")
def voice():
    return decode(SPOKEN_ANSWER)


def is_poor(samples):
    samples = samples.astype(np.float32)
    return is_poor_audio(samples, Transcript(speech=tuple(find_speech(samples))))


def noisy(voice, below_db):
    return voice + np.random.default_rng(0).normal(0, voice.std() * 10 ** (-below_db / 20), len(voice))


@pytest.mark.parametrize("gain", [1, 0.05])
def test_a_clear_recording_is_not_poor_however_quiet(voice, gain):
    assert not is_poor(noisy(voice, 20) * gain)


def test_noise_and_clipping_are_poor(voice):
    assert is_poor(noisy(voice, 3))
    assert is_poor(np.clip(voice / voice.std(), -1, 1))


@pytest.mark.parametrize("below_db", [10, 15])
def test_a_neighbour_who_speaks_while_the_learner_is_silent_is_noticed(voice, below_db):
    neighbour = voice[: 4 * SAMPLE_RATE] * 10 ** (-below_db / 20)
    assert is_poor(np.concatenate([voice, neighbour]))


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([0.01, 0.9, 0.02, 0.8], True),
        ([0.08, 0.3, 0.3, 0.2], False),
        ([0.01, 0.9, 0.9, 0.9], False),
        ([None] * 4, False),
    ],
)
def test_the_language_check_leans_to_english(chances, expected):
    heard = iter(chances)
    assert sounds_foreign(np.zeros(60 * SAMPLE_RATE, np.float32), [(0, 60)], lambda clip: next(heard)) is expected
