"""The cutting and joining, with a recording whose every word is a burst of its own loudness, so that none can hide."""

import json
import random
from itertools import groupby, pairwise

import numpy as np
import pytest

from scoring.speech import planning
from scoring.speech.decoding import SAMPLE_RATE
from scoring.speech.transcriber import Job, Load, Transcriber, needed_from_s
from scoring.speech.transcript import Transcript, Word
from scoring.speech.voice_activity import FRAME, voiced_intervals

STEP = 1 / 1024


class BurstEngine:
    name = "bursts"

    def __init__(self):
        self.heard_s = []

    def recognise(self, clips):
        self.heard_s += [len(clip) / SAMPLE_RATE for clip in clips]
        return [list(bursts(clip)) for clip in clips]


def bursts(samples):
    edges = [0, *np.flatnonzero(np.diff(samples)) + 1, len(samples)]
    for start, end in pairwise(edges):
        if samples[start]:
            yield Word(str(round(samples[start] / STEP)), start / SAMPLE_RATE, end / SAMPLE_RATE, 1.0)


def recording(pauses_s, word_s=0.3):
    """One word before each pause."""
    parts = [np.zeros(SAMPLE_RATE)]
    for number, pause_s in enumerate(pauses_s, 1):
        parts += [np.full(round(word_s * SAMPLE_RATE), number * STEP), np.zeros(round(pause_s * SAMPLE_RATE))]
    return np.concatenate(parts, dtype=np.float32)


@pytest.fixture(autouse=True)
def loudness_is_voice(monkeypatch):
    def find_speech(samples, from_s):
        loud = np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME).any(axis=1)
        intervals = [(max(a, from_s), min(b, len(samples) / SAMPLE_RATE)) for a, b in voiced_intervals(loud)]
        return [(round(a, 3), round(b, 3)) for a, b in intervals if b - a > 0.001]

    monkeypatch.setattr(planning, "find_speech", find_speech)


@pytest.fixture
def engine():
    return BurstEngine()


def only_needed(samples, earlier):
    return np.where(np.arange(len(samples)) < needed_from_s(earlier) * SAMPLE_RATE, 0, samples)


def follow(engine, samples, every_s=1, load=Load.LIGHT):
    earlier = Transcript()
    for end in range(every_s * SAMPLE_RATE, len(samples) + 1, every_s * SAMPLE_RATE):
        job = Job(only_needed(samples[:end], earlier), earlier, still_speaking=True, load=load)
        [earlier] = Transcriber(engine).transcribe([job])
        earlier = Transcript.from_json(json.loads(json.dumps(earlier.as_json())))
    return earlier


def finish(engine, samples, earlier):
    engine.heard_s.clear()
    return Transcriber(engine).transcribe([Job(only_needed(samples, earlier), earlier)])[0]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("every_s", "load"), [(1, Load.LIGHT), (7, Load.LIGHT), (3, Load.BUSY), (2, Load.CROWDED), (1000, Load.LIGHT)]
)
def test_every_word_is_kept_once_and_in_its_place_however_often_we_listen(engine, seed, every_s, load):
    chance = random.Random(seed)
    pauses_s = chance.choices([0.05, 0.25, 0.6, 2, 9], weights=[60, 8, 8, 2, 0.5], k=110)
    samples = recording(pauses_s)
    transcript = finish(engine, samples, follow(engine, samples, every_s, load))
    expected = list(bursts(samples))
    assert [word.text for word in transcript.words] == [word.text for word in expected]
    assert [word.start_s for word in transcript.words] == pytest.approx([word.start_s for word in expected], abs=0.01)
    assert transcript.heard_until_s == pytest.approx(len(samples) / SAMPLE_RATE, abs=0.001)
    assert all(before[1] <= after[0] for before, after in pairwise(transcript.speech))


@pytest.mark.parametrize("every_s", [1, 1000])
def test_speech_without_a_pause_still_fits_whisper_and_loses_nothing(engine, every_s):
    samples = recording([0.05] * 200)
    transcript = finish(engine, samples, follow(engine, samples, every_s))
    assert max(engine.heard_s) <= 28
    assert [text for text, _ in groupby(word.text for word in transcript.words)] == [str(n) for n in range(1, 201)]


SENTENCES = ([0.05] * 14 + [0.6]) * 10


def test_only_a_short_tail_is_left_at_stop(engine):
    samples = recording(SENTENCES)[: 57 * SAMPLE_RATE]
    finish(engine, samples, follow(engine, samples))
    assert 0 < sum(engine.heard_s) < 8


def test_nothing_is_left_after_a_closing_pause(engine):
    samples = recording([*SENTENCES, 0.05, 3])
    assert len(finish(engine, samples, follow(engine, samples)).words) == len(SENTENCES) + 2
    assert engine.heard_s == []


def test_drafts_are_heard_again_as_one_long_stretch_unless_the_machine_is_busy(engine):
    samples = recording(SENTENCES)[: 30 * SAMPLE_RATE]
    follow(engine, samples)
    assert [length_s > 20 for length_s in engine.heard_s[:4]] == [False, False, False, True]
    engine.heard_s.clear()
    follow(engine, samples, load=Load.BUSY)
    assert [length_s > 20 for length_s in engine.heard_s] == [True]


def test_a_crowd_is_heard_early_and_only_once(engine):
    follow(engine, recording(SENTENCES)[: 30 * SAMPLE_RATE], load=Load.CROWDED)
    assert [10 < length_s < 15 for length_s in engine.heard_s] == [True, True]


def test_silence_is_never_sent_to_whisper(engine):
    finish(engine, recording([40, 40]), Transcript())
    assert sum(engine.heard_s) < 2


def test_jobs_heard_together_keep_their_own_words(engine):
    jobs = [Job(recording([0.6] * count)) for count in (3, 0, 90, 1)]
    assert [len(transcript.words) for transcript in Transcriber(engine).transcribe(jobs)] == [3, 0, 90, 1]
