"""Deleting stored files, which cannot share a transaction with their rows."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction

from feedback.models import PendingDeletion
from feedback.ownership import Rows, file_fields, file_names, with_dependants

BATCH = 500


def delete_with_files(rows: Rows) -> None:
    """Delete rows, all that hangs on them, and every file of theirs that nothing else uses."""
    with transaction.atomic():
        # Locked, so that no file can be stored between reading the names and deleting the rows.
        doomed = rows.model._base_manager.filter(pk__in=rows.values("pk"))
        list(doomed.select_for_update().values_list("pk"))
        delete_when_unused(name for part in with_dependants(doomed) for name in file_names(part))
        doomed.delete()


def delete_when_unused(names: Iterable[str]) -> None:
    """Delete these files once the transaction commits, unless a row then refers to them. A crash only delays it."""
    if PendingDeletion.objects.bulk_create((PendingDeletion(name=name) for name in set(names)), BATCH):
        transaction.on_commit(delete_pending, robust=True)


def delete_pending() -> None:
    while pending := dict(PendingDeletion.objects.values_list("pk", "name")[:BATCH]):
        unused = set(pending.values())
        for model in apps.get_models():
            for field in file_fields(model):
                unused -= file_names(model._base_manager.filter(**{f"{field.name}__in": pending.values()}))
        for name in unused:
            default_storage.delete(name)
        PendingDeletion.objects.filter(pk__in=pending).delete()


def named_after(rows: Rows) -> set[str]:
    """Files named after these rows. A process killed between storing a file and recording it leaves such a one."""
    ids = {str(pk) for pk in rows.values_list("pk", flat=True)}
    names = set()
    for folder in {str(field.upload_to) for field in file_fields(rows.model)} if ids else ():
        try:
            listed = default_storage.listdir(folder)[1]
        except FileNotFoundError:
            continue
        # Storage adds "_" and some letters to a name that is taken.
        names |= {f"{folder}/{name}" for name in listed if PurePosixPath(name).stem.partition("_")[0] in ids}
    return names
