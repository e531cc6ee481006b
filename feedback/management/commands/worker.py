import os
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from feedback.queues import Queue, app, enqueue

LOWEST_PRIORITY = 19
BACKGROUND_MEMORY_KB = 300_000  # Past this its process is replaced after the task, which frees any model it loaded.


class Command(BaseCommand):
    help = "Run a Celery worker for one queue."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", type=Queue, choices=list(Queue))

    def handle(self, *args: Any, queue: Queue, **options: Any) -> None:
        # One process: the models use all the cores, and a second copy of them would double the memory.
        arguments = [f"--queues={queue}", f"--hostname={queue}@%h", "--concurrency=1"]
        arguments += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        if queue == Queue.ANSWERS:
            arguments += ["--beat", "--scheduler=celery.beat.Scheduler"]
            enqueue("sweep", queue=queue)
        else:
            os.nice(LOWEST_PRIORITY)
            arguments += [f"--max-memory-per-child={BACKGROUND_MEMORY_KB}"]
        app.start(["--quiet", "worker", *arguments])
