"""How the shipped weights are made from the corpus."""

from collections.abc import Sequence
from pathlib import Path

import torch

from scoring.errors import InputError
from scoring.keypoints.formats import read_answers
from scoring.keypoints.network import Network
from scoring.keypoints.training.calibration import calibrate
from scoring.keypoints.training.descent import fingerprint
from scoring.keypoints.training.fitting import Lesson, Source, fit
from scoring.keypoints.training.holding_out import hold_out
from scoring.keypoints.training.variation import read_rewordings
from scoring.keypoints.weights import Design, Weights, checkpoint_path

STEPS = 480
# Each group's share of what is drawn. Answers like real learners' count for most, as they are the hardest.
CORPUS_SHARES = {
    ("train", "rated"): 0.24,
    ("train-rough",): 0.14,
    ("train-learners-a", "train-learners-b", "train-learners-c"): 0.38,
    ("train-recalls",): 0.11,
}
MAX_SHARE_OF_OTHER_FILE = 0.06
SHARE_OF_OTHER_ANSWER = 0.0005  # So that a small file is not learned by heart.


def corpus_lesson(corpus: Path, others: Sequence[Path]) -> Lesson:
    """A quarter of the prompts in each other file are left out, as a check on text that is not ours."""
    if not corpus.is_dir():
        raise InputError(f"There is no corpus at {corpus}. It comes with Recount's source; name it with --corpus.")
    sources = [
        Source([answer for name in names for answer in read_answers(corpus / f"{name}.jsonl")], share)
        for names, share in CORPUS_SHARES.items()
    ]
    for path in others:
        answers, _ = hold_out(read_answers(path))
        sources.append(Source(answers, min(MAX_SHARE_OF_OTHER_FILE, SHARE_OF_OTHER_ANSWER * len(answers))))
    return Lesson(sources, read_rewordings(corpus / "rewordings.jsonl"))


def train_from_corpus(corpus: Path, others: Sequence[Path], design: Design, steps: int, folder: Path) -> Weights:
    lesson = corpus_lesson(corpus, others)
    for_calibration = read_answers(corpus / "calibration.jsonl")
    checkpoint = checkpoint_path(fingerprint(design, lesson, steps))
    torch.manual_seed(lesson.seed)
    network = Network(design)
    fit(network, lesson, steps, checkpoint)
    prompts = tuple(sorted({answer.prompt_id for answer in lesson.answers}))
    weights = Weights(folder, design, calibrate(network, for_calibration), prompts)
    network.save(weights)
    checkpoint.unlink()
    return weights
