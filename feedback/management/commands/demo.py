import os
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from feedback.demo import MARKER
from feedback.environment import isolated
from feedback.exposure import Exposure
from feedback.management.commands import serve
from feedback.management.listening import add_port_argument
from feedback.supervisor import Supervisor


class Command(serve.Command):
    """This process has the real installation's settings, so all that touches data is left to its children."""

    help = "Run a throw-away copy with a sample class, on this computer only, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_port_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with TemporaryDirectory(prefix="recount-demo-") as folder:
            Path(folder, MARKER).touch()
            environment = isolated(Path(folder)) | {"DJANGO_SETTINGS_MODULE": "feedback.demo.settings"}
            os.environ.clear()
            os.environ.update(environment)
            super().handle(port=options["port"])

    def prepare(self, supervisor: Supervisor) -> None:
        self.stderr.write("Setting up the demo…", style_func=str)
        supervisor.run("download_models")
        supervisor.run("make_sample_class")

    def announce(self, exposure: Exposure) -> None:
        self.stdout.write(f"The demo is running at {exposure.address}/")
        self.stdout.write("Press Ctrl-C to stop it and delete everything in it.")
        self.stdout.flush()
