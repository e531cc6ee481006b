import os
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection

from feedback import upgrading
from feedback.exposure import LOOPBACK, Exposure
from feedback.management import listening

# Django gives each request a thread, and a class at once would otherwise use up PostgreSQL's connections.
POOL = {"min_size": 2, "max_size": 16, "timeout": 10, "reconnect_timeout": 5}


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        listening.add_listening_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        exposure = listening.exposure_from(options)
        listening.check_ports_are_free(exposure)
        upgrading.migrate_if_behind()
        # Safe to change only here, before the application loads and reads them.
        for name, value in exposure.django_settings().items():
            setattr(settings, name, value)
        with suppress(OSError):  # Only `doctor` needs it, and a full disk must not keep the server down.
            exposure.remember(settings.DATA_DIR)
        server = _server(exposure, exposure.port, ssl_certfile=exposure.cert or None, ssl_keyfile=exposure.key or None)
        if exposure.has_local_authority:
            threading.Thread(target=_server(exposure, exposure.trust_port).run, daemon=True).start()
        listening.announce(self.stdout, exposure)
        connection.close()
        if connection.vendor == "postgresql":
            connection.settings_dict["OPTIONS"]["pool"] = POOL
        with suppress(KeyboardInterrupt):  # Ctrl-C is the ordinary way to stop.
            server.run()


def _server(exposure: Exposure, port: int, **options: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        "feedback.asgi:application",
        host=exposure.host,
        port=port,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(exposure.public_url),
        forwarded_allow_ips=os.environ.get("RECOUNT_PROXY_ADDRESSES") or f"{LOOPBACK},::1",
        ws_max_size=1024,  # Browsers only listen.
        timeout_graceful_shutdown=3,
        **options,
    )
    config.load()  # Now, because it sets Django up, which two threads must not do at once.
    return uvicorn.Server(config)
