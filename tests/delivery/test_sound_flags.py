import numpy as np
import pytest

from scoring.flags.sound import follows_a_fainter_voice, is_poor_audio, sounds_foreign
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcript import Transcript, Word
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
    ("faint", "expected"),
    [({4, 5, 6, 12}, True), ({4, 5, 8, 9, 12}, False), ({4, 5, 6}, False), (set(), False)],
)
def test_many_faint_words_with_three_in_a_row_are_somebody_elses(faint, expected):
    levels = np.repeat([-32.0 if place in faint else -20.0 for place in range(20)], 50)
    words = [Word("word", place / 2 + 0.1, place / 2 + 0.4, 1.0) for place in range(21)]  # The last is past the end.
    assert follows_a_fainter_voice(levels, words) is expected


@pytest.mark.parametrize(("seconds", "expected"), [(10, True), (20, False)])
def test_one_unlikely_window_counts_only_if_it_is_the_whole_answer(seconds, expected):
    heard, samples = iter([0.03, 0.08]), np.zeros(seconds * SAMPLE_RATE, np.float32)
    assert sounds_foreign(samples, [(0, seconds)], lambda clip: next(heard)) is expected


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
