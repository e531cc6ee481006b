"""Whisper with 8-bit weights on a CPU.

Two costs shape this. Encoding grows faster than its context, which need be little longer than the clip. A decoding step
mostly reads the weights, so it takes hardly longer for several clips than for one, and gains little from more threads.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
from ctranslate2 import StorageView
from ctranslate2.models import Whisper
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Word
from scoring.speech.whisper_output import Guess, timed_words, token_limit

FULL_CONTEXT_S = 30
SHORTEST_CONTEXT_S = 10
TRAILING_SILENCE_S = 2  # Without it Whisper cannot tell that the clip has ended, and loops.
SAMPLES_PER_FRAME = 160
POSITIONS_PER_S = 50
LARGEST_BATCH = 4  # Each clip being decoded holds about 100 MB.
MOST_THREADS = 4  # For one batch; more cores are used for more batches.


class CTranslate2Engine:
    def __init__(self, model: str, folder: Path, cores: int) -> None:
        self.name = f"{model} (CTranslate2, int8)"
        # Threads are fixed at loading, so one copy of the model serves a lone clip and another serves several batches.
        self._lanes = 1 if cores == 1 else max(2, cores // MOST_THREADS)
        self._alone = self._side_by_side = _load(folder, lanes=1, threads=min(cores, 2 * MOST_THREADS))
        if self._lanes > 1:
            self._side_by_side = _load(folder, lanes=self._lanes, threads=cores // self._lanes)
        vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(vocabulary, self._alone.is_multilingual, "transcribe", "en")
        self._spectrogram = FeatureExtractor(feature_size=self._alone.n_mels)

    def recognise(self, clips: Sequence[Samples]) -> list[list[Word]]:
        if len(clips) == 1:
            return self._hear(self._alone, clips)
        batches = _batches(clips, self._lanes)
        with ThreadPoolExecutor(self._lanes) as pool:
            heard = pool.map(lambda batch: self._hear(self._side_by_side, [clips[i] for i in batch]), batches)
            words = {
                i: w for batch, results in zip(batches, heard, strict=True) for i, w in zip(batch, results, strict=True)
            }
        return [words[index] for index in range(len(clips))]

    def _hear(self, model: Whisper, clips: Sequence[Samples], context_s: int = SHORTEST_CONTEXT_S) -> list[list[Word]]:
        longest_s = max(map(len, clips)) / SAMPLE_RATE
        context_s = min(max(context_s, math.ceil(longest_s + TRAILING_SILENCE_S)), FULL_CONTEXT_S)
        encoded = self._encode(model, clips, context_s)
        guesses = self._guess(model, encoded, clips)
        words = self._time(model, encoded, clips, [guess.heard_tokens for guess in guesses])
        for index, guess in enumerate(guesses):
            # Whisper was trained on the full context only, so a doubtful guess is made again with that.
            if (guess.ran_on or guess.fell_short) and context_s < FULL_CONTEXT_S:
                [words[index]] = self._hear(model, [clips[index]], FULL_CONTEXT_S)
        return words

    def _encode(self, model: Whisper, clips: Sequence[Samples], context_s: int) -> StorageView:
        """One clip at a time: a batch is no faster here, and takes much more memory."""
        outputs = []
        for clip in clips:
            spectrogram = self._spectrogram(np.pad(clip, (0, context_s * SAMPLE_RATE - len(clip))), padding=0)
            outputs.append(np.array(model.encode(StorageView.from_array(np.ascontiguousarray(spectrogram[None])))))
        return StorageView.from_array(np.concatenate(outputs))

    def _guess(self, model: Whisper, encoded: StorageView, clips: Sequence[Samples]) -> list[Guess]:
        durations_s = [len(clip) / SAMPLE_RATE for clip in clips]
        results = model.generate(
            encoded,
            [[*self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]] * len(clips),
            beam_size=1,
            max_length=2 * (token_limit(max(durations_s)) + 1),  # CTranslate2 keeps half for a prompt.
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Guess(tuple(result.sequences_ids[0]), result.scores[0], result.no_speech_prob, duration_s)
            for result, duration_s in zip(results, durations_s, strict=True)
        ]

    def _time(
        self, model: Whisper, encoded: StorageView, clips: Sequence[Samples], guesses: Sequence[Sequence[int]]
    ) -> list[list[Word]]:
        texts = [[token for token in tokens if token < self._tokenizer.eot] for tokens in guesses]
        alignments = model.align(
            encoded,
            self._tokenizer.sot_sequence,
            [tokens or [0] for tokens in texts],  # It cannot align nothing.
            [max(len(clip) // SAMPLES_PER_FRAME, POSITIONS_PER_S) for clip in clips],
        )
        words = []
        for tokens, alignment in zip(texts, alignments, strict=True):
            by_token = groupby(alignment.alignments, key=lambda step: step[0])
            times_s = [next(steps)[1] / POSITIONS_PER_S for _, steps in by_token]
            words.append(timed_words(tokens, times_s, alignment.text_token_probs, self._tokenizer.decode))
        return words


def _load(folder: Path, lanes: int, threads: int) -> Whisper:
    return Whisper(str(folder), compute_type="int8", inter_threads=lanes, intra_threads=threads)


def _batches(clips: Sequence[Samples], lanes: int) -> list[list[int]]:
    """Indices of clips of like length, in batches of like cost, and enough of them to keep every lane busy."""
    count = min(len(clips), lanes * math.ceil(len(clips) / (lanes * LARGEST_BATCH)))
    order = np.argsort([len(clip) for clip in clips])
    costs = np.maximum([len(clips[index]) for index in order], SHORTEST_CONTEXT_S * SAMPLE_RATE)
    places = (costs.cumsum() - costs / 2) * count // costs.sum()
    return [order[places == place].tolist() for place in reversed(np.unique(places))]
