"""What Whisper makes of a clip whose words are known: its encoder's output, and how well the words fit."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from ctranslate2 import StorageView
from ctranslate2.models import Whisper
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from scoring.delivery.evidence import POSITIONS_PER_S, Hearing
from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.engines import converted_folder

SAMPLES_PER_FRAME = 160
FULL_CONTEXT_S = 30
TRAILING_SILENCE_S = 1
LEAST_CHANCE = 1e-6


class Ear:
    """Always CTranslate2, whichever engine transcribes: the delivery regressor learned from its output."""

    def __init__(self, model: str, cores: int) -> None:
        folder = converted_folder(model)
        self._model = Whisper(str(folder), compute_type="int8", intra_threads=cores)
        vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", "en")
        self._spectrogram = FeatureExtractor(feature_size=self._model.n_mels)

    def hear(self, clip: Samples, words: Sequence[str]) -> Hearing:
        """`words` are in lower case."""
        clip = clip[: FULL_CONTEXT_S * SAMPLE_RATE]
        encoded = self._encode(clip)
        written = (
            word.capitalize() if not place or word.partition("'")[0] == "i" else word
            for place, word in enumerate(words)
        )
        tokens = [self._tokenizer.encode(f" {word}") for word in written]
        [fit] = self._model.align(
            encoded,
            self._tokenizer.sot_sequence,
            [[token for word in tokens for token in word]],
            max(len(clip) // SAMPLES_PER_FRAME, POSITIONS_PER_S),
        )
        logs = np.log(np.maximum(fit.text_token_probs, LEAST_CHANCE))
        return Hearing(
            frames=np.array(encoded)[0, : math.ceil(len(clip) / SAMPLE_RATE * POSITIONS_PER_S)].astype(np.float16),
            word_log_chances=tuple(
                float(logs[a:b].sum()) for a, b in pairwise(accumulate(map(len, tokens), initial=0))
            ),
        )

    def english_chance(self, clip: Samples) -> float | None:
        """None from an English-only checkpoint, which cannot tell."""
        if not self._model.is_multilingual:
            return None
        [chances] = self._model.detect_language(self._encode(clip))
        return float(dict(chances)["<|en|>"])

    def _encode(self, clip: Samples) -> StorageView:
        """In a context little longer than the clip, which costs a fraction of the full one."""
        length = min(math.ceil(len(clip) / SAMPLE_RATE) + TRAILING_SILENCE_S, FULL_CONTEXT_S) * SAMPLE_RATE
        spectrogram = self._spectrogram(np.pad(clip, (0, length - len(clip))), padding=0)
        return self._model.encode(StorageView.from_array(np.ascontiguousarray(spectrogram[None])))
