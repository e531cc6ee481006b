"""The parts that every answer passes through."""

import shutil
import tempfile
import uuid
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from feedback import upgrading
from feedback.actions.heartbeats import living_workers
from feedback.health.checkups import Checkup, Level, Outcome
from feedback.models import Attempt
from feedback.queues import Queue, app

LOW_SPACE_BYTES = 2 * 1024**3
NO_SPACE_BYTES = 100 * 1024**2
REMEMBERED_S = 2
LONG_WAIT = timedelta(minutes=10)


def _disk() -> Outcome:
    folder = next(path for path in (settings.DATA_DIR, *settings.DATA_DIR.parents) if path.exists())
    tempfile.TemporaryFile(dir=folder).close()
    free = shutil.disk_usage(folder).free
    summary = _("%(size).1f GB free for %(folder)s.") % {"size": free / 1024**3, "folder": settings.DATA_DIR}
    if free >= LOW_SPACE_BYTES:
        return Outcome(Level.WELL, summary)
    fix = _("Free some space, keep audio for a shorter time, or move the data directory to a larger disk.")
    return Outcome(Level.WARNING if free >= NO_SPACE_BYTES else Level.PROBLEM, summary, fix)


def _database() -> Outcome:
    if not upgrading.has_database() or upgrading.is_behind():
        return Outcome(Level.PROBLEM, _("It is not set up for this version."), _("Run “recount migrate”."))
    return Outcome(Level.WELL, _("%(name)s is up to date.") % {"name": connection.display_name})


def _broker() -> Outcome:
    if not settings.REDIS_URL:
        return Outcome(Level.WELL, _("Built in."))
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    return Outcome(Level.WELL, _("Redis answers."))


def _storage() -> Outcome:
    is_local = isinstance(default_storage, FileSystemStorage)
    if not is_local or settings.MEDIA_ROOT.exists():
        default_storage.delete(default_storage.save(f"checkup-{uuid.uuid4().hex}", ContentFile(b"checkup")))
    if _has_tables():
        name = Attempt.objects.exclude(recording="").values_list("recording", flat=True).first()
        if name and not default_storage.exists(name):
            fix = _("Give every host the same S3 settings. To change store, back up and restore.")
            return Outcome(Level.PROBLEM, _("The recordings are not in this store."), fix)
    return Outcome(Level.WELL, _("In the data directory.") if is_local else _("The S3 bucket takes files."))


def _workers() -> Outcome:
    living = list(living_workers()) if _has_tables() else []
    if absent := [queue for queue in Queue if queue not in {worker.queue for worker in living}]:
        summary = _("No worker is running for: %(queues)s.") % {"queues": ", ".join(absent)}
        return Outcome(Level.PROBLEM, summary, _("Start “recount serve”, or “recount worker” on a worker host."))
    if Attempt.objects.filter(state=Attempt.State.QUEUED, stopped_at__lt=timezone.now() - LONG_WAIT).exists():
        fix = _("If the queue is not getting shorter, read the worker’s log. If it is, add a worker.")
        return Outcome(Level.WARNING, _("An answer from over ten minutes ago is still waiting."), fix)
    return Outcome(Level.WELL, _("Running on %(hosts)s.") % {"hosts": ", ".join(sorted({w.host for w in living}))})


def _has_tables() -> bool:
    return upgrading.has_database() and Attempt._meta.db_table in connection.introspection.table_names()


SERVICES = (
    Checkup("disk", gettext_lazy("Disk"), _disk, gettext_lazy("Let this user write to RECOUNT_DATA_DIR.")),
    Checkup(
        "database",
        gettext_lazy("Database"),
        _database,
        gettext_lazy("Check that the database is running, and the host, password and name in RECOUNT_DATABASE_URL."),
    ),
    Checkup(
        "broker",
        gettext_lazy("Broker"),
        _broker,
        gettext_lazy("Check that Redis is running, and the host and password in RECOUNT_REDIS_URL."),
    ),
    Checkup(
        "storage",
        gettext_lazy("Files"),
        _storage,
        gettext_lazy("Check the disk and database. With S3, check that the bucket exists and the key may write."),
    ),
    Checkup("workers", gettext_lazy("Workers"), _workers, gettext_lazy("Mend the database first.")),
)


def recent_levels() -> dict[str, Level]:
    """Remembered for a moment, so that asking often costs no more than asking seldom."""
    levels = cache.get_or_set(__name__, lambda: {each.key: each.outcome().level for each in SERVICES}, REMEMBERED_S)
    return levels or {}
