import os
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from feedback import upgrading
from feedback.actions import shared_weights
from feedback.queues import Queue, app, enqueue
from feedback.supervisor import Supervisor

LOWEST_PRIORITY = 19
BACKGROUND_MEMORY_KB = 300_000  # Past this its process is replaced after the task, which frees any model it loaded.


class Command(BaseCommand):
    help = "Run the workers alone: all that a worker host needs, or the one for a single queue."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", type=Queue, choices=list(Queue), nargs="?")

    def handle(self, *args: Any, queue: Queue | None, **options: Any) -> None:
        if queue:
            self.work(queue)
            return
        upgrading.migrate_if_behind()
        shared_weights.synchronise()  # They say which base model to fetch.
        with Supervisor() as supervisor:
            supervisor.run("download_models")
            for each in Queue:
                supervisor.start("worker", each)
            self.stdout.write("The workers are running. Press Ctrl-C to stop.")
            self.stdout.flush()
            supervisor.keep_running()

    def work(self, queue: Queue) -> None:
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
