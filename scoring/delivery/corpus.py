"""Expert-scored sentences laid out as speechocean762 is, and a cache of what the models make of them."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from scoring.delivery.alignment import AlignedWord, Alignment, Phone
from scoring.delivery.evidence import Evidence, Hearing
from scoring.delivery.meter import DeliveryMeter
from scoring.delivery.phrases import Phrase
from scoring.delivery.regressor import ASPECTS, TOTAL
from scoring.errors import InputError
from scoring.features.words import words_of
from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.voice_activity import find_speech


@dataclass(frozen=True)
class Utterance:
    id: str
    speaker: str
    audio: Path
    text: str
    scores: tuple[float, ...]  # In the order of ASPECTS.
    word_accuracies: tuple[float, ...]  # Empty where words were not scored.

    @property
    def total(self) -> float:
        return self.scores[TOTAL]


def read_split(folder: Path, split: str) -> list[Utterance]:
    path = folder / f"{split}.jsonl"
    try:
        return [
            Utterance(
                id=row["id"],
                speaker=row["speaker"],
                audio=folder / row["audio"],
                text=row["text"],
                scores=tuple(row[aspect] for aspect in ASPECTS),
                word_accuracies=tuple(
                    word["accuracy"] for word in row.get("words") or () if word["accuracy"] is not None
                ),
            )
            for row in map(json.loads, path.read_bytes().splitlines())
        ]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a split of speechocean762, as docs/features.md describes: {error}") from error


def by_speaker(utterances: Sequence[Utterance]) -> dict[str, list[Utterance]]:
    speakers: dict[str, list[Utterance]] = {}
    for utterance in utterances:
        speakers.setdefault(utterance.speaker, []).append(utterance)
    return speakers


def some_of_each(utterances: Sequence[Utterance], most: int | None) -> list[Utterance]:
    """Up to `most` of each speaker's sentences. The draw is seeded, and a larger one includes a smaller."""
    return [
        utterance
        for speaker, own in by_speaker(utterances).items()
        for utterance in random.Random(speaker).sample(own, len(own))[:most]
    ]


class Examiner:
    """Examines each sentence alone, so that none is helped by its speaker's others. With a cache, it resumes."""

    def __init__(self, settings: ModelSettings, cache: Path | None = None) -> None:
        self._settings = settings
        self._cache = cache and cache / settings.whisper_model.strip("/").replace("/", "--")

    def examine(self, utterances: Sequence[Utterance]) -> Iterator[Evidence]:
        for utterance in tqdm(utterances, unit="sentence", mininterval=5):
            path = self._cache / f"{utterance.id}.npz" if self._cache else None
            if path and path.exists():
                yield _load(path)
                continue
            samples = decode(utterance.audio)
            whole = (0.0, len(samples) / SAMPLE_RATE)
            phrase = Phrase.cut(samples, words_of(utterance.text), find_speech(samples) or [whole], whole)
            evidence = self._meter.examine(phrase)
            if path:
                _save(evidence, path)
            yield evidence

    @cached_property
    def _meter(self) -> DeliveryMeter:
        return DeliveryMeter.load(self._settings)


def _save(evidence: Evidence, path: Path) -> None:
    phrase, alignment = evidence.phrase, evidence.alignment
    rest = [phrase.words, phrase.speech, evidence.hearing.word_log_chances, alignment and asdict(alignment)]
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, samples=phrase.samples, frames=evidence.hearing.frames, rest=json.dumps(rest).encode())
    partial.rename(path)


def _load(path: Path) -> Evidence:
    with np.load(path) as saved:
        words, speech, chances, aligned = json.loads(saved["rest"].item())
        return Evidence(
            Phrase(saved["samples"], tuple(words), tuple(map(tuple, speech))),
            Hearing(saved["frames"], tuple(chances)),
            aligned and Alignment(_words(aligned["words"]), _words(aligned["fillers"]), _phones(aligned["gaps"])),
        )


def _words(rows: list[dict[str, Any]]) -> tuple[AlignedWord, ...]:
    return tuple(AlignedWord(row["known"], _phones(row["phones"])) for row in rows)


def _phones(rows: list[dict[str, Any]]) -> tuple[Phone, ...]:
    return tuple(Phone(**row) for row in rows)
