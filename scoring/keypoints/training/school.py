"""Fine-tuning on a school's own labels. The result is used only if it beats the active weights on unseen prompts."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scoring.errors import InputError
from scoring.evaluation.key_points import Agreement, judge
from scoring.keypoints.formats import LabelledAnswer
from scoring.keypoints.network import Network
from scoring.keypoints.trained_detector import TrainedDetector
from scoring.keypoints.training.descent import fingerprint
from scoring.keypoints.training.fitting import ANSWERS_PER_STEP, Lesson, Source, fit
from scoring.keypoints.training.holding_out import hold_out
from scoring.keypoints.weights import Weights, active_weights, checkpoint_path, detector_dir, school_folder

PASSES = 2
RATE_SCALE = 0.3  # Gentle, so that a small file does not wash out what the corpus taught.
MIN_HELD_OUT_POINTS = 20
MIN_GAIN_IN_R = 0.005
MAX_LOSS_IN_SPAN_F1 = 1.0
MAX_RISE_IN_FALSE_CREDIT = 2.0


@dataclass(frozen=True)
class Trial:
    held_out_prompts: int
    active: Agreement
    candidate: Agreement

    @property
    def is_better(self) -> bool:
        old, new = self.active, self.candidate
        return (
            (new.r or 0) >= (old.r or 0) + MIN_GAIN_IN_R
            and (new.span_f1 or 0) >= (old.span_f1 or 0) - MAX_LOSS_IN_SPAN_F1
            and (new.false_credit or 0) <= (old.false_credit or 0) + MAX_RISE_IN_FALSE_CREDIT
        )


def fine_tune(answers: Sequence[LabelledAnswer], start: Weights, steps: int | None = None) -> Trial:
    active = active_weights()
    taught, held_out = _split(answers, {*active.trained_on, *start.trained_on})
    lesson = Lesson([Source(taught, 1.0)], rate_scale=RATE_SCALE)
    steps = steps or math.ceil(PASSES * len(taught) / ANSWERS_PER_STEP)
    checkpoint = checkpoint_path(fingerprint(start.name, lesson, steps))
    prompts = tuple(sorted({*start.trained_on, *(answer.prompt_id for answer in taught)}))
    candidate = replace(start, folder=detector_dir() / "candidate", trained_on=prompts)
    network = Network(start.design)
    network.load_learned(start.tensors)
    fit(network, lesson, steps, checkpoint)
    network.save(candidate)
    del network  # One model in memory at a time.
    trial = Trial(
        held_out_prompts=len({answer.prompt_id for answer in held_out}),
        active=judge(TrainedDetector.load(active), held_out),
        candidate=judge(TrainedDetector.load(candidate), held_out),
    )
    if trial.is_better:
        _activate(candidate)
    else:
        shutil.rmtree(candidate.folder)
    checkpoint.unlink()
    return trial


def _split(answers: Sequence[LabelledAnswer], seen: set[str]) -> tuple[list[LabelledAnswer], list[LabelledAnswer]]:
    taught, held_out = hold_out(answers, seen)
    labels = [point.label for answer in held_out for point in answer.key_points]
    if not taught:
        raise InputError("Training needs answers to at least two prompts: one to learn from and one to test on.")
    if not held_out:
        raise InputError("The weights were already trained on every prompt in this file, so none is left to test on.")
    if len(labels) < MIN_HELD_OUT_POINTS or len(set(labels)) < 2:
        raise InputError(
            f"The prompts set aside for testing have {len(labels)} labelled points. A fair test needs at least "
            f"{MIN_HELD_OUT_POINTS}, and not all with the same label. Label more answers."
        )
    return taught, held_out


def _activate(candidate: Weights) -> None:
    if school_folder().exists():
        previous = detector_dir() / "previous"
        shutil.rmtree(previous, ignore_errors=True)
        school_folder().rename(previous)
    candidate.folder.rename(school_folder())
