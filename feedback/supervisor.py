"""Runs Recount's commands as child processes, restarts those that die, and stops them all together."""

import ctypes
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Self

import psutil
from django.core.management.base import CommandError

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_WITHIN_S = 3  # Then work is cut off; its lease runs out, and the next start does it again.
PR_SET_PDEATHSIG = 1
# Read as a process starts. Huge pages take a quarter off Whisper's encoder, which maps fresh memory for every layer.
TUNING = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


def _end_with_parent() -> None:
    """A process that outlived a killed parent would keep its port, or its gigabytes of models."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


class Child:
    def __init__(self, arguments: tuple[str, ...]) -> None:
        self.arguments = arguments
        # Logs go to standard error; all that Celery prints elsewhere is chatter about shutting down.
        self.process = subprocess.Popen(
            [sys.executable, sys.argv[0], *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env=TUNING | dict(os.environ),
            preexec_fn=_end_with_parent,
        )
        self.family = [psutil.Process(self.process.pid)]

    def is_running(self) -> bool:
        if self.process.poll() is not None:
            return False
        # Noted while it lives, because a dead worker's pool can no longer be traced to it.
        with suppress(psutil.NoSuchProcess):
            self.family[1:] = self.family[0].children(recursive=True)
        return True

    def kill_family(self) -> None:
        for member in self.family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


class Supervisor:
    def __init__(self) -> None:
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: sys.exit(0))
        return self

    def __exit__(self, *exception: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        running = [child for child in self._children if child.is_running()]
        for child in running:
            child.process.terminate()
        psutil.wait_procs([child.family[0] for child in running], timeout=STOP_WITHIN_S)
        for child in self._children:
            child.kill_family()

    def start(self, *arguments: str) -> None:
        self._children.append(Child(arguments))

    def run(self, *arguments: str) -> None:
        self.start(*arguments)
        if self._children[-1].process.wait():
            raise CommandError("Recount could not start: see the message above.")
        self._children.pop()

    def wait_for_port(self, host: str, port: int) -> None:
        while all(child.is_running() for child in self._children):
            with suppress(OSError), socket.create_connection((host, port)):
                return
            time.sleep(0.05)
        raise CommandError("The web server could not start: see the message above.")

    def keep_running(self) -> None:
        while True:
            time.sleep(1)
            for index, child in enumerate(self._children):
                if not child.is_running():
                    command = " ".join(child.arguments)
                    logger.warning("`%s` ended with status %s; restarting it.", command, child.process.returncode)
                    child.kill_family()
                    self._children[index] = Child(child.arguments)
