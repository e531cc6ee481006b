"""Masked-language-model training on unlabelled transcripts, which accustoms a base model to learners' English."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from scoring.errors import InputError
from scoring.keypoints.network import device, load_pretrained, number_type
from scoring.keypoints.training.descent import Schedule, descend, fingerprint
from scoring.keypoints.training.fitting import endlessly
from scoring.keypoints.weights import base_folder, checkpoint_path, detector_dir
from scoring.keypoints.wording import read_terms

PASSES = 4
WARM_UP_SHARE = 0.1
TEXTS_PER_STEP = 8
TOKENS_PER_TEXT = 128
MASKED_SHARE = 0.15
RATE = 5e-5


def adapt(base: str, transcripts: Sequence[str], steps: int | None = None) -> str:
    """Trains every weight of `base`, keeps the result in the data directory, and returns its name as a base."""
    texts = [text for each in transcripts if (text := " ".join(term.text for term in read_terms(each.split())))]
    if not texts:
        raise InputError("There are no transcripts to adapt to.")
    if not _predicts_masked_words(base):
        raise InputError(f"{base} has no masked-language-model head. Adapt BERT or RoBERTa, named with --base.")
    model, tokenizer = load_pretrained(base, transformers.AutoModelForMaskedLM, torch.float32)
    model.to(device()).train()
    pieces = tokenizer(texts, truncation=True, max_length=TOKENS_PER_TEXT, return_overflowing_tokens=True).input_ids
    mask = transformers.DataCollatorForLanguageModeling(tokenizer, mlm_probability=MASKED_SHARE, pad_to_multiple_of=32)

    def loss_of(batch: list[Any]) -> Tensor:
        masked = {name: values.to(device()) for name, values in mask([{"input_ids": ids} for ids in batch]).items()}
        with torch.autocast(device().type, torch.bfloat16, enabled=number_type() is torch.bfloat16):
            loss: Tensor = model(**masked).loss
        return loss.nan_to_num()  # A batch of very short texts can have nothing masked.

    steps = steps or math.ceil(PASSES * len(pieces) / TEXTS_PER_STEP)
    run = fingerprint(base, texts, steps)
    schedule = Schedule(steps, round(WARM_UP_SHARE * steps), 1 - WARM_UP_SHARE)
    descend(loss_of, _batches(pieces), {RATE: list(model.parameters())}, schedule, checkpoint_path(run))
    name = f"adapted/{Path(base).name}-{run}"
    model.save_pretrained(detector_dir() / name)
    tokenizer.save_pretrained(detector_dir() / name)
    checkpoint_path(run).unlink()
    return name


def _batches(pieces: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    stream = endlessly(pieces, random.Random(0))
    while True:
        yield list(islice(stream, TEXTS_PER_STEP))


def _predicts_masked_words(base: str) -> bool:
    config, _ = transformers.PreTrainedConfig.get_config_dict(base_folder(base))
    return any(name.endswith(("ForMaskedLM", "ForPreTraining")) for name in config.get("architectures") or ())
