"""Celery's set-up, and the way to queue a task.

The database says what there is to do, so a lost message costs only the wait for the next sweep.
"""

import logging
from enum import StrEnum

from celery import Celery
from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)

SWEEP_EVERY_S = 10
TIDY_EVERY_S = 5 * 60


class Queue(StrEnum):
    ANSWERS = "answers"  # Somebody is waiting. Its worker keeps the models loaded.
    BACKGROUND = "background"


app = Celery("recount", include=["feedback.tasks"])
app.conf.update(
    task_default_queue=Queue.BACKGROUND.value,
    task_ignore_result=True,
    task_publish_retry=False,
    task_time_limit=30 * 60,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    beat_schedule={
        "sweep": {"task": "sweep", "schedule": SWEEP_EVERY_S, "options": {"queue": Queue.ANSWERS.value}},
        "tidy": {"task": "tidy", "schedule": TIDY_EVERY_S},
    },
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
        worker_prefetch_multiplier=1,
    )
else:
    folder = settings.DATA_DIR / "queue"
    app.conf.update(
        broker_url="filesystem://localhost",  # Without a host, kombu logs a warning.
        broker_transport="feedback.broker:Transport",
        broker_transport_options={
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "control_folder": str(folder / "control"),
            "polling_interval": 0.02,
        },
        # With a limit, Celery's blocking loop notices that there is room for another message only every 2 s.
        worker_prefetch_multiplier=0,
    )


def enqueue(task: str, *arguments: str, queue: Queue) -> None:
    """Queue a task by name once the transaction commits. A broker that is down does not fail the request."""

    def send() -> None:
        try:
            app.send_task(task, arguments, queue=queue.value)
        except Exception as error:
            logger.warning("Could not queue %s (%s); the sweep will pick it up.", task, type(error).__name__)

    transaction.on_commit(send)
