"""Fits the temperature and offsets that make confidence honest on prompts that the network has not seen."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import LabelledAnswer
from scoring.keypoints.network import Network
from scoring.keypoints.trained_detector import read
from scoring.keypoints.training.objective import verdict_shares
from scoring.keypoints.weights import Calibration

# A few prompts' share of each verdict is partly chance, so the offsets are drawn towards zero.
OFFSET_PENALTY = 0.02


def calibrate(network: Network, answers: Sequence[LabelledAnswer]) -> Calibration:
    logits, shares = [], []
    for answer in tqdm(answers, "Calibrating", unit="answer", leave=False):
        readings = read(network, answer.words, [point.text for point in answer.key_points])
        for reading, point in zip(readings, answer.key_points, strict=False):  # An empty answer has no readings.
            logits.append(reading.logits)
            shares.append(verdict_shares(point))
    return fit_calibration(torch.tensor(np.array(logits)), torch.tensor(shares))


def fit_calibration(logits: Tensor, shares: Tensor) -> Calibration:
    log_temperature, offsets = torch.zeros((), requires_grad=True), torch.zeros(len(Verdict), requires_grad=True)
    optimiser = torch.optim.LBFGS([log_temperature, offsets], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        surprise = functional.cross_entropy(logits / log_temperature.exp() + offsets, shares)
        total = surprise + OFFSET_PENALTY * offsets.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return Calibration(round(log_temperature.exp().item(), 3), tuple(round(each, 3) for each in offsets.tolist()))
