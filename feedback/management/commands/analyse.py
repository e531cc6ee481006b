import json
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from feedback.holistic import school_model
from scoring.both_stages import BothStages
from scoring.errors import InputError
from scoring.holistic.model import read_model
from scoring.keypoints.formats import MAX_ANSWER_CHARACTERS, finding_as_json
from scoring.model_store import ModelSettings
from scoring.prompt_files import read_prompt
from scoring.speech.decoding import decode
from scoring.speech.transcript import Transcript


class Command(BaseCommand):
    help = "Mark spoken or typed answers against a prompt, as one line of JSON an answer."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--prompt", type=Path, required=True, metavar="FILE", help="the prompt, as YAML or JSON")
        parser.add_argument("audio", nargs="*", metavar="AUDIO", help="a recording or a video")
        parser.add_argument("--text", metavar="FILE", help="one typed answer, in place of recordings")
        parser.add_argument("--model", type=Path, metavar="FILE", help="from `fit --output` (default: the school's)")

    def handle(self, *args: Any, prompt: Path, audio: list[str], text: str | None, **options: Any) -> None:
        if bool(audio) == bool(text):
            raise InputError("Give either recordings or --text FILE.")
        materials, stages = read_prompt(prompt), BothStages(ModelSettings.from_environment())
        model = read_model(options["model"]) if options["model"] else school_model()
        for name, answer, transcript in _typed(text) if text else _spoken(audio):
            analysis = stages.analyse(materials, transcript, None if text else decode(Path(name)))
            features = {} if analysis.unscorable else analysis.features | model.content_features(answer, [materials])
            score = None if analysis.flags else model.score(features)
            line = {
                "file": name,
                "status": "unscorable" if analysis.unscorable else "done",
                "reason": analysis.unscorable,
                "advice": analysis.unscorable and analysis.unscorable.advice,
                "transcript": answer,
                "key_points": [finding_as_json(finding, answer) for finding in analysis.findings],
                "features": features,
                "flags": analysis.flags,
                "holistic": score and asdict(score),
            }
            self.stdout.write(json.dumps(line))
            self.stdout.flush()


def _typed(name: str) -> Iterator[tuple[str, str, Transcript]]:
    """The answer keeps its own spacing, so that spans count the characters of what was typed."""
    from scoring.text_files import read_text_file

    answer = read_text_file(Path(name)).rstrip()
    if len(answer) > MAX_ANSWER_CHARACTERS:
        raise InputError(f"{name}: The answer is longer than {MAX_ANSWER_CHARACTERS:,} characters.")
    yield name, answer, Transcript.from_text(answer)


def _spoken(names: list[str]) -> Iterator[tuple[str, str, Transcript]]:
    from scoring.speech.files import transcribe_files

    for name, transcript in transcribe_files(names, ModelSettings.from_environment()):
        yield name, transcript.text, transcript
