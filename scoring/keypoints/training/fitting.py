"""Teaches a network from a mix of labelled answers."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scoring.errors import InputError
from scoring.keypoints.formats import LabelledAnswer
from scoring.keypoints.network import Network
from scoring.keypoints.training.descent import Schedule, descend
from scoring.keypoints.training.objective import Objective
from scoring.keypoints.training.variation import Rewording, Variation
from scoring.keypoints.wording import read_terms

ANSWERS_PER_STEP = 4
ADAPTER_RATE = 2.5e-4
SPAN_HEAD_RATE = 1.2e-3
VERDICT_HEAD_RATE = 1e-4
UNCERTAINTY_RATE = 1e-2
MAX_WARM_UP_STEPS = 40
FALLING_SHARE = 0.5


@dataclass(frozen=True)
class Source:
    answers: Sequence[LabelledAnswer]
    weight: float  # How often it is drawn from, relative to the other sources.


@dataclass(frozen=True)
class Lesson:
    sources: Sequence[Source]
    rewordings: Mapping[str, Rewording] = field(default_factory=dict)
    rate_scale: float = 1.0
    seed: int = 0

    @property
    def answers(self) -> list[LabelledAnswer]:
        return [answer for source in self.sources for answer in source.answers]


def fit(network: Network, lesson: Lesson, steps: int, checkpoint: Path) -> None:
    objective = Objective(network)
    rates = {
        ADAPTER_RATE: [value for value in network.encoder.parameters() if value.requires_grad],
        SPAN_HEAD_RATE: list(network.span_head.parameters()),
        VERDICT_HEAD_RATE: list(network.verdict_head.parameters()),
        UNCERTAINTY_RATE: [objective.log_variances],
    }
    schedule = Schedule(steps, min(MAX_WARM_UP_STEPS, steps // 10), FALLING_SHARE)
    # The encoder stays without dropout, which is slow on a CPU. cuDNN learns an LSTM only in training mode.
    network.span_head.train()
    scaled_rates = {lesson.rate_scale * rate: group for rate, group in rates.items()}
    descend(objective, _batches(network, lesson), scaled_rates, schedule, checkpoint)
    network.eval()


def _batches(network: Network, lesson: Lesson) -> Iterator[list[LabelledAnswer]]:
    def fits(answer: LabelledAnswer) -> bool:
        terms = [term.text for term in read_terms(answer.words)]
        return bool(terms) and sum(network.encoder.count_tokens(terms)) <= network.encoder.max_answer_tokens

    dice = random.Random(lesson.seed)
    usable = [[answer for answer in source.answers if fits(answer)] for source in lesson.sources]
    if not all(usable):
        raise InputError("A file has no answers to learn from: each is empty or longer than about three minutes.")
    streams = [endlessly(answers, dice) for answers in usable]
    variation = Variation(usable[0], lesson.rewordings, lesson.seed)
    while True:
        drawn = map(next, dice.choices(streams, [source.weight for source in lesson.sources], k=ANSWERS_PER_STEP))
        yield [varied if fits(varied := variation.vary(answer)) else answer for answer in drawn]


def endlessly[Item](items: Sequence[Item], dice: random.Random) -> Iterator[Item]:
    """Every item once in a random order, and again in another, for ever."""
    while True:
        yield from dice.sample(items, len(items))
