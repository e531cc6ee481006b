"""How many fillers `disfluencies` recovers, from answers that Piper speaks with fillers in known places."""

import json
import random
from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from scoring.delivery.meter import DeliveryMeter
from scoring.delivery.phrases import phrases_of
from scoring.delivery.proficiency import heard_fillers
from scoring.features.words import FILLERS, words_of
from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE
from scoring.speech.synthesis import VOICES, speak_text
from scoring.speech.transcriber import Job, Transcriber

DEV = Path(__file__).parents[1] / "corpus" / "dev.jsonl"
WORDS = 60
FILLERS_EACH = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--answers", type=int, default=4, help="how many to speak")


def run(options: Namespace) -> dict[str, int]:
    """`recovered` stops at the number said in each answer, and `extra` is the rest."""
    settings, chance = ModelSettings.from_environment(), random.Random(0)
    transcriber, meter = Transcriber.load(settings), DeliveryMeter.load(settings)
    answers = [words_of(json.loads(line)["response"]) for line in DEV.read_bytes().splitlines()]
    fluent = [words[:WORDS] for words in answers if len(words) >= WORDS and FILLERS.isdisjoint(words)]
    counts: Counter[str] = Counter()
    for words, voice in zip(chance.sample(fluent, options.answers), cycle(VOICES[:2])):
        for place in chance.sample(range(2, WORDS - 2, 3), FILLERS_EACH):
            words[place] += f", {chance.choice(['um', 'uh'])},"
        speech = speak_text(" ".join(words) + ".", voice)
        samples = resample_poly(speech.samples, SAMPLE_RATE, speech.sample_rate).astype(np.float32)
        [transcript] = transcriber.transcribe([Job(samples)])
        written = sum(word in FILLERS for word in words_of(transcript.text))
        found = written + sum(len(heard_fillers(meter.examine(phrase))) for phrase in phrases_of(samples, transcript))
        recovered = min(found, FILLERS_EACH)
        counts.update(said=FILLERS_EACH, in_transcript=written, recovered=recovered, extra=found - recovered)
    return dict(counts)
