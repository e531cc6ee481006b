"""Runs the network over an answer of any length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch

from scoring.keypoints.adapters import merge_adapters
from scoring.keypoints.decoding import Chances, decode, verdict_chances
from scoring.keypoints.encoder import Passage
from scoring.keypoints.findings import Finding, Verdict
from scoring.keypoints.network import Network, device, number_type
from scoring.keypoints.quantising import can_quantise, quantise
from scoring.keypoints.weights import Calibration, Weights
from scoring.keypoints.wording import Term, read_key_point, read_terms

# Room for twenty ordinary points. Very long ones take several passes, as attention's memory grows with the square.
POINT_TOKENS_PER_PASS = 640
NOTHING_SAID = Finding(Verdict.MISSING, quality=0.0, confidence=1.0, spans=())
MISSING = list(Verdict).index(Verdict.MISSING)


@dataclass(frozen=True)
class Reading:
    """What the network made of one point, before calibration."""

    logits: Chances
    inside: Chances
    terms: Sequence[Term]

    def finding(self, calibration: Calibration) -> Finding:
        return decode(verdict_chances(self.logits, calibration), self.inside, self.terms)


@dataclass(frozen=True)
class TrainedDetector:
    name: str
    network: Network
    calibration: Calibration

    @classmethod
    def load(cls, weights: Weights) -> TrainedDetector:
        network = Network(weights.design)
        network.load_learned(weights.tensors)
        merge_adapters(network)
        if device().type == "cpu" and number_type() is torch.float32 and can_quantise():
            quantise(network.encoder.layers)
        return cls(weights.name, network, weights.calibration)

    def detect(self, question: str, words: Sequence[str], key_points: Sequence[str]) -> list[Finding]:
        """The question is not read: a point is credited only for what the learner said."""
        readings = read(self.network, words, key_points)
        return [reading.finding(self.calibration) for reading in readings] or [NOTHING_SAID] * len(key_points)


@torch.inference_mode()
def read(network: Network, words: Sequence[str], key_points: Sequence[str]) -> list[Reading]:
    """A reading for each point from the window that says most about it, or none if nothing was said."""
    terms = read_terms(words)
    if not key_points or not any(character.isalnum() for term in terms for character in term.text):
        return []
    points = [read_key_point(point) for point in key_points]
    count_tokens = network.encoder.count_tokens
    readings: dict[str, list[Reading]] = {point: [] for point in sorted(points)}
    for window in windows(count_tokens([term.text for term in terms]), network.encoder.max_answer_tokens):
        for group in _groups(list(readings), count_tokens(list(readings))):
            [scores] = network([Passage(tuple(term.text for term in terms[window]), group)])
            verdicts, inside = scores.verdicts.double().cpu().numpy(), scores.terms.double().sigmoid().cpu().numpy()
            for index, point in enumerate(group):
                readings[point].append(Reading(verdicts[index], inside[index], terms[window]))
    return [min(readings[point], key=_chance_missing) for point in points]


def windows(token_counts: Sequence[int], limit: int) -> list[slice]:
    """Runs of terms of at most `limit` tokens. Each repeats the last third of the one before, so no point is cut."""
    before = [0, *accumulate(token_counts)]
    result, start = [], 0
    while True:
        end = start + 1
        while end < len(token_counts) and before[end + 1] - before[start] <= limit:
            end += 1
        result.append(slice(start, end))
        if end == len(token_counts):
            return result
        start = end - (end - start) // 3


def _groups(points: Sequence[str], token_counts: Sequence[int]) -> list[tuple[str, ...]]:
    count = min(len(points), math.ceil(sum(token_counts) / POINT_TOKENS_PER_PASS))
    return [tuple(points[first::count]) for first in range(count)]


def _chance_missing(reading: Reading) -> float:
    return float(verdict_chances(reading.logits, Calibration())[MISSING])
