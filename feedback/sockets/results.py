from uuid import UUID

from feedback.access.classes import taught_assignment
from feedback.models import User
from feedback.results.grid import fingerprint
from feedback.sockets.watching import Snapshot, WatchingConsumer


class ResultsConsumer(WatchingConsumer):
    """Says only that the grid has changed. The page fetches it, in its own order and language."""

    def snapshot(self, user: User, subject_id: UUID) -> Snapshot:
        return {"fingerprint": fingerprint(taught_assignment(user, subject_id))}
