"""A throw-away Recount, started as a school starts it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.learner import Learner
from benchmarks.recordings import Recording

ROOT = Path(__file__).parents[1]
MANAGE = [sys.executable, str(ROOT / "manage.py")]
KEY_POINTS = 6


@dataclass(frozen=True)
class Installation:
    learners: list[Learner]
    prompt_id: str
    process: psutil.Process

    def warm_up(self, recording: Recording) -> None:
        """One answer that is not timed, as the peer gets too."""
        self.learners[0].upload(self.learners[0].start(self.prompt_id), recording.webm)

    def memory_mb(self) -> float:
        """Of every process, with pages that they share counted once."""
        total = 0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total / 1024**2


def environment(data_dir: Path, **settings: str) -> dict[str, str]:
    """The caller's choice of models, and none of their data, database or broker."""
    about_models = ("RECOUNT_MODELS_DIR", "RECOUNT_WHISPER_")
    kept = {
        k: v for k, v in os.environ.items() if k.startswith(about_models) or not k.startswith(("RECOUNT_", "DJANGO_"))
    }
    return kept | {"RECOUNT_DATA_DIR": str(data_dir)} | settings


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def inside(env: Mapping[str, str], script: str) -> bytes:
    """What a line of Python prints in the installation, once that is migrated."""
    subprocess.run([*MANAGE, "migrate", "--verbosity=0"], env=env, check=True)
    return subprocess.check_output([*MANAGE, "shell", "--verbosity=0", "--command", script], env=env)


def enrol(env: Mapping[str, str], learners: int, key_points: int = KEY_POINTS) -> tuple[str, list[str]]:
    """Migrate, and make a prompt and signed-in learners. Returns the prompt's id and their session keys."""
    printed = inside(env, f"from benchmarks.enrolment import enrol; print(enrol({learners}, {key_points}))")
    prompt_id, sessions = json.loads(printed)
    return prompt_id, sessions


@contextmanager
def installation(learners: int) -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="recount-bench-") as folder:
        env, port = environment(Path(folder)), free_port()
        prompt_id, sessions = enrol(env, learners)
        with subprocess.Popen([*MANAGE, "serve", f"--port={port}"], env=env, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout is not None
                if not process.stdout.readline():
                    sys.exit("Recount did not start.")
                yield Installation([Learner(port, key) for key in sessions], prompt_id, psutil.Process(process.pid))
            finally:
                process.terminate()
