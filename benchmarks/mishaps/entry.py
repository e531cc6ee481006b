"""`manage.py`, with the faults that can only come from inside a process. The product has no hooks for them."""

import io
import os
import resource
import signal
import sys
from datetime import timedelta
from ipaddress import ip_address
from typing import Any

import av
import django

from feedback.cli import main

POISON = b"POISONED"
CONTACT = "Contacted the network:"
SHORT_LEASE = timedelta(seconds=6)
SHORT_SWEEP_S = 2


def crash_on_poison() -> None:
    """As a fault in FFmpeg would."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    real_open = av.open

    def open_or_crash(file: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, io.BytesIO) and POISON in file.getvalue():
            os.kill(os.getpid(), signal.SIGSEGV)
        return real_open(file, *args, **kwargs)

    av.open = open_or_crash


def refuse_the_network(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo" and arguments[1]:
        host = arguments[0]
    else:
        return
    try:
        is_local = host in (None, "localhost") or ip_address(host).is_loopback
    except ValueError:
        is_local = False
    if not is_local:
        print(CONTACT, host, file=sys.stderr)
        raise ConnectionRefusedError(host)


def hurry() -> None:
    from feedback import queues
    from feedback.actions import leases

    leases.LEASE = SHORT_LEASE
    queues.app.conf.beat_schedule["sweep"]["schedule"] = SHORT_SWEEP_S


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "feedback.settings"
    sys.addaudithook(refuse_the_network)
    if sys.argv[1:3] == ["worker", "answers"]:
        crash_on_poison()
        django.setup()
        # Imported before the fork, so that each crash costs a second and not ten.
        import transformers.models.bert.modeling_bert  # noqa: F401

        import scoring.keypoints.trained_detector
        import scoring.speech.ctranslate2_engine  # noqa: F401

        if os.environ.get("FAULTS_SHORT"):
            hurry()
    main()
