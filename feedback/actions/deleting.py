from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from feedback.actions import audit
from feedback.models import Attempt


@transaction.atomic
def delete_attempts(attempts: QuerySet[Attempt]) -> None:
    """Delete attempts with all that hangs on them. Their files go once that is committed."""
    doomed = Attempt.objects.filter(id__in=attempts.values("id"))
    # Locked, so that no file can be stored between reading these names and deleting the rows.
    for names in doomed.select_for_update().values_list("recording", "playable"):
        for name in filter(None, names):
            transaction.on_commit(partial(default_storage.delete, name), robust=True)
    doomed.delete()


@transaction.atomic
def delete_own_attempt(attempt: Attempt) -> None:
    audit.record(attempt.learner, audit.Event.ERASED, "A practice attempt", person=attempt.learner)
    delete_attempts(Attempt.objects.filter(id=attempt.id))
