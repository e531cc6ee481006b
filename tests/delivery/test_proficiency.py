from math import log
from pathlib import Path

import numpy as np
import pytest
from pocketsphinx import get_model_path

from scoring.delivery import proficiency
from scoring.delivery.alignment import AlignedWord, Alignment, Phone
from scoring.delivery.evidence import Evidence, Hearing
from scoring.delivery.phrases import LONGEST_PHRASE_S, Phrase, phrases_of
from scoring.delivery.silences import silences_s, sounds
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.transcript import Transcript, Word
from scoring.speech.voice_activity import find_speech
from tests.support.doubles import SPOKEN_ANSWER, timed


def noise(duration_s, level=0.05):
    return np.random.default_rng(0).normal(0, level, round(duration_s * SAMPLE_RATE)).astype(np.float32)


def evidence_of(phones, fillers=(), samples=None):
    samples = noise(4) if samples is None else samples
    fillers = tuple(AlignedWord(True, (Phone("AH", *times, 0),)) for times in fillers)
    alignment = Alignment(
        (AlignedWord(True, tuple(phones)), AlignedWord(False, (Phone("+SPN+", 3.8, 4, -999),))), fillers, ()
    )
    return Evidence(Phrase(samples, ("a", "b"), ((0, 4),)), Hearing(np.zeros((200, 4), np.float16), (0, 0)), alignment)


@pytest.mark.parametrize("noise_level", [0, 0.002])
def test_pauses_of_known_length_are_measured(noise_level):
    recording = decode(SPOKEN_ANSWER)
    start_s, end_s = max(sounds(recording, find_speech(recording)), key=lambda times: times[1] - times[0])
    voice = recording[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)]
    pauses_s = [0.08, 0.2, 0.42, 0.56, 2.0]
    parts = [part for length_s in [1, *pauses_s] for part in (noise(length_s, 0), voice)]
    samples = np.concatenate([*parts, noise(1, 0)])
    samples += noise(len(samples) / SAMPLE_RATE, noise_level)
    sounding = sounds(samples, find_speech(samples))
    assert [length_s for length_s in silences_s(sounding) if length_s > 0.15] == pytest.approx(pauses_s[1:], abs=0.06)
    features = proficiency.proficiency_features(" ".join("abcdefghij"), sounding, [])
    assert (features["silences_150ms"], features["silences_495ms"], features["mean_chunk_length"]) == (0.4, 0.2, 2)
    assert features["speaking_rate"] == pytest.approx(10 / (6 * (end_s - start_s) + sum(pauses_s)), rel=0.02)
    assert features["acoustic_model_score"] is features["stress_distance_deviation"] is None


def test_disfluencies_are_written_and_heard_fillers_and_repeats():
    samples = np.concatenate([noise(3), noise(1, 0.001)])
    evidence = evidence_of(
        [Phone("AA", 0, 0.1, 0)], [(1, 1.3), (2, 2.1), (3.2, 3.7)], samples
    )  # Real, short, a breath.
    assert proficiency.proficiency_features("um the the plan is good", [(0, 4)], [evidence])["disfluencies"] == 3 / 5


def test_pronunciation_features_skip_unknown_words():
    # Natively AH is 50 ms and Z 100 ms: a third and two thirds. Here each is half.
    evidence = evidence_of([Phone("AH", 0, 0.2, -30), Phone("Z", 0.2, 0.4, -90)])
    features = proficiency.proficiency_features("as Zzyzx", [(0, 4)], [evidence])
    assert features["acoustic_model_score"] == pytest.approx(-120 / 40)
    assert features["phone_duration_difference"] == pytest.approx((0.5 + 0.25) / 2)
    assert proficiency.phone_duration_difference([Phone("AH", 0, 0.15, 0), Phone("Z", 0.15, 0.45, 0)]) == pytest.approx(
        0
    )


def test_stress_falls_on_long_or_loud_vowels():
    samples = noise(4)
    samples[round(2.9 * SAMPLE_RATE) : round(3.1 * SAMPLE_RATE)] *= 4
    middles_and_lengths = [(0.5, 0.3), (0.8, 0.1), (1.0, 0.3), (1.4, 0.1), (2.0, 0.3), (2.5, 0.1), (3.0, 0.1)]
    evidence = evidence_of([Phone("AA", at - s / 2, at + s / 2, 0) for at, s in middles_and_lengths], samples=samples)
    assert proficiency.stresses_s(evidence) == pytest.approx([0.5, 1, 2, 3])
    assert proficiency.mean_deviation_of_gaps([0.5, 1, 2, 3]) == pytest.approx(2 / 9)


def test_the_language_model_score_is_the_mean_log_chance_of_known_words():
    model, _ = proficiency._language_model()
    steps = [["the", "<s>"], ["united", "the", "<s>"], ["states", "united", "the"]]
    expected = sum(map(model.prob, steps)) * log(1.0001) / 3
    assert proficiency.language_model_score("The, um, United States zzqx.") == pytest.approx(expected)
    assert proficiency.language_model_score("she does not agree") > proficiency.language_model_score(
        "she not does agrees"
    )
    assert proficiency.language_model_score("zzqx") is None


def test_native_durations_are_those_of_the_acoustic_model():
    folder = Path(get_model_path("en-us/en-us"))
    definitions, matrices = (folder / "mdef").read_bytes(), (folder / "transition_matrices").read_bytes()
    names = definitions[definitions.index(b"+NSN+") :].split(b"\0", 42)[:42]
    counts = np.frombuffer(matrices, "<f4", 42 * 12, matrices.index(b"endhdr\n") + 27).reshape(42, 3, 4)
    staying = counts.diagonal(axis1=1, axis2=2) / counts.sum(axis=2)
    durations_ms = dict(zip(map(bytes.decode, names), (10 / (1 - staying)).sum(axis=1).round(), strict=True))
    assert proficiency.NATIVE_DURATIONS_MS.items() <= durations_ms.items()


def test_phrases_end_with_sentences_that_end_in_a_pause():
    words = [("One", 0), ("two", 0.5), ("three.", 1), ("Four", 3), ("five,", 3.5), ("six.", 5), ("Seven.", 7)]
    speech = ((0, 1.5), (3, 4), (5, 5.5), (7, 7.5))
    transcript = Transcript(tuple(Word(text, at_s, at_s + 0.5, 1) for text, at_s in words), 8, speech)
    first, second = phrases_of(noise(8), transcript)
    assert (first.words, second.words) == (("one", "two", "three"), ("four", "five", "six", "seven"))
    assert (second.start_s, second.speech[0], len(second.samples)) == (2.75, (0.25, 1.25), 5 * SAMPLE_RATE)


def test_speech_without_pauses_is_cut_short_and_loses_no_word():
    transcript = timed(" ".join(f"word{number}" for number in range(150)))
    phrases = list(phrases_of(noise(60), transcript))
    assert [word for phrase in phrases for word in phrase.words] == transcript.text.split()
    assert max(len(phrase.samples) for phrase in phrases) <= LONGEST_PHRASE_S * SAMPLE_RATE
