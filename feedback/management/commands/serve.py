import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.urls import reverse

from feedback.actions import first_administrator
from feedback.management.commands.web import HOST, add_port_argument
from feedback.queues import Queue
from feedback.supervisor import Supervisor


class Command(BaseCommand):
    help = "Set up what is missing, then run the web server and its workers until Ctrl-C."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_port_argument(parser)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port} ({error}). Choose another with --port.") from error
        call_command("migrate", verbosity=0, skip_checks=True)
        with Supervisor() as supervisor:
            # In a process of its own, so that the memory for converting a model is given back.
            supervisor.run("download_models")
            supervisor.start("web", f"--port={port}")
            supervisor.wait_for_port(HOST, port)
            for queue in Queue:
                supervisor.start("worker", queue)
            self.announce(f"http://{HOST}:{port}")
            supervisor.keep_running()

    def announce(self, address: str) -> None:
        if token := first_administrator.token():
            self.stdout.write("Recount is running. Open this one-time link to create the administrator:")
            self.stdout.write(address + reverse("first_administrator", args=[token]))
        else:
            self.stdout.write(f"Recount is running at {address}/")
        self.stdout.write("Press Ctrl-C to stop.")
        self.stdout.flush()
