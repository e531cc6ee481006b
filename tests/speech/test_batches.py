import random

import numpy as np
import pytest

from scoring.speech.ctranslate2_engine import _batches
from scoring.speech.decoding import SAMPLE_RATE


def batched(lengths_s, lanes):
    clips = [np.empty(round(length_s * SAMPLE_RATE), np.float32) for length_s in lengths_s]
    return [[lengths_s[index] for index in batch] for batch in _batches(clips, lanes)]


def test_lanes_get_like_work_and_not_like_numbers_of_clips():
    assert batched([10, 28, 2, 27, 11, 12, 13], lanes=2) == [[27, 28], [2, 10, 11, 12, 13]]
    assert batched([1, 28], lanes=2) == [[28], [1]]


@pytest.mark.parametrize("seed", range(10))
def test_every_clip_is_in_one_batch(seed):
    chance = random.Random(seed)
    lengths_s = [chance.uniform(0.1, 28) for _ in range(chance.randint(1, 30))]
    batches = batched(lengths_s, lanes=chance.randint(1, 4))
    assert all(batches)
    assert sorted(length_s for batch in batches for length_s in batch) == sorted(lengths_s)
