"""Table 1 and the content rows of Table 3 of Evanini, Xie and Zechner, on the corpus's model-written rated answers."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scoring.features.content_models import bag_of
from scoring.features.overlap import overlap_features
from scoring.holistic.paper_tables import paper_tables
from scoring.holistic.ratings import RatedAnswer
from scoring.holistic.validation import Validation
from scoring.prompt import Prompt

ROOT = Path(__file__).parents[1]


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> dict[str, Any]:
    """Without `key_point_coverage`: the detector is trained on these answers."""
    prompts = {
        row["id"]: Prompt(row["question"], (), *(row.get(name) or "" for name in ("reading", "listening", "sample")))
        for row in _rows(ROOT / "feedback" / "bank.jsonl")
    }
    answers = [
        RatedAnswer(
            speaker=row["speaker"],
            prompt=row["prompt_id"],
            words=bag_of(row["response"]),
            features=overlap_features(row["response"], prompts[row["prompt_id"]]),
            score=row["holistic"],
        )
        for row in _rows(ROOT / "corpus" / "rated.jsonl")
    ]
    return asdict(paper_tables(Validation(answers)))


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
