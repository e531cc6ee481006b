"""Makes a folder for --data: synthetic answers of 130 to 160 words that run to their last second."""

import json
from argparse import ArgumentParser, Namespace
from itertools import cycle
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.installation import ROOT
from benchmarks.recordings import as_webm
from scoring.speech.synthesis import VOICES, speak_text

WORDS = range(130, 161)
QUIET = 0.01
HAND_TO_STOP_S = 0.2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--count", type=int, default=12)


def run(options: Namespace) -> dict[str, int]:
    lines = [line for name in ("dev", "train") for line in (ROOT / f"corpus/{name}.jsonl").read_text().splitlines()]
    answers = (json.loads(line)["response"] for line in lines)
    # Digits would count as errors whichever way they were heard.
    texts = [text for text in answers if len(text.split()) in WORDS and not any(map(str.isdigit, text))][
        : options.count
    ]
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "index.jsonl").open("w", encoding="utf-8") as index:
        for number, (text, voice) in enumerate(zip(tqdm(texts, "Speaking", leave=False), cycle(VOICES)), 1):
            speech = speak_text(text, voice)
            end = np.flatnonzero(np.abs(speech.samples) > QUIET)[-1] + round(HAND_TO_STOP_S * speech.sample_rate)
            (options.folder / f"{number:02}.webm").write_bytes(as_webm(speech.samples[:end], speech.sample_rate))
            print(json.dumps({"audio": f"{number:02}.webm", "text": text}), file=index)
    return {"recordings": len(texts)}
