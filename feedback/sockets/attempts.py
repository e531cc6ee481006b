from uuid import UUID

from feedback.access.attempts import own_attempt
from feedback.attempt_status import status_of
from feedback.models import Attempt, User
from feedback.sockets.watching import Snapshot, WatchingConsumer


class AttemptConsumer(WatchingConsumer):
    def snapshot(self, user: User, subject_id: UUID) -> Snapshot:
        return status_of(own_attempt(user, subject_id))

    def reread_after_s(self, snapshot: Snapshot) -> float:
        is_next = snapshot["state"] == Attempt.State.ANALYSING or snapshot.get("place") == 1
        return 0.05 if is_next else 1.0
