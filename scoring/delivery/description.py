"""A phrase as the numbers that the delivery regressor takes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.delivery.alignment import FRAME_S
from scoring.delivery.evidence import POSITIONS_PER_S, Evidence
from scoring.delivery.proficiency import (
    LONG_SILENCE_S,
    NATIVE_DURATIONS_MS,
    SHORT_SILENCE_S,
    acoustic_model_score,
    heard_fillers,
    language_model_score,
    phone_duration_difference,
)
from scoring.delivery.silences import silences_s, sounds

Array = NDArray[np.float32]

PHONES = tuple(NATIVE_DURATIONS_MS)
ALIGNED_MEASURES = 12


@dataclass(frozen=True)
class Description:
    sound: Array  # The mean of the encoder's output, and then its standard deviation.
    measures: Array  # Timing, and how well the words fit. NaN for what needs an alignment, if there is none.
    phone_sounds: NDArray[np.float16]  # The encoder's mean over each phone.
    phones: NDArray[np.intp]  # Which of PHONES each should be.
    phone_words: NDArray[np.intp]  # Which of the phrase's words each is in.


def describe(evidence: Evidence) -> Description:
    frames, speech = evidence.hearing.frames.astype(np.float32), evidence.phrase.speech
    spoken = _during(frames, speech[0][0], speech[-1][1])
    phones = evidence.alignment.phones if evidence.alignment else []
    words = evidence.alignment.words if evidence.alignment else ()
    phone_sounds = [_during(frames, phone.start_s, phone.end_s).mean(axis=0) for phone in phones]
    return Description(
        sound=np.concatenate([spoken.mean(axis=0), spoken.std(axis=0)]),
        measures=np.array([*_recognition(evidence), *_timing(evidence), *_pronunciation(evidence)], np.float32),
        phone_sounds=np.array(phone_sounds, np.float16).reshape(len(phones), frames.shape[1]),
        phones=np.array([PHONES.index(phone.name) for phone in phones], np.intp),
        phone_words=np.array([at for at, word in enumerate(words) if word.known for _ in word.phones], np.intp),
    )


def _during(frames: Array, start_s: float, end_s: float) -> Array:
    first = min(int(start_s * POSITIONS_PER_S), len(frames) - 1)
    return frames[first : max(first + 1, round(end_s * POSITIONS_PER_S))]


def _recognition(evidence: Evidence) -> list[float | None]:
    """Whisper also doubts a word that is merely unusual, which the language model's score allows for."""
    logs = np.array(evidence.hearing.word_log_chances)
    surprises = np.log1p(-logs)
    return [
        np.exp(logs).mean(),
        surprises.mean(),
        np.median(surprises),
        surprises.max(),
        np.log1p(-logs.mean()),
        language_model_score(" ".join(evidence.phrase.words)),
    ]


def _timing(evidence: Evidence) -> list[float]:
    sounding, words = sounds(evidence.phrase.samples, evidence.phrase.speech), len(evidence.phrase.words)
    silences = np.array([length_s for length_s in silences_s(sounding) if length_s > SHORT_SILENCE_S])
    span_s = sounding[-1][1] - sounding[0][0]
    return [
        np.log(words),
        np.log(span_s),
        np.log(span_s / words),
        silences.sum() / span_s,
        np.log1p(silences.max(initial=0)),
        np.sqrt(len(silences) / words),
        np.sqrt((silences > LONG_SILENCE_S).sum() / words),
    ]


def _pronunciation(evidence: Evidence) -> list[float | None]:
    alignment = evidence.alignment
    if alignment is None or not (phones := alignment.phones):
        return [None] * ALIGNED_MEASURES
    durations_s = np.array([phone.duration_s for phone in phones])
    native_s = np.array([NATIVE_DURATIONS_MS[phone.name] for phone in phones]) / 1000
    stretches = np.log(durations_s / native_s)
    scores = np.array([phone.log_score for phone in phones]) / durations_s * FRAME_S
    gaps_s = np.array([after.start_s - before.end_s for before, after in pairwise(alignment.words)])
    span_s, words = alignment.words[-1].end_s - alignment.words[0].start_s, len(alignment.words)
    return [
        acoustic_model_score(phones),
        scores.mean(),
        np.percentile(scores, 10),
        phone_duration_difference(phones),
        stretches.mean(),
        stretches.std(),
        np.log(span_s / native_s.sum()),
        gaps_s.sum() / span_s,
        np.log1p(gaps_s.max(initial=0)),
        (gaps_s > SHORT_SILENCE_S).sum() / words,
        np.sqrt(len(heard_fillers(evidence)) / words),
        np.sqrt(sum(filler.end_s - filler.start_s for filler in alignment.fillers) / span_s),
    ]
