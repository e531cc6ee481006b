from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.core.management.base import BaseCommand

HOST = "127.0.0.1"


def add_port_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: 8000)")


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_port_argument(parser)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        uvicorn.run(
            "feedback.asgi:application",
            host=HOST,
            port=port,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            ws_max_size=1024,  # Browsers only listen.
            timeout_graceful_shutdown=3,
        )
