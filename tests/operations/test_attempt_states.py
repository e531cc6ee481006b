"""Whatever order browsers, workers, sweeps and crashes act in, an attempt ends once, with all that was sent."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feedback.actions import analyses, leases, recordings
from feedback.actions.answering import sweep
from feedback.actions.attempts import start_attempt
from feedback.actions.retrying import retry
from feedback.models import Attempt
from scoring.pipeline import analyse
from tests.support.cast import MIXED_ANSWER
from tests.support.doubles import QuotingDetector, timed

CHUNKS = [b"a", b"b", b"c"]
FROM_THE_BROWSER = [*range(len(CHUNKS)), "stop"]
EVENTS = [*FROM_THE_BROWSER, "hand in", "claim", "claim", "oldest ends", "newest ends", "error", "time passes", "retry"]
MOVES = {
    "recording": {"queued"},
    "queued": {"analysing", "recording"},
    "analysing": {"done", "queued", "failed", "recording"},
    "done": {"recording", "queued"},  # Only when what was marked was a part.
    "failed": {"queued", "recording"},
}


class World:
    def __init__(self, attempt):
        self.rows, self.take, self.workers = Attempt.objects.filter(id=attempt.id), uuid.uuid4(), []
        self.prompt = attempt.version.for_scoring()

    def happen(self, event):
        before = self.rows.get()
        self._do(event, before)
        after = self.rows.get()
        assert after.state == before.state or after.state in MOVES[before.state]
        assert (after.lease is not None) == (after.state == "analysing")
        assert after.tries <= leases.MAX_TRIES
        if before.is_whole and before.state == "done":
            assert (after.state, after.analysis_id) == ("done", before.analysis_id)

    def _do(self, event, attempt):
        if isinstance(event, int):
            recordings.add_chunk(attempt, self.take, event, CHUNKS[event])
        elif event == "stop":
            recordings.stop(attempt, self.take, len(CHUNKS))
        elif event == "hand in":
            recordings.hand_in_as_it_is(attempt)
        elif event == "claim":
            self.workers += [(claimed, claimed.recorded_bytes()) for claimed in leases.claim(1)]
        elif event == "time passes":
            self.rows.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
            sweep()
        elif event == "retry":
            retry(self.rows)
        elif self.workers:
            claimed, heard = self.workers.pop(0 if event == "oldest ends" else -1)
            if event == "error":
                leases.give_up(leases.still_held(claimed))
            else:  # The recogniser's name says which bytes it heard.
                result = analyse(self.prompt, timed(MIXED_ANSWER), QuotingDetector())
                analyses.finish(claimed, result, f"{heard.decode()} {claimed.is_whole}", "quoting")


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(events=st.lists(st.sampled_from(EVENTS), min_size=6, max_size=20))
def test_an_attempt_is_marked_whole_exactly_once(cast, events):
    with transaction.atomic():
        world = World(start_attempt(cast.learner, cast.prompt))
        for event in [*events, *FROM_THE_BROWSER, "time passes", "retry", "claim", "oldest ends"]:
            world.happen(event)
        while world.workers:
            world.happen("oldest ends")
        attempt = world.rows.get()
        assert (attempt.state, attempt.analysis.transcript.recogniser) == ("done", "abc True")
        assert attempt.transcripts.filter(recogniser="abc True").count() == 1
        transaction.set_rollback(True)
