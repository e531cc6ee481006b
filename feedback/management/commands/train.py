from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.db import connection

import scoring
from feedback.actions import shared_weights
from scoring.errors import InputError
from scoring.keypoints.formats import read_answers, read_unlabelled
from scoring.keypoints.weights import DESCRIPTION, Design, Weights, active_weights, detector_dir, sole_trainer

CORPUS = Path(scoring.__file__).parent.parent / "corpus"
BASE_TO_ADAPT = "FacebookAI/roberta-base"


class Command(BaseCommand):
    help = (
        "Train the key-point detector: on your own labelled FILE, or with no FILE as the shipped weights were trained. "
        "Run the same command again to resume after an interruption."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        job = parser.add_mutually_exclusive_group()
        job.add_argument("file", type=Path, nargs="?", metavar="FILE", help="your own labelled answers")
        job.add_argument("--adapt", type=Path, metavar="FILE", help="accustom --base to these unlabelled transcripts")
        parser.add_argument("--steps", type=int, help="how long to train; a step is a few answers")
        own = parser.add_argument_group("with FILE")
        own.add_argument("--start", type=Path, metavar="FOLDER", help="begin from these weights, not the active ones")
        new = parser.add_argument_group("without FILE")
        new.add_argument("--base", help="a Hugging Face encoder, by name or folder")
        new.add_argument("--corpus", type=Path, metavar="FOLDER", help="where the corpus is")
        new.add_argument("--also", type=Path, action="append", metavar="FILE", help="mix in more labelled answers")
        new.add_argument("--output", type=Path, metavar="FOLDER", help="where to put the weights")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["steps"] is not None and options["steps"] < 1:
            raise InputError("--steps must be 1 or more.")
        if options["file"]:
            job, unused = self._fine_tune, ["base", "corpus", "also", "output"]
        elif options["adapt"]:
            job, unused = self._adapt, ["start", "corpus", "also", "output"]
        else:
            job, unused = self._train_from_corpus, ["start"]
        if given := [name for name in unused if options[name]]:
            raise InputError(f"--{given[0]} does not apply to this kind of training. See train --help.")
        with sole_trainer():
            job(options)

    def _fine_tune(self, options: dict[str, Any]) -> None:
        answers = read_answers(options["file"])
        start = Weights.read(options["start"]) if options["start"] else active_weights()
        from scoring.keypoints.training.school import fine_tune

        trial = fine_tune(answers, start, options["steps"])
        self.stdout.write(f"Prompts held out: {trial.held_out_prompts}, with {trial.active.pairs} labelled points.")
        for name, found in (("Active", trial.active), ("New", trial.candidate)):
            figures = {"r": found.r, "span F1": found.span_f1, "false credit": found.false_credit}
            known = [f"{figure} {value}" for figure, value in figures.items() if value is not None]
            self.stdout.write(f"{name} weights: {', '.join(known)}")
        if trial.is_better:
            if connection.vendor == "postgresql":  # This host may run no worker that would publish them.
                shared_weights.synchronise()
            self.stdout.write("The new weights did better and are now active. Workers take them up by themselves.")
        else:
            self.stdout.write("The new weights did no better, so nothing has changed.")

    def _adapt(self, options: dict[str, Any]) -> None:
        transcripts = read_unlabelled(options["adapt"])
        from scoring.keypoints.training.adaptation import adapt

        name = adapt(options["base"] or BASE_TO_ADAPT, transcripts, options["steps"])
        self.stdout.write(f"Saved in {detector_dir() / name}. Make a detector of it with: train --base {name}")

    def _train_from_corpus(self, options: dict[str, Any]) -> None:
        base = options["base"] or Design.base
        folder = options["output"] or detector_dir() / "trained" / Path(base).name
        if (folder / DESCRIPTION).exists():
            raise InputError(f"{folder} already holds weights. Delete them, or choose another folder with --output.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: The folder cannot be made: {error.strerror}.") from error
        from scoring.keypoints.training.recipe import STEPS, train_from_corpus

        design = Design(str(Path(base).resolve()) if Path(base).is_dir() else base)
        train_from_corpus(options["corpus"] or CORPUS, options["also"] or [], design, options["steps"] or STEPS, folder)
        self.stdout.write(f"Saved in {folder}. Measure them with: evaluate FILE --weights {folder}")
