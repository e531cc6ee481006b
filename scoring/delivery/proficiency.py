"""The nine proficiency features of the paper's Table 2. Formulas, units and sources are in docs/features.md."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np
from pocketsphinx import Config, LogMath, NGramModel, get_model_path

from scoring.delivery.alignment import FRAME_S, AlignedWord, Phone
from scoring.delivery.evidence import Evidence
from scoring.delivery.silences import silences_s
from scoring.features.repeats import find_repeats
from scoring.features.words import FILLERS, count_words, words_of
from scoring.speech.loudness import inside, levels_db, steps_of
from scoring.speech.transcript import Interval

SHORT_SILENCE_S = 0.15
LONG_SILENCE_S = 0.495
SHORTEST_FILLER_S = 0.2  # Less is a vowel added to the end of a word.
FILLER_BELOW_THE_VOICE_DB = 18  # Quieter is a breath.
NATS_PER_DB = np.log(10) / 20

# The mean time that pocketsphinx's native model stays in each phone, from its transition probabilities.
NATIVE_DURATIONS_MS = {
    "AA": 110, "AE": 106, "AH": 50, "AO": 122, "AW": 150, "AY": 132, "B": 72, "CH": 121, "D": 62, "DH": 72,
    "EH": 76, "ER": 102, "EY": 122, "F": 104, "G": 82, "HH": 73, "IH": 56, "IY": 99, "JH": 107, "K": 93,
    "L": 86, "M": 82, "N": 66, "NG": 98, "OW": 121, "OY": 168, "P": 93, "R": 74, "S": 114, "SH": 126,
    "T": 72, "TH": 97, "UH": 59, "UW": 90, "V": 65, "W": 86, "Y": 84, "Z": 100, "ZH": 111,
}  # fmt: skip


def proficiency_features(
    text: str, sounding: Sequence[Interval], evidence: Sequence[Evidence]
) -> dict[str, float | None]:
    """`text` has at least one word."""
    words, silences = count_words(text), silences_s(sounding)
    short = sum(length_s > SHORT_SILENCE_S for length_s in silences)
    fillers = sum(word in FILLERS for word in words_of(text)) + sum(len(heard_fillers(each)) for each in evidence)
    phones = [phone for each in evidence if each.alignment for phone in each.alignment.phones]
    return {
        "silences_150ms": short / words,
        "silences_495ms": sum(length_s > LONG_SILENCE_S for length_s in silences) / words,
        "mean_chunk_length": words / (short + 1),
        "speaking_rate": words / (sounding[-1][1] - sounding[0][0]),
        "disfluencies": (fillers + len(find_repeats(text.split()))) / words,
        "acoustic_model_score": acoustic_model_score(phones),
        "phone_duration_difference": phone_duration_difference(phones),
        "stress_distance_deviation": mean_deviation_of_gaps([at_s for each in evidence for at_s in stresses_s(each)]),
        "language_model_score": language_model_score(text),
    }


def heard_fillers(evidence: Evidence) -> list[AlignedWord]:
    """Those that the alignment found and the transcript lacks."""
    if evidence.alignment is None:
        return []
    levels = levels_db(evidence.phrase.samples)
    least_db = np.percentile(levels[inside(evidence.phrase.speech, levels)], 95) - FILLER_BELOW_THE_VOICE_DB
    return [
        filler
        for filler in evidence.alignment.fillers
        if (levels[steps_of(filler.start_s, filler.end_s)] > least_db).sum() * FRAME_S >= SHORTEST_FILLER_S
    ]


def acoustic_model_score(phones: Sequence[Phone]) -> float | None:
    frames = sum(phone.duration_s for phone in phones) / FRAME_S
    return sum(phone.log_score for phone in phones) / frames if phones else None


def phone_duration_difference(phones: Sequence[Phone]) -> float | None:
    """The speaker's own rate is divided out first, so that speaking slowly is not counted twice."""
    if not phones:
        return None
    spoken = np.array([phone.duration_s for phone in phones])
    native = np.array([NATIVE_DURATIONS_MS[phone.name] for phone in phones])
    return float(np.abs((spoken / spoken.sum()) / (native / native.sum()) - 1).mean())


def stresses_s(evidence: Evidence) -> list[float]:
    """The middle of each vowel that is longer and louder, taken together, than the vowels on both sides."""
    vowels = [phone for phone in evidence.alignment.phones if phone.name[0] in "AEIOU"] if evidence.alignment else []
    levels = levels_db(evidence.phrase.samples)
    weights = [np.log(v.duration_s) + NATS_PER_DB * levels[steps_of(v.start_s, v.end_s)].max() for v in vowels]
    return [
        evidence.phrase.start_s + (vowel.start_s + vowel.end_s) / 2
        for place, vowel in enumerate(vowels)
        if weights[place] == max(weights[max(0, place - 1) : place + 2])
    ]


def mean_deviation_of_gaps(times_s: Sequence[float]) -> float | None:
    gaps_s = np.diff(times_s)
    return float(np.abs(gaps_s - gaps_s.mean()).mean()) if len(gaps_s) else None


def language_model_score(text: str) -> float | None:
    """Words that the model lacks, such as names and numbers, are skipped."""
    model, logs = _language_model()
    words = ["<s>", *(word for word in words_of(text) if word not in FILLERS)]
    scores = (model.prob(words[max(0, end - 2) : end + 1][::-1]) for end in range(1, len(words)))  # Newest word first.
    known = [logs.log_to_ln(score) for score in scores if score > logs.get_zero()]
    return fmean(known) if known else None


@cache
def _language_model() -> tuple[NGramModel, LogMath]:
    logs = LogMath()
    return NGramModel(Config(), logs, get_model_path("en-us/en-us.lm.bin")), logs
