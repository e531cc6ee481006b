"""What the models make of one phrase. That is the slow part of measuring delivery; the rest is arithmetic on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.delivery.alignment import Alignment
from scoring.delivery.phrases import Phrase

POSITIONS_PER_S = 50


@dataclass(frozen=True)
class Hearing:
    frames: NDArray[np.float16]  # The output of Whisper's encoder, a row for each position.
    word_log_chances: tuple[float, ...]  # Of each of the phrase's words, according to its decoder.


@dataclass(frozen=True)
class Evidence:
    phrase: Phrase
    hearing: Hearing
    alignment: Alignment | None
