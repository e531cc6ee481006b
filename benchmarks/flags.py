"""How often the audio flags are raised: falsely on real learners, and rightly when a neighbour is speaking."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.recordings import Recording, add_data_arguments, read_recordings
from scoring.delivery.corpus import Utterance, by_speaker, read_split
from scoring.delivery.hearing import Ear
from scoring.features.words import content_words
from scoring.flags.sound import is_poor_audio, sounds_foreign
from scoring.model_store import ModelSettings, usable_cores
from scoring.speech.decoding import SAMPLE_RATE, Samples, decode
from scoring.speech.loudness import inside, levels_db
from scoring.speech.transcriber import Job, Transcriber
from scoring.speech.transcript import Transcript
from scoring.speech.voice_activity import find_speech

NEIGHBOUR = Path(__file__).parents[1] / "tests" / "fixtures" / "bike-share-answer.opus"
LEARNER_S = 20
NEIGHBOUR_FROM_S = {"under": 0, "after": 12}
BELOW_DB = (10, 15)
ENOUGH_FOR_CREDIT = 3  # Content words.
WEAKEST_SPEAKERS = 20
SENTENCES_EACH = 5


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--accents", type=Path, metavar="DIR", help="speechocean762, to try its weakest speakers too")


def run(options: Namespace) -> dict[str, Any]:
    settings, recordings = ModelSettings.from_environment(), read_recordings(options.data, options.limit)
    ear, transcriber = Ear(settings.whisper_model, usable_cores()), Transcriber.load(settings)
    voices = [decode(recording.webm) for recording in recordings]

    def transcribe(samples: Samples) -> Transcript:
        return transcriber.transcribe([Job(samples)])[0]

    poor = sum(is_poor_audio(voice, transcribe(voice)) for voice in voices)
    result: dict[str, Any] = {"alone": {"recordings": len(voices), "poor_audio": poor} | _foreign(voices, ear)}
    if options.accents:
        weakest = list(_weakest(read_split(options.accents, "train")))
        result["strong accents"] = {"recordings": len(weakest)} | _foreign(weakest, ear)
    for name, from_s in NEIGHBOUR_FROM_S.items():
        for below_db in BELOW_DB:
            rooms = [_with_neighbour(voice, from_s, below_db) for voice in voices]
            result[f"{name}, {below_db} dB down"] = _outcomes(rooms, recordings, transcribe)
    return result


def _is_poor_without_words(samples: Samples) -> bool:
    """Words can only add a reason, so such a recording need not be transcribed."""
    return is_poor_audio(samples, Transcript(speech=tuple(find_speech(samples))))


def _foreign(voices: Sequence[Samples], ear: Ear) -> dict[str, int]:
    return {"not_english": sum(sounds_foreign(voice, find_speech(voice), ear.english_chance) for voice in voices)}


def _weakest(utterances: Sequence[Utterance]) -> Iterator[Samples]:
    ranked = sorted(by_speaker(utterances).values(), key=lambda own: fmean(each.total for each in own))
    for own in ranked[:WEAKEST_SPEAKERS]:
        yield np.concatenate([decode(each.audio) for each in own[:SENTENCES_EACH]])


def _with_neighbour(voice: Samples, from_s: int, below_db: int) -> Samples:
    """From the end of the recording, because the flag's limits were set on the beginnings."""
    own, other = voice[-LEARNER_S * SAMPLE_RATE :], decode(NEIGHBOUR)
    other = np.pad(other * 10 ** ((_level_db(own) - _level_db(other) - below_db) / 20), (from_s * SAMPLE_RATE, 0))
    length = max(len(own), len(other))
    return (np.pad(own, (0, length - len(own))) + np.pad(other, (0, length - len(other)))).astype(np.float32)


def _level_db(samples: Samples) -> float:
    """The mean power of the speech, without its pauses."""
    levels = levels_db(samples)
    return float(10 * np.log10(np.mean(10 ** (levels[inside(find_speech(samples), levels)] / 10))))


def _outcomes(
    rooms: Sequence[Samples], recordings: Sequence[Recording], transcribe: Callable[[Samples], Transcript]
) -> dict[str, int]:
    """An answer is `missed` if it has no flag, and enough of the neighbour's words to earn a key point."""
    theirs = set(content_words(NEIGHBOUR.with_suffix(".txt").read_text()))
    outcomes = Counter(flagged=0, unheard=0, missed=0)
    for room, recording in zip(rooms, recordings, strict=True):
        if _is_poor_without_words(room) or is_poor_audio(room, transcript := transcribe(room)):
            outcomes["flagged"] += 1
        else:
            borrowed = theirs.intersection(content_words(transcript.text)).difference(content_words(recording.text))
            outcomes["missed" if len(borrowed) >= ENOUGH_FOR_CREDIT else "unheard"] += 1
    return dict(outcomes)
