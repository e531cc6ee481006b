import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from scoring.keypoints.detector import load_detector
from scoring.keypoints.formats import finding_as_json, read_answers
from scoring.keypoints.weights import Weights


class Command(BaseCommand):
    help = "Find the key points in each answer of a JSON Lines file, and print a line of findings for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help='answers, each with "id", "response" and "key_points"')
        parser.add_argument("--weights", type=Path, metavar="FOLDER", help="use these in place of the active weights")

    def handle(self, *args: Any, file: Path, weights: Path | None, **options: Any) -> None:
        answers = read_answers(file, labelled=False)
        if not answers:
            return
        detector = load_detector(Weights.read(weights) if weights else None)
        for answer in tqdm(answers, unit="answer", disable=None, leave=False):
            findings = detector.detect(answer.question, answer.words, [point.text for point in answer.key_points])
            key_points = [finding_as_json(finding, answer.response) for finding in findings]
            self.stdout.write(json.dumps({"id": answer.id, "key_points": key_points}))
