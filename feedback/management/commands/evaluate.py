import json
import random
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from scoring.errors import InputError
from scoring.evaluation import detection_table as table
from scoring.keypoints.detector import load_detector
from scoring.keypoints.formats import LabelledAnswer, read_answers, read_transcripts, write_answers
from scoring.keypoints.weights import Weights, active_weights


class Command(BaseCommand):
    help = "Print span F1 and r for a labelled file, on its transcripts and on speech recogniser hypotheses."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="labelled answers, as JSON Lines")
        parser.add_argument("--weights", type=Path, action="append", metavar="FOLDER", help="a row for these weights")
        parser.add_argument("--second-labels", type=Path, metavar="FILE", help="the same answers, labelled again")
        parser.add_argument("--sample", type=int, metavar="N", help="use N answers, the same ones each time")
        parser.add_argument("--unseen", action="store_true", help="leave out the prompts that were trained on")
        parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--asr", action="store_true", help="make hypotheses by speaking the answers into noise")
        source.add_argument("--hypotheses", type=Path, metavar="FILE", help='a line with "id" and "text" per answer')
        parser.add_argument("--save-mapped", type=Path, metavar="FILE", help="keep the hypotheses with their labels")

    def handle(self, *args: Any, **options: Any) -> None:
        systems = [Weights.read(folder) for folder in options["weights"] or ()] or [active_weights()]
        answers = self._answers(options, {prompt for weights in systems for prompt in weights.trained_on})
        others = options["second_labels"]
        seconds = table.second_labels(answers, read_answers(others)) if others else None
        recognition = self._recognition(answers, options)
        detector_rows = [table.detector_row(load_detector(weights), answers, recognition) for weights in systems]
        rows = [*detector_rows, table.agreement_row(answers, seconds, recognition)] if seconds else detector_rows
        if options["json"]:
            mapping = recognition and {key: value for key, value in vars(recognition).items() if key != "answers"}
            self.stdout.write(json.dumps({"rows": [asdict(row) for row in rows], "recognition": mapping}))
        else:
            details = map(table.details_as_text, detector_rows)
            self.stdout.write("\n\n".join([table.as_text(rows, recognition), *details]))

    def _answers(self, options: dict[str, Any], trained_on: set[str]) -> list[LabelledAnswer]:
        answers = read_answers(options["file"])
        unseen = [answer for answer in answers if answer.prompt_id not in trained_on]
        if options["unseen"]:
            answers = unseen
        elif len(unseen) < len(answers):
            seen = len(answers) - len(unseen)
            self.stderr.write(f"{seen} answers are to prompts that were trained on. Leave them out with --unseen.")
        if options["sample"] is not None:
            answers = random.Random(0).sample(answers, max(0, min(options["sample"], len(answers))))
        if not answers:
            raise InputError(f"{options['file']} leaves no answers to evaluate.")
        return answers

    def _recognition(self, answers: list[LabelledAnswer], options: dict[str, Any]) -> table.Recognition | None:
        if options["save_mapped"] and options["save_mapped"].exists():
            raise InputError(f"{options['save_mapped']} already exists. Choose another name.")
        if options["asr"]:
            from scoring.evaluation.spoken import speak_and_recognise

            hypotheses = speak_and_recognise(answers)
        elif options["hypotheses"]:
            by_id = read_transcripts(options["hypotheses"])
            if lacking := [answer.id for answer in answers if answer.id not in by_id]:
                raise InputError(f"{options['hypotheses']} has no line for the answer {lacking[0]}.")
            hypotheses = [by_id[answer.id] for answer in answers]
        elif options["save_mapped"]:
            raise InputError("--save-mapped needs --asr or --hypotheses.")
        else:
            return None
        recognition = table.Recognition.of(answers, hypotheses)
        if options["save_mapped"]:
            write_answers(options["save_mapped"], recognition.answers)
        return recognition
