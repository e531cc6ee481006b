import uuid
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feedback import queues
from feedback.actions import recordings
from feedback.actions.answering import sweep
from feedback.actions.attempts import start_attempt
from feedback.models import Attempt
from scoring.speech import decoding
from tests.support.cast import FULL_ANSWER, MIXED_ANSWER, answer, signed_in, spoken_file
from tests.support.doubles import SPOKEN_ANSWER, work

TAKE = uuid.uuid4()


@pytest.fixture
def attempt(cast):
    return start_attempt(cast.learner, cast.prompt)


def send(attempt, path, data=b"", take=TAKE):
    url = f"/attempts/{attempt.id}/takes/{take}/{path}/"
    return signed_in(attempt.learner).post(url, data, content_type="application/octet-stream")


def fresh(attempt):
    return Attempt.objects.get(id=attempt.id)


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pieces=st.lists(st.binary(min_size=1, max_size=8), min_size=1, max_size=6), data=st.data())
def test_chunks_and_stop_may_come_twice_and_in_any_order(attempt, pieces, data):
    messages = [*range(len(pieces)), "stop"]
    order = data.draw(st.permutations(messages + data.draw(st.lists(st.sampled_from(messages), max_size=4))))
    with transaction.atomic():
        for sent, message in enumerate(order, 1):
            if message == "stop":
                recordings.stop(attempt, TAKE, len(pieces))
            else:
                recordings.add_chunk(attempt, TAKE, message, pieces[message])
            assert fresh(attempt).state == ("queued" if set(order[:sent]) == set(messages) else "recording")
        assert fresh(attempt).recorded_bytes() == b"".join(pieces)
        assert not attempt.chunks.exists()
        transaction.set_rollback(True)


def test_a_second_tab_cannot_mix_its_chunks_in(attempt):
    assert send(attempt, "chunks/0", b"first tab").status_code == 204
    refused = send(attempt, "chunks/1", b"second tab", take=uuid.uuid4())
    assert (refused.status_code, refused.json()) == (409, {"error": "This attempt already has a recording."})
    assert fresh(attempt).recorded_bytes() == b"first tab"


def test_chunks_past_the_limits_are_refused(attempt, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 10)
    assert send(attempt, "chunks/0", b"123456").status_code == 204
    assert send(attempt, "chunks/1", b"123456").status_code == 409
    assert send(attempt, f"chunks/{10**30}", b"1").status_code == 409
    assert send(attempt, "stop/0").status_code == 409


def test_an_abandoned_recording_is_marked_and_a_late_chunk_reopens_it(attempt):
    recording = SPOKEN_ANSWER.read_bytes()
    half = len(recording) // 2
    send(attempt, "chunks/0", recording[:half])
    sweep()
    assert fresh(attempt).state == "recording"
    Attempt.objects.update(last_chunk_at=timezone.now() - timedelta(minutes=3))
    sweep()
    work(MIXED_ANSWER)
    early = fresh(attempt)
    early_audio = signed_in(attempt.learner).get(f"/attempts/{attempt.id}/audio/").content
    assert (early.state, early.coverage) == ("done", 0.375)

    send(attempt, "chunks/1", recording[half:])
    send(attempt, "stop/2")
    work(FULL_ANSWER)
    whole = fresh(attempt)
    assert (whole.state, whole.coverage, whole.recorded_bytes()) == ("done", 1, recording)
    assert whole.duration_s > 1.5 * early.duration_s
    assert len(signed_in(attempt.learner).get(f"/attempts/{attempt.id}/audio/").content) > 1.5 * len(early_audio)


def test_an_upload_is_stored_although_the_broker_is_down(attempt, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(queues.app, "send_task", lambda *args, **kwargs: 1 / 0)
    with django_capture_on_commit_callbacks(execute=True):
        response = signed_in(attempt.learner).post(f"/attempts/{attempt.id}/upload/", {"recording": spoken_file()})
    assert (response.status_code, fresh(attempt).state) == (204, "queued")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"%PDF-1.7 homework", "not a recording")])
def test_a_bad_upload_is_refused_with_its_cause(attempt, content, cause):
    file = SimpleUploadedFile("answer.mp3", content)
    response = signed_in(attempt.learner).post(f"/attempts/{attempt.id}/upload/", {"recording": file})
    assert cause in response.json()["error"]
    assert fresh(attempt).state == "recording"


def test_audio_can_seek(cast):
    client, url = signed_in(cast.learner), f"/attempts/{answer(cast.learner, cast.prompt).id}/audio/"
    whole = client.get(url)
    size = len(whole.content)
    assert (whole["Content-Type"], whole["Accept-Ranges"]) == ("audio/mpeg", "bytes")
    for asked, start, end in [("10-19", 10, 20), ("10-", 10, size), ("-5", size - 5, size), (f"0-{size * 2}", 0, size)]:
        part = client.get(url, headers={"Range": f"bytes={asked}"})
        assert (part.status_code, part.content) == (206, whole.content[start:end])
        assert part["Content-Range"] == f"bytes {start}-{end - 1}/{size}"
    beyond = client.get(url, headers={"Range": f"bytes={size}-"})
    assert (beyond.status_code, beyond["Content-Range"]) == (416, f"bytes */{size}")
