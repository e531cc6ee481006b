from django.db import transaction

from feedback.actions import audit
from feedback.actions.files import delete_with_files
from feedback.models import Attempt


@transaction.atomic
def delete_own_attempt(attempt: Attempt) -> None:
    audit.record(attempt.learner, audit.Event.ERASED, "A practice attempt", person=attempt.learner)
    delete_with_files(Attempt.objects.filter(id=attempt.id))
