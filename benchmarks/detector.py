"""How fast the key-point detector is, and how often a change that keeps the meaning changes a verdict."""

import argparse
import random
import re
import resource
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from scoring.keypoints.detector import load_detector
from scoring.keypoints.findings import Detector, Verdict
from scoring.keypoints.formats import LabelledAnswer, read_answers

DEV = Path(__file__).parents[1] / "corpus" / "dev.jsonl"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--answers", type=int, default=30, help="how many six-point answers to use")
    parser.add_argument("--speed-only", action="store_true")


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    six_points = [answer for answer in read_answers(DEV) if len(answer.key_points) == 6]
    answers = random.Random(0).sample(six_points, min(arguments.answers, len(six_points)))
    started = perf_counter()
    detector = load_detector()
    load_s = perf_counter() - started
    times_s, verdicts = [], []
    for answer in answers:
        started = perf_counter()
        verdicts += _verdicts(detector, answer.response, _points(answer))
        times_s.append(perf_counter() - started)
    speed = {
        "load_s": round(load_s, 1),
        "median_s": round(statistics.median(times_s), 3),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
    return speed if arguments.speed_only else speed | {"unchanged_percent": _steadiness(detector, answers, verdicts)}


def _steadiness(detector: Detector, answers: Sequence[LabelledAnswer], before: Sequence[Verdict]) -> dict[str, Any]:
    changes: dict[str, Callable[[LabelledAnswer], list[Verdict]]] = {
        "no punctuation": lambda a: _verdicts(detector, re.sub(r"[.,;:?!]+(?=\s|$)", "", a.response), _points(a)),
        "sentences reversed": lambda a: _verdicts(detector, _reversed(a.response), _points(a)),
        "each point alone": lambda a: [_verdicts(detector, a.response, [point])[0] for point in _points(a)],
    }
    result = {}
    for name, change in changes.items():
        pairs = list(zip(before, [verdict for answer in answers for verdict in change(answer)], strict=True))
        result[name] = {
            "verdict": round(100 * statistics.fmean(old is new for old, new in pairs), 1),
            "credit": round(100 * statistics.fmean(bool(old.credit) == bool(new.credit) for old, new in pairs), 1),
        }
    return result


def _verdicts(detector: Detector, text: str, points: Sequence[str]) -> list[Verdict]:
    return [finding.verdict for finding in detector.detect("", text.split(), points)]


def _points(answer: LabelledAnswer) -> list[str]:
    return [point.text for point in answer.key_points]


def _reversed(text: str) -> str:
    return " ".join(reversed(re.split(r"(?<=[.?!])\s+", text)))
