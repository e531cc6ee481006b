import subprocess
import sys
from itertools import pairwise

import jiwer
import numpy as np
import pytest

from scoring.errors import InputError
from scoring.features.pace import measure_pace
from scoring.features.words import words_of
from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE
from scoring.speech.transcriber import Job, Transcriber, download_recogniser
from scoring.speech.transcript import Transcript
from scoring.speech.voice_activity import find_speech

TIME_S = np.arange(12 * SAMPLE_RATE) / SAMPLE_RATE


def silence():
    return np.zeros_like(TIME_S)


def noise():
    return np.random.default_rng(0).normal(0, 0.1, len(TIME_S))


def hum_and_clicks():
    return 0.2 * np.sin(2 * np.pi * 50 * TIME_S) + 0.7 * (TIME_S % 0.7 < 0.002)


def music():
    hertz = 220 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 7, 9, 12], 30)[(TIME_S / 0.4).astype(int)] / 12)
    phase = 2 * np.pi * np.cumsum(hertz * (1 + 0.01 * np.sin(2 * np.pi * 6 * TIME_S))) / SAMPLE_RATE
    return 0.2 * np.exp(-4 * (TIME_S % 0.4)) * sum(np.sin(n * phase) / n for n in range(1, 9))


def error_rate(truth, transcript):
    return jiwer.wer(" ".join(words_of(truth)), " ".join(words_of(transcript.text)))


@pytest.fixture(scope="module")
def transcriber():
    return Transcriber.load(ModelSettings(whisper_engine="ctranslate2"))


@pytest.mark.models
def test_words_keep_their_times_across_a_long_silence_and_a_quiet_voice_is_heard(transcriber, answer, answer_text):
    voices = find_speech(answer)
    cut_s = max(pairwise(voices), key=lambda pair: pair[1][0] - pair[0][1])[0][1] + 0.1
    paused = np.insert(answer, round(cut_s * SAMPLE_RATE), np.zeros(20 * SAMPLE_RATE))
    loud, quiet = transcriber.transcribe([Job(paused), Job(answer / 100)])
    assert error_rate(answer_text, loud) < 0.12
    assert error_rate(answer_text, quiet) < 0.12
    assert all(word.start_s < word.end_s for word in loud.words)
    assert all(before.start_s <= after.start_s for before, after in pairwise(loud.words))
    assert all(word.end_s < cut_s + 0.3 or word.start_s > cut_s + 19.7 for word in loud.words)
    [(start_s, end_s)] = measure_pace(loud).long_pauses
    assert (start_s, end_s) == pytest.approx((cut_s, cut_s + 20.4), abs=0.5)


@pytest.mark.models
def test_a_live_recording_is_transcribed_as_it_goes(transcriber, answer, answer_text):
    draft = Transcript()
    for end in range(SAMPLE_RATE, len(answer), 2 * SAMPLE_RATE):
        [draft] = transcriber.transcribe([Job(answer[:end], draft, still_speaking=True)])
    assert draft.heard_until_s > len(answer) / SAMPLE_RATE - 10
    assert error_rate(answer_text, transcriber.transcribe([Job(answer, draft)])[0]) < 0.12


@pytest.mark.models
def test_a_repeated_phrase_is_kept_and_does_not_run_on(transcriber, answer):
    phrase = answer[: round((find_speech(answer)[0][1] + 0.15) * SAMPLE_RATE)]
    [once], [thrice] = (transcriber.transcribe([Job(np.tile(phrase, times))]) for times in (1, 3))
    assert once.words
    assert words_of(thrice.text) == 3 * words_of(once.text)


@pytest.mark.models
@pytest.mark.parametrize("sound", [silence, noise, hum_and_clicks, music])
def test_nothing_is_invented_where_nobody_speaks(transcriber, sound):
    assert transcriber.transcribe([Job(sound().astype(np.float32))])[0].words == ()


@pytest.mark.models
def test_the_reference_engine_agrees_on_words_and_times(transcriber, answer):
    first_sentence_s = next(end_s for _, end_s in find_speech(answer) if end_s > 4.5)
    job = Job(answer[: round((first_sentence_s + 0.1) * SAMPLE_RATE)])
    [reference] = Transcriber.load(ModelSettings(whisper_engine="openai-whisper")).transcribe([job])
    [default] = transcriber.transcribe([job])
    assert len(reference.words) > 5
    assert words_of(reference.text) == words_of(default.text)
    assert [word.start_s for word in reference.words] == pytest.approx(
        [word.start_s for word in default.words], abs=0.25
    )


def test_an_unknown_engine_is_named():
    with pytest.raises(InputError, match=r"'fast'\. Use ctranslate2 or openai-whisper"):
        download_recogniser(ModelSettings(whisper_engine="fast"))


def test_what_the_web_process_imports_is_light():
    code = (
        "import sys, scoring.pipeline, scoring.speech.transcriber, scoring.speech.synthesis, scoring.speech.encoding;"
        "print(*{'torch', 'transformers', 'ctranslate2', 'onnxruntime', 'piper_tts'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout == "\n"
