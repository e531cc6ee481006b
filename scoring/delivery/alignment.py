"""Forced alignment of words to sound, against the native US English model that pocketsphinx ships."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pocketsphinx import Decoder

from scoring.speech.decoding import SAMPLE_RATE, Samples

FRAME_S = 0.01
SCORE_SHIFT = 1024  # pocketsphinx drops ten bits of each log score.
BEAM = 1e-80  # Far wider than for recognition: a learner's sounds can be a long way from the model's.

# A word that the dictionary lacks takes the model of "any speech", so the words around it still find their places.
UNKNOWN = "*unknown"
# Whisper leaves most fillers out, so one may be found in any gap between words.
FILLER_SOUNDS = {"*uh": "AH", "*um": "AH M", "*er": "ER", "*eh": "EH"}
FILLER_CHANCE = 1e-20


@dataclass(frozen=True)
class Phone:
    name: str
    start_s: float
    end_s: float
    log_score: float  # Natural log of its likelihood over the best-fitting candidate's in each frame; at most zero.

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class AlignedWord:
    known: bool
    phones: tuple[Phone, ...]

    @property
    def start_s(self) -> float:
        return self.phones[0].start_s

    @property
    def end_s(self) -> float:
        return self.phones[-1].end_s


@dataclass(frozen=True)
class Alignment:
    words: tuple[AlignedWord, ...]  # One for each word given.
    fillers: tuple[AlignedWord, ...]
    gaps: tuple[Phone, ...]  # Silence and noise.

    @property
    def phones(self) -> list[Phone]:
        return [phone for word in self.words if word.known for phone in word.phones]


class Aligner:
    def __init__(self) -> None:
        self._decoder = Decoder(
            samprate=SAMPLE_RATE, lm=None, loglevel="FATAL", bestpath=False, beam=BEAM, wbeam=BEAM, pbeam=BEAM
        )
        for word, phones in {**FILLER_SOUNDS, UNKNOWN: "+SPN+"}.items():
            self._decoder.add_word(word, phones, update=False)

    def align(self, clip: Samples, words: Sequence[str]) -> Alignment | None:
        """`words` are in lower case. None if they cannot be fitted to the clip."""
        spellings = [word if self._decoder.lookup_word(word) else UNKNOWN for word in words]
        audio = (np.clip(clip, -1, 1) * np.iinfo(np.int16).max).astype(np.int16).tobytes()
        self._expect(spellings)
        try:
            self._listen(audio)
            self._decoder.set_alignment()  # The first pass places words, and the second their phones.
            self._listen(audio)
        except RuntimeError:
            return None
        alignment = self._read()
        return alignment if len(alignment.words) == len(words) else None

    def _expect(self, spellings: Sequence[str]) -> None:
        steps = [(place, place + 1, 1.0, spelling) for place, spelling in enumerate(spellings)]
        fillers = [(place, place, FILLER_CHANCE, filler) for place in range(len(steps) + 1) for filler in FILLER_SOUNDS]
        self._decoder.add_fsg("words", self._decoder.create_fsg("words", 0, len(steps), steps + fillers))
        self._decoder.activate_search("words")

    def _listen(self, audio: bytes) -> None:
        self._decoder.reinit_feat()  # Its noise estimate would otherwise carry over from the last clip.
        self._decoder.start_utt()
        self._decoder.process_raw(audio, full_utt=True)
        self._decoder.end_utt()

    def _read(self) -> Alignment:
        nats = self._decoder.logmath.log_to_ln(SCORE_SHIFT)
        words, fillers = [], []
        gaps: list[Phone] = []
        for entry in self._decoder.get_alignment() or ():
            phones = tuple(
                Phone(phone.name, phone.start * FRAME_S, (phone.start + phone.duration) * FRAME_S, phone.score * nats)
                for phone in entry
            )
            if entry.name in FILLER_SOUNDS:
                fillers.append(AlignedWord(True, phones))
            elif entry.name[0] in "<[":
                gaps.extend(phones)
            else:
                words.append(AlignedWord(entry.name != UNKNOWN, phones))
        return Alignment(tuple(words), tuple(fillers), tuple(gaps))
