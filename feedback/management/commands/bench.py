import argparse
import json
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.core.management.base import BaseCommand, CommandError

NAMES = (
    *("wait", "class", "file", "memory", "pages", "faults"),
    *("delivery", "detector", "word_errors", "dense", "content", "fillers", "flags"),
)
MODULES = {"class": "whole_class"}  # Where the name cannot be a module's.


class Command(BaseCommand):
    help = "Run a benchmark on a throw-away installation. The last line printed is its result, as JSON."
    requires_system_checks = []

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("name", choices=NAMES)
        parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the benchmark's own: see NAME --help")

    def handle(self, *args: Any, name: str, arguments: list[str], **options: Any) -> None:
        if find_spec("benchmarks") is None:
            raise CommandError("The benchmarks are not installed. Run `./run bench` in a checkout.")
        benchmark = import_module(f"benchmarks.{MODULES.get(name, name)}")
        parser = argparse.ArgumentParser(prog=f"bench {name}", description=benchmark.__doc__)
        benchmark.add_arguments(parser)
        self.stdout.write(json.dumps(benchmark.run(parser.parse_args(arguments))))
