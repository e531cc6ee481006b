from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback.exposure import Exposure
from feedback.management import listening
from feedback.queues import Queue
from feedback.supervisor import Supervisor


class Command(BaseCommand):
    help = "Set up what is missing, then run the web server and its workers until Ctrl-C."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        listening.add_listening_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        exposure = listening.exposure_from(options)
        listening.check_ports_are_free(exposure)
        with Supervisor() as supervisor:
            self.prepare(supervisor)
            supervisor.start("web", *listening.listening_arguments(options))
            supervisor.wait_for_port(exposure.own_host, exposure.port)
            for queue in Queue:
                supervisor.start("worker", queue)
            self.announce(exposure)
            supervisor.keep_running()

    def prepare(self, supervisor: Supervisor) -> None:
        call_command("migrate", verbosity=0, skip_checks=True)
        # In a process of its own, so that the memory for converting a model is given back.
        supervisor.run("download_models")

    def announce(self, exposure: Exposure) -> None:
        listening.announce(self.stdout, exposure)
