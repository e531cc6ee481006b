import json
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from scoring.errors import InputError
from scoring.keypoints.formats import MAX_ANSWER_CHARACTERS, finding_as_json
from scoring.model_store import ModelSettings
from scoring.speech.transcript import Transcript


class Command(BaseCommand):
    help = "Mark spoken or typed answers against a prompt, as one line of JSON an answer."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--prompt", type=Path, required=True, metavar="FILE", help="the prompt, as YAML or JSON")
        parser.add_argument("audio", nargs="*", metavar="AUDIO", help="a recording or a video")
        parser.add_argument("--text", metavar="FILE", help="one typed answer, in place of recordings")

    def handle(self, *args: Any, prompt: Path, audio: list[str], text: str | None, **options: Any) -> None:
        from scoring.keypoints.detector import load_detector
        from scoring.pipeline import Analysis, analyse, why_unscorable
        from scoring.prompt_files import read_prompt

        if bool(audio) == bool(text):
            raise InputError("Give either recordings or --text FILE.")
        materials, detector = read_prompt(prompt), cache(load_detector)
        for name, answer, transcript in _typed(text) if text else _spoken(audio):
            reason = why_unscorable(transcript)  # Asked first, because the detector takes seconds to load.
            analysis = Analysis(reason, transcript) if reason else analyse(materials, transcript, detector())
            line = {
                "file": name,
                "status": "unscorable" if analysis.unscorable else "done",
                "reason": analysis.unscorable,
                "advice": analysis.unscorable and analysis.unscorable.advice,
                "transcript": answer,
                "key_points": [finding_as_json(finding, answer) for finding in analysis.findings],
                "features": analysis.features,
                "flags": analysis.flags,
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
