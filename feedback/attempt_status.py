"""An attempt's progress and result, as its learner's socket and polling both report it."""

from typing import Any

from feedback.access.attempts import feedback_is_held
from feedback.marking import mark
from feedback.models import Attempt


def status_of(attempt: Attempt) -> dict[str, Any]:
    status: dict[str, Any] = {"state": attempt.state}
    if attempt.state == Attempt.State.QUEUED:
        status["place"] = attempt.place_in_queue()
    elif attempt.state == Attempt.State.UNSCORABLE:
        status["reason"] = attempt.reason
    elif attempt.state == Attempt.State.DONE and not feedback_is_held(attempt) and (answer := mark(attempt)):
        status["result"] = {
            "transcript": answer.transcript.text,
            "coverage": answer.coverage,
            "flags": answer.flags,
            "key_points": [{"verdict": point.verdict, "spans": point.spans} for point in answer.points],
        }
    return status
