"""Whisper with 8-bit weights on a CPU."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Word
from scoring.speech.whisper_output import Guess, timed_words, token_limit, without_loop

FULL_CONTEXT_S = 30
SHORTEST_CONTEXT_S = 15
TRAILING_SILENCE_S = 3
FRAMES_PER_S = 100
POSITIONS_PER_S = 50


class CTranslate2Engine:
    def __init__(self, model: str, folder: Path, cores: int | None = None) -> None:
        self.name = f"{model} (CTranslate2, int8)"
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=cores or os.cpu_count()
        )
        vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", "en")
        self._spectrogram = FeatureExtractor(feature_size=self._model.n_mels)

    def recognise(self, clips: Sequence[Samples]) -> list[list[Word]]:
        return self._hear(clips, FULL_CONTEXT_S)

    def _hear(self, clips: Sequence[Samples], context_s: int) -> list[list[Word]]:
        padded = [np.pad(clip, (0, context_s * SAMPLE_RATE - len(clip))) for clip in clips]
        features = np.stack([self._spectrogram(clip, padding=0) for clip in padded])
        encoded = self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features)))
        prompt = [*self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]
        limit = token_limit(max(map(len, clips)) / SAMPLE_RATE)
        results = self._model.generate(
            encoded,
            [prompt] * len(clips),
            beam_size=1,
            max_length=min(448, 2 * limit),
            return_scores=True,
            return_no_speech_prob=True,
        )
        guesses = [Guess(tuple(r.sequences_ids[0]), r.scores[0], r.no_speech_prob) for r in results]
        tokens = [[t for t in guess.tokens if t < self._tokenizer.eot] for guess in guesses]
        frames = [len(clip) * FRAMES_PER_S // SAMPLE_RATE for clip in clips]
        alignments = self._model.align(encoded, self._tokenizer.sot_sequence, tokens, frames)
        words = []
        for guess, heard, alignment in zip(guesses, tokens, alignments, strict=True):
            times_s = [next(steps)[1] / POSITIONS_PER_S for _, steps in groupby(alignment.alignments, lambda s: s[0])]
            words.append(
                []
                if guess.is_invented
                else timed_words(heard, times_s, alignment.text_token_probs, self._tokenizer.decode)
            )
        return words
