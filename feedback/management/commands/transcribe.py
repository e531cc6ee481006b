import json
from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management.base import BaseCommand

from scoring.model_store import EngineName, ModelSettings


class Command(BaseCommand):
    help = "Print each recording's words and their times, as one line of JSON a file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="a recording or a video")
        parser.add_argument(
            "--engine",
            choices=[engine.value for engine in EngineName],
            help="what runs Whisper (default: ctranslate2 on a CPU, openai-whisper on a GPU)",
        )

    def handle(self, *args: Any, files: list[str], engine: str | None, **options: Any) -> None:
        from scoring.speech.files import transcribe_files

        settings = ModelSettings.from_environment()
        settings = replace(settings, whisper_engine=engine or settings.whisper_engine)
        for name, transcript in transcribe_files(files, settings):
            words = [{"text": word.text, "start_s": word.start_s, "end_s": word.end_s} for word in transcript.words]
            self.stdout.write(json.dumps({"file": name, "text": transcript.text, "words": words}))
            self.stdout.flush()
