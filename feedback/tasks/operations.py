import threading
from typing import Any

from celery.signals import worker_process_init
from django.contrib.sessions.backends.db import SessionStore

from feedback.actions import files, heartbeats, retention
from feedback.queues import app


@app.task(name="tidy")
def tidy() -> None:
    retention.delete_old_audio()
    files.delete_pending()
    SessionStore.clear_expired()


@worker_process_init.connect
def start_heartbeat(**kwargs: Any) -> None:
    """In the process that does the work, because a process that forks must hold no connection."""
    queues = list(app.amqp.queues.consume_from)
    threading.Thread(target=heartbeats.keep_beating, args=[queues], daemon=True).start()
